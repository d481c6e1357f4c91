// Requires, or prefers, that nodes have or lack certain label keys, whatever the pod.
#include <cmath>

#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/argument_fields.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kWrongLabels{"NodeLabelPresence", "node(s) didn't have the requested labels",
                                  ReasonCode::Preemption::Useless, kWakeOnNodes};

class NodeLabelFilter : public Filter {
 public:
  NodeLabelFilter(const Cluster& cluster, NodeLabelArgs args) : cluster_(cluster), args_(std::move(args)) {}

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& /*pod*/) override { return {}; }

  void filter(Verdicts& verdicts) override {
    const NodeIndex& index = cluster_.node_index();
    for (const Symbol& key : args_.present)
      verdicts.reject_all_but(index.topology(key)->labelled(), {&kWrongLabels});
    for (const Symbol& key : args_.absent) verdicts.reject(index.topology(key)->labelled(), {&kWrongLabels});
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return faults(node).empty() ? Reasons{} : Reasons{{&kWrongLabels}};
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    return {join(faults(node), " and ") + ", which the scheduler's configuration rules out"};
  }

 private:
  std::vector<std::string> faults(NodeId node) const {
    const Labels& labels = *cluster_.nodes()[node].meta.labels;
    std::vector<std::string> found;
    for (const Symbol& key : args_.present) {
      if (!labels.contains(key)) found.push_back("lacks the label " + key.str());
    }
    for (const Symbol& key : args_.absent) {
      if (labels.contains(key)) found.push_back("has the label " + key.str());
    }
    return found;
  }

  const Cluster& cluster_;
  NodeLabelArgs args_;
};

// The share of the preferences that a node meets.
class NodeLabelScorer : public NormalizedScorer {
 public:
  NodeLabelScorer(const Cluster& cluster, const PluginArgs& args)
      : index_(cluster.node_index()), args_(args.of<NodeLabelArgs>()), top_(args.top_score()) {}

  bool score(const PodInfo& /*pod*/, const NodeSet& feasible, Levels& scores) override {
    const auto absent = static_cast<double>(args_.absent_preference.size());
    const double all = absent + static_cast<double>(args_.present_preference.size());
    if (all == 0) return false;
    scores.reset(feasible);
    for (const Symbol& key : args_.present_preference) scores.add(index_.topology(key)->labelled(), 1);
    for (const Symbol& key : args_.absent_preference) scores.add(index_.topology(key)->labelled(), -1);
    scores.transform([=, this](double net) { return std::trunc(top_ * (absent + net) / all); });
    return true;
  }

 private:
  const NodeIndex& index_;
  NodeLabelArgs args_;
  int top_;
};

std::unique_ptr<Filter> node_label_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<NodeLabelFilter>(cluster, args.of<NodeLabelArgs>());
}

std::unique_ptr<NormalizedScorer> node_label_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<NodeLabelScorer>(cluster, args);
}

void read_node_label_args(Fields& f, PluginArgs& all, ArgumentWarner /*warn*/) {
  auto& args = all.of<NodeLabelArgs>();
  args = {read_names(f, "presentLabels"), read_names(f, "absentLabels"),
          read_names(f, "presentLabelsPreference"), read_names(f, "absentLabelsPreference")};
  const auto are_apart = [](const std::vector<Symbol>& a, const std::vector<Symbol>& b) {
    return std::ranges::find_first_of(a, b) == a.end();
  };
  f.require(are_apart(args.present, args.absent), "absentLabels", "shares a label with presentLabels");
  f.require(are_apart(args.present_preference, args.absent_preference), "absentLabelsPreference",
            "shares a label with presentLabelsPreference");
}

void write_node_label_args(JsonWriter& json, const PluginArgs& args, Point point) {
  const NodeLabelArgs& labels = args.of<NodeLabelArgs>();
  if (point == Point::Filter) {
    write_names(json, "presentLabels", labels.present);
    write_names(json, "absentLabels", labels.absent);
  } else {
    write_names(json, "presentLabelsPreference", labels.present_preference);
    write_names(json, "absentLabelsPreference", labels.absent_preference);
  }
}

}  // namespace

PluginInfo node_label_plugin() {
  return {.name = "NodeLabel",
          .filter = node_label_filter,
          .normalized_scorer = node_label_scorer,
          .by_default = false,
          .read_args = read_node_label_args,
          .write_args = write_node_label_args};
}

}  // namespace berth::plugins
