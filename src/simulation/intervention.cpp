#include "simulation/intervention.h"

#include "api/policy/quota.h"
#include "simulation/claims.h"

namespace berth::simulation {
namespace {

// The garbage collector then deletes its pods by force.
void delete_node(SimulatedApiServer& api_server, const Symbol& name) {
  const NodeId node = api_server.cluster().nodes().find(name);
  if (node == kNoNode) return;
  for (const PodPtr& pod : pods_on(api_server.cluster(), {&node, 1}))
    api_server.remove(*api_server.find(pod->meta.key()));
  api_server.cluster().erase(Kind::Node, {{}, name});
}

ObjectPtr plain_namespace(const Symbol& name) {
  const auto ns = std::make_shared<Namespace>();
  ns->kind = Kind::Namespace;
  ns->meta.name = name;
  ns->meta.labels = Interned<Labels>(implicit_namespace_labels(name));
  return ns;
}

ObjectPtr priority_quota(const ObjectKey& key) {
  const auto quota = std::make_shared<Quota>();
  quota->kind = Kind::ResourceQuota;
  quota->meta.ns = key.ns;
  quota->meta.name = key.name;
  quota->hard[resource::pods()] = Quantity::of_units(1'000'000'000);
  quota->scopes = {{Symbol("PriorityClass"), Requirement::Operator::Exists, {}}};
  return quota;
}

void install_driver(Cluster& cluster, const Symbol& driver) {
  std::vector<ObjectPtr> nodes;
  for (const auto& [key, object] : cluster.objects().all(Kind::CSINode)) {
    const auto node = std::make_shared<CSINode>(*as<CSINode>(object));
    node->drivers.push_back(driver);
    nodes.push_back(node);
  }
  for (const ObjectPtr& node : nodes) cluster.put(node);
}

}  // namespace

void intervene(SimulatedApiServer& api_server, std::span<const Intervention> interventions) {
  using enum Intervention::Action;
  Cluster& cluster = api_server.cluster();
  for (const auto& [action, target] : interventions) {
    switch (action) {
      case DeletePod:
        if (const ReplicaPtr replica = api_server.find(target)) api_server.remove_gracefully(*replica);
        break;
      case DeleteNode:
        delete_node(api_server, target.name);
        break;
      case AwaitClaim:
        delete_claim(cluster, target);
        break;
      case CreateNamespace:
        if (!cluster.objects().find(Kind::Namespace, target)) cluster.put(plain_namespace(target.name));
        break;
      case CreatePriorityQuota:
        cluster.put(priority_quota(target));
        break;
      case InstallDriver:
        install_driver(cluster, target.name);
        break;
    }
  }
}

}  // namespace berth::simulation
