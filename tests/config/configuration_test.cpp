#include <gmock/gmock.h>

#include "config/effective.h"
#include "config/loading.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using namespace std::chrono_literals;
using Cases = std::initializer_list<std::pair<std::string, std::string>>;

std::string with_profile(const std::string& fields) { return kHead + "profiles: [{" + fields + "}]"; }
std::string with_args(const std::string& plugin, const std::string& args) {
  return with_profile("pluginConfig: [{name: " + plugin + ", args: {" + args + "}}]");
}
Profile merged(const std::string& plugins) {
  return valid(with_profile("plugins: {" + plugins + "}")).profiles.front();
}

TEST(Configuration, WithNoFlagsIsKubeSchedulersDefault) {
  const Configuration config = load_configuration({.stock = true}).value();
  ASSERT_EQ(config.profiles.size(), 1);
  EXPECT_EQ(config.profiles[0].scheduler_name, "default-scheduler");
  EXPECT_EQ(scorers_of(config.profiles[0]),
            "TaintToleration=3 NodeAffinity=2 NodeResourcesFit=1 PodTopologySpread=2 InterPodAffinity=2 "
            "NodeResourcesBalancedAllocation=1 ImageLocality=1");
  EXPECT_TRUE(config.leader_election.leader_elect);
  EXPECT_THAT(config.warnings, IsEmpty());
}

TEST(Configuration, PluginSetsMergeAsInKubeScheduler) {
  const std::string few =
      "multiPoint: {disabled: [{name: '*'}], enabled: [{name: PrioritySort}, {name: DefaultBinder}, "
      "{name: ImageLocality, weight: 4}, {name: NodeAffinity}]}, ";
  for (const auto& [plugins, expected] : Cases{
           {few, "ImageLocality=4 NodeAffinity=1"},
           {few + "score: {enabled: [{name: TaintToleration}, {name: NodeAffinity, weight: 9}]}",
            "NodeAffinity=9 ImageLocality=4 TaintToleration=1"},
           {few + "score: {enabled: [{name: ImageLocality}], disabled: [{name: ImageLocality}]}",
            "NodeAffinity=1 ImageLocality=1"},
           {"score: {disabled: [{name: '*'}], enabled: [{name: SelectorSpread, weight: 2}, {name: "
            "NodeAffinity}]}",
            "SelectorSpread=2 NodeAffinity=1"},
       }) {
    EXPECT_EQ(scorers_of(merged(plugins)), expected) << plugins;
  }
  EXPECT_THAT(scorers_of(merged("multiPoint: {enabled: [{name: NodeAffinity}]}")),
              StartsWith("TaintToleration=3 NodeAffinity=1 "));
  EXPECT_THAT(filters_of(merged("filter: {enabled: [{name: NodePorts}], disabled: [{name: NodeName}]}")),
              StartsWith("NodePorts NodeUnschedulable TaintToleration NodeAffinity NodeResourcesFit "));
  EXPECT_FALSE(merged("postFilter: {disabled: [{name: '*'}]}").preempts);
}

TEST(Configuration, EveryErrorIsListedAtOnceInTheOrderOfItsLines) {
  EXPECT_THAT(
      errors_of(kHead + R"(leaderElecton: {}
profiles:
- plugins:
    score:
      enabled:
      - name: NodeAfinity
      - name: NodePorts
      - name: NodeResourceLimits
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 101}]}
      ignoredResource: []
parallelism: 1
parallelism: 2
)"),
      ElementsAre(
          R"(f:3: leaderElecton: unknown field; did you mean "leaderElection"?)",
          R"(f:8: there is no plugin "NodeAfinity"; did you mean "NodeAffinity"?)",
          "f:9: NodePorts does not extend score, only preFilter, filter",
          "f:10: NodeResourceLimits needs the feature gate ResourceLimitsPriorityFunction; add "
          "--feature-gates=ResourceLimitsPriorityFunction=true",
          "f:14: profiles[0].pluginConfig[0].args.scoringStrategy.resources[0].weight: must be in the range "
          "1-100",
          R"(f:15: profiles[0].pluginConfig[0].args.ignoredResource: unknown field; did you mean "ignoredResources"?)",
          "f:17: parallelism: duplicate field"));
}

