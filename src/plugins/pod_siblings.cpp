#include "plugins/pod_siblings.h"

namespace berth::plugins {

Selector default_selector(const ObjectStore& objects, const ObjectMeta& pod) {
  std::vector<const SelectingObject*> groups = objects.selecting(Kind::Service, pod);
  for (const Kind kind : kOwnerKinds) {
    if (pod.controller->kind != info(kind).name || pod.controller->api_version != info(kind).api_version)
      continue;
    const auto owner = as<SelectingObject>(objects.find(kind, {pod.ns, pod.controller->name}));
    if (owner) groups.push_back(owner.get());
  }
  std::vector<Requirement> all;
  for (const SelectingObject* group : groups) {
    if (group->selector) std::ranges::copy(group->selector->requirements, std::back_inserter(all));
  }
  Selector selector;
  selector.require_all(std::move(all));
  return selector;
}

uint64_t groups_version(const ObjectStore& objects) {
  uint64_t version = objects.version(Kind::Service);
  for (const Kind kind : kOwnerKinds) version += objects.version(kind);
  return version;
}

}  // namespace berth::plugins
