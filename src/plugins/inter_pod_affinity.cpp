// Enforces required pod affinity and anti-affinity: the pod's own, and the anti-affinity of pods placed
// before it.
#include "base/format.h"
#include "engine/plugin.h"
#include "plugins/affinity_terms.h"
#include "plugins/argument_fields.h"
#include "plugins/plugin_info.h"
#include "plugins/term_counts.h"

namespace berth::plugins {
namespace {

using enum ReasonCode::Preemption;

constexpr ReasonCode kAffinity{"PodAffinity", "node(s) didn't match pod affinity rules", Useless,
                               kWakeOnRecount | wake_on(ClusterEvent::PodArrived)};
constexpr ReasonCode kAntiAffinity{"PodAntiAffinity", "node(s) didn't match pod anti-affinity rules", MayHelp,
                                   kWakeOnRecount};
constexpr ReasonCode kRepelled{"ExistingPodAntiAffinity",
                               "node(s) didn't satisfy existing pods anti-affinity rules", MayHelp,
                               kWakeOnRecount};

// A term's pods, summed by its topology.
struct Summed {
  const PodQuery* query;  // null for another pod's term
  Symbol key;
  NodeCountsPtr pods;  // with the exempt ones
  TermCounts counts;
  int64_t times = 1;  // how many of the other pod's terms it stands for

  bool has_key(NodeId node) const { return counts.topology().labelled().contains(node); }
};

// What an overlay's pods add to the counts on its node.
struct Imagined {
  std::vector<int> affinity;  // by term
  std::vector<int> anti_affinity;
  int64_t repellers = 0;
};

class InterPodAffinityFilter : public Filter {
 public:
  InterPodAffinityFilter(const Cluster& cluster, bool legacy)
      : cluster_(cluster), legacy_(legacy), own_terms_(cluster, legacy) {}

  Prefilter prefilter(const PodInfo& pod) override {
    pod_ = &pod;
    repelling_.clear();
    cluster_.held_terms().for_each_matching(*pod.pod, [this](const HeldTerm& term) {
      if (term.role != HeldTerm::Role::RequiredAntiAffinity) return;
      Summed summed{nullptr, term.topology_key, term.holders,
                    TermCounts(cluster_, term.holders, term.exempt, term.topology_key), term.weight};
      if (summed.counts.total() > 0) repelling_.push_back(std::move(summed));
    });
    if (repelling_.empty() && pod.spec().pod_affinity->required.empty() &&
        pod.spec().pod_anti_affinity->required.empty()) {
      return {.applies = false};
    }
    own_ = own_terms_.of(*pod.pod);
    sum(own_->affinity, affinity_);
    sum(own_->anti_affinity, anti_affinity_);
    is_own_kind_ = !legacy_ && !affinity_.empty() && matches(affinity_.front(), pod);
    imagined_ready_ = false;
    return {};
  }

