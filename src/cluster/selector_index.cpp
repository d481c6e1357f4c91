#include "cluster/selector_index.h"

namespace berth {
namespace {

uintptr_t address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

UntypedSelectorIndex::Anchor UntypedSelectorIndex::anchor(const Symbol& ns, const Symbol& key,
                                                          const Symbol& value) {
  return {address(ns.view().data()), address(key.view().data()), address(value.view().data())};
}

const Requirement* UntypedSelectorIndex::least_crowded(const Symbol& ns, const Selector& selector) const {
  const Requirement* best = nullptr;
  size_t fewest = SIZE_MAX;
  for (const Requirement& requirement : selector.requirements) {
    if (requirement.op != Requirement::Operator::In || requirement.key.empty() || requirement.values.empty())
      continue;
    const auto* items = lookup(items_, anchor(ns, requirement.key, requirement.values.front()));
    if (const size_t crowd = items != nullptr ? items->size() : 0; crowd < fewest) {
      best = &requirement;
      fewest = crowd;
    }
  }
  return best;
}

void UntypedSelectorIndex::insert(const void* item, std::span<const Symbol> namespaces,
                                  const Selector& selector) {
  const Symbol any;
  if (namespaces.empty() || std::ranges::any_of(namespaces, &Symbol::empty)) namespaces = std::span(&any, 1);
  const Requirement* label = least_crowded(namespaces.front(), selector);
  std::vector<Anchor>& anchors = anchors_[address(item)];
  for (const Symbol& ns : namespaces) {
    if (label == nullptr) {
      anchors.push_back(anchor(ns, any, any));
      continue;
    }
    for (const Symbol& value : label->values) anchors.push_back(anchor(ns, label->key, value));
  }
  std::ranges::sort(anchors);
  anchors.erase(std::unique(anchors.begin(), anchors.end()), anchors.end());
  for (const Anchor& each : anchors) items_[each].push_back(item);
}

void UntypedSelectorIndex::erase(const void* item) {
  const auto* anchors = lookup(anchors_, address(item));
  if (anchors == nullptr) return;
  for (const Anchor& each : *anchors) {
    std::vector<const void*>& items = items_[each];
    std::erase(items, item);
    if (items.empty()) items_.erase(each);
  }
  anchors_.erase(address(item));
}

void UntypedSelectorIndex::for_each_candidate(const ObjectMeta& pod,
                                              FunctionRef<void(const void*)> visit) const {
  if (items_.empty()) return;
  const Symbol any;
  const auto visit_label = [&](const Symbol& key, const Symbol& value) {
    for (const Symbol* ns : {&pod.ns, &any}) {
      const auto* items = lookup(items_, anchor(*ns, key, value));
      if (items != nullptr) std::ranges::for_each(*items, visit);
      if (pod.ns.empty()) break;
    }
  };
  visit_label(any, any);
  for (const auto& [key, value] : *pod.labels) {
    if (!key.empty()) visit_label(key, value);
  }
}

}  // namespace berth
