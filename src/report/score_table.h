// The scores of the nodes that a pod fits, and why the winner won.
#pragma once

#include "report/explain_report.h"
#include "report/page.h"

namespace berth {

// The pod must be schedulable.
void print_scores(Page& page, const ExplainedPod& pod, Breadth breadth);

}  // namespace berth
