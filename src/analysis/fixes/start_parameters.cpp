#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"

namespace berth::analysis {
namespace {

// Empty if there is no such node, or it lacks the label.
Symbol hostname_of(const Cluster& cluster, const Symbol& node) {
  const NodeId id = cluster.nodes().find(node);
  return id == kNoNode ? Symbol() : cluster.nodes()[id].meta.labels->get(kHostnameLabel);
}

Edit node_selector_edit(const Path& spec, std::string_view key, std::string_view value) {
  return {spec / "nodeSelector" / key, json_string(value)};
}

FixParameter recreate_parameter(Kind kind) {
  const StrategyFields& fields = workload_info(kind).strategy;
  const Path strategy = Path{"spec"} / fields.field;
  return switch_parameter("set the strategy to Recreate, which stops the old pods before the new ones start",
                          {{strategy / "type", R"("Recreate")"}, {strategy / fields.parameters}});
}

}  // namespace

FixParameters start_parameters(const Cluster& cluster, const Manifest& manifest, const Path& spec,
                               const ApplyFailure& failure) {
  using enum StartFailure::Cause;
  const Value written = value_at(manifest.document->root(), spec);
  FixParameters parameters;
  if (failure.start_failure(OtherOs) != nullptr) {
    const std::string_view os = written["os"]["name"].text();
    parameters.push_back(switch_parameter(fmt::format("add the nodeSelector {}={}", kOsLabel, os),
                                          {node_selector_edit(spec, kOsLabel, os)}));
  }
  if (const Symbol host = hostname_of(cluster, Symbol(written["nodeName"].text()));
      failure.start_failure(ClaimNeedsScheduler) != nullptr && !host.empty()) {
    parameters.push_back(
        switch_parameter(fmt::format("replace nodeName with the nodeSelector {}={}", kHostnameLabel, host),
                         {{spec / "nodeName"}, node_selector_edit(spec, kHostnameLabel, host.view())}));
  }
  const StartFailure* disk = failure.start_failure(DiskInUse);
  if (disk == nullptr) return parameters;
  const ControllerType type = controller_type(manifest.object->kind);
  if (failure.has_old_pods &&
      (type == ControllerType::Deployment || type == ControllerType::DeploymentConfig))
    parameters.push_back(recreate_parameter(manifest.object->kind));
  if (const Symbol host = hostname_of(cluster, disk->culprit); !host.empty()) {
    parameters.push_back(switch_parameter(
        fmt::format("add the nodeSelector {}={}, which ties its pods to the node that has the disk",
                    kHostnameLabel, host),
        {node_selector_edit(spec, kHostnameLabel, host.view())}, Combination::Alone));
  }
  return parameters;
}

}  // namespace berth::analysis
