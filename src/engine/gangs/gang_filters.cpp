#include "engine/gangs/gang_filters.h"

#include "base/format.h"

namespace berth::engine {
namespace {

constexpr ReasonCode kOutsideDomain{"GangTopology", "node(s) were outside the gang's topology domain",
                                    ReasonCode::Preemption::Useless, kWakeOnRecount};
// The end of a hold counts as a pod that left.
constexpr ReasonCode kHeld{"HeldForGang", "node(s) had room that is held for a waiting gang",
                           ReasonCode::Preemption::MayHelp, kWakeOnRelease};

class GangTopology : public Filter {
 public:
  GangTopology(const Cluster& cluster, const NodeSet* const* only) : cluster_(cluster), only_(only) {}

  Prefilter prefilter(const PodInfo& pod) override {
    const PodGroup* group = pod.spec().gang.empty() ? nullptr : cluster_.gangs().group(gang_of(*pod.pod));
    if (group == nullptr || group->topology_key.empty()) {
      if (*only_ == nullptr) return {.applies = false};
      key_ = value_ = {};
      allowed_ = **only_;
      return {};
    }
    key_ = group->topology_key;
    value_ = domain_of_gang(cluster_, gang_of(*pod.pod), key_);
    const auto topology = cluster_.node_index().topology(key_);
    if (value_.empty()) {
      allowed_ = topology->labelled();
    } else {
      allowed_.clear(cluster_.nodes().capacity());
      topology->add_nodes(topology->find(value_), allowed_);
    }
    if (*only_ != nullptr) allowed_ &= **only_;
    return {};
  }

  void filter(Verdicts& verdicts) override { verdicts.reject_all_but(allowed_, {&kOutsideDomain}); }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return allowed_.contains(node) ? Reasons{} : Reasons{{&kOutsideDomain}};
  }

  Detail detail(NodeId /*node*/, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    if (key_.empty()) return {};
    return {value_.empty() ? fmt::format("lacks the label {}, of which its gang needs one value", key_)
                           : fmt::format("is not in {}={}, where its gang is", key_, value_)};
  }

 private:
  const Cluster& cluster_;
  const NodeSet* const* only_;
  Symbol key_;
  Symbol value_;
  NodeSet allowed_;
};

class HeldRoom : public Filter {
 public:
  explicit HeldRoom(const Cluster& cluster) : cluster_(cluster) {}

  // A node's own daemons cannot wait, nor go elsewhere.
  Prefilter prefilter(const PodInfo& pod) override {
    const GangHoldPtr& hold = cluster_.gang_hold();
    if (!hold || pod.pod->priority() > hold->priority || gang_of(*pod.pod) == hold->gang ||
        pod.meta().controller->kind == "DaemonSet")
      return {.applies = false};
    if (hold != hold_ || version_ != cluster_.nodes().version()) index(hold);
    wants_devices_ = hold->has_devices && !pod.spec().resource_claims.empty();
    nominated_ = pod.pod->status.nominated_node.empty()
                     ? kNoNode
                     : cluster_.nodes().find(pod.pod->status.nominated_node);
    asked_.clear();
    for (const Amount& amount : pod.demand->to_fit()) {
      if (const std::vector<int64_t>* held = lookup(amounts_, amount.resource))
        asked_.push_back({&amount, held, &cluster_.usage()[amount.resource].free});
    }
    return {};
  }

  void filter(Verdicts& verdicts) override {
    if (!refused_.assign_common(nodes_, verdicts.feasible())) return;
    const Overlay none;
    for (const NodeId node : NodeSet(refused_)) refused_.set(node, takes_held_room(node, none));
    verdicts.reject(refused_, {&kHeld});
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    return nodes_.contains(node) && takes_held_room(node, overlay) ? Reasons{{&kHeld}} : Reasons{};
  }

  Detail detail(NodeId /*node*/, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    return {"has room that is held for the waiting gang " + hold_->gang.group().text()};
  }

 private:
  struct Asked {
    const Amount* amount;
    const std::vector<int64_t>* held;
    const std::vector<int64_t>* free;
  };

  void index(const GangHoldPtr& hold) {
    const size_t capacity = cluster_.nodes().capacity();
    hold_ = hold;
    version_ = cluster_.nodes().version();
    nodes_.clear(capacity);
    whole_.clear(capacity);
    amounts_.clear();
    for (const GangHold::Room& room : hold->rooms) {
      const NodeId node = cluster_.nodes().find(room.node);
      if (node == kNoNode) continue;
      nodes_.insert(node);
      whole_.set(node, room.is_whole_node);
      for (const Amount& amount : room.amounts)
        amounts_.try_emplace(amount.resource, capacity).first->second[node] = amount.value;
    }
  }

  // A pod that has preempted there keeps what it evicted for.
  bool takes_held_room(NodeId node, const Overlay& overlay) const {
    if (node == nominated_) return false;
    return wants_devices_ || whole_.contains(node) || std::ranges::any_of(asked_, [&](const Asked& each) {
             const int64_t held = (*each.held)[node];
             const __int128_t added = overlay.empty() ? 0 : overlay.requested(each.amount->resource);
             return held > 0 && (*each.free)[node] - added - held < each.amount->value;
           });
  }

  const Cluster& cluster_;
  // The hold as columns, for one version of the node table.
  GangHoldPtr hold_;
  uint64_t version_ = 0;
  NodeSet nodes_;
  NodeSet whole_;
  Map<Symbol, std::vector<int64_t>> amounts_;

  bool wants_devices_ = false;
  NodeId nominated_ = kNoNode;
  std::vector<Asked> asked_;
  NodeSet refused_;
};

}  // namespace

std::unique_ptr<Filter> gang_topology_filter(const Cluster& cluster, const NodeSet* const* only) {
  return std::make_unique<GangTopology>(cluster, only);
}

std::unique_ptr<Filter> gang_hold_filter(const Cluster& cluster) {
  return std::make_unique<HeldRoom>(cluster);
}

Symbol domain_of_gang(const Cluster& cluster, const GangKey& gang, const Symbol& topology_key) {
  for (const auto& [name, member] : cluster.gangs().placed(gang)) {
    const NodePtr& node = cluster.nodes().object(member->node);
    if (const Symbol* value = node ? node->meta.labels->find(topology_key) : nullptr) return *value;
  }
  return {};
}

}  // namespace berth::engine
