#include "analysis/plan/plan.h"

#include <algorithm>
#include <set>

#include "analysis/plan/lower_bound.h"
#include "analysis/plan/mix_search.h"
#include "analysis/plan/protection.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/admitted_pods.h"
#include "simulation/gangs.h"
#include "simulation/input_gaps.h"

namespace berth::analysis {
namespace {

constexpr int64_t kMostOfferings = 6000;
// A search starts again when it learns of nodes that must stay, or of pods that none takes.
constexpr int kMostSearches = 6;

void add_trouble(std::vector<PodTrouble>& all, Map<std::string, size_t>& places, const std::string& subject,
                 int64_t pods, const std::string& reason) {
  const auto [entry, is_new] = places.try_emplace(subject, all.size());
  if (is_new) all.push_back({subject, 0, reason});
  all[entry->second].pods += pods;
}

class Planner {
 public:
  Planner(const Setup& setup, std::span<const Manifest> manifests, const PlanOptions& options)
      : setup_(setup),
        snapshot_(setup.snapshot),
        cluster_(snapshot_.cluster()),
        manifests_(manifests),
        options_(options),
        evictions_(cluster_, snapshot_.waiting()),
        schedulers_(cluster_, setup.profiles, setup.seed),
        result_{.survive = options.survive} {}

  Plan make() {
    take_in();
    drop_short_gangs();
    stays_ = protected_nodes(snapshot_, schedulers_, evictions_);
    for (int search = 1;; ++search) {
      inventory_ = take_inventory(setup_, waiting_, stays_, options_.survive);
      note_homeless();
      if (find_mix(search == kMostSearches)) break;
    }
    sum_costs();
    if (is_proven_) add_lower_bound(result_, inventory_);
    if (result_.holds_from_scratch && !options_.packing.empty()) try_packing();
    for (const PodClass& each : inventory_.classes) {
      result_.pods += each.count;
      if (!each.exposure.empty())
        add_trouble(result_.exposed, exposed_, owner_of(cluster_, *each.first).subject(), each.count,
                    each.exposure);
    }
    note_surges();
    note_emptied_zones();
    note_gaps();
    return std::move(result_);
  }

 private:
  void note_unplaced(const Pod& pod, const std::string& reason) {
    add_trouble(result_.unplaced, unplaced_, owner_of(cluster_, pod).subject(), 1, reason);
  }

  // Empty if the plan must have room for the waiting pod. A DaemonSet's pod that is Pending already stays so,
  // whatever other nodes there are.
  std::string_view why_passed_over(const PodPtr& pod) {
    const Engine* engine = schedulers_.find(*pod);
    if (engine == nullptr) return "is for a scheduler that has no profile here";
    if (engine->is_gated(*pod)) return "has scheduling gates";
    if (has_unknown_group(cluster_, *pod) && !goes_alone(cluster_, pod))
      return "is of a gang whose PodGroup the input lacks";
    return is_node_bound(*pod) && snapshot_.find_pod(pod->meta.key()) == pod ? "is Pending on its own node"
                                                                             : "";
  }

  void take_in() {
    const AdmittedPods admitted = take_in_pods(snapshot_, {manifests_.begin(), manifests_.end()});
    evictions_.start(admitted.waiting);
    result_.not_judged = admitted.not_judged;
    for (const Outcome& each : admitted.rejected) note_unplaced(*each.pod, "rejected: " + each.message);
    std::set<std::string> passed_over;
    for (const PodPtr& pod : admitted.waiting) {
      const std::string_view why = why_passed_over(pod);
      if (why.empty()) {
        waiting_.push_back(pod->node_name.empty() ? unplaced(*pod) : pod);
      } else if (const std::string subject = owner_of(cluster_, *pod).subject();
                 passed_over.insert(subject).second) {
        result_.not_judged.push_back(
            {subject, fmt::format("a pod of it {}, so the plan has no room for that", why)});
      }
    }
  }

  // No nodes would let these start.
  void drop_short_gangs() {
    const GangCounts counts(cluster_, waiting_);
    Map<GangKey, int> beyond_minimum;
    std::erase_if(waiting_, [&](const PodPtr& pod) {
      if (pod->spec->gang.empty()) return false;
      const auto [entry, is_new] = beyond_minimum.try_emplace(gang_of(*pod));
      if (is_new) entry->second = counts.beyond_minimum(entry->first);
      if (entry->second < 0)
        note_unplaced(*pod, fmt::format("gang {} lacks {} of its minimum, whatever nodes there are",
                                        pod->spec->gang.name, counted(-entry->second, "pod")));
      return entry->second < 0;
    });
  }

