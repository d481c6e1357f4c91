#include "cluster/selector_index.h"

#include <cassert>

namespace berth::cluster {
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
  const auto demands_key = [](const Requirement& each) {
    return each.op == Requirement::Operator::Exists && !each.key.empty();
  };
  const auto by_key = std::ranges::find_if(selector.requirements, demands_key);
  return best == nullptr && by_key != selector.requirements.end() ? &*by_key : best;
}

void UntypedSelectorIndex::count(const Anchor& filed, int sign) {
  by_key_ += filed.key != 0 && filed.value == 0 ? sign : 0;
  by_no_label_ += filed.key == 0 ? sign : 0;
  in_any_namespace_ += filed.ns == 0 ? sign : 0;
}

void UntypedSelectorIndex::insert(const void* item, std::span<const Symbol> namespaces,
                                  const Selector& selector) {
  const Symbol any;
  if (namespaces.empty() || std::ranges::any_of(namespaces, &Symbol::empty)) namespaces = std::span(&any, 1);
  const Requirement* label = least_crowded(namespaces.front(), selector);
  constexpr size_t kFewValues = 4;
  if (label != nullptr && std::min(namespaces.size(), label->values.size()) > kFewValues)
    namespaces = std::span(&any, 1);
  std::vector<Anchor> anchors;
  for (const Symbol& ns : namespaces) {
    // The empty value stands for any, so the others would be found twice.
    if (label == nullptr || label->op == Requirement::Operator::Exists || label->values.contains(any)) {
      anchors.push_back(anchor(ns, label != nullptr ? label->key : any, any));
      continue;
    }
    for (const Symbol& value : label->values) anchors.push_back(anchor(ns, label->key, value));
  }
  std::ranges::sort(anchors);
  anchors.erase(std::unique(anchors.begin(), anchors.end()), anchors.end());
  std::vector<Filing>& filings = filings_[address(item)];
  filings.reserve(anchors.size());
  for (const Anchor& each : anchors) {
    std::vector<const void*>& items = items_[each];
    filings.push_back({each, items.size()});
    items.push_back(item);
    count(each, 1);
  }
}

void UntypedSelectorIndex::erase(const void* item) {
  const auto* filings = lookup(filings_, address(item));
  if (filings == nullptr) return;
  for (const auto& [each, position] : *filings) {
    std::vector<const void*>& items = items_[each];
    assert(items[position] == item);
    items[position] = items.back();
    std::ranges::lower_bound(filings_.at(address(items.back())), each, {}, &Filing::anchor)->position =
        position;
    items.pop_back();
    count(each, -1);
    if (items.empty()) items_.erase(each);
  }
  filings_.erase(address(item));
}

void UntypedSelectorIndex::for_each_candidate(const ObjectMeta& pod,
                                              FunctionRef<void(const void*)> visit) const {
  if (items_.empty()) return;
  const Symbol any;
  const auto visit_label = [&](const Symbol& key, const Symbol& value) {
    for (const Symbol* ns : {&pod.ns, &any}) {
      if (ns == &any && in_any_namespace_ == 0) break;
      const auto* items = lookup(items_, anchor(*ns, key, value));
      if (items != nullptr) std::ranges::for_each(*items, visit);
      if (pod.ns.empty()) break;
    }
  };
  if (by_no_label_ > 0) visit_label(any, any);
  for (const auto& [key, value] : *pod.labels) {
    if (!key.empty() && !value.empty()) visit_label(key, value);
    if (!key.empty() && by_key_ > 0) visit_label(key, any);
  }
}

}  // namespace berth::cluster
