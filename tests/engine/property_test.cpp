// A wrong cache is worse than a slow scheduler. Random events are applied to one long-lived cluster and
// engine, and after each the two must agree with everything that can be worked out another way.
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "base/format.h"
#include "cluster/cluster.h"
#include "config/loading.h"
#include "engine/engine.h"
#include "support/random_storage.h"
#include "support/vector_sets.h"
#include "support/world.h"

namespace berth {
namespace {

constexpr std::array<std::string_view, 4> kProfiles = {
    "",
    R"(plugins: {multiPoint: {enabled: [{name: NodeResourcesFit, weight: 70000}]}}, pluginConfig: [
       {name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 3}, {name: example.com/gpu, weight: 7}]}}},
       {name: PodTopologySpread, args: {defaultingType: List, defaultConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule}]}}])",
    R"(pluginConfig: [
       {name: NodeResourcesFit, args: {scoringStrategy: {type: RequestedToCapacityRatio, requestedToCapacityRatio: {shape: [
         {utilization: 10, score: 0}, {utilization: 60, score: 10}, {utilization: 90, score: 3}]}}}},
       {name: NodeResourcesBalancedAllocation, args: {resources: [{name: cpu}, {name: memory}, {name: example.com/gpu}]}}])",
    R"(plugins: {multiPoint: {enabled: [{name: SelectorSpread}, {name: NodeLabel}, {name: ServiceAffinity}]}}, pluginConfig: [
       {name: PodDensity, args: {scope: All}},
       {name: NodeLabel, args: {presentLabels: [rack], absentLabelsPreference: [disk]}},
       {name: ServiceAffinity, args: {affinityLabels: [topology.kubernetes.io/zone], antiAffinityLabelsPreference: [rack]}}])",
};

// The default release for half of the seeds.
Features features_for(uint64_t seed) {
  if (seed % 2 == 0) return {};
  return Features({seed % 4 == 1 ? kNewestRelease : kOldestRelease});
}

// One of those, or a Policy.
Profile profile_for(uint64_t seed) {
  const size_t turn = seed % (kProfiles.size() + 2);
  if (turn < kProfiles.size()) {
    const std::string text = fmt::format("{}profiles: [{{{}}}]", kHead, kProfiles.at(turn));
    return load_with_own_plugins(text, {.release = features_for(seed).release()}).value().profiles.front();
  }
  const ConfigFlags flags{.policy_file = "tests/recordings/openshift-3.9-scheduler.json",
                          .feature_gates = {"ResourceLimitsPriorityFunction=true"}};
  return load_configuration(flags).value().profiles.front();
}

Cluster& with_features(Cluster& cluster, const Features& features) {
  cluster.set_features(features);
  return cluster;
}

// What the cluster should hold, with no index or cache.
struct Model {
  std::map<std::pair<Kind, ObjectKey>, ObjectPtr> objects;
  std::map<ObjectKey, Placement> assumed;
  std::map<ObjectKey, Placement> nominated;
  std::vector<std::pair<Time, Placement>> placed;  // less those that were forgotten

  void fill(Cluster& cluster, Time now) const {
    for (const auto& [when, placement] : placed) {
      cluster.advance(when);
      cluster.assume(placement);
      if (!assumed.contains(placement.pod->meta.key())) cluster.erase(Kind::Pod, placement.pod->meta.key());
    }
    cluster.advance(now);
    for (const auto& entry : objects) cluster.put(entry.second);
    for (const auto& entry : nominated) cluster.nominate(entry.second.pod, entry.second.node);
  }
};

std::string digest(const Explanation& explanation) {
  const Decision& decision = explanation.decision;
  std::string text =
      fmt::format("{} feasible, {} tied. {}\n", decision.feasible, decision.tied, decision.message());
  for (const Victim& victim :
       decision.failure ? decision.failure->preemption.victims : std::vector<Victim>()) {
    text += fmt::format("evicts {}\n", victim.pod->meta.key().text());
  }
  for (const NodeVerdict& node : explanation.nodes) {
    text += node.name.str();
    for (const ExplainedReason& each : node.reasons) text += " / " + each.reason.message();
    for (const PluginScore& part : node.scores) text += fmt::format(" {}={}", part.plugin, part.score);
    text += '\n';
  }
  return text;
}

