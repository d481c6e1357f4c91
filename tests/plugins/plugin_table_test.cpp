// Walks the plugin table: each part of each plugin can be enabled alone, and then makes a difference.
#include <gmock/gmock.h>

#include "config/loading.h"
#include "support/devices_yaml.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Node a is to be turned down, or to score less than b.
struct PluginCase {
  NodeYaml a;
  PodYaml pod;
  std::string objects;
  std::string args;
  NodeYaml b;
};

const std::string kHost = "topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}";
const std::string kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
const std::string kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";
const std::string kService = object_yaml("v1", "Service", "name: web", "spec: {selector: {app: web}}");
const PodYaml kWeb{.labels = "app: web"};
const PodYaml kClaimant{.spec = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"};

std::string resident(const std::string& node, PodYaml parts = kWeb) {
  parts.node = node;
  return pod_yaml("resident", parts);
}

std::string bound_volume(const std::string& labels, const std::string& spec) {
  return object_yaml("v1", "PersistentVolumeClaim",
                     "name: data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}",
                     "spec: {volumeName: pv}") +
         object_yaml("v1", "PersistentVolume", "name: pv, labels: {" + labels + "}", "spec: {" + spec + "}");
}

PodYaml with_disks(int first, int count) {
  std::string volumes;
  for (int i = first; i < first + count; ++i)
    volumes += "{name: v, gcePersistentDisk: {pdName: d" + std::to_string(i) + "}}, ";
  return {.spec = "volumes: [" + volumes + "]"};
}

std::map<std::string_view, PluginCase> filter_cases() {
  const PodYaml port{.container = "ports: [{containerPort: 80, hostPort: 80}]"};
  const std::string only_b =
      "{nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [b]}]}]}";
  const std::string claim = object_yaml("resource.k8s.io/v1", "ResourceClaim", "name: gpu",
                                        "status: {allocation: {nodeSelector: " + only_b +
                                            "}, reservedFor: [{resource: pods, name: p, uid: u}]}");
  return {
      {"NodeUnschedulable", {{.spec = "unschedulable: true"}}},
      {"NodeName", {{}, {.node = "b"}}},
      {"TaintToleration", {{.spec = "taints: [{key: k, effect: NoSchedule}]"}}},
      {"NodeAffinity", {.args = "addedAffinity: {" + kRequired + ": " + only_b + "}"}},
      {"NodePorts", {{}, port, resident("a", port)}},
      {"NodeResourcesFit", {{.allocatable = "cpu: 1, pods: 9"}, {.requests = "cpu: 2"}}},
      {"VolumeRestrictions", {{}, with_disks(0, 1), resident("a", with_disks(0, 1))}},
      {"NodeVolumeLimits",
       {{},
        kClaimant,
        bound_volume("", "csi: {driver: d, volumeHandle: h}") +
            object_yaml("storage.k8s.io/v1", "CSINode", "name: a",
                        "spec: {drivers: [{name: d, allocatable: {count: 0}}]}")}},
      {"NodeDeclaredFeatures",
       {.pod = {.spec = "hostNetwork: true, hostUsers: false"},
        .b = {.status = "declaredFeatures: [UserNamespacesHostNetworkSupport]"}}},
      {"VolumeBinding", {{}, kClaimant, bound_volume("", "nodeAffinity: {required: " + only_b + "}")}},
      {"VolumeZone",
       {{.labels = "topology.kubernetes.io/zone: x"},
        kClaimant,
        bound_volume("topology.kubernetes.io/zone: z", "")}},
      {"PodTopologySpread",
       {{},
        {.labels = "app: web",
         .spec =
             "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + kHost + "}]"},
        resident("a")}},
      {"InterPodAffinity",
       {{}, {.spec = "affinity: {podAntiAffinity: {" + kRequired + ": [{" + kHost + "}]}}"}, resident("a")}},
      {"DynamicResources",
       {{}, {.spec = "resourceClaims: [{name: gpu, resourceClaimName: gpu}]", .meta = "uid: u"}, claim}},
      {"NodeConditions", {{.status = "conditions: [{type: Ready, status: Unknown}]"}}},
      {"InTreeVolumeLimits", {{}, with_disks(16, 1), resident("a", with_disks(0, 16))}},
      {"NodeLabel", {.a = {.labels = "old: x"}, .args = "absentLabels: [old]"}},
      {"ServiceAffinity",
       {{.labels = "region: x"},
        kWeb,
        kService + resident("b"),
        "affinityLabels: [region]",
        {.labels = "region: z"}}},
  };
}

