#include "analysis/audit/easy_pods.h"

#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

std::vector<Profile> without_scores(std::span<const Profile> profiles) {
  std::vector<Profile> plain(profiles.begin(), profiles.end());
  for (Profile& profile : plain) {
    profile.scorers.clear();
    profile.preempts = false;
  }
  return plain;
}

}  // namespace

EasyPods::EasyPods(const Setup& setup)
    : cluster_(setup.snapshot.cluster()),
      filters_only_(cluster_, without_scores(setup.profiles), setup.seed) {
  for (const Profile& profile : setup.profiles)
    tests_.try_emplace(Symbol(profile.scheduler_name), cluster_, profile);
}

bool EasyPods::fits_despite(const PodPtr& pod, int64_t nodes) {
  const auto [entry, is_new] = choices_.try_emplace(PodSignature::of(*pod));
  if (is_new) entry->second = choice_of(successor_copy(cluster_, *pod));
  return entry->second > nodes;
}

// 0 where the proof does not hold.
int EasyPods::choice_of(const PodPtr& pod) {
  NodeByNodeTest* test = lookup(tests_, pod->spec->scheduler_name);
  return test != nullptr && pod->spec->gang.empty() && test->passes(pod)
             ? filters_only_.find(*pod)->decide(pod).feasible
             : 0;
}

}  // namespace berth::analysis