  // Why no pool helps, or failing that the scheduler's message.
  void note_homeless() {
    Autoscaler autoscaler(snapshot_, schedulers_);
    std::set<std::string> unknown;
    for (const PodPtr& pod : inventory_.homeless) {
      const std::shared_ptr<const PoolVerdict> verdict = autoscaler.judge(pod);
      if (verdict && !verdict->unknown.empty()) {
        const NotJudged note = lacks_known_type(cluster_, *pod, *verdict);
        if (unknown.insert(note.subject).second) result_.not_judged.push_back(note);
      } else if (verdict && !verdict->reasons.empty()) {
        note_unplaced(*pod, join(verdict->reasons, "; "));
      } else {
        note_unplaced(*pod, pod->node_name.empty() ? schedulers_.find(*pod)->decide(pod).message()
                                                   : "it names a node that the cluster lacks");
      }
    }
    add_new(result_.not_judged, autoscaler.not_judged());
    waiting_ = inventory_.waiting;
  }

  DaemonTurns daemon_turns() const {
    Map<std::string, size_t> positions;
    for (size_t i = 0; i < manifests_.size(); ++i) positions.emplace(subject_of(*manifests_[i].object), i);
    DaemonTurns turns;
    auto first_later = waiting_.begin();
    for (size_t i = 0; i < manifests_.size(); ++i) {
      if (manifests_[i].object->kind != Kind::DaemonSet) continue;
      const auto comes_later = [&](const PodPtr& pod) {
        const size_t* position = lookup(positions, owner_of(cluster_, *pod).subject());
        return position != nullptr && *position > i;
      };
      first_later = std::find_if(first_later, waiting_.end(), comes_later);
      turns[manifests_[i].object->meta.key()] = static_cast<size_t>(first_later - waiting_.begin());
    }
    return turns;
  }

  // A small cluster gets more seeds, since one tie matters more there, and they cost less.
  std::vector<MixTest> tests(MixTest::Way way, int64_t most) const {
    constexpr int64_t kPodsOverSeeds = 30'000;
    const int64_t pods = std::ssize(inventory_.class_of) * (options_.survive == Survive::Nothing ? 1 : 3);
    std::vector<MixTest> all;
    for (int64_t i = 0; i < std::clamp<int64_t>(kPodsOverSeeds / (pods + 1), 3, most); ++i)
      all.push_back({way, setup_.seed + static_cast<uint64_t>(i)});
    return all;
  }

  // In pods that are placed. In a small cluster that is quicker, and the first guess is further off.
  int64_t most_work() const {
    constexpr size_t kFewPods = 2000;
    if (options_.survive != Survive::Nothing) return 4'000'000;
    return inventory_.class_of.size() <= kFewPods ? 2'000'000 : 900'000;
  }

  // Returns false if the search must start again.
  bool find_mix(bool is_last) {
    const int64_t most_seeds = inventory_.class_of.size() <= 300 ? 24 : 10;
    const Mix now = inventory_.present_mix();
    const bool has_nodes = std::ranges::any_of(now, [](int32_t count) { return count > 0; });
    const std::vector<MixTest> drains = tests(MixTest::Way::Drains, 3);
    std::vector<MixTest> all = tests(MixTest::Way::Scratch, most_seeds);
    result_.seeds = static_cast<int>(all.size());
    if (has_nodes) all.insert(all.end(), drains.begin(), drains.end());
    MixTrials trials(setup_, inventory_, evictions_, daemon_turns(), options_.survive);

    MixSearch anew(inventory_, trials, all, options_.survive, most_work(), setup_.meter);
    if (!is_last) {
      anew.guess();
      anew.improve();
    }
    if (!anew.unmovable().empty()) return keep_nodes_of(anew.unmovable());
    const bool saves = anew.best() && inventory_.cost_of(*anew.best()) <= inventory_.cost_of(now);
    if (saves || (anew.best() && !has_nodes))
      return adopt(trials, anew, has_nodes ? drains.front() : all.front(), true);

    // The pods may be packed more tightly now than the scheduler would pack them again.
    MixSearch in_place(inventory_, trials, has_nodes ? drains : all, options_.survive, most_work() / 3,
                       setup_.meter);
    in_place.repair(has_nodes || !anew.nearest() ? now : anew.nearest()->first);
    if (!is_last) in_place.improve();
    if (!in_place.unmovable().empty() && !is_last) return keep_nodes_of(in_place.unmovable());
    const bool is_better =
        in_place.best() &&
        MixModel(inventory_, {.spread = false, .anti_affinity = false}).margin(*in_place.best()) > 0 &&
        (!anew.best() || inventory_.cost_of(*in_place.best()) < inventory_.cost_of(*anew.best()));
    if (anew.best() && !is_better) return adopt(trials, anew, drains.front(), true);
    if (!in_place.best() && !is_last && give_up_on(in_place.nearest()->second)) return false;
    if (has_nodes) result_.seeds = static_cast<int>(drains.size());
    return adopt(trials, in_place, has_nodes ? drains.front() : all.front(), !has_nodes);
  }