// What the pod's claims would get on each node that it fits.
std::map<std::string, std::string> volume_choices(const Cluster& cluster, const Profile& profile,
                                                  const PodPtr& pod) {
  const PodInfo info = cluster.describe(pod);
  Filtering filtering(cluster, profile);
  if (!filtering.start(info).fits()) return {};
  std::map<std::string, std::string> choices;
  for (const NodeId node : filtering.filter(Verdicts::Keep::FeasibleOnly).feasible()) {
    Placement placement;
    filtering.reserve(node, placement);
    for (const auto& [claim, volume] : placement.volumes) {
      choices[cluster.nodes().name(node).str()] += fmt::format("{}={} ", claim.name, volume);
    }
  }
  return choices;
}

// The winners come from the cached vector path, and the totals from the scalar one.
void expect_best_of_all(const Explanation& explanation) {
  const Decision& decision = explanation.decision;
  const auto feasible = std::ranges::count_if(explanation.nodes, &NodeVerdict::feasible);
  ASSERT_EQ(decision.feasible, feasible);
  if (feasible == 0) return;
  int64_t best = 0;
  for (const NodeVerdict& node : explanation.nodes) best = std::max(best, node.total);
  const auto is_best = [best](const NodeVerdict& node) { return node.feasible() && node.total == best; };
  EXPECT_EQ(decision.tied, std::ranges::count_if(explanation.nodes, is_best));
  EXPECT_TRUE(is_best(*std::ranges::find(explanation.nodes, decision.placement.node, &NodeVerdict::name)));
}

// With advice, every node is tried for preemption.
void expect_least_harmful(Engine& engine, const Decision& decision) {
  if (!decision.failure) return;
  const Decision unpruned = engine.decide(decision.placement.pod, Advice());
  ASSERT_EQ(decision.message(), unpruned.message());
  const Preemption& plan = decision.failure->preemption;
  if (plan.outcome != Preemption::Outcome::Planned) return;
  const std::vector<Candidate> all = unpruned.failure.value_or(Failure()).preemption.candidates;
  const auto chosen = std::ranges::find(all, plan.node, &Candidate::node);
  ASSERT_TRUE(chosen != all.end());
  EXPECT_TRUE(harm_of(*chosen) == harm_of(all.front()));
}

// Full nodes, whose pods are under budgets that keep changing.
TEST(Preemption, FindsTheLeastHarmWhereBudgetsAreSpent) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const auto budget = [&](uint64_t app) {
      return object_yaml(
          "policy/v1", "PodDisruptionBudget", fmt::format("name: app-{}", app),
          fmt::format(
              "spec: {{selector: {{matchLabels: {{app: app-{}}}}}}}, status: {{disruptionsAllowed: {}}}",
              random.below(8) == 0 ? random.below(5) : app, random.below(5) / 2));
    };
    std::string yaml;
    for (int i = 0; i < 72; ++i) {
      const std::string node = fmt::format("node-{}", i / 6);
      if (i % 6 == 0) yaml += node_yaml(node);
      yaml += pod_yaml(fmt::format("old-{}", i),
                       {.node = node,
                        .labels = fmt::format("app: app-{}", random.below(5)),
                        .requests = fmt::format("cpu: {}m, memory: {}Mi", 400 + random.below(250),
                                                900 + random.below(400)),
                        .spec = fmt::format("priority: {}", random.below(4)),
                        .status = fmt::format("startTime: '2026-01-01T00:{:02}:00Z'", random.below(60))});
    }
    for (uint64_t app = 0; app < 4 + seed % 2; ++app) yaml += budget(app);
    World world(yaml);
    for (int i = 0; i < 12; ++i) {
      const PodPtr pod = pod_of(pod_yaml(
          "urgent",
          {.requests = fmt::format("cpu: {}m, memory: {}Mi", 1200 + random.below(2000), random.below(5000)),
           .spec = fmt::format("priority: {}", 2 + random.below(3))}));
      expect_least_harmful(world.engine(), world.engine().decide(pod));
      world.put(budget(random.below(4)));
    }
  }
}

void expect_vector_as_scalar(const Cluster& cluster, LocalScorer& scorer, const PodInfo& pod) {
  LocalScorer::Shape unused;
  if (!scorer.prescore(pod, cluster.nodes().present(), unused)) return;
  std::vector<uint8_t> scores(cluster.nodes().capacity());
  scorer.score_all(scores);
  for (const NodeId node : cluster.nodes().present()) {
    const int exact = scorer.score(node);
    const int given = scores[node] & ~LocalScorer::kAtMost;
    ASSERT_TRUE(given == exact || (given != scores[node] && given > exact && given <= kMaxNodeScore))
        << int{scores[node]} << " for " << exact;
    uint64_t total = 1;
    scorer.add_scores({&node, 1}, 2, {&total, 1});
    ASSERT_EQ(total, 1 + 2 * exact);
  }
}

