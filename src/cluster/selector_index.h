// Finds, among many things that select pods, the few that may select a given pod. Each is filed under its
// namespaces and under one label or label key that its selector demands; or under the label alone, where the
// pairs of a namespace and a value would be too many.
#pragma once

#include <span>

#include "api/object.h"
#include "api/selector.h"
#include "base/function_ref.h"
#include "base/map.h"
#include "cluster/room.h"

namespace berth::cluster {

class UntypedSelectorIndex {
 public:
  void insert(const void* item, std::span<const Symbol> namespaces, const Selector& selector);
  void erase(const void* item);
  void for_each_candidate(const ObjectMeta& pod, FunctionRef<void(const void*)> visit) const;

 private:
  // The addresses of three interned texts, where 0 stands for any. The items keep the texts alive.
  struct Anchor {
    uintptr_t ns;
    uintptr_t key;
    uintptr_t value;

    uint64_t hash() const { return mix(mix(ns, key), value); }
    auto operator<=>(const Anchor&) const = default;
  };

  struct Filing {
    Anchor anchor;
    size_t position = 0;  // among the anchor's items
  };

  static Anchor anchor(const Symbol& ns, const Symbol& key, const Symbol& value);
  void count(const Anchor& filed, int sign);
  const Requirement* least_crowded(const Symbol& ns, const Selector& selector) const;

  Map<Anchor, std::vector<const void*>> items_;
  // Filings of each sort, so that a pod looks for none that there is not.
  int by_key_ = 0;
  int by_no_label_ = 0;
  int in_any_namespace_ = 0;
  Map<uintptr_t, std::vector<Filing>> filings_;  // of each item, by anchor
};

template <class T>
class SelectorIndex {
 public:
  // No namespaces means any. The item must stay where it is, and hold the namespaces and selector, until
  // erased.
  void insert(const T& item, std::span<const Symbol> namespaces, const Selector& selector) {
    index_.insert(&item, namespaces, selector);
  }
  void erase(const T& item) { index_.erase(&item); }

  // Visits once each item that selects the pod, and maybe others.
  template <class Visit>
  void for_each_candidate(const ObjectMeta& pod, Visit visit) const {
    index_.for_each_candidate(pod, [&visit](const void* item) { visit(*static_cast<const T*>(item)); });
  }

 private:
  UntypedSelectorIndex index_;
};

}  // namespace berth::cluster
