// Matches recorded decisions to the pods that a user asks about, which may be gone by now.
#pragma once

#include "analysis/pod_choice.h"
#include "base/function_ref.h"
#include "records/decision_log.h"

namespace berth::analysis {

struct PodHistory {
  ObjectKey key;
  PodPtr pod;  // null if the cluster no longer has one of that name
  // Both oldest first. For a pod that is gone or has no uid, the last pod of that name is taken to be meant.
  std::vector<DecisionRecord> decisions;
  std::vector<DecisionRecord> of_namesakes;  // pods of the same name and another uid
};

using RecordSource = FunctionRef<Result<std::vector<DecisionRecord>>(NameFilter)>;

struct RecalledSubjects {
  std::vector<PodSubject> subjects;
  // One for each subject that is a pod of the cluster or has records, and for each named pod that is gone.
  std::vector<PodHistory> histories;
};

// As choose_subjects, but a name may also be one that only the records know.
Result<RecalledSubjects> recall_subjects(ClusterSnapshot& snapshot, const PodChoice& choice,
                                         RecordSource source);

}  // namespace berth::analysis