void expect_sum_as_scalar(const Cluster& cluster, LocalScorer& one, LocalScorer& other, const PodInfo& pod) {
  LocalScorer::Shape unused;
  std::vector<uint8_t> sums(cluster.nodes().capacity());
  NodeSet bounds;
  const NodeSet& nodes = cluster.nodes().present();
  if (!one.prescore(pod, nodes, unused) || !other.prescore(pod, nodes, unused) ||
      !one.try_score_all_with(other, sums, bounds))
    return;
  for (const NodeId node : nodes) {
    const int exact = one.score(node) + other.score(node);
    ASSERT_TRUE(sums[node] == exact || (bounds.contains(node) && sums[node] > exact))
        << int{sums[node]} << " for " << exact;
  }
}

class Trial {
 public:
  // With storage, pods have volumes in place of placement rules.
  enum class Theme : uint8_t { Rules, Storage };

  Trial(uint64_t seed, Theme theme)
      : has_storage_(theme == Theme::Storage),
        nodes_(seed % 5 == 0 && !has_storage_ ? 100 : 3 + static_cast<int>(seed % 11)),
        random_(seed, nodes_),
        profile_(profile_for(seed)),
        engine_(with_features(cluster_, features_for(seed)), profile_, seed) {
    for (const auto& entry : profile_.filters) filters_.push_back(entry.make(cluster_));
    for (const auto& entry : profile_.scorers) {
      if (entry.make_local) scorers_.push_back(entry.make_local(cluster_));
    }
    // Few shapes, so that their caches are used again and patched.
    for (int i = 0; i < 8; ++i) shapes_.push_back(make_pod(fmt::format("probe-{}", i), "", 0.3));
    for (int i = 0; has_storage_ && i < 60; ++i) put(storage_.object());
    for (int i = 0; i < std::min(nodes_, 62); ++i) put(random_.node(fmt::format("node-{}", i)));
  }

  void step() {
    if (!random_.chance(0.1)) {
      change();
      return check();
    }
    const Model before = model_;
    {
      const Cluster::Transaction transaction(cluster_);
      for (size_t left = 1 + random_.below(4); left > 0; --left) step();
    }
    model_ = before;
    check();
  }

  const std::set<std::string_view>& reasons_met() const { return reasons_met_; }

 private:
  PodPtr make_pod(const std::string& name, const std::string& node, double rate) {
    const PodPtr pod = pod_of(random_.pod(name, node, has_storage_ ? 0 : rate));
    return has_storage_ ? storage_.with_volumes(*pod) : pod;
  }

  const PodPtr& shape() { return shapes_[random_.below(shapes_.size())]; }

  PodPtr replica() {
    auto pod = std::make_shared<Pod>(*shape());
    pod->meta.name = Symbol(fmt::format("replica-{}", ++replicas_));
    pod->status.start_time = Time(std::chrono::hours(replicas_));
    return pod;
  }

  template <class Container>
  auto any_of(const Container& entries) {
    return *std::next(entries.begin(), static_cast<ptrdiff_t>(random_.below(entries.size())));
  }

  void put(const ObjectPtr& object) {
    cluster_.put(object);
    model_.objects[{object->kind, object->meta.key()}] = object;
  }
  void put(const std::string& yaml) {
    for (const ObjectPtr& object : objects_of(yaml)) put(object);
  }

  void change() {
    if (has_storage_ && random_.chance(0.4)) return put(storage_.object());
    const size_t roll = random_.below(100);
    if (roll < 15) return put(random_.node(random_.node_name()));
    if (roll < 25) return put(random_.group());
    if (roll < 50) {
      const std::string name = fmt::format("old-{}", random_.below(15));
      const std::string node = random_.node_name();
      return put(make_pod(name, node, 0.12));
    }
    if (roll < 75) return assume();
    if (roll < 85 && !model_.assumed.empty()) return settle_assumed();
    if (roll < 88) return nominate();
    if (roll < 93) return cluster_.advance(cluster_.now() + std::chrono::seconds(random_.below(200)));
    if (model_.objects.empty()) return;
    const auto [kind, key] = any_of(model_.objects).first;
    cluster_.erase(kind, key);
    model_.objects.erase({kind, key});
  }

