// Descriptions of a set of pods, as spread constraints and affinity terms give them.
#pragma once

#include "api/core/affinity.h"
#include "cluster/object_store.h"

namespace berth::cluster {

// The pods that match the selector, in a namespace that is listed or selected.
struct PodTerm {
  SymbolSet namespaces;
  std::optional<Selector> namespace_selector;
  std::optional<Selector> selector;  // null matches no pod

  // A term that names no namespace means its owner's.
  static PodTerm of(const PodAffinityTerm& term, const Symbol& owner_namespace);

  bool matches(const ObjectMeta& pod, const ObjectStore& objects) const;
  uint64_t steps() const;
  // The only namespaces that it can match in; empty if there is no such list.
  std::span<const Symbol> fixed_namespaces() const;
  // For a selector with a NotIn: a term without it, and one for those of its pods that the NotIn exempts.
  // Tenants that keep away from each other then share the first, which takes in almost all pods.
  std::optional<std::pair<PodTerm, PodTerm>> split_at_exemption() const;
  bool operator==(const PodTerm&) const = default;
};

struct PodQuery {
  // Under Any, all terms must have the same namespaces.
  enum class Match : uint8_t { All, Any };
  enum class Terminating : uint8_t { Count, Skip };

  std::vector<PodTerm> terms;  // none matches no pod
  Terminating terminating = Terminating::Count;
  Match match = Match::All;

  bool matches(const ObjectMeta& pod, const ObjectStore& objects) const;
  // For a WorkMeter: what matches() takes at most.
  uint64_t steps() const;
  // Its selectors, for people.
  std::string text() const;
  bool operator==(const PodQuery&) const = default;
};

}  // namespace berth::cluster
