// What the scheduler decided about a pod at the time, for explain.
#pragma once

#include "analysis/explain/explain.h"
#include "base/json_writer.h"
#include "report/text/page.h"

namespace berth::report {

// The field "history".
void write_histories(JsonWriter& json, const std::vector<PodHistory>& histories);

// Prints nothing unless a decision log was given.
class HistoryPrinter {
 public:
  HistoryPrinter(Page& page, const Explanations& explanations);

  // The histories of pods that are gone, or could not be judged. False if there are none.
  bool print_unjudged();
  // The pod's history, which leads up to what would happen now.
  void print_before(const ExplainedPod& pod);

 private:
  Page& page_;
  std::vector<const PodHistory*> unjudged_;
  Map<ObjectKey, const PodHistory*> by_key_;
};

}  // namespace berth::report