  void assume() {
    const Decision decision = engine_.decide(replica());
    if (decision.failure) return;
    cluster_.assume(decision.placement);
    model_.assumed[decision.placement.pod->meta.key()] = decision.placement;
    model_.placed.emplace_back(cluster_.now(), decision.placement);
  }

  // Its binding fails, or is seen on the node that was assumed or on another.
  void settle_assumed() {
    const auto [key, placement] = any_of(model_.assumed);
    model_.assumed.erase(key);
    if (random_.chance(0.5)) {
      std::erase_if(model_.placed, [&key](const auto& each) { return each.second.pod->meta.key() == key; });
      return cluster_.forget(key);
    }
    auto bound = std::make_shared<Pod>(*placement.pod);
    if (random_.chance(0.5)) bound->status.phase = PodStatus::Phase::Running;
    bound->node_name = random_.chance(0.7) ? placement.node : Symbol(random_.node_name());
    put(bound);
  }

  void nominate() {
    if (model_.nominated.size() > 2) {
      const auto [key, placement] = any_of(model_.nominated);
      model_.nominated.erase(key);
      return cluster_.nominate(placement.pod, {});
    }
    const Placement placement{replica(), Symbol(random_.node_name())};
    model_.nominated[placement.pod->meta.key()] = placement;
    cluster_.nominate(placement.pod, placement.node);
  }

  void check() {
    const PodPtr pod = random_.chance(0.8) ? shape() : make_pod("stranger", "", 0.3);
    Cluster fresh;
    fresh.set_features(cluster_.features());
    model_.fill(fresh, cluster_.now());
    const Explanation explanation = engine_.explain(pod);
    ASSERT_EQ(digest(explanation), digest(Engine(fresh, profile_, 0).explain(pod)));
    expect_best_of_all(explanation);
    expect_least_harmful(engine_, explanation.decision);
    if (has_storage_) {
      ASSERT_EQ(volume_choices(cluster_, profile_, pod), volume_choices(fresh, profile_, pod));
    }
    for (const NodeVerdict& node : explanation.nodes) {
      for (const ExplainedReason& each : node.reasons) reasons_met_.insert(each.reason.code->name);
    }
    const PodInfo info = cluster_.describe(pod);
    for (size_t i = 0; i < filters_.size(); ++i) {
      SCOPED_TRACE(profile_.filters[i].name);
      expect_two_forms_agree(*filters_[i], info);
      expect_overlay_as_real(*filters_[i], info);
    }
    for (const auto& scorer : scorers_) expect_vector_as_scalar(cluster_, *scorer, info);
  }

  static bool applies(Filter& filter, const PodInfo& pod) {
    const Prefilter result = filter.prefilter(pod);
    return result.applies && !result.rejection;
  }

  void expect_two_forms_agree(Filter& filter, const PodInfo& pod) const {
    if (!applies(filter, pod)) return;
    Verdicts one_by_one;
    one_by_one.start(cluster_.nodes().present(), Verdicts::Keep::Reasons);
    for (const NodeId node : cluster_.nodes().present()) one_by_one.reject(node, filter.fits(node, {}));
    Verdicts at_once;
    for (const Verdicts::Keep keep : {Verdicts::Keep::FeasibleOnly, Verdicts::Keep::Reasons}) {
      at_once.start(cluster_.nodes().present(), keep);
      at_once.start_plugin("");
      filter.filter(at_once);
      EXPECT_TRUE(at_once.feasible() == one_by_one.feasible());
    }
    EXPECT_EQ(at_once.tally().text(), one_by_one.tally().text());
    EXPECT_TRUE(at_once.worth_preempting() == one_by_one.worth_preempting());
  }

  // But for the cases in which kube-scheduler's own two ways differ, and a sum too large to keep.
  void expect_overlay_as_real(Filter& filter, const PodInfo& pod) {
    const NodeId node = cluster_.nodes().find(Symbol(random_.node_name()));
    if (node == kNoNode || cluster_.nodes().pods(node).empty() || !applies(filter, pod)) return;
    const PodInfo& victim = *any_of(cluster_.nodes().pods(node));
    const bool selects_all = std::ranges::any_of(
        *pod.spec().topology_spread, [](const auto& rule) { return rule.selector == Selector(); });
    if (victim.meta().terminating || !victim.volumes.empty() || selects_all) return;
    if (cluster_.usage()[resource::memory()].requested[node] == kLargestAmount) return;
    Overlay overlay;
    overlay.remove(victim);
    const Reasons imagined = filter.fits(node, overlay);
    const Cluster::Transaction transaction(cluster_);
    cluster_.erase(Kind::Pod, victim.meta().key());
    EXPECT_TRUE(imagined == (applies(filter, pod) ? filter.fits(node, {}) : Reasons()));
  }

