#include <gmock/gmock.h>

#include "cluster/cluster.h"
#include "config/loading.h"
#include "config/policy/convert.h"
#include "config/policy/policy_names.h"
#include "engine/engine.h"
#include "input/documents.h"
#include "input/objects.h"

namespace berth {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kReport = "tests/recordings/openshift-3.9-scheduler.json";

std::string policy(const std::string& predicates, const std::string& priorities,
                   const std::string& rest = "") {
  return "{kind: Policy, predicates: [" + predicates + "], priorities: [" + priorities + "], " + rest + "}";
}

TEST(Policy, TheReportsFileWorksWithItsGateAndNamesTheFlagWithout) {
  const auto with =
      load_configuration({.policy_file = kReport, .feature_gates = {kLimitsGate}, .stock = true});
  ASSERT_TRUE(with);
  EXPECT_THAT(with->warnings, IsEmpty());
  EXPECT_THAT(scorers_of(with->profiles[0]),
              HasSubstr("ResourceLimitsPriority=1 NodePreferAvoidPodsPriority=10000"));
  const auto without = load_configuration({.policy_file = kReport});
  ASSERT_FALSE(without);
  EXPECT_THAT(
      texts_of(without.error()),
      ElementsAre(kReport +
                  ":22: ResourceLimitsPriority needs the feature gate ResourceLimitsPriorityFunction; "
                  "add --feature-gates=ResourceLimitsPriorityFunction=true"));
}

TEST(Policy, AnEmptyOneStillChecksConditionsFitAndNewerRules) {
  const Configuration config = valid(policy("", ""));
  EXPECT_EQ(filters_of(config.profiles[0]),
            "CheckNodeCondition NodeResourcesFit VolumeRestrictions NodeVolumeLimits VolumeBinding "
            "PodTopologySpread DynamicResources");
  EXPECT_EQ(scorers_of(config.profiles[0]), "");
  EXPECT_THAT(texts_of(config.warnings), Contains(HasSubstr("taints keep no pod out")));
  EXPECT_THAT(
      filters_of(valid(policy("", ""), {.feature_gates = {"TaintNodesByCondition=true"}}).profiles[0]),
      testing::StartsWith("NodeUnschedulable TaintToleration NodeResourcesFit"));
}

TEST(Policy, IsReadAsLooselyAsKubeSchedulerReadIt) {
  const Configuration config = valid(R"({"PRIORITIES": [{"Name": "EqualPriority", "weight": 1},
    {"name": "EqualPriority", "weight": 3, "wieght": 4}],
    "extenders": [{"urlPrefix": "https://x", "enableHttps": true, "httpTimeout": 2000000000}]})");
  EXPECT_EQ(scorers_of(config.profiles[0]), "EqualPriority=3");
  EXPECT_TRUE(config.extenders.at(0).enable_https);
  EXPECT_EQ(config.extenders.at(0).http_timeout, std::chrono::seconds(2));
  EXPECT_THAT(texts_of(config.warnings),
              ElementsAre(HasSubstr(R"(f:1: the Policy has no "predicates")"),
                          HasSubstr("f:2: EqualPriority is listed twice"),
                          HasSubstr(R"(f:2: priorities[1].wieght: unknown field; did you mean "weight"?)")));
}

TEST(Policy, EachFaultIsOneError) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
           {policy("{name: HostNames}", ""),
            R"(Predicate type not found for HostNames; did you mean "HostName"?)"},
           {policy("", "{name: Nope, weight: 1}"), "Priority type not found for Nope"},
           {policy("", "{name: EqualPriority}"), "should have a positive weight"},
           {policy("{name: Mine, argument: {}}", ""), "needs serviceAffinity or labelsPresence"},
           {policy("{name: Mine, argument: {serviceAffinity: {}, labelsPresence: {}}}", ""),
            "exactly one form"},
           {policy("", "", "hardPodAffinitySymmetricWeight: 101"), "must be in the range 1-100"},
           {"kind: ConfigMap\ndata: {}", R"(missing policy config map value at key "policy.cfg")"},
           {"kind: ConfigMap\ndata:\n  policy.cfg: |\n    {\n    \"predicates\": 5}",
            "f[policy.cfg]:2: predicates: expected a list"},
       }) {
    EXPECT_THAT(errors_of(text), ElementsAre(HasSubstr(expected))) << text;
  }
}

TEST(Policy, TakesItsNameAndSettingsFromConfigButNoPlugins) {
  const ConfigFlags flags{.policy_text = PolicyText{"map", policy("", "{name: EqualPriority, weight: 2}")}};
  const Configuration config =
      valid(kHead + "podMaxBackoffSeconds: 3\nprofiles: [{schedulerName: old}]", flags);
  EXPECT_EQ(config.profiles[0].scheduler_name, "old");
  EXPECT_EQ(scorers_of(config.profiles[0]), "EqualPriority=2");
  EXPECT_EQ(config.backoff.max, std::chrono::seconds(3));
  EXPECT_THAT(errors_of(kHead + "profiles: [{plugins: {}}]", flags),
              ElementsAre(HasSubstr("cannot be combined")));
}