std::map<std::string_view, PluginCase> score_cases() {
  const std::string avoid =
      R"('{"preferAvoidPods": [{"podSignature": {"podController": {"kind": "ReplicaSet", "uid": "u"}}}]}')";
  return {
      {"VolumeBinding",
       {.pod = kClaimant,
        .objects = object_yaml("storage.k8s.io/v1", "StorageClass", "name: local",
                               "volumeBindingMode: WaitForFirstConsumer") +
                   object_yaml("v1", "PersistentVolumeClaim", "name: data",
                               "spec: {storageClassName: local, resources: {requests: {storage: 1Gi}}}") +
                   object_yaml("v1", "PersistentVolume", "name: pv",
                               "spec: {storageClassName: local, capacity: {storage: 2Gi}, nodeAffinity: "
                               "{required: {nodeSelectorTerms: [{matchExpressions: [{key: "
                               "kubernetes.io/hostname, operator: In, values: [b]}]}]}}}")}},
      {"TaintToleration", {{.spec = "taints: [{key: k, effect: PreferNoSchedule}]"}}},
      {"NodeAffinity",
       {.a = {.labels = "old: x"},
        .args = "addedAffinity: {" + kPreferred +
                ": [{weight: 1, preference: {matchExpressions: [{key: old, operator: DoesNotExist}]}}]}"}},
      {"NodeResourcesFit", {.objects = resident("b"), .args = "scoringStrategy: {type: MostAllocated}"}},
      {"PodTopologySpread", {{}, kWeb, kService + resident("a")}},
      {"InterPodAffinity",
       {{},
        {.spec = "affinity: {podAffinity: {" + kPreferred + ": [{weight: 1, podAffinityTerm: {" + kHost +
                 "}}]}}"},
        resident("b")}},
      {"NodeResourcesBalancedAllocation",
       {{.allocatable = "cpu: 1, memory: 8Gi"}, {.requests = "cpu: 1, memory: 2Gi"}}},
      {"ImageLocality", {.b = {.status = "images: [{names: ['app:latest'], sizeBytes: 900000000}]"}}},
      {"DynamicResources",
       {{},
        {.spec = uses_claim("most")},
        device_class_yaml("gpu") +
            device_claim_yaml("most",
                              "requests: [{name: gpu, firstAvailable: [{name: two, deviceClassName: gpu, "
                              "count: 2}, {name: one, deviceClassName: gpu}]}]") +
            slice_yaml("a", gpus_yaml(1)) + slice_yaml("b", gpus_yaml(2))}},
      {"DevicePacking",
       {{},
        {.spec = uses_claim("one")},
        device_class_yaml("gpu") + device_claim_yaml("one", wants_gpus(1)) + slice_yaml("a", gpus_yaml(2)) +
            slice_yaml("b", gpus_yaml(1))}},
      {"PodDensity", {.objects = resident("a")}},
      {"NodeLabel", {.a = {.labels = "old: x"}, .args = "absentLabelsPreference: [old]"}},
      {"ServiceAffinity",
       {{}, kWeb, kService + resident("a"), "antiAffinityLabelsPreference: [kubernetes.io/hostname]"}},
      {"SelectorSpread", {{}, kWeb, kService + resident("a")}},
      {"NodePreferAvoidPods",
       {{},
        {.meta = "ownerReferences: [{kind: ReplicaSet, uid: u, controller: true}]"},
        object_yaml("v1", "Node",
                    "name: a, annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: " + avoid + "}")}},
      {"NodeResourceLimits",
       {{.allocatable = "cpu: 1"}, {.spec = "initContainers: [{name: i, resources: {limits: {cpu: 2}}}]"}}},
  };
}

