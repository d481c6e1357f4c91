#include "load/pools/pool_objects.h"

#include <algorithm>
#include <array>

#include "api/kind.h"
#include "base/editable.h"
#include "base/format.h"
#include "base/text.h"
#include "client/blocking_client.h"
#include "client/server_json.h"
#include "load/pools/declared_pools.h"

namespace berth::load {
namespace {

constexpr std::string_view kAutoscalerStatusName = "cluster-autoscaler-status";

struct PoolKind {
  std::string_view group;
  std::string_view kind;
  std::string_view plural;
  PoolObjects::Role role;
  std::string_view kept;  // paths, besides the object's name
};

constexpr std::string_view kMachineGroupPaths =
    "metadata.ownerReferences spec.template.spec.metadata.labels spec.template.spec.taints "
    "spec.template.spec.failureDomain "
    "spec.template.spec.providerSpec.value.placement.availabilityZone";

constexpr auto kPoolKinds = std::to_array<PoolKind>({
    {"karpenter.sh", "NodePool", "nodepools", PoolObjects::Role::KarpenterPool,
     "metadata.deletionTimestamp spec.template.metadata.labels spec.template.spec.taints "
     "spec.template.spec.requirements spec.limits "
     "spec.weight spec.replicas spec.disruption.budgets status.resources status.conditions"},
    {"karpenter.sh", "NodeClaim", "nodeclaims", PoolObjects::Role::KarpenterClaim,
     "metadata.labels status.allocatable status.capacity"},
    {"cluster.x-k8s.io", "MachineDeployment", "machinedeployments", PoolObjects::Role::MachineGroup,
     kMachineGroupPaths},
    {"cluster.x-k8s.io", "MachineSet", "machinesets", PoolObjects::Role::MachineGroup, kMachineGroupPaths},
    {"cluster.x-k8s.io", "MachinePool", "machinepools", PoolObjects::Role::MachineGroup, kMachineGroupPaths},
    {"machine.openshift.io", "MachineSet", "machinesets", PoolObjects::Role::MachineGroup,
     kMachineGroupPaths},
    {"", "ConfigMap", "configmaps", PoolObjects::Role::AutoscalerStatus, "data.status"},
});

void copy_path(Editable& to, Value from, std::string_view path) {
  const std::vector<std::string_view> keys = split(path, '.');
  for (const std::string_view key : keys) from = from[key];
  if (from.is_null()) return;
  Editable* place = &to;
  for (const std::string_view key : keys) place = &place->at(key);
  place->replace(Editable(from));
}

bool tells_of_group(std::string_view annotation) {
  return annotation.find("cluster-api-autoscaler-node-group-") != std::string_view::npos ||
         annotation.starts_with("capacity.cluster-autoscaler.kubernetes.io/") ||
         annotation.starts_with("machine.openshift.io/") || annotation == kPausedAnnotation;
}

// Returns whether the server gave all of them.
bool list_pool_kind(BlockingClient& client, const std::string& api_version, const PoolKind& kind,
                    PoolObjects& objects) {
  std::string next;
  do {
    const Reply reply = client.call({.path = fmt::format("/apis/{}/{}?limit=500&continue={}", api_version,
                                                         kind.plural, url_escape(next))});
    if (!reply.ok()) return reply.status == kStatusNotFound;
    const Value page = parse_server_json(reply.body).value_or(Value());
    for (const Value item : page["items"]) objects.note(api_version, kind.kind, item);
    next = page["metadata"]["continue"].text();
  } while (!next.empty());
  return true;
}

}  // namespace

void PoolObjects::note(std::string_view api_version, std::string_view kind, Value tree,
                       const Source& source) {
  const auto* row = std::ranges::find_if(kPoolKinds, [&](const PoolKind& each) {
    return each.kind == kind && each.group == group_of(api_version);
  });
  if (row == kPoolKinds.end()) return;
  const Value metadata = tree["metadata"];
  if (row->role == Role::AutoscalerStatus &&
      (metadata["name"].text() != kAutoscalerStatusName || metadata["namespace"].text() != "kube-system"))
    return;
  Editable kept = Editable::map({{"apiVersion", api_version}, {"kind", kind}});
  for (const std::string_view path : {"metadata.name", "metadata.namespace"}) copy_path(kept, tree, path);
  for (const std::string_view path : split(row->kept, ' ')) copy_path(kept, tree, path);
  for (const Value each : metadata["annotations"]) {
    if (row->role == Role::MachineGroup && tells_of_group(each.key()))
      kept.at("metadata").at("annotations").set(each.key(), Editable(each));
  }
  entries_[fmt::format("{}/{}/{}", kind, metadata["namespace"].text(), metadata["name"].text())] = {
      row->role, kept.document(), source};
}

void PoolObjects::fetch(const Endpoint& endpoint) {
  BlockingClient client(endpoint);
  std::map<std::string, std::string, std::less<>> versions;
  const Reply groups = client.call({.path = "/apis"});
  for (const Value group : parse_server_json(groups.body).value_or(Value())["groups"])
    versions.emplace(group["name"].text(), url_escape(group["preferredVersion"]["version"].text()));
  for (const PoolKind& kind : kPoolKinds) {
    const auto served = versions.find(kind.group);
    if (served != versions.end() &&
        !list_pool_kind(client, fmt::format("{}/{}", kind.group, served->second), kind, *this))
      unread.push_back(fmt::format("{}.{}", kind.plural, kind.group));
  }
  const Reply status = client.call(
      {.path = fmt::format("/api/v1/namespaces/kube-system/configmaps/{}", kAutoscalerStatusName)});
  if (status.ok()) note("v1", "ConfigMap", parse_server_json(status.body).value_or(Value()));
  if (!status.ok() && status.status != kStatusNotFound)
    unread.push_back(fmt::format("configmaps/{}", kAutoscalerStatusName));
}

std::vector<std::string> PoolObjects::items() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) all.push_back(Editable(entry.document->root()).json());
  return all;
}

}  // namespace berth::load
