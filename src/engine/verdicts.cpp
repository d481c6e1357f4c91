#include "engine/verdicts.h"

namespace berth::engine {

void Verdicts::start(const NodeSet& candidates, Keep keep) {
  keep_ = keep;
  is_untouched_ = true;
  error_.reset();
  feasible_ = candidates;
  if (!wants_reasons()) return;
  candidates_ = candidates;
  hopeless_.clear(candidates.size());
  tally_ = {};
}

void Verdicts::start_plugin(std::string_view plugin) {
  plugin_ = plugin;
  if (wants_reasons()) reached_plugin_ = feasible_;
}

void Verdicts::record_scratch(const Reason& reason) {
  tally_.add(plugin_, reason, static_cast<int>(scratch_.count()));
  if (!reason.preemption_may_help()) hopeless_ |= scratch_;
}

void Verdicts::reject(const NodeSet& nodes, const Reason& reason) {
  if (wants_reasons() && scratch_.assign_common(nodes, feasible_)) record_scratch(reason);
  feasible_ -= nodes;
  is_untouched_ = false;
}

void Verdicts::reject_all_but(const NodeSet& nodes, const Reason& reason) {
  if (wants_reasons()) {
    scratch_ = feasible_;
    scratch_ -= nodes;
    record_scratch(reason);
  }
  feasible_ &= nodes;
  is_untouched_ = false;
}

void Verdicts::reject_also(const NodeSet& nodes, const Reason& reason) {
  if (wants_reasons() && scratch_.assign_common(nodes, reached_plugin_)) record_scratch(reason);
  feasible_ -= nodes;
  is_untouched_ = false;
}

void Verdicts::reject(NodeId node, const Reasons& reasons) {
  if (reasons.empty()) return;
  feasible_.erase(node);
  is_untouched_ = false;
  if (!error_ && reasons.front().code->effect == ReasonCode::Effect::Error)
    error_ = {plugin_, reasons.front(), 1};
  if (!wants_reasons()) return;
  for (const Reason& reason : reasons) {
    tally_.add(plugin_, reason, 1);
    if (!reason.preemption_may_help()) hopeless_.insert(node);
  }
}

NodeSet Verdicts::worth_preempting() const {
  NodeSet nodes = candidates_;
  nodes -= feasible_;
  nodes -= hopeless_;
  return nodes;
}

}  // namespace berth::engine
