#include "analysis/plan/class_rules.h"

#include <algorithm>
#include <set>

#include "base/format.h"

namespace berth::analysis {
namespace {

bool is_zone_key(const Symbol& key) { return key == kZoneLabel || key == kBetaZoneLabel; }

class ClassRules {
 public:
  ClassRules(Inventory& inventory, Survive survive) : inventory_(inventory), survive_(survive) {
    for (const PodClass& each : inventory.classes) in_namespace_[each.first->meta.ns].push_back(&each);
    for (const NodeChoice& each : inventory.choices) nodes_in_zone_[each.zone] += std::ssize(each.present);
  }

  void add(PodClass& pods) {
    find_zones(pods);
    drop_unmeasured_amounts(pods);
    for (const TopologySpreadConstraint& rule : *pods.first->spec->topology_spread) add_spread(pods, rule);
    for (const PodAffinityTerm& term : pods.first->spec->pod_anti_affinity->required)
      add_anti_affinity(pods, term);
    if (survive_ == Survive::Nothing) return;
    if (survive_ == Survive::Zone && pods.zones.size() == 1)
      pods.exposure =
          fmt::format("its volumes, its selectors or the pools leave it only zone {}", pods.zones.front());
    if (pods.is_pinned) pods.exposure = "only one node can run it";
    if (replacement_policy(*pods.first) == ReplacementPolicy::Never)
      pods.exposure = text_of(LostPod::Cause::NoController);
  }

 private:
  void find_zones(PodClass& pods) {
    std::set<Symbol> zones;
    for (const uint32_t choice : pods.choices) zones.insert(inventory_.choices[choice].zone);
    zones.erase(Symbol());
    pods.zones.assign(zones.begin(), zones.end());
    std::ranges::stable_sort(pods.zones, std::greater(),
                             [&](const Symbol& zone) { return nodes_in_zone_[zone]; });
  }

  // A profile may ignore a resource, and a device may stand for one.
  void drop_unmeasured_amounts(PodClass& pods) const {
    for (const uint32_t choice : pods.choices) {
      for (size_t i = 0; i < pods.amounts.size(); ++i) {
        if (inventory_.choices[choice].room[i] < pods.amounts[i]) pods.amounts[i] = 0;
      }
    }
  }

  // The pods that the selector counts, if it counts these; else 0.
  int64_t count_with(const PodClass& pods, const std::optional<Selector>& selector) const {
    if (!selector || !selector->matches(*pods.first->meta.labels)) return 0;
    int64_t count = 0;
    for (const PodClass* other : in_namespace_.at(pods.first->meta.ns))
      count += selector->matches(*other->first->meta.labels) ? other->count : 0;
    return count;
  }

  // A lost zone's nodes stay, and count as a zone with no pods. That caps each of the others at maxSkew.
  void add_spread(PodClass& pods, const TopologySpreadConstraint& rule) const {
    if (rule.when_unsatisfiable != TopologySpreadConstraint::Action::DoNotSchedule ||
        !is_zone_key(rule.topology_key))
      return;
    const int64_t counted_pods = count_with(pods, rule.selector);
    if (counted_pods < 2) return;
    pods.zone_skew = rule.max_skew;
    pods.spreads_alone = counted_pods == pods.count && !pods.has_staying_pods;
    const int64_t zones_left = std::ssize(pods.zones) - 1;
    if (survive_ != Survive::Zone || counted_pods <= rule.max_skew * zones_left) return;
    if (rule.node_taints_policy == TopologySpreadConstraint::Policy::Ignore) {
      pods.exposure =
          "its spread over zones goes on counting a lost zone; set nodeTaintsPolicy: Honor, or "
          "whenUnsatisfiable: ScheduleAnyway";
    } else if (rule.min_domains > zones_left) {
      pods.exposure = "its spread has a minDomains above the zones that would be left";
    }
  }

  void add_anti_affinity(PodClass& pods, const PodAffinityTerm& term) const {
    const bool is_of_own_namespace = term.namespaces.contains(pods.first->meta.ns) ||
                                     (term.namespaces.empty() && !term.namespace_selector);
    const int64_t rivals = is_of_own_namespace ? count_with(pods, term.selector) : 0;
    if (rivals < 2) return;
    pods.one_for_each_node |= term.topology_key == kHostnameLabel;
    if (!is_zone_key(term.topology_key)) return;
    pods.zone_skew = 1;
    if (survive_ == Survive::Zone && rivals >= std::ssize(pods.zones))
      pods.exposure = "its anti-affinity wants a zone for each pod, and none would be spare";
  }

  const Inventory& inventory_;
  Survive survive_;
  Map<Symbol, std::vector<const PodClass*>> in_namespace_;
  Map<Symbol, int64_t> nodes_in_zone_;
};

}  // namespace

void add_class_rules(Inventory& inventory, Survive survive) {
  ClassRules rules(inventory, survive);
  for (PodClass& each : inventory.classes) rules.add(each);
}

}  // namespace berth::analysis
