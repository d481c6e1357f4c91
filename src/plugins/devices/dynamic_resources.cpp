// berth allocates no devices. A pod with ResourceClaims is placed only if each is already allocated and
// reserved for it, and then only where the devices are.
#include "api/devices/resource_claim.h"
#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/argument_fields.h"
#include "plugins/plugin_info.h"
#include "plugins/volumes/storage_words.h"

namespace berth::plugins {
namespace {

using enum ReasonCode::Preemption;

constexpr ReasonCode kNotAllocated{
    "DevicesNotAllocated",
    "berth does not allocate devices, and resourceclaim \"{}\" is not allocated and reserved for this pod; "
    "set "
    "the pod's spec.schedulerName to a scheduler that allocates devices, such as kube-scheduler",
    Useless, wake_on(ClusterEvent::DeviceClaim)};
constexpr ReasonCode kDeviceClaimBeingDeleted{"ResourceClaimBeingDeleted",
                                              "resourceclaim \"{}\" is being deleted", Useless,
                                              wake_on(ClusterEvent::DeviceClaim)};
constexpr ReasonCode kDevicesElsewhere{"DevicesElsewhere", "resourceclaim not available on the node", Useless,
                                       wake_on(ClusterEvent::DeviceClaim)};

// Empty if the pod's status says that no claim is needed, and nothing if the claim is still to be made.
std::optional<Symbol> claim_name(const Pod& pod, const PodResourceClaim& wanted) {
  if (!wanted.claim_name.empty()) return wanted.claim_name;
  const std::vector<PodResourceClaim>& made = *pod.status.resource_claims;
  const auto found = std::ranges::find(made, wanted.name, &PodResourceClaim::name);
  return found != made.end() ? std::optional(found->claim_name) : std::nullopt;
}

bool is_reserved_for(const ResourceClaim& claim, const ObjectMeta& pod) {
  return claim.allocated && !pod.uid.empty() && std::ranges::count(claim.reserved_for, pod.uid) != 0;
}

class DynamicResources : public Filter {
 public:
  explicit DynamicResources(const Cluster& cluster) : cluster_(cluster) {}

  Prefilter prefilter(const PodInfo& pod) override {
    local_claims_.clear();
    for (const PodResourceClaim& wanted : pod.spec().resource_claims) {
      const std::optional<Symbol> name = claim_name(*pod.pod, wanted);
      if (name && name->empty()) continue;
      const auto* claim = name ? cluster_.objects().find<ResourceClaim>({pod.meta().ns, *name}) : nullptr;
      if (claim == nullptr || !is_reserved_for(*claim, pod.meta())) {
        return {.rejection = Reason{&kNotAllocated, name.value_or(wanted.name)}};
      }
      if (claim->meta.terminating) return {.rejection = Reason{&kDeviceClaimBeingDeleted, *name}};
      if (claim->node_selector) local_claims_.push_back(claim);
    }
    return {.applies = !local_claims_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    for (const ResourceClaim* claim : local_claims_) {
      verdicts.reject_all_but(cluster_.node_index().matching(*claim->node_selector), {&kDevicesElsewhere});
    }
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return first_elsewhere(node) != nullptr ? Reasons{{&kDevicesElsewhere}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    const ResourceClaim& claim = *first_elsewhere(node);
    return {fmt::format("cannot reach the devices of resourceclaim {}, which need {}", claim.meta.name,
                        either_term(*claim.node_selector))};
  }

 private:
  const ResourceClaim* first_elsewhere(NodeId node) const {
    const ObjectMeta& meta = cluster_.nodes()[node].meta;
    for (const ResourceClaim* claim : local_claims_) {
      if (!claim->node_selector->matches(meta.name, *meta.labels)) return claim;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  std::vector<const ResourceClaim*> local_claims_;
};

std::unique_ptr<Filter> dynamic_resources_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<DynamicResources>(cluster);
}

struct DynamicResourcesArgs {
  Duration filter_timeout = std::chrono::seconds(10);
};

void read_dynamic_resources_args(Fields& f, PluginArgs& args, ArgumentWarner /*warn*/) {
  Duration& timeout = args.of<DynamicResourcesArgs>().filter_timeout;
  f("filterTimeout", timeout);
  f.require(timeout >= Duration::zero(), "filterTimeout", "must not be negative");
  Duration binding_timeout{};  // berth waits for no device
  f("bindingTimeout", binding_timeout);
}

void write_dynamic_resources_args(JsonWriter& json, const PluginArgs& args, Point /*point*/) {
  json.field("filterTimeout", format_duration(args.of<DynamicResourcesArgs>().filter_timeout));
}

}  // namespace

PluginInfo dynamic_resources_plugin() {
  return {.name = "DynamicResources",
          .filter = dynamic_resources_filter,
          .also_at =
              points(Point::PreEnqueue, Point::PreFilter, Point::PostFilter, Point::Reserve, Point::PreBind),
          .read_args = read_dynamic_resources_args,
          .write_args = write_dynamic_resources_args};
}

}  // namespace berth::plugins
