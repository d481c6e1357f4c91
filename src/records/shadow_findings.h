// What berth shadow found beside another scheduler, as plain values.
#pragma once

#include <array>
#include <map>
#include <numeric>

#include "engine/explanation.h"
#include "records/room.h"

namespace berth::records {

// The last is of a pod without a node, and the others of a binding.
enum class ShadowVerdict : uint8_t { Agreed, Outscored, Infeasible, Unsure, LeftPendingButFits };

// Why a binding is unsure.
enum class ShadowDoubt : uint8_t { PodOrder, NodeChange, ObjectChange, Unwatched, NotJudged };

// In the order of the enumerators.
inline constexpr auto kShadowVerdictNames =
    std::to_array<std::string_view>({"agreed", "outscored", "infeasible", "unsure", "leftPendingButFits"});
inline constexpr auto kShadowDoubtNames =
    std::to_array<std::string_view>({"podOrder", "nodeChange", "objectChange", "unwatched", "notJudged"});

struct ShadowDifference {
  ShadowVerdict verdict = ShadowVerdict::Outscored;
  Time time;
  ObjectKey pod;
  // The scheduler's node, with its scores or with the rules that were surely broken. No name if it gave none.
  NodeVerdict bound;
  // A node that berth would have taken first. No name if the binding is infeasible.
  NodeVerdict preferred;
  // The scheduler's, for a pod that it left Pending.
  std::string message;
};

struct ShadowCounts {
  int64_t agreed = 0;
  int64_t outscored = 0;
  int64_t infeasible = 0;
  std::array<int64_t, kShadowDoubtNames.size()> doubts{};
  int64_t left_pending = 0;
  // By plugin. One binding can break several.
  std::map<std::string, int64_t> broken_rules;
  // Bindings of pods that name none of the profiles. They are not among bindings().
  int64_t other_schedulers = 0;

  int64_t unsure() const { return std::accumulate(doubts.begin(), doubts.end(), int64_t{0}); }
  int64_t bindings() const { return agreed + outscored + infeasible + unsure(); }
};

struct ShadowFindings {
  std::vector<std::string> scheduler_names;
  Time started;
  Duration watched{};
  // The part of that in which a watch was down.
  Duration interrupted{};
  ShadowCounts counts;
  // The latest of each sort: infeasible ones, then pods left Pending, then outscored ones; each oldest first.
  std::vector<ShadowDifference> differences;

  int64_t omitted_differences() const {
    return counts.outscored + counts.infeasible + counts.left_pending - std::ssize(differences);
  }
};

}  // namespace berth::records
