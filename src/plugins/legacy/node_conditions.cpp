// Keeps pods off nodes by their conditions, as Kubernetes did before conditions became taints. No toleration
// helps.
#include <array>

#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

struct Check {
  ReasonCode code;
  bool NodeConditionsArgs::* enabled;
  std::string_view condition;  // empty for the cordon
  std::string_view healthy;    // the only status that passes; if empty, all but True do
};

using Args = NodeConditionsArgs;
constexpr auto kChecks = std::to_array<Check>({
    {{"NodeNotReady", "node(s) were not ready"}, &Args::health, "Ready", "True"},
    {{"NodeOutOfDisk", "node(s) were out of disk space"}, &Args::health, "OutOfDisk", "False"},
    {{"NodeNetworkUnavailable", "node(s) had unavailable network"},
     &Args::health,
     "NetworkUnavailable",
     "False"},
    {{"NodeUnschedulable", "node(s) were unschedulable"}, &Args::health},
    {{"NodeUnderMemoryPressure", "node(s) had memory pressure"}, &Args::memory_pressure, "MemoryPressure"},
    {{"NodeUnderDiskPressure", "node(s) had disk pressure"}, &Args::disk_pressure, "DiskPressure"},
    {{"NodeUnderPIDPressure", "node(s) had pid pressure"}, &Args::pid_pressure, "PIDPressure"},
});

bool fails(const Check& check, const Node& node) {
  if (check.condition.empty()) return node.unschedulable;
  const Symbol* status = node.conditions->find(check.condition);
  if (status == nullptr) return false;
  return check.healthy.empty() ? *status == "True" : *status != check.healthy;
}

bool asks_for_something(const ResourceRequirements& resources) {
  return std::ranges::any_of(
      std::array{&resources.requests, &resources.limits}, [](const ResourceList* list) {
        return !list->get(resource::cpu()).is_zero() || !list->get(resource::memory()).is_zero();
      });
}

// In 1.9 init containers play no part.
bool is_best_effort(const PodSpec& spec) {
  return !asks_for_something(spec.resources) &&
         std::ranges::none_of(spec.containers, asks_for_something, &Container::resources);
}

class NodeConditions : public Filter {
 public:
  NodeConditions(const Cluster& cluster, const Args& args) : nodes_(cluster.nodes()), configured_(args) {}

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& pod) override {
    active_ = configured_;
    active_.memory_pressure = active_.memory_pressure && is_best_effort(pod.spec());
    return {};
  }

  void filter(Verdicts& verdicts) override {
    if (std::exchange(version_, nodes_.version()) != nodes_.version()) mark_failing();
    for (size_t i = 0; i < kChecks.size(); ++i) {
      if (active_.*kChecks[i].enabled) verdicts.reject_also(failing_[i], {&kChecks[i].code});
    }
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    Reasons reasons;
    for (const Check& check : kChecks) {
      if (active_.*check.enabled && fails(check, nodes_[node])) reasons.push_back({&check.code});
    }
    return reasons;
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& reason) override {
    const Check& check =
        *std::ranges::find(kChecks, reason.code, [](const Check& each) { return &each.code; });
    if (check.condition.empty()) return {"is cordoned"};
    return {fmt::format("has the condition {}={}{}", check.condition,
                        nodes_[node].conditions->get(check.condition),
                        check.enabled == &Args::memory_pressure ? ", and the pod is BestEffort" : "")};
  }

 private:
  void mark_failing() {
    for (size_t i = 0; i < kChecks.size(); ++i) {
      failing_[i].clear(nodes_.capacity());
      if (!(configured_.*kChecks[i].enabled)) continue;
      for (const NodeId node : nodes_.present()) failing_[i].set(node, fails(kChecks[i], nodes_[node]));
    }
  }

  const NodeTable& nodes_;
  Args configured_;
  Args active_;
  uint64_t version_ = 0;
  std::array<NodeSet, kChecks.size()> failing_;
};

std::unique_ptr<Filter> node_conditions_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<NodeConditions>(cluster, args.of<NodeConditionsArgs>());
}

}  // namespace

PluginInfo node_conditions_plugin() {
  return {.name = "NodeConditions", .filter = node_conditions_filter, .by_default = false};
}

}  // namespace berth::plugins
