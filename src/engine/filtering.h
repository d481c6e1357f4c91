// Runs a profile's filters for one pod at a time, and counts nominated pods where they count.
#pragma once

#include "base/map.h"
#include "engine/plugin.h"
#include "engine/profile.h"

namespace berth::engine {

// One plugin's verdict on one node.
struct Rejection {
  std::string_view plugin;
  Reasons reasons;  // none if the pod fits

  bool fits() const { return reasons.empty(); }
  bool preemption_may_help() const { return std::ranges::all_of(reasons, &Reason::preemption_may_help); }
};

struct ExplainedReason {
  std::string plugin;
  Reason reason;
  Detail detail;

  // "is tainted a:NoSchedule", or kube-scheduler's words where the plugin has no others.
  std::string text() const { return detail.text.empty() ? reason.message() : detail.text; }
};

Miss miss_of(std::span<const ExplainedReason> reasons);

class Filtering {
 public:
  Filtering(const Cluster& cluster, const Profile& profile);

  // Keeps the pods that are started from now on to these nodes. Null ends that.
  void confine(const NodeSet* nodes) { confined_to_ = nodes; }
  // Runs the prefilters. If one turns the pod down, only explain() may follow. The pod must outlive what
  // follows.
  Rejection start(const PodInfo& pod);

  // Valid until the next call.
  Verdicts& filter(Verdicts::Keep keep);
  // The first filter that fails on the node. The overlay ends as it began.
  Rejection fits(NodeId node, Overlay& overlay);
  // Whether the filters that read only the Node object let the pod onto it. start() must follow.
  bool node_allows(const PodInfo& pod, NodeId node);
  // What the pod must find free on a node.
  Amounts needs() const;
  // Every reason of every filter.
  std::vector<ExplainedReason> explain(NodeId node);
  // By node: the sum of what explain() would give, for those of these nodes.
  std::vector<Miss> misses(const NodeSet& nodes);
  void reserve(NodeId node, Placement& placement);
  // Each is Filter's, for the profile as a whole.
  Postfilter postfilter();
  bool awaits_release(NodeId node);
  // That of the filter with this name.
  bool add_grounds(std::string_view plugin, std::vector<NodeCountsPtr>& counts) const;
  // Whether a filter refuses the node for a reason that no disruption budget may be broken for.
  bool must_keep_budgets(NodeId node);

 private:
  struct Entry {
    std::string name;
    std::unique_ptr<Filter> filter;
    bool is_about_volumes = filter->is_about_volumes();
  };

  Rejection first_failure(NodeId node, const Overlay& overlay);
  void find_nominees();
  void filter_with_nominees();
  void add_nominees(NodeId node, Overlay& overlay) const;
  Reason narrowed_reason();

  const Cluster& cluster_;
  std::vector<Entry> filters_;
  const NodeSet* confined_to_ = nullptr;
  Verdicts verdicts_;

  const PodInfo* pod_ = nullptr;
  uint64_t steps_to_fit_ = 0;
  Rejection refusal_;
  Filter* refuser_ = nullptr;
  std::vector<Entry*> active_;
  std::vector<std::string> narrowing_;  // the plugins that left nodes out of only_
  NodeSet only_;
  Map<NodeId, std::vector<const PodInfo*>> nominees_;
  NodeSet nominated_nodes_;
  // The version of the nodes and nominations, and the priority, of the pods for which those two hold.
  std::optional<std::pair<uint64_t, int32_t>> nominees_for_;
  NodeSet crowded_;
};

}  // namespace berth::engine
