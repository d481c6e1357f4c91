// The plugins that have no part of their own: they name what the queue, the engine and the binder do.
#include "plugins/argument_fields.h"

namespace berth::plugins {
namespace {

// berth takes the best of all nodes, so these two are only kept to be shown.
struct DefaultPreemptionArgs {
  int32_t min_candidate_nodes_percentage = 10;
  int32_t min_candidate_nodes_absolute = 100;
};

void read_default_preemption_args(Fields& f, PluginArgs& all, ArgumentWarner /*warn*/) {
  auto& args = all.of<DefaultPreemptionArgs>();
  read_range(f, "minCandidateNodesPercentage", args.min_candidate_nodes_percentage, 100);
  read_range(f, "minCandidateNodesAbsolute", args.min_candidate_nodes_absolute, INT32_MAX);
  f.require(args.min_candidate_nodes_percentage != 0 || args.min_candidate_nodes_absolute != 0,
            "minCandidateNodesAbsolute", "cannot be 0 when minCandidateNodesPercentage is too");
}

void write_default_preemption_args(JsonWriter& json, const PluginArgs& args, Point /*point*/) {
  json.field("minCandidateNodesPercentage", args.of<DefaultPreemptionArgs>().min_candidate_nodes_percentage);
  json.field("minCandidateNodesAbsolute", args.of<DefaultPreemptionArgs>().min_candidate_nodes_absolute);
}

}  // namespace

PluginInfo scheduling_gates_plugin() {
  return {.name = "SchedulingGates",
          .also_at = points(Point::PreEnqueue),
          .acts_at = Point::PreEnqueue,
          .configure = [](Profile& profile, const PluginArgs&) { profile.honours_gates = true; }};
}

PluginInfo priority_sort_plugin() {
  return {.name = "PrioritySort", .also_at = points(Point::QueueSort), .acts_at = Point::QueueSort};
}

PluginInfo default_preemption_plugin() {
  return {.name = "DefaultPreemption",
          .also_at = points(Point::PreEnqueue, Point::PostFilter),
          .read_args = read_default_preemption_args,
          .write_args = write_default_preemption_args,
          .acts_at = Point::PostFilter,
          .configure = [](Profile& profile, const PluginArgs&) { profile.preempts = true; }};
}

PluginInfo default_binder_plugin() {
  return {.name = "DefaultBinder", .also_at = points(Point::Bind), .acts_at = Point::Bind};
}

}  // namespace berth::plugins
