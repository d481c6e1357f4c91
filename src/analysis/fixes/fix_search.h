// Finds fixes, and proves each by playing the whole apply again. For the cluster's thread.
#pragma once

#include "analysis/fixes/fixes.h"
#include "simulation/apply_simulation.h"
#include "simulation/workload_outcome.h"

namespace berth::analysis {

class FixSearch {
 public:
  explicit FixSearch(const Setup& setup) : setup_(setup) {}

  // For the manifest of that index, which must have its document. None if it passes as it is, and nothing if
  // the search was given up as too long. A summary also tells of the harm that its fix does to others.
  std::optional<std::vector<Fix>> fixes(const std::vector<Manifest>& manifests, size_t index);
  // For an apply that is too long to be played again for each of these manifests, and else empty. It is
  // played once, and each one's patches are tried in its turn, so without the manifests after it. By index,
  // for those that have such a fix.
  Map<size_t, std::vector<Fix>> fixes_in_turn(const std::vector<Manifest>& manifests,
                                              std::span<const size_t> failing, int64_t work_of_play);
  // Whether it has done so much work that a command should ask no more of it.
  bool is_spent() const { return budget_.is_half_spent(); }

 private:
  // One play of the apply as it is, under the interventions of setup_.
  struct Trial {
    std::vector<WorkloadOutcome> outcomes;
    std::optional<ApplyFailure> failure;
    bool is_long = false;
  };

  std::optional<std::vector<Fix>> search(const std::vector<Manifest>& manifests, size_t index);
  Trial trial(const std::vector<Manifest>& manifests, size_t index);
  std::optional<std::vector<Fix>> patches(const std::vector<Manifest>& manifests, size_t index,
                                          const Trial& failed);
  // More nodes in one pool, for each pool where that is enough.
  std::vector<Fix> pool_fixes(const std::vector<Manifest>& manifests, size_t index);
  // Where the simulation makes the workload's own Pending pods anew, a user may have to delete them.
  std::vector<Intervention> implied_deletions(const Manifest& manifest) const;

  static constexpr int64_t kMostWork = 600'000;

  // From this much work for one play, a quicker search comes first.
  static constexpr int64_t kLongSimulation = 2000;

  // Plays what comes before the manifest once, and tries each change on top of that.
  std::vector<Fix> likely_fixes(const std::vector<Manifest>& manifests, size_t index,
                                const ApplyFailure& failure);
  // For the last of the manifests. The others were refused by its quota before it, and would take their share
  // of a larger one. The search is made without the pods that wait, if there are many; the proof is made with
  // them.
  std::vector<Fix> patches_in_turn(ApplySimulation& so_far, const std::vector<Manifest>& in_quota,
                                   const ApplyFailure& failure);
  // Of the last of the rest.
  WorkloadOutcome outcome_after(ApplySimulation& earlier, std::span<const PodPtr> waiting,
                                std::vector<Manifest> rest, const Manifest& changed);
  void note_costs(Fix& fix, const Manifest& manifest, const WorkloadOutcome& after) const;
  bool has_given_up() const { return budget_.is_exhausted(); }
  // For a simulation of those manifests.
  void pay_for(const ApplySimulation& simulated, std::span<const Manifest> manifests);
  // The standing of each manifest, with one of them replaced. Those that make no pods pass.
  std::vector<WorkloadOutcome> outcomes_with(std::vector<Manifest> manifests, const Manifest& changed);

  Setup setup_;
  FixBudget budget_{kMostWork};
  std::optional<int64_t> backlog_excess_;  // of the cluster's waiting pods
  std::vector<AddedNode> added_;           // in the last simulation
  bool lacks_room_ = false;                // the workload of the present search has Pending pods
};

}  // namespace berth::analysis
