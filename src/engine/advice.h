// What extenders have said about one pod. Nodes are given by name, since the cluster may have changed since.
#pragma once

#include "base/map.h"
#include "engine/decision.h"

namespace berth::engine {

struct Advice {
  struct Objection {
    Symbol node;
    Symbol message;
    ReasonCode::Preemption preemption = ReasonCode::Preemption::MayHelp;
  };

  // The only nodes that the pod may have, each with points to add to its total.
  Map<Symbol, int64_t> approved;
  std::vector<Objection> objections;
  // If given, preemption takes one of these or none.
  std::optional<std::vector<Candidate>> candidates;
};

}  // namespace berth::engine
