#include "analysis/check/pod_set_sums.h"

#include "simulation/operators/expansion.h"

namespace berth::analysis {
namespace {

// No operator sees a resource that the API server refuses.
void refuse_pods(CheckedWorkload& set, const Refusal& refusal) {
  static_cast<WorkloadOutcome&>(set) = {.verdict = WorkloadOutcome::Verdict::Rejected,
                                        .change = set.change,
                                        .replicas = set.replicas,
                                        .rejected = set.replicas,
                                        .refusal = refusal};
  set.details.clear();
}

// A hook may run twice.
bool continues(const CheckedWorkload& sum, const CheckedWorkload& set) {
  return are_of_one_resource(*sum.object, *set.object) && sum.object->meta.name != set.object->meta.name;
}

template <class T, class Key>
void drop_repeats(std::vector<T>& all, Key key_of) {
  Set<std::string> seen;
  std::erase_if(all, [&](const T& each) { return !seen.insert(key_of(each)).second; });
}

}  // namespace

void sum_pod_sets(Checked& checked) {
  Set<std::string> subjects;
  for (CheckedWorkload& each : std::exchange(checked.workloads, {})) {
    const OperatedSet* set = operated_set(*each.object);
    if (set == nullptr) {
      checked.workloads.push_back(std::move(each));
      continue;
    }
    subjects.insert(subject_of(*each.object));
    const auto refused = std::ranges::find(checked.refused, set->resource, &RefusedObject::object);
    if (refused != checked.refused.end()) refuse_pods(each, refused->refusal);
    const CheckedPodSet part{set->name, each.replicas, each.scheduled, each.pending, each.rejected};
    if (checked.workloads.empty() || !continues(checked.workloads.back(), each)) {
      checked.workloads.push_back(std::move(each));
      checked.workloads.back().leaves_out = set->leaves_out;
    } else {
      CheckedWorkload& sum = checked.workloads.back();
      if (sum.pending == 0 && !each.details.empty()) sum.details = each.details;
      if (!sum.gang) sum.gang = each.gang;
      sum.stays_stalled |= each.stays_stalled;
      add_outcome(sum, each);
    }
    checked.workloads.back().pod_sets.push_back(part);
  }
  std::erase_if(checked.refused,
                [&](const RefusedObject& each) { return subjects.contains(subject_of(*each.object)); });
  drop_repeats(checked.deleted, std::identity());
  if (subjects.empty()) return;
  drop_repeats(checked.warnings,
               [](const Warning& each) { return each.source.text() + each.subject + each.message; });
}

}  // namespace berth::analysis
