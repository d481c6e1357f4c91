// Keeps a pod to the nodes where its ResourceClaims have their devices or can get them, and chooses those.
// Unless it is stock, pods of lower priority may be preempted for the devices that only their node reaches.
#include "base/format.h"
#include "engine/pod_budget.h"
#include "plugins/argument_fields.h"
#include "plugins/devices/allocatable_nodes.h"
#include "plugins/devices/allocation_details.h"
#include "plugins/devices/allocation_of_picks.h"
#include "plugins/devices/subrequest_score.h"
#include "plugins/devices/wanted_claims.h"
#include "plugins/plugin_info.h"
#include "plugins/volumes/storage_words.h"

namespace berth::plugins {
namespace {

using enum ReasonCode::Preemption;

constexpr WakeEvents kWakeOnDevices = wake_on(ClusterEvent::Devices) | wake_on(ClusterEvent::DeviceClaim);

constexpr ReasonCode kCannotAllocate{"CannotAllocateDevices", "cannot allocate all claims", Useless,
                                     kWakeOnDevices};
constexpr ReasonCode kDevicesHeld{kCannotAllocate.name, kCannotAllocate.message, WithinBudgets,
                                  kWakeOnDevices};
constexpr ReasonCode kInvalidPools{"InvalidDevicePools", "invalid resource pools were encountered", Useless,
                                   kWakeOnDevices};
constexpr ReasonCode kDevicesElsewhere{"DevicesElsewhere", "resourceclaim not available on the node", Useless,
                                       kWakeOnDevices, kubelet_refuses_too};
constexpr ReasonCode kSearchTooLong{"DeviceSearchTooLong", "timed out trying to allocate devices", Useless,
                                    kWakeOnNodes};
constexpr ReasonCode kNeverAllocated{
    "DevicesNeedScheduler", "only a scheduler allocates devices, and a pod that names its node meets none",
    Useless, kWakeOnNodes, kubelet_refuses_too};
constexpr ReasonCode kAllocationError{.name = "DeviceAllocationError",
                                      .message = "running \"DynamicResources\" filter plugin: {}",
                                      .effect = ReasonCode::Effect::Error};

struct DynamicResourcesArgs {
  Duration filter_timeout = std::chrono::seconds(10);
  bool preemption = true;
};

constexpr auto kNobody = [](const PodInfo* /*pod*/) { return false; };
// Its claims are freed only after it has gone.
constexpr auto kWasPreempted = [](const PodInfo* pod) {
  return pod == nullptr || (pod->meta().terminating && pod->pod->status.preempted);
};

bool is_taken_off(const Overlay& overlay, const PodInfo* pod) {
  return std::ranges::any_of(overlay.changes(),
                             [pod](const Overlay::Change& each) { return each.pod == pod && each.sign < 0; });
}

// The same requests get the same name, so that an attempt finds what an earlier one created.
Symbol extended_claim_name(const Pod& pod, const Interned<DeviceClaim>& devices) {
  constexpr size_t kLongestPrefix = 200;
  return Symbol(fmt::format("{}-extended-resources-{:08x}", pod.meta.name.view().substr(0, kLongestPrefix),
                            mix(hash_of(pod.meta.uid.str()), devices.hash()) >> 32U));
}

class DynamicResources : public Filter {
 public:
  DynamicResources(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        features_(args.features),
        order_(args.stock ? Allocator::Order::AsPublished : Allocator::Order::SmallestFirst),
        preempts_(!args.stock && args.of<DynamicResourcesArgs>().preemption),
        search_(DeviceSearch::of(cluster)),
        allocator_(cluster.work()) {}

  bool may_err() const override { return true; }

  Prefilter prefilter(const PodInfo& pod) override {
    if (!wants_devices(cluster_, features_, pod)) return {.applies = false};
    pod_ = pod.pod.get();
    nodes_ = nullptr;
    idle_claim_ = nullptr;
    // Within a decision the engine's budget ends first. This one bounds an explanation of every node.
    steps_left_ = 2 * steps_for(Effort::Full, cluster_);
    find_wanted_claims(cluster_, features_, *pod_, wanted_);
    if (wanted_.rejection) return {.rejection = wanted_.rejection};
    search_.drop_stale();
    if (!wanted_.asked.empty())
      within_steps([&] { nodes_ = search_.nodes_for(wanted_.asked, features_, order_); });
    return {.applies = !wanted_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    if (!wanted_.asked.empty()) filter_by_search(verdicts);
    if (wanted_.allocated.empty()) return;
    const NodeSet reached = verdicts.feasible();
    for (const DeviceChoice& choice : wanted_.allocated) {
      const NodeSet available = nodes_with(choice, reached);
      if (!idle_claim_ && available != reached && is_idle(choice)) idle_claim_ = choice.claim;
      verdicts.reject_all_but(available, {&kDevicesElsewhere});
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    if (std::optional<Reason> reason =
            wanted_.asked.empty() ? std::nullopt : why_not_allocated(node, overlay))
      return {std::move(*reason)};
    return first_elsewhere(node) != nullptr ? Reasons{{&kDevicesElsewhere}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    if (reason.code == &kDevicesElsewhere) return {elsewhere_text(*first_elsewhere(node))};
    if (reason.code == &kInvalidPools) {
      const NodeDevices& devices = cluster_.devices().of(node);
      return {fmt::format("pool {}/{} names the device {} twice, and so offers none", devices.invalid->driver,
                          devices.invalid->pool, devices.repeated_name)};
    }
    Detail detail;
    if (reason.code->name == kCannotAllocate.name)
      within_steps([&] { detail = shortage_detail(node, overlay); });
    return detail;
  }

  Detail rejection_detail() override { return {wanted_.detail}; }

  void reserve(NodeId node, const Overlay& overlay, Placement& placement) override {
    placement.devices = wanted_.allocated;
    if (!nodes_) return;
    [[maybe_unused]] const Allocator::Outcome outcome = solve(node, overlay, kNobody);
    assert(outcome == Allocator::Outcome::Found);
    for (size_t claim = 0; claim < wanted_.asked.size(); ++claim) {
      AllocationPtr allocation =
          allocation_of_picks(cluster_, nodes_->needs(), claim, node, allocator_.picks());
      if (claim < wanted_.unallocated.size()) {
        placement.devices.emplace_back(wanted_.unallocated[claim]).allocation = std::move(allocation);
      } else if (!allocation->results.empty()) {
        const Interned<DeviceClaim> devices(extended_requests_on(cluster_, *wanted_.extended, node));
        placement.devices.push_back({{},
                                     new_claim_for(pod_->meta, extended_claim_name(*pod_, devices), devices),
                                     std::move(allocation),
                                     true});
      }
    }
  }

  Postfilter postfilter() override {
    if (wanted_.rejection) return {"no new claims to deallocate"};
    return {idle_claim_ ? "deallocation of ResourceClaim completed" : "still not schedulable", idle_claim_};
  }

  bool awaits_release(NodeId node, const Overlay& overlay) override {
    if (!preempts_ || !nodes_) return false;
    bool awaits = false;
    within_steps([&] {
      awaits = solve(node, overlay, kNobody) == Allocator::Outcome::None &&
               solve(node, overlay, kWasPreempted) == Allocator::Outcome::Found;
    });
    return awaits;
  }

 private:
  // Returns whether the work came to its end.
  bool within_steps(FunctionRef<void()> work) {
    if (steps_left_ == 0) return false;
    const WorkMeter::Budget budget(cluster_.work(), steps_left_);
    try {
      work();
    } catch (const OutOfSteps&) {
      if (!budget.is_spent()) throw;
      steps_left_ = 0;
      return false;
    }
    steps_left_ -= std::min(steps_left_, budget.used());
    return true;
  }

  void filter_by_search(Verdicts& verdicts) {
    const auto judge = [&](NodeId node) {
      if (std::optional<Reason> reason = why_not_allocated(node, {})) verdicts.reject(node, Reasons{*reason});
    };
    if (!pod_->node_name.empty() ||
        !within_steps([&] { nodes_->search(verdicts.feasible(), allocator_, free_); })) {
      for (const NodeId node : scratch_ = verdicts.feasible()) judge(node);
      return;
    }
    if (scratch_.assign_common(nodes_->failing(), verdicts.feasible())) {
      judge(*scratch_.begin());
    } else if (verdicts.wants_reasons()) {
      const bool preempts = may_preempt();
      scratch_ = verdicts.feasible();
      for (const NodeId node : scratch_ -= nodes_->fitting()) {
        if (preempts || passes_over_invalid_pool(node)) judge(node);
      }
    }
    verdicts.reject_all_but(nodes_->fitting(), {&kCannotAllocate});
  }

  bool passes_over_invalid_pool(NodeId node) const {
    return features_.has(Feature::PoolsMustBeWhole) && cluster_.devices().of(node).invalid != nullptr;
  }

  bool may_preempt() const { return preempts_ && cluster_.pods().has_priority_below(pod_->priority()); }

  std::optional<Reason> why_not_allocated(NodeId node, const Overlay& overlay) {
    std::optional<Reason> reason;
    return within_steps([&] { reason = search_node(node, overlay); }) ? reason : Reason{&kSearchTooLong};
  }

  std::optional<Reason> search_node(NodeId node, const Overlay& overlay) {
    using Outcome = Allocator::Outcome;
    const auto is_needed = [&](const DeviceNeeds::Request& each) {
      return nodes_->needs().applies_on(each, node);
    };
    if (!pod_->node_name.empty() && std::ranges::any_of(nodes_->needs().requests(), is_needed))
      return Reason{&kNeverAllocated};
    // What is kept of a node holds neither for an overlay, nor the text of an error.
    const bool is_kept =
        (overlay.empty() || !preempts_) && nodes_->search(node, allocator_, free_) != Outcome::Error;
    const Outcome outcome = is_kept ? nodes_->search(node, allocator_, free_) : solve(node, overlay, kNobody);
    if (outcome == Outcome::Found) return std::nullopt;
    if (outcome == Outcome::Error) return Reason{&kAllocationError, Symbol(error_text(allocator_.error()))};
    const auto is_lower = [this](const PodInfo* other) {
      return other != nullptr && other->pod->priority() < pod_->priority();
    };
    const bool is_held =
        may_preempt() && first_elsewhere(node) == nullptr && solve(node, overlay, is_lower) == Outcome::Found;
    if (is_held) return Reason{&kDevicesHeld};
    return Reason{passes_over_invalid_pool(node) ? &kInvalidPools : &kCannotAllocate};
  }

  Allocator::Outcome solve(NodeId node, const Overlay& overlay, DeviceIndex::PodTest leaves) {
    imagine(node, overlay, leaves);
    return allocator_.solve(nodes_->needs(), node, free_, order_);
  }

  // Sets free_ to the node's devices without the pods that the overlay takes off or that leave, and with
  // those that it adds. Those are nominees, which may count on the devices of the pods that they preempted.
  void imagine(NodeId node, const Overlay& overlay, DeviceIndex::PodTest leaves) {
    const NodeDevices& devices = cluster_.devices().of(node);
    if (!preempts_) return free_.reset(devices);
    const auto is_gone = [&](const PodInfo* pod) { return leaves(pod) || is_taken_off(overlay, pod); };
    release(free_, devices, is_gone);
    if (std::ranges::count(overlay.changes(), 1, &Overlay::Change::sign) == 0) return;
    FreeDevices later;
    release(later, devices, [&](const PodInfo* pod) { return is_gone(pod) || kWasPreempted(pod); });
    WantedClaims theirs;
    for (const auto& [nominee, sign] : overlay.changes()) {
      if (sign < 0 || !wants_devices(cluster_, features_, *nominee)) continue;
      find_wanted_claims(cluster_, features_, *nominee->pod, theirs);
      if (theirs.rejection || theirs.asked.empty()) continue;
      const auto its = search_.nodes_for(theirs.asked, features_, order_);
      if (allocator_.solve(its->needs(), node, later, order_) != Allocator::Outcome::Found) continue;
      for (const Allocator::Pick& pick : allocator_.picks()) free_.count(pick.use, 1);
    }
  }

  // A claim gives up its devices only if all its pods go, and not if this pod is to use it.
  void release(FreeDevices& free, const NodeDevices& devices, DeviceIndex::PodTest is_gone) const {
    free.reset(devices, [&](const ObjectKey& claim) {
      const auto is_own = [&](const DeviceChoice& each) { return each.claim->meta.key() == claim; };
      return cluster_.devices().is_used_only_by(claim, is_gone) &&
             std::ranges::none_of(wanted_.allocated, is_own);
    });
  }

  std::string error_text(const AllocationError& error) const {
    if (!error.claim) return error.text;
    const bool is_extended = *error.claim == wanted_.unallocated.size();
    return fmt::format(
        "claim {}/{}{}", pod_->meta.ns,
        is_extended ? "<extended-resources>" : wanted_.unallocated[*error.claim].claim->meta.name.view(),
        error.text);
  }

  Detail shortage_detail(NodeId node, const Overlay& overlay) {
    std::vector<std::string> names;
    for (const DeviceChoice& choice : wanted_.unallocated) names.push_back("claim " + choice.entry.str());
    names.emplace_back("extended resources");
    imagine(node, overlay, kNobody);
    const FreeDevices before = free_;
    return allocation_detail(cluster_, nodes_->needs(), names, node, before, [&](const DeviceClaims& claims) {
      free_ = before;
      return allocator_.solve(search_.nodes_for(claims, features_, order_)->needs(), node, free_, order_) ==
             Allocator::Outcome::Found;
    });
  }

  bool has_failed_to_bind(const DeviceChoice& choice) const {
    return features_.has(Feature::DRADeviceBindingConditions) &&
           choice.claim->binding(cluster_.now()) >= ResourceClaim::Binding::Failed;
  }

  // The claim of the extended resources was made for one kind of node, which offers some of them by itself.
  bool suits(const DeviceChoice& choice, NodeId node) const {
    const ObjectMeta& meta = cluster_.nodes()[node].meta;
    const std::optional<NodeSelector>& selector = choice.allocation->node_selector;
    if (has_failed_to_bind(choice) || (selector && !selector->matches(meta.name, *meta.labels))) return false;
    if (!choice.entry.empty()) return true;
    const DeviceClaim needed = extended_requests_on(cluster_, *wanted_.extended, node);
    return needed.requests.size() == choice.claim->devices->requests.size() &&
           std::ranges::all_of(needed.requests, [&](const DeviceRequest& each) {
             return choice.claim->devices->find(each.name) != nullptr;
           });
  }

  // Those of the nodes that it suits.
  NodeSet nodes_with(const DeviceChoice& choice, NodeSet nodes) const {
    if (const std::optional<NodeSelector>& selector = choice.allocation->node_selector)
      nodes &= cluster_.node_index().matching(*selector);
    if (!choice.entry.empty() && !has_failed_to_bind(choice)) return nodes;
    for (const NodeId node : NodeSet(nodes)) nodes.set(node, suits(choice, node));
    return nodes;
  }

  const DeviceChoice* first_elsewhere(NodeId node) const {
    const auto found =
        std::ranges::find_if(wanted_.allocated, [&](const DeviceChoice& each) { return !suits(each, node); });
    return found != wanted_.allocated.end() ? &*found : nullptr;
  }

  std::string elsewhere_text(const DeviceChoice& choice) const {
    const Symbol& name = choice.claim->meta.name;
    if (has_failed_to_bind(choice))
      return fmt::format("the driver failed to attach the devices of resourceclaim {}", name);
    if (!choice.allocation->node_selector)
      return fmt::format("resourceclaim {} was made for another kind of node", name);
    return fmt::format("cannot reach the devices of resourceclaim {}, which need {}", name,
                       either_term(*choice.allocation->node_selector));
  }

  // Whether nobody but this pod would miss its devices.
  bool is_idle(const DeviceChoice& choice) const {
    const ResourceClaim& claim = *choice.claim;
    return !choice.is_new && cluster_.devices().assumed_users(claim.meta.key()).empty() &&
           (claim.reserved_for.empty() ||
            (claim.reserved_for.size() == 1 && claim.is_reserved_for(pod_->meta)));
  }

  const Cluster& cluster_;
  Features features_;
  Allocator::Order order_;
  bool preempts_;
  DeviceSearch& search_;
  Allocator allocator_;
  FreeDevices free_;
  NodeSet scratch_;

  const Pod* pod_ = nullptr;
  WantedClaims wanted_;
  std::shared_ptr<AllocatableNodes> nodes_;  // null if nothing is asked for, or no steps were left
  ResourceClaimPtr idle_claim_;              // one that some node could not reach
  uint64_t steps_left_ = 0;
};

std::unique_ptr<Filter> dynamic_resources_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<DynamicResources>(cluster, args);
}

void read_dynamic_resources_args(Fields& f, PluginArgs& all, ArgumentWarner warn) {
  auto& args = all.of<DynamicResourcesArgs>();
  f("filterTimeout", args.filter_timeout);
  f.require(args.filter_timeout >= Duration::zero(), "filterTimeout", "must not be negative");
  f("preemption", args.preemption);
  Duration binding_timeout = kDeviceBindingTimeout;
  f("bindingTimeout", binding_timeout);
  if (binding_timeout != kDeviceBindingTimeout)
    warn("bindingTimeout", "has no effect: berth waits ten minutes for a device");
}

// kube-scheduler has no `preemption`, so it is written only if it was set.
void write_dynamic_resources_args(JsonWriter& json, const PluginArgs& all, Point /*point*/) {
  const auto& args = all.of<DynamicResourcesArgs>();
  json.field("filterTimeout", format_duration(args.filter_timeout));
  if (!args.preemption) json.field("preemption", false);
}

}  // namespace

PluginInfo dynamic_resources_plugin() {
  return {.name = "DynamicResources",
          .filter = dynamic_resources_filter,
          .normalized_scorer = subrequest_scorer,
          .weight = 2,
          .scores_with = Feature::SubrequestsAreScored,
          .also_at =
              points(Point::PreEnqueue, Point::PreFilter, Point::PostFilter, Point::Reserve, Point::PreBind),
          .read_args = read_dynamic_resources_args,
          .write_args = write_dynamic_resources_args};
}

}  // namespace berth::plugins
