#include "cluster/object_store.h"

namespace berth::cluster {
namespace {

bool is_selecting_kind(Kind kind) {
  return kind == Kind::Service || kind == Kind::ReplicationController || kind == Kind::ReplicaSet ||
         kind == Kind::StatefulSet || kind == Kind::PodDisruptionBudget;
}

void replace_by_name(std::vector<ObjectPtr>& objects, const Symbol& name, const ObjectPtr& object) {
  auto at = std::ranges::lower_bound(objects, name.view(), {},
                                     [](const ObjectPtr& each) { return each->meta.name.view(); });
  if (at != objects.end() && (*at)->meta.name == name) at = objects.erase(at);
  if (object) objects.insert(at, object);
}

void count_controlled(MultiMap<ObjectKey, ObjectPtr>& index, const ObjectPtr& object, int sign) {
  if (object && !object->meta.controller.is_default())
    index.count({object->meta.ns, object->meta.controller->name}, object, sign);
}

}  // namespace

std::span<const ObjectPtr> ObjectStore::controlled_by(Kind kind, const ObjectKey& controller) const {
  auto& index = of_kind(kind).by_controller;
  if (!index) {
    index.emplace();
    for (const auto& [key, object] : all(kind)) count_controlled(*index, object, 1);
  }
  return index->at(controller);
}

std::span<const ObjectPtr> ObjectStore::in_namespace(Kind kind, const Symbol& ns) const {
  const std::vector<ObjectPtr>* objects = lookup(of_kind(kind).by_namespace, ns);
  return objects != nullptr ? *objects : std::span<const ObjectPtr>();
}

ObjectPtr ObjectStore::find(Kind kind, const ObjectKey& key) const {
  const ObjectPtr* object = lookup(all(kind), key);
  return object != nullptr ? *object : nullptr;
}

std::vector<const SelectingObject*> ObjectStore::selecting(Kind kind, const ObjectMeta& pod) const {
  std::vector<const SelectingObject*> groups;
  of_kind(kind).groups.for_each_candidate(pod, [&](const SelectingObject& group) {
    if (group.selector && group.selector->matches(*pod.labels)) groups.push_back(&group);
  });
  std::ranges::sort(groups, {}, [](const SelectingObject* group) { return group->meta.name.view(); });
  return groups;
}

bool ObjectStore::namespace_matches(const Symbol& ns, const Selector& selector) const {
  if (selector.empty()) return true;
  const auto* object = find<Namespace>({{}, ns});
  return object != nullptr ? selector.matches(*object->meta.labels)
                           : selector.matches(implicit_namespace_labels(ns));
}

void ObjectStore::replace(Kind kind, const ObjectKey& key, ObjectPtr object) {
  OfKind& target = by_kind_[static_cast<size_t>(kind)];
  if (is_selecting_kind(kind)) {
    if (const auto before = as<SelectingObject>(find(kind, key))) target.groups.erase(*before);
    if (const auto group = as<SelectingObject>(object); group && group->selector) {
      target.groups.insert(*group, std::span(&group->meta.ns, 1), *group->selector);
    }
  }
  if (info(kind).reader == KindInfo::Reader::Admission) {
    std::vector<ObjectPtr>& neighbours = target.by_namespace[key.ns];
    replace_by_name(neighbours, key.name, object);
    if (neighbours.empty()) target.by_namespace.erase(key.ns);
  }
  if (kind == Kind::PodDisruptionBudget) budget_changes_.record({find(kind, key), object});
  if (target.by_controller) {
    count_controlled(*target.by_controller, find(kind, key), -1);
    count_controlled(*target.by_controller, object, 1);
  }
  if (object) {
    target.objects[key] = std::move(object);
  } else {
    target.objects.erase(key);
  }
  ++target.version;
  ++version_;
}

}  // namespace berth::cluster