std::string only(std::string_view point, const std::string& plugins, const std::string& rest = "") {
  return kHead +
         "profiles: [{plugins: {multiPoint: {disabled: [{name: '*'}]}, queueSort: {enabled: [{name: "
         "PrioritySort}]}, " +
         "bind: {enabled: [{name: DefaultBinder}]}, " + std::string(point) + ": {enabled: [" + plugins +
         "]}}, " + rest + "}]";
}

Verdict judge(const PluginCase& example, const std::string& config) {
  const Profile profile =
      load_with_own_plugins(config, {.feature_gates = {kLimitsGate}, .release = {kNewestRelease}})
          .value()
          .profiles.front();
  return World(node_yaml("a", example.a) + node_yaml("b", example.b) + example.objects, profile)
      .judge(pod_yaml("p", example.pod));
}

Verdict judge(const PluginCase& example, std::string_view point, const PluginInfo& plugin) {
  const std::string name = "name: " + std::string(plugin.name);
  return judge(example,
               only(point, "{" + name + "}", "pluginConfig: [{" + name + ", args: {" + example.args + "}}]"));
}

TEST(PluginTable, EachFilterTurnsDownANodeThatIsFeasibleWithoutIt) {
  const auto cases = filter_cases();
  for (const PluginInfo& plugin : all_plugins()) {
    if (plugin.filter == nullptr) continue;
    SCOPED_TRACE(plugin.name);
    ASSERT_TRUE(cases.contains(plugin.name));
    EXPECT_THAT(judge(cases.at(plugin.name), only("filter", "")).feasible, ElementsAre("a", "b"));
    EXPECT_THAT(judge(cases.at(plugin.name), "filter", plugin).feasible, ElementsAre("b"));
  }
}

TEST(PluginTable, EachScorerDecidesBetweenTwoNodes) {
  const auto cases = score_cases();
  for (const PluginInfo& plugin : all_plugins()) {
    if (!plugin.scores() || plugin.name == "EqualPriority") continue;
    SCOPED_TRACE(plugin.name);
    ASSERT_TRUE(cases.contains(plugin.name));
    const Verdict verdict = judge(cases.at(plugin.name), "score", plugin);
    const Verdict::ByNode& scores = verdict.scores.at(std::string(plugin.name));
    EXPECT_LT(scores.at("a"), scores.at("b"));
    EXPECT_EQ(verdict.node, "b");
  }
  EXPECT_EQ(judge({}, only("score", "{name: EqualPriority}")).scores.at("EqualPriority"),
            (Verdict::ByNode{{"a", 1}, {"b", 1}}));
}

TEST(PluginTable, TheOtherPluginsAreTheGatesTheQueuePreemptionAndTheBinder) {
  std::vector<std::string_view> others;
  for (const PluginInfo& plugin : all_plugins()) {
    if (plugin.filter == nullptr && !plugin.scores()) others.push_back(plugin.name);
  }
  ASSERT_THAT(others, ElementsAre("SchedulingGates", "PrioritySort", "DefaultPreemption", "DefaultBinder"));

  const PluginCase gated{.pod = {.spec = "schedulingGates: [{name: wait}]"}};
  EXPECT_NE(judge(gated, only("preEnqueue", "")).node, "");
  EXPECT_EQ(judge(gated, only("preEnqueue", "{name: SchedulingGates}")).node, "");

  const PluginCase full{{},
                        {.requests = "cpu: 1", .spec = "priority: 1"},
                        resident("a", {.requests = "cpu: 4"}),
                        "",
                        {.spec = "unschedulable: true"}};
  const auto without = [](const std::string& plugin) {
    return kHead + "profiles: [{plugins: {multiPoint: {disabled: [{name: " + plugin + "}]}}}]";
  };
  EXPECT_THAT(judge(full, kHead).victims, ElementsAre("resident"));
  EXPECT_THAT(judge(full, without("DefaultPreemption")).victims, IsEmpty());
  EXPECT_FALSE(load_text(without("PrioritySort")));
  EXPECT_FALSE(load_text(without("DefaultBinder")));
}

}  // namespace
}  // namespace berth
