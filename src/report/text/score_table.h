// The scores of the nodes that a pod fits, and why the winner won.
#pragma once

#include "report/explain_report.h"
#include "report/text/page.h"

namespace berth::report {

// The nodes have the same plugins.
void print_score_table(Page& page, std::span<const NodeVerdict* const> nodes);
// "beats b by 12: +20 from NodeAffinity, -8 from NodeResourcesFit".
std::string lead_over(const NodeVerdict& winner, const NodeVerdict& other);
// ranking has the best of the decision's feasible nodes, or all, and the winner first.
std::string why_it_won(const Decision& decision, const std::vector<const NodeVerdict*>& ranking);

// The pod must be schedulable.
void print_scores(Page& page, const ExplainedPod& pod, Breadth breadth);

}  // namespace berth::report
