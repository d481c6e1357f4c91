// Where filters record, for all nodes at once, which ones they turn down. As in kube-scheduler, a node's
// reasons are those of the first plugin that fails it.
#pragma once

#include <optional>

#include "cluster/node_set.h"
#include "engine/reason.h"

namespace berth::engine {

class Verdicts {
 public:
  enum class Keep : uint8_t { FeasibleOnly, Reasons };

  void start(const NodeSet& candidates, Keep keep);
  void start_plugin(std::string_view plugin);

  // A filter that caches its feasible set can skip working out each reason unless this is true.
  bool wants_reasons() const { return keep_ == Keep::Reasons; }
  // The nodes that nothing has turned down yet. A filter need judge no others.
  const NodeSet& feasible() const { return feasible_; }
  // If so, those are all the candidates.
  bool is_untouched() const { return is_untouched_; }

  // Gives the reason to those of the nodes that have none yet.
  void reject(const NodeSet& nodes, const Reason& reason);
  void reject_all_but(const NodeSet& nodes, const Reason& reason);
  // Also adds it to those that this plugin has given another.
  void reject_also(const NodeSet& nodes, const Reason& reason);
  // All the reasons of one node, which has none yet.
  void reject(NodeId node, const Reasons& reasons);

  // The first reason that was an error. Only a single node can be given one.
  const std::optional<Tally::Entry>& error() const { return error_; }

  // These two need Keep::Reasons.
  const Tally& tally() const { return tally_; }
  // The rejected nodes where taking pods away could help.
  NodeSet worth_preempting() const;

 private:
  void record_scratch(const Reason& reason);

  Keep keep_ = Keep::FeasibleOnly;
  bool is_untouched_ = true;
  std::string_view plugin_;
  NodeSet candidates_;
  NodeSet feasible_;
  NodeSet reached_plugin_;
  NodeSet hopeless_;
  NodeSet scratch_;
  Tally tally_;
  std::optional<Tally::Entry> error_;
};

}  // namespace berth::engine
