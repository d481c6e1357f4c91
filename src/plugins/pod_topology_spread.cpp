// Keeps a pod out of domains that would then hold too many more of its kind than the emptiest domain does.
#include "base/format.h"
#include "base/text.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/pod_topology_spread_args.h"
#include "plugins/spread_rules.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kMissingLabel{
    "SpreadLabelMissing", "node(s) didn't match pod topology spread constraints (missing required label)",
    ReasonCode::Preemption::Useless, kWakeOnRecount};
constexpr ReasonCode kSkewed{"SpreadSkew", "node(s) didn't match pod topology spread constraints",
                             ReasonCode::Preemption::MayHelp,
                             kWakeOnRecount | wake_on(ClusterEvent::PodArrived)};

bool has_too_few_domains(const SpreadRule& rule) { return rule.domains < rule.constraint.min_domains; }

// The lowest count of any domain, leaving out one domain with the given count, if there is one to leave out.
int lowest_count(const SpreadRule& rule, std::optional<int> except = std::nullopt) {
  if (rule.domains - rule.counts.occupied_domains() > (except == 0 ? 1 : 0)) return 0;
  for (const DomainCounts::Tier& tier : rule.counts.tiers()) {
    if (tier.domains > (except == tier.count ? 1 : 0)) return tier.count;
  }
  return std::numeric_limits<int>::max();
}

class SpreadFilter : public Filter {
 public:
  SpreadFilter(const Cluster& cluster, const PodTopologySpreadArgs& args)
      : rules_(cluster, args, SpreadRules::Action::DoNotSchedule) {}

  Prefilter prefilter(const PodInfo& pod) override {
    pod_ = &pod;
    plan_ = rules_.of(*pod.pod);
    has_own_rules_ = !pod.spec().topology_spread.is_default();
    imagined_ready_ = false;
    return {.applies = plan_ != nullptr};
  }

  void filter(Verdicts& verdicts) override {
    for (const SpreadRule& rule : plan_->rules) {
      verdicts.reject_all_but(rule.topology->labelled(), {&kMissingLabel});
      const int lowest = has_too_few_domains(rule) ? 0 : lowest_count(rule);
      for (const DomainCounts::Tier& tier : rule.counts.tiers()) {
        if (excess(rule, {tier.count, lowest}) > 0) verdicts.reject(tier.nodes, {&kSkewed});
      }
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    const SpreadRule* rule = first_broken(node, overlay);
    if (rule == nullptr) return {};
    return {{rule->topology->labelled().contains(node) ? &kSkewed : &kMissingLabel}};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    const SpreadRule& rule = *first_broken(node, overlay);
    const TopologySpreadConstraint& constraint = rule.constraint;
    if (reason.code == &kMissingLabel)
      return {fmt::format("has no label {} to spread by", constraint.topology_key)};
    const Standing now = standing(rule, node, overlay);
    const std::string lowest =
        has_too_few_domains(rule)
            ? fmt::format("the lowest count is taken as 0, since there are {} and minDomains is {}",
                          counted(rule.domains, "domain"), constraint.min_domains)
            : fmt::format("the emptiest domain{} has {}", emptiest(rule, now.lowest), now.lowest);
    return {
        fmt::format("is in {}={}, which has {} matching {}; {}, and maxSkew is {}", constraint.topology_key,
                    rule.topology->value(rule.topology->domain_of(node)), counted(now.count, "pod"),
                    constraint.selector.value_or(Selector()).text(), lowest, constraint.max_skew),
        1 - 0.5 / static_cast<double>(excess(rule, now))};
  }

  void add_misses(const NodeSet& nodes, std::span<Miss> misses) override {
    const Overlay none;
    add_misses_by_sort(nodes, misses, [&](NodeId node) -> uint64_t {
      const SpreadRule* rule = first_broken(node, none);
      assert(rule != nullptr);
      const auto number = static_cast<uint64_t>(rule - plan_->rules.data() + 1) << 32U;
      if (!rule->topology->labelled().contains(node)) return number;
      return number + static_cast<uint64_t>(excess(*rule, standing(*rule, node, none)));
    });
  }

  // The profile's constraints also follow Services and controllers.
  bool add_grounds(std::vector<NodeCountsPtr>& counts) const override {
    for (const SpreadRule& rule : plan_->rules) counts.push_back(rule.pods);
    return has_own_rules_;
  }

 private:
  struct Standing {
    int count;
    int lowest;
  };

  bool selects(const SpreadRule& rule, const ObjectMeta& pod) const {
    return pod.ns == pod_->meta().ns && rule.constraint.selector &&
           rule.constraint.selector->matches(*pod.labels);
  }

  int64_t excess(const SpreadRule& rule, const Standing& now) const {
    return int64_t{now.count} + (selects(rule, pod_->meta()) ? 1 : 0) - now.lowest - rule.constraint.max_skew;
  }

  // By rule. As in kube-scheduler, an imagined pod counts even if it is terminating or the selector is empty.
  const std::vector<int>& imagined(const Overlay& overlay) {
    if (!std::exchange(imagined_ready_, true)) imagined_.restart(std::vector<int>(plan_->rules.size()));
    return imagined_.of(overlay, [this](std::vector<int>& counts, const PodInfo& other, int sign) {
      for (size_t i = 0; i < counts.size(); ++i)
        counts[i] += selects(plan_->rules[i], other.meta()) ? sign : 0;
    });
  }

  Standing standing(const SpreadRule& rule, NodeId node, const Overlay& overlay) {
    const int count = rule.counts.around(node);
    const int change = rule.eligible->contains(node) ? imagined(overlay)[&rule - plan_->rules.data()] : 0;
    if (has_too_few_domains(rule)) return {count + change, 0};
    return {count + change,
            change == 0 ? lowest_count(rule) : std::min(count + change, lowest_count(rule, count))};
  }

  const SpreadRule* first_broken(NodeId node, const Overlay& overlay) {
    for (const SpreadRule& rule : plan_->rules) {
      if (!rule.topology->labelled().contains(node) || excess(rule, standing(rule, node, overlay)) > 0)
        return &rule;
    }
    return nullptr;
  }

  // " (zone-c)", or nothing if no domain has that count.
  static std::string emptiest(const SpreadRule& rule, int lowest) {
    for (DomainId domain = 0; domain < rule.topology->size(); ++domain) {
      if (rule.counts.in(domain) == lowest && rule.topology->has_any(domain, *rule.eligible))
        return fmt::format(" ({})", rule.topology->value(domain));
    }
    return {};
  }

  SpreadRules rules_;
  const PodInfo* pod_ = nullptr;
  std::shared_ptr<const SpreadPlan> plan_;
  bool has_own_rules_ = false;
  OverlaySum<std::vector<int>> imagined_;  // by rule
  bool imagined_ready_ = false;
};

std::unique_ptr<Filter> pod_topology_spread_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<SpreadFilter>(cluster, args.of<PodTopologySpreadArgs>());
}

}  // namespace

PluginInfo pod_topology_spread_plugin() {
  return {.name = "PodTopologySpread",
          .filter = pod_topology_spread_filter,
          .normalized_scorer = pod_topology_spread_scorer,
          .weight = 2,
          .also_at = points(Point::PreFilter, Point::PreScore),
          .read_args = read_pod_topology_spread_args,
          .write_args = write_pod_topology_spread_args};
}

}  // namespace berth::plugins