  bool has_storage_;
  int nodes_;
  RandomObjects random_;
  RandomStorage storage_{random_};
  Profile profile_;
  Model model_;
  Cluster cluster_;
  Engine engine_;
  std::vector<std::unique_ptr<Filter>> filters_;
  std::vector<std::unique_ptr<LocalScorer>> scorers_;
  std::vector<PodPtr> shapes_;
  int replicas_ = 0;
  std::set<std::string_view> reasons_met_;
};

#ifdef NDEBUG
constexpr uint64_t kSeeds = 200;
#else
constexpr uint64_t kSeeds = 9;
#endif

// Gives the codes of the reasons that came up.
std::set<std::string_view> run_trials(Trial::Theme theme) {
  std::set<std::string_view> reasons;
  const char* wanted = std::getenv("BERTH_PROPERTY_SEEDS");
  for (uint64_t seed = 1; seed <= (wanted != nullptr ? std::stoull(wanted) : kSeeds); ++seed) {
    Trial trial(seed, theme);
    for (int step = 0; step < 100; ++step) {
      trial.step();
      if (!testing::Test::HasFailure()) continue;
      ADD_FAILURE() << "seed " << seed << ", step " << step;
      return reasons;
    }
    reasons.insert(trial.reasons_met().begin(), trial.reasons_met().end());
  }
  return reasons;
}

TEST(EngineProperty, AfterEachRandomEventEveryWayOfDecidingAgrees) { run_trials(Trial::Theme::Rules); }

TEST(EngineProperty, TheSameHoldsAsVolumesAndClaimsComeAndGo) {
  const std::set<std::string_view> reasons = run_trials(Trial::Theme::Storage);
  for (const char* code : {"ClaimInUse", "DiskInUse", "InsufficientStorage", "NoVolumeToBind",
                           "TooManyVolumes", "VolumeNodeAffinity", "VolumeZoneConflict"}) {
    EXPECT_TRUE(reasons.contains(code)) << "no trial met " << code;
  }
}

// Random amounts seldom come near the edge between two scores, which is where floats could err.
TEST(EngineProperty, VectorScoresAreExactOnAndAroundWholePercentages) {
  Random random(1);
  for (uint64_t round = 0; round < kSeeds; ++round) {
    const int64_t cpu = 1 + static_cast<int64_t>(random.below(64000));
    const int64_t memory = 1 + static_cast<int64_t>(random.below(uint64_t{1} << (10 + round % 40)));
    Cluster cluster;
    cluster.set_features(features_for(round));
    for (int i = 0; i < 500; ++i) {
      const auto near_edge = [&random](int64_t request) {
        const int64_t size = request * 100 / static_cast<int64_t>(1 + random.below(101));
        const int64_t nudge = (size >> random.below(40)) / 10000 + static_cast<int64_t>(random.below(2));
        return random.below(2) == 0 ? size + nudge : size - nudge;
      };
      const auto node = std::make_shared<Node>();
      node->kind = Kind::Node;
      node->meta.name = Symbol(std::to_string(i));
      node->allocatable[resource::cpu()] = Quantity::of_millis(near_edge(cpu));
      node->allocatable[resource::memory()] = Quantity::of_units(near_edge(memory));
      cluster.put(node);
    }
    const PodInfo pod = cluster.describe(
        pod_of(pod_yaml("web", {.requests = fmt::format("cpu: {}m, memory: {}", cpu, memory)})));
    const Profile profile = profile_of(kProfiles.at(round % kProfiles.size()));
    std::vector<std::unique_ptr<LocalScorer>> scorers;
    for (const auto& entry : profile.scorers) {
      if (entry.make_local) scorers.push_back(entry.make_local(cluster));
    }
    with_each_vector_set([&] {
      for (const auto& one : scorers) {
        expect_vector_as_scalar(cluster, *one, pod);
        for (const auto& other : scorers) expect_sum_as_scalar(cluster, *one, *other, pod);
      }
    });
  }
}

}  // namespace
}  // namespace berth
