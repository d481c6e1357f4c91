// The cheapest nodes that hold the cluster's pods and those of an apply. For the cluster's thread.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/census.h"
#include "simulation/apply_simulation.h"

namespace berth::analysis {

enum class Survive : uint8_t { Nothing, Node, Zone };

struct PlanOptions {
  Survive survive = Survive::Nothing;
  // The profiles as they would be if they packed. Empty if they do already.
  std::span<const Profile> packing;
};

struct PlannedNode {
  enum class Change : uint8_t { Keep, Add, Remove };

  NodePtr node;
  Change change = Change::Keep;
  Symbol pool;
  std::optional<double> price;
  std::string stays_because;  // why it may not be removed; empty if it may
};

// By how much the lower bound would fall without something.
struct CostFactor {
  std::string_view code;  // such as "DaemonSets"
  std::string cause;
  double amount = 0;
};

// Pods of one workload that share a trouble.
struct PodTrouble {
  std::string subject;
  int64_t pods = 0;
  std::string reason;
};

struct Plan {
  Survive survive = Survive::Nothing;
  // Those that are kept, those that are added, and those that are removed, in the order of their drains.
  std::vector<PlannedNode> nodes;

  // Prices; or if there are none, sizes as of size_of().
  bool is_priced = false;
  double cost = 0;
  double cost_now = 0;
  std::optional<double> lower_bound;
  std::optional<double> packed_cost;  // under a profile that packs
  std::vector<CostFactor> factors;    // the largest first
  std::string nearest_miss;           // why the most promising cheaper set of nodes failed

  int64_t pods = 0;  // that it holds, besides those of DaemonSets
  int64_t evictions = 0;
  int seeds = 0;
  // Whether the proof also placed all the pods anew. If not, the plan rests on where they are now.
  bool holds_from_scratch = false;
  std::vector<std::string> drain_flags;
  std::vector<std::string> notes;

  std::vector<PodTrouble> unplaced;
  std::vector<PodTrouble> exposed;  // they do not come back after a loss that was to be survived
  Census after;
  std::vector<NotJudged> not_judged;

  bool is_bad_news() const { return !unplaced.empty() || !exposed.empty(); }
};

// The manifests are applied for good. The nodes end as they began.
Result<Plan> plan(const Setup& setup, std::span<const Manifest> manifests, const PlanOptions& options);

}  // namespace berth::analysis