TEST(Configuration, EachFaultIsOneError) {
  const std::string constraint = "{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}";
  for (const auto& [text, expected] : Cases{
           {"", "f: the file is empty"},
           {kHead + "---\n" + kHead, "f:4: a configuration is one document"},
           {"kind: KubeSchedulerConfig", "f:1: kind must be"},
           {"kind: KubeSchedulerConfiguration\napiVersion: v1",
            "f:2: apiVersion: must be kubescheduler.config.k8s.io/v1"},
           {kHead + "percentageOfNodesToScore: 101", "must be in the range 0-100"},
           {kHead + "podInitialBackoffSeconds: 11", "podMaxBackoffSeconds: must be at least"},
           {kHead + "leaderElection: {leaseDuration: 10s}", "must be greater than renewDeadline"},
           {kHead + "leaderElection: {retryPeriod: 9s}", "must be greater than 1.2 times retryPeriod"},
           {kHead + "leaderElection: {resourceLock: configmaps}", "resourceLock: must be leases"},
           {kHead + "profiles: [{schedulerName: a}, {}]", "required when there are several profiles"},
           {kHead + "profiles: [{schedulerName: a}, {schedulerName: a}]",
            R"(there is a profile "a" already)"},
           {kHead + "extenders: [{urlPrefix: 'http://x', prioritizeVerb: p}]", "weight: must be positive"},
           {kHead + "extenders: [{urlPrefix: x, filterVerb: f}]", "must start with http"},
           {kHead + "extenders: [&x {urlPrefix: 'http://x', bindVerb: b}, *x]",
            "only one extender can implement bind"},
           {kHead + "extenders: [{managedResources: [{name: cpu}]}]", "must be an extended resource"},
           {with_profile("plugins: {bind: {disabled: [{name: '*'}]}}"), "no bind plugin"},
           {with_profile("plugins: {queueSort: {disabled: [{name: '*'}]}}"), "no queueSort plugin"},
           {with_profile("plugins: {filter: {enabled: [{name: EBSLimits}]}}"),
            "it is now part of NodeVolumeLimits"},
           {with_profile("plugins: {filter: {enabled: [{name: NodeName}, {name: NodeName}]}}"),
            "enabled twice"},
           {with_profile("pluginConfig: [{name: NodeAffinity}, {name: NodeAffinity}]"),
            "has an entry already"},
           {with_args("NodeResourcesFit", "kind: NodeAffinityArgs"), "must be NodeResourcesFitArgs"},
           {with_args("NodeResourcesFit", "scoringStrategy: {}"), "type: required"},
           {with_args("NodeResourcesFit", "scoringStrategy: {type: RequestedToCapacityRatio}"),
            "required for this type"},
           {with_args("NodeResourcesFit",
                      "scoringStrategy: {type: RequestedToCapacityRatio, requestedToCapacityRatio: "
                      "{shape: [{utilization: 5, score: 1}, {utilization: 5, score: 2}]}}"),
            "greater than the one before"},
           {with_args("NodeResourcesFit", "ignoredResourceGroups: [a.io/b]"), "before the /"},
           {with_args("NodeResourcesFit", "ignoredResources: ['a b']"),
            "ignoredResources[0]: must be a name"},
           {with_args("NodeResourcesBalancedAllocation", "resources: [{name: cpu}, {name: cpu}]"),
            "cpu is listed twice"},
           {with_args("NodeResourcesBalancedAllocation", "resources: [{name: cpu, weight: 2}]"), "must be 1"},
           {with_args("InterPodAffinity", "hardPodAffinityWeight: 101"), "must be in the range 0-100"},
           {with_args("PodTopologySpread", "defaultConstraints: [" + constraint + "]"), "must be List"},
           {with_args("PodTopologySpread",
                      "defaultingType: List, defaultConstraints: [&c " + constraint + ", *c]"),
            "listed twice"},
           {with_args("DefaultPreemption", "minCandidateNodesPercentage: 0, minCandidateNodesAbsolute: 0"),
            "cannot be 0"},
           {with_args("NodeLabel", "presentLabels: [a], absentLabels: [a]"), "shares a label"},
           {with_args("NodeAffinity",
                      "addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
                      "[{matchExpressions: [{key: gen, operator: Gt, values: [x]}]}]}}"),
            "needs an integer"},
       }) {
    EXPECT_THAT(errors_of(text), ElementsAre(HasSubstr(expected))) << text;
  }
}

