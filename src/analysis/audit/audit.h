// Where is this cluster lopsided or fragile? For the cluster's thread.
#pragma once

#include "analysis/census.h"
#include "simulation/apply_simulation.h"

namespace berth::analysis {

// An error is harm that is being done now. A warning is harm that waits for an ordinary event, such as a
// drain.
enum class Severity : uint8_t { Error, Warning, Info };

// "error", "warning" or "info".
std::string_view name_of(Severity severity);

// Where the scheduler would put a pod if it were evicted, after the moves before it. The pod is known to come
// back, with its data.
struct Move {
  PodPtr pod;
  Symbol to;
  std::string caveat;  // what to weigh before the eviction
};

struct Finding {
  Severity severity = Severity::Warning;
  std::string subject;  // "Node/node-a", "Zone/east", "Deployment/shop/web"
  std::string message;  // one line
  std::vector<std::string> evidence;
  std::string remedy;
  Symbol ns;  // of the subject, if it has one
  std::vector<Move> moves;
  std::vector<PodPtr> pods;  // those that are, or would be, Pending
  double weight = 0;         // ranks the findings of one code
  std::string_view code;
  std::vector<AddedNode> new_nodes;                  // that pools would add
  std::vector<std::pair<Owner, int64_t>> workloads;  // of a zone's Pending pods, those with the most first
};

struct Audit {
  Census census;
  std::vector<Finding> findings;  // by severity, then by code in the table's order, then the worst first
  std::vector<std::string_view> codes;  // all that were looked for
  std::vector<NotJudged> not_judged;

  int64_t count(Severity severity) const;
};

// The snapshot must show its nodes. The cluster ends as it began.
Audit audit(const Setup& setup);

}  // namespace berth::analysis