  // Each pod stands for its workload. Always returns false.
  bool keep_nodes_of(std::span<const Outcome> pods) {
    Map<Owner, const Outcome*> owners;
    for (const Outcome& each : pods) owners.emplace(owner_of(cluster_, *each.pod), &each);
    for (const PodPtr& pod : inventory_.running) {
      if (const auto* found = lookup(owners, owner_of(cluster_, *pod)))
        stays_.try_emplace(pod->node_name, fmt::format("pod {} would not outlast a drain: {}",
                                                       pod->meta.key().text(), (*found)->message));
    }
    return false;
  }

  // So that the rest get a plan. Returns whether any of the Pending pods was one that waits now.
  bool give_up_on(const MixOutcome& outcome) {
    if (!outcome.after_losing.empty()) return false;
    Map<ObjectKey, const Outcome*> stuck;
    for (const Outcome& each : outcome.pending) stuck.emplace(each.pod->meta.key(), &each);
    return std::erase_if(waiting_, [&](const PodPtr& pod) {
             const auto* found = lookup(stuck, pod->meta.key());
             if (found != nullptr)
               note_unplaced(*pod,
                             "no nodes within the pools' bounds were found for it: " + (*found)->message);
             return found != nullptr;
           }) > 0;
  }

  // Always returns true.
  bool adopt(MixTrials& trials, const MixSearch& search, const MixTest& shown, bool is_from_scratch) {
    is_proven_ = search.best().has_value();
    mix_ = is_proven_ ? *search.best() : search.nearest()->first;
    MixOutcome outcome = trials.run(mix_, shown, true);
    result_.nodes = trials.nodes_of(mix_);
    result_.holds_from_scratch = is_proven_ && is_from_scratch;
    result_.evictions = outcome.evictions;
    result_.drain_flags = std::move(outcome.drain_flags);
    result_.after = std::move(outcome.after);
    add_new(result_.not_judged, outcome.not_judged);
    if (const std::optional<MixOutcome>& miss = search.nearest_miss()) {
      result_.nearest_miss = fmt::format(
          "{} Pending{}, such as {}: {}", counted(std::ssize(miss->pending), "pod"), after_loss(*miss),
          miss->pending.front().pod->meta.key().text(), miss->pending.front().message);
    }
    if (is_proven_) return true;
    const MixOutcome& failure = search.nearest()->second;
    for (const Outcome& each : failure.unmovable) note_unplaced(*each.pod, each.message);
    for (const Outcome& each : failure.pending)
      note_unplaced(*each.pod, fmt::format("no nodes within the pools' bounds were found for it{}: {}",
                                           after_loss(failure), each.message));
    return true;
  }

  static std::string after_loss(const MixOutcome& outcome) {
    return outcome.after_losing.empty() ? "" : fmt::format(" after the loss of {}", outcome.after_losing);
  }

  double cost_of(const PlannedNode& each) const {
    return inventory_.is_priced ? each.price.value_or(0) : size_of(each.node->allocatable);
  }

  void sum_costs() {
    result_.is_priced = inventory_.is_priced;
    for (const PlannedNode& each : result_.nodes) {
      result_.cost += each.change != PlannedNode::Change::Remove ? cost_of(each) : 0;
      result_.cost_now += each.change != PlannedNode::Change::Add ? cost_of(each) : 0;
    }
  }

  // An estimate, so it is tried from scratch only.
  void try_packing() {
    const Setup packing{snapshot_, options_.packing, setup_.seed};
    MixTrials trials(packing, inventory_, evictions_, daemon_turns(), options_.survive);
    MixSearch search(inventory_, trials, tests(MixTest::Way::Scratch, 3), options_.survive, most_work() / 4,
                     setup_.meter);
    search.guess();
    if (!search.best() || inventory_.cost_of(*search.best()) > inventory_.cost_of(mix_)) search.repair(mix_);
    search.improve();
    if (!search.best()) return;
    result_.packed_cost = 0;
    for (const PlannedNode& each : trials.nodes_of(*search.best()))
      *result_.packed_cost += each.change != PlannedNode::Change::Remove ? cost_of(each) : 0;
  }