TEST(Policy, AnAlgorithmProviderIsABuiltInOne) {
  EXPECT_THAT(scorers_of(valid(kHead, {.algorithm_provider = "DefaultProvider"}).profiles[0]),
              HasSubstr("LeastRequestedPriority=1"));
  EXPECT_THAT(scorers_of(valid(kHead, {.algorithm_provider = "ClusterAutoscalerProvider"}).profiles[0]),
              HasSubstr("MostRequestedPriority=1"));
  EXPECT_THAT(errors_of(kHead, {.algorithm_provider = "Other"}),
              ElementsAre(HasSubstr("--algorithm-provider: must be")));
}

TEST(Convert, WhatItWritesForAnyOneNameIsAValidConfiguration) {
  std::vector<std::string> policies;
  for (const PolicyName& each : policy_predicates())
    policies.push_back(policy("{name: " + std::string(each.name) + "}", ""));
  for (const PolicyName& each : policy_priorities())
    policies.push_back(policy("", "{name: " + std::string(each.name) + ", weight: 2}"));
  for (const std::string& text : policies) {
    const Conversion conversion = convert_policy(valid(text, {.feature_gates = {kLimitsGate}})).value();
    EXPECT_THAT(valid(conversion.yaml, {.feature_gates = {kLimitsGate}}).warnings, IsEmpty()) << text;
  }
}

TEST(Convert, KeepsWeightsAndArgumentsAndSaysWhatChanges) {
  const Conversion conversion =
      convert_policy(
          valid(
              policy("{name: GeneralPredicates}, {name: Mine, argument: {labelsPresence: {labels: ['no']}}}",
                     "{name: LeastRequestedPriority, weight: 1}, {name: MostRequestedPriority, weight: 3}, "
                     "{name: SelectorSpreadPriority, weight: 2}, {name: InterPodAffinityPriority, weight: 4}",
                     "hardPodAffinitySymmetricWeight: 9, extenders: [{urlPrefix: 'http://x', tlsConfig: "
                     "{keyData: c2VjcmV0}}]")))
          .value();
  const Configuration config = valid(conversion.yaml);
  EXPECT_EQ(scorers_of(config.profiles[0]), "NodeResourcesFit=3 PodTopologySpread=2 InterPodAffinity=4");
  EXPECT_THAT(filters_of(config.profiles[0]),
              testing::AllOf(HasSubstr("NodeLabel"), Not(HasSubstr("InterPodAffinity"))));
  const PluginArgs& args = config.plans[0].filters[0].args;
  EXPECT_EQ(args.of<NodeResourcesFitArgs>().strategy, NodeResourcesFitArgs::Strategy::MostAllocated);
  EXPECT_EQ(args.of<InterPodAffinityArgs>().hard_pod_affinity_weight, 9);
  EXPECT_THAT(args.of<NodeLabelArgs>().absent, ElementsAre(Symbol("no")));
  EXPECT_THAT(conversion.yaml, Not(HasSubstr("c2VjcmV0")));
  EXPECT_THAT(conversion.changes,
              testing::IsSupersetOf(
                  {HasSubstr("LeastRequestedPriority is left out"), HasSubstr("keyData"),
                   HasSubstr("Mine becomes NodeLabel, which berth has and kube-scheduler does not")}));
  EXPECT_FALSE(convert_policy(config));
}

std::vector<ObjectPtr> objects_in(const std::string& path) {
  std::vector<ObjectPtr> objects;
  EXPECT_TRUE(read_objects(path, {}, [&](const InputObject& input) -> Result<> {
    if (input.object) objects.push_back(input.object);
    return {};
  }));
  return objects;
}

// kube-scheduler 1.9 scores nothing when only one node is feasible.
void expect_same(const Explanation& explanation, Value recorded) {
  std::vector<std::string_view> feasible;
  for (const Value name : recorded["feasible"]) feasible.push_back(name.text());
  for (const NodeVerdict& node : explanation.nodes) {
    EXPECT_EQ(node.feasible(), std::ranges::count(feasible, node.name.view()) == 1) << node.name.view();
    EXPECT_EQ(node.total, recorded["totals"][node.name.view()].integer().value_or(node.total))
        << node.name.view();
  }
}

TEST(Policy, EveryPodGetsTheNodesAndTotalsThatTheRealKubeScheduler19Gave) {
  for (const std::string folder :
       {"tests/recordings/legacy-1", "tests/recordings/legacy-2", "tests/recordings/legacy-3"}) {
    const Configuration config =
        load_configuration({.policy_file = folder + "/policy.json", .stock = true}).value();
    Cluster cluster;
    for (const ObjectPtr& object : objects_in(folder + "/cluster.json.gz")) cluster.put(object);
    Engine engine(cluster, config.profiles[0], 0);
    std::map<std::string, PodPtr, std::less<>> pods;
    for (const ObjectPtr& pod : objects_in(folder + "/pods.json.gz"))
      pods[pod->meta.name.str()] = as<Pod>(pod);
    const std::vector<Document> expected = read_documents(folder + "/expected.json.gz").value();
    for (const Value recorded : expected[0].root()["pods"]) {
      const std::string name(recorded["name"].text());
      SCOPED_TRACE(testing::Message() << folder << " " << name);
      expect_same(engine.explain(pods.at(name)), recorded);
      pods.erase(name);
    }
    EXPECT_THAT(pods, IsEmpty());
  }
}

}  // namespace
}  // namespace berth
