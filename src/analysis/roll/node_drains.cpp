#include "analysis/roll/node_drains.h"

#include <algorithm>

#include "analysis/what_if/leaving.h"

namespace berth::analysis {

NodeDrains::NodeDrains(const Setup& setup, EvictionApi evictions, Autoscaler::Options options, WhatIf& result)
    : cluster_(setup.snapshot.cluster()),
      result_(result),
      evictions_(std::move(evictions)),
      outage_(cluster_, setup.profiles, setup.seed),
      api_server_(setup.snapshot, std::span<const PodPtr>()),
      daemons_(setup.snapshot),
      autoscaler_(setup.snapshot, outage_.schedulers(), std::move(options)),
      disruption_(api_server_, outage_, autoscaler_, NodeSet(), result) {}

void NodeDrains::add(const Offering& offering, const Symbol& name) {
  for (const PodPtr& pod : daemons_.add_node(cluster_, offering, name))
    stranded_.push_back(
        {.pod = pod, .message = "its new node is too small for it, beside the other DaemonSets"});
  api_server_.retry_all();
}

void NodeDrains::cordon(const Symbol& name) { cordon_node(cluster_, cluster_.nodes().find(name)); }

void NodeDrains::place(std::span<const PodPtr> waiting) {
  for (const PodPtr& pod : waiting) disruption_.follow({api_server_.enqueue(pod)});
  disruption_.settle();
}

std::vector<Symbol> NodeDrains::drain(std::span<const Symbol> nodes) {
  NodeSet leaving(cluster_.nodes().capacity());
  std::vector<NodeId> ids;
  for (const Symbol& name : nodes) leaving.insert(ids.emplace_back(cluster_.nodes().find(name)));
  const std::vector<PodPtr> pods = pods_on(cluster_, ids);
  for (const std::string& flag : drain_flags_for(pods)) {
    if (std::ranges::count(result_.drain_flags, flag) == 0) result_.drain_flags.push_back(flag);
  }
  result_.blockages.clear();
  disruption_.set_leaving(std::move(leaving));
  disruption_.drain(pods, evictions_);
  retries_ += std::ssize(api_server_.waiting());

  Set<Symbol> held;
  for (Blockage& blockage : result_.blockages) {
    for (PodPtr& pod : blockage.pods) {
      // One that this simulation has placed names no node.
      const auto bound = std::make_shared<Pod>(*pod);
      bound->node_name = cluster_.nodes().name(cluster_.pods().find(pod->meta.key())->node);
      held.insert(bound->node_name);
      pod = bound;
    }
  }
  std::vector<Symbol> emptied;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (held.contains(nodes[i])) continue;
    // With the pods that tolerate a cordon, and so came back.
    const std::vector<PodPtr> left = pods_on(cluster_, {&ids[i], 1});
    result_.node_bound_pods +=
        std::ranges::count_if(left, [](const PodPtr& pod) { return is_node_bound(*pod); });
    disruption_.lose(left);
    cluster_.erase(Kind::Node, {{}, nodes[i]});
    api_server_.retry_all();
    emptied.push_back(nodes[i]);
  }
  return emptied;
}

void NodeDrains::recount_budgets() { evictions_.start(api_server_.waiting()); }

bool NodeDrains::has_given_up() const {
  constexpr int64_t kMostRetries = 1'000'000;
  return retries_ > kMostRetries;
}

void NodeDrains::finish() {
  disruption_.settle();
  disruption_.finish();
  std::ranges::move(stranded_, std::back_inserter(result_.simulation.pods));
}

}  // namespace berth::analysis
