// Judges pods one by one, each alone against the same cluster.
#pragma once

#include "analysis/explain/history.h"
#include "analysis/explain/node_ranking.h"
#include "analysis/fixes/fixes.h"
#include "analysis/missing_pods.h"
#include "analysis/pod_choice.h"
#include "simulation/apply_simulation.h"
#include "simulation/gangs.h"

namespace berth::analysis {

struct ExplainedGang {
  GangDecision decision;
  Map<Symbol, std::vector<Victim>> victims;  // by member
  // If it is blocked: the hold that the scheduler would take, which may be another gang's.
  GangHoldPtr hold;
  std::vector<AddedNode> new_nodes;          // that the pools add for it
  std::shared_ptr<const PoolVerdict> pools;  // why they do not; may be null
};

struct ExplainedPod {
  PodPtr pod;
  Amounts requests;
  Symbol bound_to;          // where it runs now, if it does
  Explanation explanation;  // empty if it is refused
  std::optional<Refusal> refusal;
  std::vector<std::string> origins;  // of the amounts that admission gave it
  std::vector<Fix> fixes;
  std::shared_ptr<const ExplainedGang> gang;  // if it is placed together with others
  GangHoldPtr held_by;                        // if all the room that it fits is held
  std::optional<AddedNode> new_node;          // that a pool adds for it
  std::shared_ptr<const PoolVerdict> pools;   // why none does; may be null

  bool is_schedulable() const { return !refusal && !explanation.decision.failure; }
};

struct Explanations {
  std::vector<ExplainedPod> pods;
  std::vector<MissingPods> workloads;
  std::vector<NotJudged> not_judged;
  // If a decision log was given.
  std::optional<std::vector<PodHistory>> histories;
};

enum class NodeVerdicts : uint8_t { All, Summary };

// An object of the cluster as it was given, or null.
using DocumentSource = FunctionRef<DocumentPtr(Kind, const ObjectKey&)>;

// A pod that is bound is judged as if it were not there yet. Of a workload's interchangeable pods, one is
// judged. A gang's member is judged with its fellows, among the cluster's pods and those of all that is
// applied. The cluster ends as it began.
Explanations explain(const Setup& setup, std::span<const PodSubject> subjects, DocumentSource documents,
                     Fixes fixes = Fixes::Search, std::span<const Manifest> applied = {},
                     NodeVerdicts verdicts = NodeVerdicts::All);

// With no names and nothing applied, every workload that lacks pods or is stalled. Else the named ones that
// are stalled, since a verdict on their next pod would not show that.
std::vector<MissingPods> explain_workloads(const Setup& setup, const PodChoice& choice);

}  // namespace berth::analysis