  // The new nodes come before the old ones go.
  void note_surges() {
    for (const NodePool& pool : snapshot_.pools().all) {
      PoolUsage usage;
      bool adds = false;
      for (const PlannedNode& each : result_.nodes) {
        if (each.pool == pool.name) usage.add(*each.node);
        adds |= each.pool == pool.name && each.change == PlannedNode::Change::Add;
      }
      const Symbol limit = usage.exceeded_limit(pool, {});
      if (adds && pool.max && usage.nodes > *pool.max)
        result_.notes.push_back(
            fmt::format("Until the drains end, pool {} has {} nodes; raise its max of {} for that time.",
                        pool.name, usage.nodes, *pool.max));
      if (adds && !limit.empty())
        result_.notes.push_back(
            fmt::format("Until the drains end, pool {} has {} {}; raise its limit for that time.", pool.name,
                        usage.capacity.get(limit).text(), limit));
    }
  }

  // Nothing but a rule keeps the cheapest nodes in several zones.
  void note_emptied_zones() {
    std::map<Symbol, bool> is_used;
    for (const PlannedNode& each : result_.nodes)
      is_used[zone_name(*each.node)] |= each.change != PlannedNode::Change::Remove;
    std::vector<std::string> emptied;
    for (const auto& [zone, used] : is_used) {
      if (!used && !zone.empty()) emptied.push_back(zone.str());
    }
    if (!emptied.empty() && options_.survive != Survive::Zone)
      result_.notes.push_back(fmt::format(
          "No node is left in zone {}. --survive zone plans for the loss of a zone.", join(emptied, " or ")));
  }

  void note_gaps() {
    const auto has = [&](PlannedNode::Change change) {
      return std::ranges::count(result_.nodes, change, &PlannedNode::change) > 0;
    };
    const auto need = [&](Kind kind, std::string_view consequence) {
      if (!snapshot_.accounts_for(kind)) add_new(result_.not_judged, {missing_kind(kind, consequence)});
    };
    if (has(PlannedNode::Change::Remove)) {
      need(Kind::Pod, "every node was taken to be empty");
      need(Kind::PodDisruptionBudget, "no eviction was taken to be refused");
      if (!snapshot_.pools().knows_annotations)
        result_.not_judged.push_back({"Snapshot",
                                      "it is of an earlier berth, and does not show which pods and nodes ask "
                                      "not to be disrupted; take a new one"});
    }
    if (has(PlannedNode::Change::Add)) {
      need(Kind::DaemonSet,
           "new nodes got only those of -f, and copies of the DaemonSet pods on their pool's nodes");
      add_new(result_.not_judged, snapshot_.pools().inferred);
    }
    const int64_t unpriced =
        std::ranges::count_if(result_.nodes, [](const PlannedNode& each) { return !each.price; });
    if (result_.is_priced && unpriced > 0)
      result_.not_judged.push_back(
          {"Settings/nodePools",
           fmt::format("they give no price for {}, which the sums leave out", counted(unpriced, "node"))});
  }

  const Setup& setup_;
  ClusterSnapshot& snapshot_;
  Cluster& cluster_;
  std::span<const Manifest> manifests_;
  const PlanOptions& options_;
  EvictionApi evictions_;
  Schedulers schedulers_;
  std::vector<PodPtr> waiting_;
  Map<Symbol, std::string> stays_;
  Inventory inventory_;
  Mix mix_;
  bool is_proven_ = false;
  Plan result_;
  // The places in its lists, by subject.
  Map<std::string, size_t> unplaced_;
  Map<std::string, size_t> exposed_;
};

}  // namespace

Result<Plan> plan(const Setup& setup, std::span<const Manifest> manifests, const PlanOptions& options) {
  const Cluster& cluster = setup.snapshot.cluster();
  int64_t offerings = 0;
  bool has_zones = cluster.node_index().topology(Symbol(kZoneLabel))->size() +
                       cluster.node_index().topology(Symbol(kBetaZoneLabel))->size() >
                   0;
  for (const NodePool& pool : setup.snapshot.pools().all) {
    if (!pool.grows() || !setup.snapshot.pools().autoscales) continue;
    offerings += std::ssize(pool.offerings);
    has_zones |= std::ranges::any_of(pool.offerings, [](const Offering& each) { return !each.zone.empty(); });
  }
  if (offerings == 0 && cluster.nodes().count() == 0)
    return fail(
        "there are no nodes to plan with: give a cluster, or list types under nodePools in the settings");
  if (offerings > kMostOfferings)
    return fail(fmt::format("the pools have {} types, counting each once for each zone, and the limit is {}",
                            offerings, kMostOfferings));
  if (options.survive == Survive::Zone && !has_zones)
    return fail("--survive zone: no node and no pool has a zone");
  return Planner(setup, manifests, options).make();
}

}  // namespace berth::analysis
