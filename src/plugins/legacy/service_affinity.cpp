// Keeps the pods of a Service on nodes that agree in certain labels, such as one region. The pod's
// nodeSelector gives a label's value; failing that, the node of a placed pod that carries all its labels
// does.
#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/argument_fields.h"
#include "plugins/plugin_info.h"
#include "plugins/pod_siblings.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kElsewhere{"ServiceAffinity", "node(s) didn't match service affinity",
                                ReasonCode::Preemption::MayHelp};

class ServiceAffinityFilter : public Filter {
 public:
  ServiceAffinityFilter(const Cluster& cluster, const ServiceAffinityArgs& args)
      : cluster_(cluster), nodes_(cluster.nodes()), keys_(args.affinity_labels) {}

  Prefilter prefilter(const PodInfo& pod) override {
    spec_ = &pod.spec();
    first_ = second_ = kNoNode;
    const auto is_selected = [this](const Symbol& key) { return spec_->node_selector->contains(key); };
    if (!std::ranges::all_of(keys_, is_selected) &&
        !cluster_.objects().selecting(Kind::Service, pod.meta()).empty()) {
      find_leaders(pod.meta());
    }
    return {.applies = first_ != kNoNode || std::ranges::any_of(keys_, is_selected)};
  }

  void filter(Verdicts& verdicts) override {
    for (const Symbol& key : keys_) {
      const Symbol* value = required_value(key, first_);
      if (value == nullptr) continue;
      const Selector selector{{{key, Requirement::Operator::In, {*value}}}};
      verdicts.reject_all_but(cluster_.node_index().matching(selector), {&kElsewhere});
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    return differing_key(node, leader(node, overlay)) == nullptr ? Reasons{} : Reasons{{&kElsewhere}};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& /*reason*/) override {
    const NodeId followed = leader(node, overlay);
    const Symbol& key = *differing_key(node, followed);
    const std::string why = spec_->node_selector->contains(key)
                                ? "which the pod's nodeSelector asks for"
                                : fmt::format("as {} is, where its Service has a pod", nodes_.name(followed));
    return {fmt::format("is not in {}={}, {}", key, *required_value(key, followed), why)};
  }

 private:
  // Kubernetes follows any one of the pods. Taking the first node by name makes the answer repeatable.
  void find_leaders(const ObjectMeta& pod) {
    siblings_ = {.terms = {{{pod.ns}, {}, Selector::of(*pod.labels)}}};
    counts_ = cluster_.pod_counts().of(siblings_);
    for (const auto& [node, pods] : counts_->by_node()) {
      if (!nodes_.present().contains(node)) continue;
      if (precedes(node, second_)) second_ = node;
      if (precedes(second_, first_)) std::swap(first_, second_);
    }
  }

  bool precedes(NodeId a, NodeId b) const { return b == kNoNode || nodes_.name(a) < nodes_.name(b); }

  // The node to follow, once the pods on this one are as the overlay has them.
  NodeId leader(NodeId node, const Overlay& overlay) const {
    if (first_ == kNoNode) return kNoNode;
    const int here = counts_->on(node) + overlay.count([this](const PodInfo& other) {
      return siblings_.matches(other.meta(), cluster_.objects());
    });
    if (here > 0) return precedes(node, first_) ? node : first_;
    return node == first_ ? second_ : first_;
  }

  // Null if any value will do.
  const Symbol* required_value(const Symbol& key, NodeId followed) const {
    if (const Symbol* selected = spec_->node_selector->find(key)) return selected;
    return followed == kNoNode ? nullptr : nodes_[followed].meta.labels->find(key);
  }

  const Symbol* differing_key(NodeId node, NodeId followed) const {
    for (const Symbol& key : keys_) {
      const Symbol* required = required_value(key, followed);
      const Symbol* actual = nodes_[node].meta.labels->find(key);
      if (required != nullptr && (actual == nullptr || *actual != *required)) return &key;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  const NodeTable& nodes_;
  std::vector<Symbol> keys_;
  const PodSpec* spec_ = nullptr;
  PodQuery siblings_;
  NodeCountsPtr counts_;
  NodeId first_ = kNoNode;
  NodeId second_ = kNoNode;
};

std::unique_ptr<Filter> service_affinity_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<ServiceAffinityFilter>(cluster, args.of<ServiceAffinityArgs>());
}

void read_service_affinity_args(Fields& f, PluginArgs& args, ArgumentWarner /*warn*/) {
  args.of<ServiceAffinityArgs>() = {read_names(f, "affinityLabels"),
                                    read_names(f, "antiAffinityLabelsPreference")};
}

void write_service_affinity_args(JsonWriter& json, const PluginArgs& args, Point point) {
  if (point == Point::Filter)
    return write_names(json, "affinityLabels", args.of<ServiceAffinityArgs>().affinity_labels);
  write_names(json, "antiAffinityLabelsPreference",
              args.of<ServiceAffinityArgs>().anti_affinity_labels_preference);
}

}  // namespace

PluginInfo service_affinity_plugin() {
  return {.name = "ServiceAffinity",
          .filter = service_affinity_filter,
          .normalized_scorer = service_affinity_scorer,
          .by_default = false,
          .also_at = points(Point::PreFilter),
          .read_args = read_service_affinity_args,
          .write_args = write_service_affinity_args};
}

}  // namespace berth::plugins