  void filter(Verdicts& verdicts) override {
    const bool first_of_its_kind = !affinity_.empty() && may_go_first(kNoNode, 0);
    for (const Summed& term : affinity_) {
      if (is_waived(term, 0)) continue;
      term.counts.find_occupied(near_);
      verdicts.reject_all_but(first_of_its_kind ? term.counts.topology().labelled() : near_, {&kAffinity});
    }
    reject_occupied(anti_affinity_, {&kAntiAffinity}, verdicts);
    reject_occupied(repelling_, {&kRepelled}, verdicts);
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    const Imagined& more = imagined(node, overlay);
    if (unmet_affinity(node, more) != nullptr) return {{&kAffinity}};
    if (broken_anti_affinity(node, more) != nullptr) return {{&kAntiAffinity}};
    int64_t repellers = more.repellers;
    for (const Summed& term : repelling_) repellers += term.times * term.counts.around(node);
    return repellers > 0 ? Reasons{{&kRepelled}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    if (reason.code == &kAffinity) {
      const Summed& term = *unmet_affinity(node, imagined(node, overlay));
      if (!term.has_key(node))
        return {fmt::format("has no label {}, which the pod's affinity needs", term.key)};
      return {.text = fmt::format("is in {}, which has no pod matching {}", domain_text(term, node),
                                  term.query->text()),
              .quotes_own_name = is_named_after(term, node)};
    }
    if (reason.code == &kAntiAffinity) {
      const Summed& term = *broken_anti_affinity(node, imagined(node, overlay));
      const std::string other =
          find_pod(term, node, [&](const PodInfo& each) { return matches(term, each); });
      return {fmt::format("shares {} with {}, which the pod's anti-affinity to {} forbids",
                          domain_text(term, node), other, term.query->text())};
    }
    for (const Summed& term : repelling_) {
      if (term.counts.around(node) == 0) continue;
      const std::string other = find_pod(
          term, node, [&](const PodInfo& each) { return terms_against_pod(each, node, term.key) > 0; });
      return {fmt::format("shares {} with {}, whose anti-affinity keeps the pod away",
                          domain_text(term, node), other)};
    }
    return {"would have a pod whose anti-affinity keeps this one away"};
  }

  void add_misses(const NodeSet& nodes, std::span<Miss> misses) override {
    const Overlay none;
    add_misses_by_sort(nodes, misses, [&](NodeId node) -> uint64_t {
      const Imagined& more = imagined(node, none);
      const Summed* term = unmet_affinity(node, more);
      if (term == nullptr) return broken_anti_affinity(node, more) != nullptr ? 0 : 1;
      if (term->has_key(node) && is_named_after(*term, node)) return 2;
      return (static_cast<uint64_t>(term - affinity_.data() + 1) << 32U) +
             term->counts.topology().domain_of(node);
    });
  }

  // The exempt pods are among the counted ones.
  bool add_grounds(std::vector<NodeCountsPtr>& counts) const override {
    for (const std::vector<Summed>* terms : {&affinity_, &anti_affinity_, &repelling_}) {
      for (const Summed& term : *terms) counts.push_back(term.pods);
    }
    return true;
  }

 private:
  // Whether the node's domain holds the node's name.
  bool is_named_after(const Summed& term, NodeId node) const {
    const Topology& topology = term.counts.topology();
    return holds_name(topology.value(topology.domain_of(node)), cluster_.nodes().name(node));
  }

  void sum(const std::vector<CountedTerm>& terms, std::vector<Summed>& sums) const {
    sums.clear();
    cluster_.work().spend(terms.size() * (8 + cluster_.nodes().capacity() / 256));
    for (const CountedTerm& term : terms) {
      sums.push_back({term.query.get(), term.topology_key, term.pods,
                      TermCounts(cluster_, term.pods, term.exempt, term.topology_key)});
    }
  }

  void reject_occupied(const std::vector<Summed>& terms, const Reason& reason, Verdicts& verdicts) {
    for (const Summed& term : terms) {
      if (term.counts.exempt().empty()) {
        for (const DomainCounts::Tier& tier : term.counts.all()->tiers()) verdicts.reject(tier.nodes, reason);
        continue;
      }
      term.counts.find_occupied(near_);
      verdicts.reject(near_, reason);
    }
  }

  bool matches(const Summed& term, const PodInfo& pod) const {
    return term.query->matches(pod.meta(), cluster_.objects());
  }

  const Imagined& imagined(NodeId node, const Overlay& overlay) {
    if (!std::exchange(imagined_ready_, true))
      imagined_.restart({std::vector<int>(affinity_.size()), std::vector<int>(anti_affinity_.size())});
    return imagined_.of(overlay, [&](Imagined& sums, const PodInfo& other, int sign) {
      const auto add = [&](const std::vector<Summed>& terms, std::vector<int>& counts) {
        bool matched = false;
        for (size_t i = 0; i < terms.size(); ++i) {
          if (i == 0 || terms[i].query != terms[i - 1].query) matched = matches(terms[i], other);
          counts[i] += matched ? sign : 0;
        }
      };
      add(affinity_, sums.affinity);
      add(anti_affinity_, sums.anti_affinity);
      sums.repellers += int64_t{sign} * terms_against_pod(other, node);
    });
  }

  // A pod with affinity to its own kind may start the group while there is none.
  bool may_go_first(NodeId node, int change_on_node) const {
    const auto is_empty = [&](const Summed& term) {
      return term.counts.total() + (change_on_node != 0 && term.has_key(node) ? change_on_node : 0) == 0;
    };
    return is_own_kind_ && std::ranges::all_of(affinity_, is_empty);
  }

  // The same in 1.9, where it goes term by term and asks for no topology key.
  bool is_waived(const Summed& term, int change_on_node) const {
    return legacy_ && matches(term, *pod_) &&
           cluster_.by_domain(term.pods, {})->total() + change_on_node == 0;
  }

  const Summed* unmet_affinity(NodeId node, const Imagined& more) const {
    const bool first_of_its_kind = !affinity_.empty() && may_go_first(node, more.affinity.front());
    for (size_t i = 0; i < affinity_.size(); ++i) {
      const Summed& term = affinity_[i];
      if (is_waived(term, more.affinity[i])) continue;
      if (!term.has_key(node) || (term.counts.around(node) + more.affinity[i] <= 0 && !first_of_its_kind))
        return &term;
    }
    return nullptr;
  }

  const Summed* broken_anti_affinity(NodeId node, const Imagined& more) const {
    for (size_t i = 0; i < anti_affinity_.size(); ++i) {
      const Summed& term = anti_affinity_[i];
      if (term.has_key(node) && term.counts.around(node) + more.anti_affinity[i] > 0) return &term;
    }
    return nullptr;
  }

  // How many of another pod's terms keep this pod off the node, among those with the key if one is given.
  int terms_against_pod(const PodInfo& other, NodeId node, const Symbol& key = {}) const {
    return static_cast<int>(
        std::ranges::count_if(other.spec().pod_anti_affinity->required, [&](const PodAffinityTerm& term) {
          return (key.empty() || key == term.topology_key) &&
                 cluster_.nodes()[node].meta.labels->contains(term.topology_key) &&
                 PodTerm::of(term, other.meta().ns).matches(pod_->meta(), cluster_.objects());
        }));
  }

  static std::string domain_text(const Summed& term, NodeId node) {
    const Topology& topology = term.counts.topology();
    return fmt::format("{}={}", term.key, topology.value(topology.domain_of(node)));
  }

  // The name of one of the term's pods in the node's domain.
  std::string find_pod(const Summed& term, NodeId node, FunctionRef<bool(const PodInfo&)> is_it) const {
    const Topology& topology = term.counts.topology();
    for (const NodeId neighbour : topology.members(topology.domain_of(node))) {
      if (term.pods->on(neighbour) == 0) continue;
      for (const PodInfo* pod : cluster_.nodes().pods(neighbour)) {
        if (is_it(*pod)) return pod->meta().key().text();
      }
    }
    return "a pod";
  }

  const Cluster& cluster_;
  bool legacy_;
  AffinityTerms own_terms_;
  const PodInfo* pod_ = nullptr;
  std::shared_ptr<const OwnTerms> own_;
  std::vector<Summed> affinity_;
  std::vector<Summed> anti_affinity_;
  std::vector<Summed> repelling_;
  bool is_own_kind_ = false;  // the pod matches its own affinity
  OverlaySum<Imagined> imagined_;
  bool imagined_ready_ = false;
  NodeSet near_;
};

std::unique_ptr<Filter> inter_pod_affinity_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<InterPodAffinityFilter>(cluster, args.legacy);
}

void read_inter_pod_affinity_args(Fields& f, PluginArgs& args, ArgumentWarner /*warn*/) {
  read_range(f, "hardPodAffinityWeight", args.of<InterPodAffinityArgs>().hard_pod_affinity_weight, 100);
  f("ignorePreferredTermsOfExistingPods",
    args.of<InterPodAffinityArgs>().ignore_preferred_terms_of_existing_pods);
}

void write_inter_pod_affinity_args(JsonWriter& json, const PluginArgs& args, Point point) {
  if (point != Point::Score) return;
  json.field("hardPodAffinityWeight", args.of<InterPodAffinityArgs>().hard_pod_affinity_weight);
  json.field("ignorePreferredTermsOfExistingPods",
             args.of<InterPodAffinityArgs>().ignore_preferred_terms_of_existing_pods);
}

}  // namespace

PluginInfo inter_pod_affinity_plugin() {
  return {.name = "InterPodAffinity",
          .filter = inter_pod_affinity_filter,
          .normalized_scorer = inter_pod_affinity_scorer,
          .weight = 2,
          .also_at = points(Point::PreFilter, Point::PreScore),
          .read_args = read_inter_pod_affinity_args,
          .write_args = write_inter_pod_affinity_args};
}

}  // namespace berth::plugins
