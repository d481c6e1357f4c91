#include "analysis/scene.h"

namespace berth {

// A new pod that names its node has yet to be shown to fit there.
bool Scene::Entry::needs_node() const {
  if (!pod || pod->is_finished()) return false;
  return pod->node_name.empty() ? !pod->meta.terminating : applied && pod->meta.uid.empty();
}

void Scene::add(const ObjectPtr& object) {
  if (object->kind == Kind::Pod) return put_pod({as<Pod>(object), false});
  cluster_.put(object);
}

void Scene::apply(const ObjectPtr& object) {
  if (object->kind == Kind::Pod) return put_pod({as<Pod>(object), true});
  cluster_.put(object);
}

void Scene::put_pod(const Entry& entry) {
  const ObjectKey key = entry.pod->meta.key();
  if (const size_t* earlier = lookup(positions_, key)) {
    entries_[*earlier].pod = nullptr;
    positions_.erase(key);
  }
  cluster_.erase(Kind::Pod, key);
  if (entry.needs_node()) {
    cluster_.nominate(entry.pod, entry.pod->status.nominated_node);
  } else {
    cluster_.put(entry.pod);
  }
  if (!entry.applied && cluster_.pods().find(key) != nullptr) return;
  positions_.emplace(key, entries_.size());
  entries_.push_back(entry);
}

std::vector<PodPtr> Scene::waiting() const {
  std::vector<PodPtr> pods;
  for (const Entry& entry : entries_) {
    if (!entry.applied && entry.needs_node()) pods.push_back(entry.pod);
  }
  std::ranges::stable_sort(pods, {}, [](const PodPtr& pod) { return pod->meta.created; });
  for (const Entry& entry : entries_) {
    if (entry.applied && entry.needs_node()) pods.push_back(entry.pod);
  }
  return pods;
}

std::vector<PodPtr> Scene::applied() const {
  std::vector<PodPtr> pods;
  for (const Entry& entry : entries_) {
    if (entry.applied && entry.pod) pods.push_back(entry.pod);
  }
  return pods;
}

PodPtr Scene::find_pod(const ObjectKey& key) const {
  if (const size_t* position = lookup(positions_, key)) return entries_[*position].pod;
  const PodInfo* placed = cluster_.pods().find(key);
  return placed != nullptr ? placed->pod : nullptr;
}

}  // namespace berth
