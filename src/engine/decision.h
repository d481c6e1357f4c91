// What the engine concludes about one pod. It is a plan: nothing has changed until someone carries it out.
#pragma once

#include "cluster/pod_info.h"
#include "engine/reason.h"

namespace berth::engine {

struct Victim {
  PodPtr pod;
  std::vector<Symbol> broken_budgets;  // PodDisruptionBudgets of its namespace
};

// What the harm of some victims is made from.
struct VictimSum {
  int64_t count = 0;
  int64_t priority_sum = 0;
  int32_t highest_priority = INT32_MIN;
  int64_t budget_violations = 0;

  void add(const Victim& victim) {
    ++count;
    priority_sum += victim.pod->priority();
    highest_priority = std::max(highest_priority, victim.pod->priority());
    budget_violations += victim.broken_budgets.empty() ? 0 : 1;
  }
};

// A node that the pod would fit without the victims.
struct Candidate {
  Symbol node;
  std::vector<Victim> victims;  // the most important first
  int64_t budget_violations = 0;
  VictimSum elsewhere;  // the members on other nodes of the gangs that it breaks
};

struct Preemption {
  enum class Outcome : uint8_t {
    NotTried,
    Forbidden,       // by the pod's preemptionPolicy
    VictimsLeaving,  // those of its earlier attempt
    NoCandidates,
    Vetoed,  // extenders struck out every candidate
    Planned,
  };

  Outcome outcome = Outcome::NotTried;
  Tally obstacles;  // with NoCandidates

  // With Planned:
  Symbol node;
  std::vector<Victim> victims;        // the most important first; a broken gang's are on any node
  std::vector<PodPtr> displaced;      // pods of lower priority that lose their nomination for the node
  std::vector<Candidate> candidates;  // the least harmful first; only in a decision made with Advice
  bool is_in_message = false;
};

// Why a pod has no node. Plugin names in it are valid for as long as the engine is.
struct Failure {
  int nodes = 0;  // in the cluster
  // By its scheduling gates; or by a plugin, and then there is one entry.
  bool gated = false;
  // One entry, which is a filter's error. Other nodes may well fit.
  bool error = false;
  // One entry, if a plugin turned the pod down before any node was looked at.
  bool before_filtering = false;
  // That entry then says that the pod took too much work, and nothing is known of the nodes.
  bool over_budget = false;
  Tally rejections;
  NodeSet worth_preempting;  // the nodes where taking pods away could help
  // See Postfilter. Once the claim has been deallocated, the pod is worth another attempt.
  std::string_view remark;
  ResourceClaimPtr deallocate;
  Preemption preemption;
  // The whole message, if it is the pod's gang that fails.
  std::string of_gang;
};

struct Decision {
  Placement placement;  // its node is empty if there is a failure
  std::optional<Failure> failure;
  int feasible = 0;  // nodes
  int tied = 0;      // nodes with the winner's score
  bool by_nomination = false;

  // kube-scheduler's message for the failure; empty if there is none.
  std::string message() const;
  // What status.nominatedNodeName becomes after a failure: a node, empty to clear it, or nothing to leave it.
  std::optional<Symbol> nomination() const;
};

}  // namespace berth::engine