TEST(Configuration, WhatHasNoEffectDrawsAWarning) {
  for (const auto& [text, expected] : Cases{
           {kHead + "percentageOfNodesToScore: 50", "f:3: berth considers every node"},
           {with_profile("plugins: {score: {disabled: [{name: ImageLocalty}]}}"),
            R"(to disable; did you mean "ImageLocality"?)"},
           {with_profile("plugins: {preFilter: {disabled: [{name: NodePorts}]}}"),
            "disabled at preFilter but not at filter"},
           {with_args("Coscheduling", "anything: 1"), "there is no such plugin"},
           {"apiVersion: kubescheduler.config.k8s.io/v1beta3\nkind: KubeSchedulerConfiguration",
            "f:1: kube-scheduler no longer reads v1beta3"},
       }) {
    EXPECT_THAT(texts_of(valid(text).warnings), ElementsAre(HasSubstr(expected))) << text;
  }
}

TEST(Configuration, TheLiveSettingsAreReadAndSecretsAreNotShown) {
  const Configuration config = valid(kHead + R"(
clientConnection: {kubeconfig: /k, qps: 7.5, burst: 9}
leaderElection: {leaseDuration: 1m, resourceName: mine, resourceLock: leases}
podMaxBackoffSeconds: 30
percentageOfNodesToScore: 100
profiles: [{schedulerName: a}, {schedulerName: b, percentageOfNodesToScore: 0}]
extenders:
- {urlPrefix: 'https://me:hunter2@first/a@b', filterVerb: f, ignorable: true, tlsConfig: {keyData: c2VjcmV0}}
- {urlPrefix: 'http://second', httpTimeout: 2s, managedResources: [{name: a.io/b, ignoredByScheduler: true}]}
)");
  EXPECT_EQ(config.client_connection.qps, 7.5);
  EXPECT_EQ(config.leader_election.lease_duration, 1min);
  EXPECT_EQ(config.backoff.max, 30s);
  EXPECT_EQ(config.plans[0].percentage_of_nodes_to_score, 100);
  EXPECT_EQ(config.plans[1].percentage_of_nodes_to_score, 0);
  EXPECT_EQ(config.extenders[0].http_timeout, 2s);
  EXPECT_EQ(config.extenders[1].tls.key_data, "c2VjcmV0");
  const std::string shown = effective_json(config);
  EXPECT_THAT(shown, HasSubstr(R"({"name":"ignoredResources","value":["a.io/b"],"from":"extenders"})"));
  EXPECT_THAT(shown, HasSubstr("https://first/a@b"));
  EXPECT_THAT(shown, Not(HasSubstr("c2VjcmV0")));
}

