// Every object but nodes and pods, by kind and name.
#pragma once

#include <array>

#include "api/core/groups.h"
#include "base/change_log.h"
#include "cluster/multi_map.h"
#include "cluster/selector_index.h"

namespace berth::cluster {

class ObjectStore {
 public:
  // Before and after; either may be null.
  using BudgetChange = std::pair<ObjectPtr, ObjectPtr>;
  using BudgetChanges = ChangeLog<BudgetChange, 256>;

  // Null if there is none.
  ObjectPtr find(Kind kind, const ObjectKey& key) const;
  // Valid until it is replaced.
  template <class T>
  const T* find(const ObjectKey& key) const {
    const ObjectPtr* object = lookup(all(T::kKind), key);
    return object != nullptr ? static_cast<const T*>(object->get()) : nullptr;
  }
  const Map<ObjectKey, ObjectPtr>& all(Kind kind) const { return of_kind(kind).objects; }
  // By name, for the kinds that only admission reads. Valid until an object of the kind changes.
  std::span<const ObjectPtr> in_namespace(Kind kind, const Symbol& ns) const;
  // Those of the kind whose controller has that namespace and name, whatever its kind. In no particular
  // order, and valid until an object of the kind changes.
  std::span<const ObjectPtr> controlled_by(Kind kind, const ObjectKey& controller) const;
  // Each rises by one with each change: to any object, or to one of the kind.
  uint64_t version() const { return version_; }
  uint64_t version(Kind kind) const { return of_kind(kind).version; }
  // Of PodDisruptionBudgets.
  const BudgetChanges& budget_changes() const { return budget_changes_; }

  // The objects of a SelectingObject kind whose selector matches the pod, by name.
  std::vector<const SelectingObject*> selecting(Kind kind, const ObjectMeta& pod) const;
  // A namespace with no object has only the label that gives its name.
  bool namespace_matches(const Symbol& ns, const Selector& selector) const;

  // Null erases.
  void replace(Kind kind, const ObjectKey& key, ObjectPtr object);

 private:
  struct OfKind {
    Map<ObjectKey, ObjectPtr> objects;
    Map<Symbol, std::vector<ObjectPtr>> by_namespace;
    SelectorIndex<SelectingObject> groups;
    mutable std::optional<MultiMap<ObjectKey, ObjectPtr>> by_controller;  // from its first use
    uint64_t version = 0;
  };

  const OfKind& of_kind(Kind kind) const { return by_kind_[static_cast<size_t>(kind)]; }

  std::array<OfKind, kKindCount> by_kind_;
  BudgetChanges budget_changes_;
  uint64_t version_ = 0;
};

}  // namespace berth::cluster
