// The objects that a real cluster may have, though the input does not. A watched cluster has none.
#pragma once

#include <bitset>
#include <set>

#include "api/features.h"
#include "api/object.h"
#include "cluster/room.h"

namespace berth::cluster {

class UnknownObjects {
 public:
  // The input may have only some objects of the kind.
  void add_partial(Kind kind) { partial_.set(index(kind)); }
  // It has none, and does not say that there are none.
  void add_lacking(Kind kind) {
    add_partial(kind);
    lacking_.set(index(kind));
  }
  // The apply is the first to make this object.
  void add_new(Kind kind, const ObjectKey& key) { new_.emplace(kind, key); }
  // The apply has an object of the kind.
  void add_brought(Kind kind) { brought_.set(index(kind)); }

  bool empty() const { return partial_.none(); }
  // Whether the object may exist, if the input does not have it.
  bool may_include(Kind kind, const ObjectKey& key) const {
    return partial_.test(index(kind)) && !new_.contains({kind, key});
  }
  bool is_lacking(Kind kind) const { return lacking_.test(index(kind)); }
  // Whether the apply brings none of the kind either.
  bool include_all(Kind kind) const { return is_lacking(kind) && !brought_.test(index(kind)); }

  // Whoever decides without such an object notes its kind, so that the answer can say so.
  void note_needed(Kind kind) const { needed_.set(index(kind)); }
  bool was_needed(Kind kind) const { return needed_.test(index(kind)); }
  // The same for a feature that is off, though an object has its fields.
  void note_needed(Feature feature) const { needed_features_.insert(feature); }
  const std::set<Feature>& needed_features() const { return needed_features_; }

 private:
  static size_t index(Kind kind) { return static_cast<size_t>(kind); }

  std::bitset<kKindCount> partial_;
  std::bitset<kKindCount> lacking_;
  std::bitset<kKindCount> brought_;
  std::set<std::pair<Kind, ObjectKey>> new_;
  mutable std::bitset<kKindCount> needed_;
  mutable std::set<Feature> needed_features_;
};

}  // namespace berth::cluster