TEST(Configuration, ShowsWhereEachPluginAndArgumentCameFrom) {
  EXPECT_THAT(
      effective_json(valid(kHead + R"(profiles:
- plugins: {score: {enabled: [{name: InterPodAffinity, weight: 7}]}}
  pluginConfig:
  - {name: InterPodAffinity, args: {hardPodAffinityWeight: 3}})")),
      HasSubstr(
          R"("weight":7,"from":"f:4","arguments":[{"name":"hardPodAffinityWeight","value":3,"from":"f:6"},)"
          R"({"name":"ignorePreferredTermsOfExistingPods","value":false,"from":"default"}])"));
}

TEST(Configuration, TheScorersOfV1beta1BecomeAStrategy) {
  const Configuration config = valid(R"(apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
healthzBindAddress: 0.0.0.0:10251
leaderElection: {resourceLock: endpointsleases}
profiles:
- plugins:
    filter: {enabled: [{name: EBSLimits}]}
    score: {disabled: [{name: NodeResourcesLeastAllocated}], enabled: [{name: NodeResourcesMostAllocated, weight: 5}]}
  pluginConfig: [{name: NodeResourcesMostAllocated, args: {resources: [{name: cpu, weight: 2}]}}])");
  EXPECT_THAT(
      effective_json(config),
      HasSubstr(
          R"("weight":5,"from":"f:8","arguments":[{"name":"scoringStrategy","value":{"type":"MostAllocated",)"
          R"("resources":[{"name":"cpu","weight":2}]})"));
}

TEST(Configuration, OpenShiftsSchedulerNamesOneOfThreeProfiles) {
  const std::string head =
      "apiVersion: config.openshift.io/v1\nkind: Scheduler\nmetadata: {name: cluster}\n"
      "spec:\n  mastersSchedulable: false\n  policy: {name: ''}\n  profile: ";
  EXPECT_EQ(scorers_of(valid(head + "LowNodeUtilization").profiles[0]), scorers_of(valid(kHead).profiles[0]));
  EXPECT_EQ(scorers_of(valid(head + "NoScoring").profiles[0]), "");
  const Configuration packing = valid(head + "HighNodeUtilization");
  EXPECT_EQ(scorers_of(packing.profiles[0]),
            "NodeResourcesFit=5 TaintToleration=3 NodeAffinity=2 PodTopologySpread=2 InterPodAffinity=2 "
            "ImageLocality=1");
  EXPECT_THAT(effective_json(packing), HasSubstr("MostAllocated"));
  EXPECT_THAT(errors_of(head + "High"), ElementsAre(StartsWith("f:7: spec.profile: unsupported value")));
}

TEST(FeatureGates, UpstreamsNamesAreTakenAndMistakesAreNot) {
  const auto warnings = [](const std::string& gates) {
    return texts_of(valid(kHead, {.feature_gates = {gates}}).warnings);
  };
  EXPECT_THAT(warnings("NodeSwap=false, kube:SidecarContainers=true,DRADeviceTaints=false,"), IsEmpty());
  EXPECT_THAT(
      warnings("OpportunisticBatching=true,NominatedNodeNameForExpectation=true,GenericWorkload=false"),
      IsEmpty());
  EXPECT_THAT(warnings("AdminNetworkPolicy=true,MachineConfigNodes=false"), IsEmpty());  // OpenShift's own
  EXPECT_THAT(errors_of(kHead, {.feature_gates = {"CompositePodGroup=true"}}),
              ElementsAre(HasSubstr("in a way that berth lacks")));
  EXPECT_THAT(errors_of(kHead, {.feature_gates = {"PodLevelResource=true"}}),
              ElementsAre(HasSubstr(R"(did you mean "PodLevelResources"?)")));
  EXPECT_THAT(warnings("SidecarContainers=false"), ElementsAre(HasSubstr("has no effect")));
  EXPECT_THAT(
      valid(kHead, {.feature_gates = {kLimitsGate, "ResourceLimitsPriorityFunction=0"}}).feature_gates,
      IsEmpty());
  EXPECT_THAT(errors_of(kHead, {.feature_gates = {"NodeSwap,ResourceLimitsPriority=true"}}),
              ElementsAre(R"(--feature-gates: "NodeSwap" should be NodeSwap=true or NodeSwap=false)",
                          HasSubstr(R"(did you mean "ResourceLimitsPriorityFunction"?)")));
}

TEST(FeatureGates, OverruleTheDefaultsOfEachReleaseThatIsFollowed) {
  Configuration config =
      valid(kHead, {.feature_gates = {"DRADeviceTaints=true,StorageCapacityScoring=false"}});
  const auto has = [&config](int32_t minor_number, Feature feature) {
    config.follow({{minor_number}});
    return config.features.has(feature);
  };
  EXPECT_TRUE(has(34, Feature::DRADeviceTaints));
  EXPECT_FALSE(has(37, Feature::StorageCapacityScoring));
  EXPECT_FALSE(has(35, Feature::DRAExtendedResource));
  EXPECT_THAT(filters_of(config.profiles.front()), testing::EndsWith("DynamicResources"));
  EXPECT_TRUE(has(36, Feature::DRAExtendedResource));
  EXPECT_THAT(filters_of(config.profiles.front()), testing::EndsWith("NodeDeclaredFeatures"));
}

}  // namespace
}  // namespace berth
