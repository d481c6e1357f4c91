// The examples are modelled on those that each operator publishes.
#include <filesystem>
#include <fstream>

#include "analysis/capacity/capacity.h"
#include "analysis/check/check.h"
#include "analysis/explain/explain.h"
#include "analysis/what_if/what_if.h"
#include "api/other_object.h"
#include "base/format.h"
#include "base/text.h"
#include "load/saved_pod_sets.h"
#include "load/settings_file.h"
#include "offline/offline.h"
#include "support/storage_yaml.h"

namespace berth::operators {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Text = std::string_view;

// Nodes n0, n1 and so on, each with 4 cores and in a zone of its own, and every kind that a check would miss.
std::string nodes(int count) {
  std::string yaml =
      pod_yaml("tenant", {.node = "n0"}) + limit_range_yaml("") + quota_yaml("pods: 100") +
      storage_yaml::storage_object(
          "StorageClass", "disks, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}",
          "provisioner: disks.example.com, volumeBindingMode: WaitForFirstConsumer");
  for (int i = 0; i < count; ++i) {
    const std::string name = fmt::format("n{}", i);
    yaml += node_yaml(name, {.labels = fmt::format("zone: z{}", i)}) +
            storage_yaml::storage_object("CSINode", name,
                                         "spec: {drivers: [{name: disks.example.com, nodeID: x}]}");
  }
  return yaml;
}

std::string pod_spec(Text cpu, Text image = "app:1", Text more = "") {
  return fmt::format("containers: [{{name: app, image: '{}', resources: {{requests: {{cpu: {}}}}}}}], {}",
                     image, cpu, more);
}

std::string pods(Text cpu, Text image = "app:1", Text more = "", Text labels = "") {
  return fmt::format("{{metadata: {{labels: {{app: api, {}}}}}, spec: {{{}}}}}", labels,
                     pod_spec(cpu, image, more));
}

std::string custom(Text version, Text kind, Text meta, Text spec, Text rest = "") {
  return object_yaml(version, kind, fmt::format("name: {}", meta),
                     fmt::format("spec: {{{}}}, {}", spec, rest));
}

std::string owned_by(Text version, Text kind, Text name) {
  return fmt::format("ownerReferences: [{{apiVersion: {}, kind: {}, name: {}, controller: true}}]", version,
                     kind, name);
}

std::string running(Text name, Text node, Text owner, Text labels, Text spec, Text status = "") {
  return object_yaml("v1", "Pod", fmt::format("name: {}, labels: {{{}}}, {}", name, labels, owner),
                     fmt::format("spec: {{nodeName: '{}', {}}}, status: {{{}}}", node, spec, status));
}

Checked check_of(Text cluster, Text applied, Text previous = "") {
  Offline offline(cluster, applied, {}, previous);
  return check(offline.setup(), offline.applied);
}

// "Rollout 2/3 pending" for each workload, and then the subjects that are not judged.
std::string verdicts(const Checked& checked) {
  constexpr auto kVerdicts = std::to_array<Text>({"", " unjudged", " stuck", " pending", " rejected"});
  constexpr auto kChanges = std::to_array<Text>({"", " unchanged", " scaled", " updated"});
  std::vector<std::string> lines;
  for (const CheckedWorkload& each : checked.workloads) {
    lines.push_back(fmt::format("{} {}/{}{}{}", kind_name(*each.object), each.scheduled, each.replicas,
                                kChanges.at(static_cast<size_t>(each.change)),
                                kVerdicts.at(static_cast<size_t>(each.verdict))));
  }
  for (const NotJudged& each : checked.not_judged) lines.push_back("? " + each.subject);
  return join(lines, ", ");
}

std::string verdicts(Text cluster, Text applied) { return verdicts(check_of(cluster, applied)); }

std::vector<std::string> patches(const std::vector<Fix>& fixes) {
  std::vector<std::string> all;
  for (const Fix& fix : fixes) {
    for (const PatchOperation& each : fix.patch)
      all.push_back(fmt::format("{}/{} {}={}", fix.target_kind(), fix.target.name, each.path, each.value));
  }
  return all;
}

std::vector<std::string> patches(Text cluster, Text applied) {
  return patches(check_of(cluster, applied).workloads.at(0).fixes);
}

// By name: each new pod with its claims, such as "db-1 db-1 db-1-wal". A random part is "*".
std::vector<std::string> made(Text cluster, Text applied) {
  Offline offline(cluster, applied);
  const std::vector<Manifest>& manifests = offline.applied.manifests();
  const ApplySimulation simulated(offline.setup(), manifests);
  std::vector<std::string> all;
  for (size_t index = 0; index < manifests.size(); ++index) {
    if (!manifests[index].makes_pods()) continue;
    for (const ReplicaPtr& replica : simulated.progress(index).current) {
      if (!replica->pod->node_name.empty()) continue;
      std::string line = replica->pod->meta.name.str();
      if (manifests[index].object->kind != Kind::StatefulSet) line.replace(line.size() - 5, 5, "*");
      for (const Volume& volume : replica->pod->spec->volumes) line += " " + volume.source.id.str();
      all.push_back(line);
    }
  }
  std::ranges::sort(all);
  return all;
}

std::string rollout(Text cpu, Text strategy, Text image = "app:1", Text replicas = "replicas: 3") {
  return custom("argoproj.io/v1alpha1", "Rollout", "api",
                fmt::format("selector: {{matchLabels: {{app: api}}}}, template: {}, strategy: {{{}}}, {}",
                            pods(cpu, image), strategy, replicas));
}

// Its three pods, all on n0.
std::string rollout_pods(Text cpu) {
  std::string yaml;
  for (const Text name : {"api-h1-a", "api-h1-b", "api-h1-c"}) {
    yaml += running(name, "n0", owned_by("apps/v1", "ReplicaSet", "api-h1"),
                    "app: api, rollouts-pod-template-hash: h1", pod_spec(cpu));
  }
  return yaml;
}

std::string rollout_set(Text cpu) {
  return custom("apps/v1", "ReplicaSet", "api-h1, " + owned_by("argoproj.io/v1alpha1", "Rollout", "api"),
                "replicas: 3, selector: {matchLabels: {app: api}}, template: " +
                    pods(cpu, "app:1", "", "rollouts-pod-template-hash: h1"));
}

TEST(ArgoRollouts, ARolloutIsJudgedAndFixedUnderItsOwnName) {
  EXPECT_EQ(verdicts(nodes(1), rollout("1", "canary: {}")), "Rollout 3/3");
  EXPECT_EQ(verdicts(nodes(1), rollout("2", "canary: {}")), "Rollout 2/3 pending");
  EXPECT_THAT(patches(nodes(1), rollout("2", "canary: {}")),
              ElementsAre(R"(Rollout/api /spec/template/spec/containers/0/resources/requests/cpu="1333m")",
                          "Rollout/api /spec/replicas=2"));
}

TEST(ArgoRollouts, RunningPodsAreNotCountedTwiceWhicheverOfTheirOwnersTheInputHas) {
  const std::string same = rollout("1", "blueGreen: {activeService: api}");
  const std::string cluster = nodes(1) + rollout_pods("1");
  EXPECT_EQ(verdicts(cluster + rollout_set("1") + same, same), "Rollout 3/3 unchanged");
  EXPECT_EQ(verdicts(cluster + rollout_set("1"), same), "Rollout 3/3 unchanged");
  EXPECT_EQ(verdicts(cluster + same, same), "Rollout 3/3 unchanged");
  EXPECT_EQ(verdicts(cluster, same), "Rollout 3/3 unchanged, ? Rollout/default/api");
  EXPECT_EQ(verdicts(cluster + same, rollout("1", "canary: {}", "app:1", "replicas: 4")),
            "Rollout 4/4 scaled");
  EXPECT_EQ(verdicts(cluster + same, rollout("1", "canary: {}", "app:1", "")), "Rollout 3/3 unchanged");
}

TEST(ArgoRollouts, AnUpdateNeedsTheRoomThatItsStrategyTakes) {
  const auto update = [](Text cpu, Text strategy) {
    return verdicts(nodes(1) + rollout_pods(cpu) + rollout_set(cpu), rollout(cpu, strategy, "app:2"));
  };
  const std::string routed =
      "canary: {trafficRouting: {nginx: {}}, steps: [{setWeight: 33}, {pause: {}}, {setWeight: 66}]";
  EXPECT_EQ(update("1", "canary: {steps: [{setWeight: 20}, {pause: {}}]}"), "Rollout 3/3 updated");
  EXPECT_EQ(update("1200m", "canary: {}"), "Rollout 0/3 updated pending");
  EXPECT_EQ(update("1200m", "canary: {maxSurge: 0, maxUnavailable: 1}"), "Rollout 3/3 updated");
  EXPECT_EQ(update("1", "blueGreen: {activeService: api}"), "Rollout 1/3 updated pending");
  EXPECT_EQ(update("600m", "blueGreen: {activeService: api}"), "Rollout 3/3 updated");
  EXPECT_EQ(update("1", routed + "}"), "Rollout 1/3 updated pending");
  EXPECT_EQ(update("800m", routed + ", dynamicStableScale: true}"), "Rollout 3/3 updated");
  EXPECT_EQ(update("100m", "blueGreen: {antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}"),
            "Rollout 0/3 updated pending");
  EXPECT_THAT(patches(nodes(1) + rollout_pods("1200m") + rollout_set("1200m"),
                      rollout("1200m", "canary: {}", "app:2")),
              Contains("Rollout/api /spec/strategy/canary/maxUnavailable=1"));
}

TEST(ArgoRollouts, AWorkloadRefLendsItsTemplateAndNotItsPods) {
  const std::string referring =
      custom("argoproj.io/v1alpha1", "Rollout", "api",
             "replicas: 3, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: api}");
  EXPECT_EQ(verdicts(nodes(1), referring + workload_yaml("Deployment", "api", {"1", 0})),
            "Rollout 3/3, Deployment 0/0");
  EXPECT_EQ(verdicts(nodes(1) + running_yaml("Deployment", "api", {"1", 2}, {"n0", "n0"}), referring),
            "Rollout 2/3 pending");
  EXPECT_EQ(verdicts(nodes(1), referring), "? Rollout/default/api");
}

TEST(ArgoRollouts, AnApplyOfTheReferencedDeploymentAloneRollsTheClustersRollout) {
  const std::string cluster = nodes(1) + rollout_pods("1") + workload_yaml("Deployment", "api", {"1", 0}) +
                              custom("argoproj.io/v1alpha1", "Rollout", "api",
                                     "replicas: 3, strategy: {blueGreen: {}}, workloadRef: {apiVersion: "
                                     "apps/v1, kind: Deployment, name: api}");
  EXPECT_EQ(verdicts(cluster, workload_yaml("Deployment", "api", {"1", 0})),
            "Deployment 0/0 unchanged, Rollout 3/3 unchanged");
  EXPECT_EQ(verdicts(cluster, workload_yaml("Deployment", "api", {"1", 0, "app:2"})),
            "Deployment 0/0 updated, Rollout 1/3 updated pending");
}

TEST(ArgoRollouts, AnAutoscalerOfARolloutIsTriedLikeThatOfADeployment) {
  const Checked checked =
      check_of(nodes(1), rollout("1", "canary: {}", "app:1", "") +
                             custom("autoscaling/v2", "HorizontalPodAutoscaler", "api",
                                    "minReplicas: 2, maxReplicas: 9, scaleTargetRef: {apiVersion: "
                                    "argoproj.io/v1alpha1, kind: Rollout, name: api}"));
  EXPECT_EQ(verdicts(checked), "Rollout 1/1");
  EXPECT_THAT(checked.warnings.at(0).message, HasSubstr("room for 4 pods"));
}

TEST(Operators, WhatOnlyThePodsWouldBeRefusedForRejectsThem) {
  const auto refusal = [](Text spec) {
    const Checked checked =
        check_of(nodes(1), custom("argoproj.io/v1alpha1", "Rollout", "api",
                                  fmt::format("replicas: 2, template: {{spec: {{{}}}}}", spec)));
    EXPECT_EQ(checked.workloads.at(0).rejected, 2);
    return checked.workloads.at(0).refusal.value().message;
  };
  EXPECT_THAT(refusal("containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /d}]}]"),
              HasSubstr(R"(volumeMounts[0].name: Not found: "data")"));
  EXPECT_THAT(refusal("containers: [{name: a, image: a, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]"),
              HasSubstr("must be less than or equal to cpu limit"));
  EXPECT_THAT(refusal(pod_spec("lots")), HasSubstr("lots"));
}

TEST(Operators, AQuotaCountsTheResourceAndNoWorkloadThatStandsInForIt) {
  const auto under = [](Text hard) {
    return check_of(nodes(1) + custom("v1", "ResourceQuota", "counts", fmt::format("hard: {{{}}}", hard)),
                    rollout("1", "canary: {}"));
  };
  EXPECT_EQ(verdicts(under("count/deployments.apps: 0")), "Rollout 3/3");
  const Checked refused = under("count/rollouts.argoproj.io: 0");
  EXPECT_EQ(verdicts(refused), "Rollout 0/3 rejected");
  EXPECT_THAT(refused.refused, IsEmpty());
}

TEST(Operators, AResourceWhoseReplicaSetCannotCreatePodsStaysStalled) {
  const std::string same = rollout("1", "canary: {}");
  const std::string stalled =
      custom("apps/v1", "ReplicaSet", "api-h1, " + owned_by("argoproj.io/v1alpha1", "Rollout", "api"),
             "replicas: 3, selector: {matchLabels: {app: api}}, template: " + pods("1"),
             "status: {conditions: [{type: ReplicaFailure, status: 'True', message: a webhook says no}]}");
  EXPECT_EQ(verdicts(nodes(1) + same + stalled, same), "Rollout 3/3 unchanged stuck");
}

TEST(Operators, AResourceThatTheReleaseDropsFreesItsRoom) {
  const std::string old = rollout("1", "canary: {}");
  const Checked checked =
      check_of(nodes(1) + rollout_pods("1"), workload_yaml("Deployment", "web", {"3"}), old);
  EXPECT_EQ(verdicts(checked), "Deployment 1/1");
  EXPECT_THAT(checked.deleted, ElementsAre("Rollout/default/api"));
}

std::string monitor(Text kind, Text spec) { return custom("monitoring.coreos.com/v1", kind, "main", spec); }

TEST(PrometheusOperator, EachShardIsAStatefulSetWithItsClaims) {
  const std::string storage =
      "storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}";
  EXPECT_THAT(made(nodes(1), monitor("Prometheus", "shards: 2, " + storage)),
              ElementsAre("prometheus-main-0 prometheus-main-db-prometheus-main-0",
                          "prometheus-main-shard-1-0 prometheus-main-db-prometheus-main-shard-1-0"));
  EXPECT_THAT(made(nodes(1), monitor("Alertmanager", "replicas: 2") + monitor("ThanosRuler", storage) +
                                 monitor("PrometheusAgent", "")),
              ElementsAre("alertmanager-main-0", "alertmanager-main-1", "prom-agent-main-0",
                          "thanos-ruler-main-0 thanos-ruler-main-data-thanos-ruler-main-0"));
}

TEST(PrometheusOperator, TheReloaderAndTheDefaultMemoryTakeRoom) {
  EXPECT_THAT(patches(nodes(1), monitor("Prometheus", "resources: {requests: {cpu: 4}}")),
              ElementsAre(R"(Prometheus/main /spec/resources/requests/cpu="3990m")"));
  const auto on_memory = [](Text memory) {
    const std::string node =
        node_yaml("n0", {.allocatable = fmt::format("cpu: 1, pods: 9, memory: {}", memory)});
    return verdicts(nodes(0) + node, monitor("Alertmanager", ""));
  };
  EXPECT_EQ(on_memory("250Mi"), "Alertmanager 1/1");
  EXPECT_EQ(on_memory("249Mi"), "Alertmanager 0/1 pending");
}

TEST(PrometheusOperator, RulesSelectOnTheOperatorsLabelsAndSidecarsMayMountItsVolumes) {
  EXPECT_EQ(verdicts(nodes(2), monitor("Prometheus", R"(replicas: 3,
    containers: [{name: proxy, image: proxy, volumeMounts: [{name: config-out, mountPath: /c}]}],
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone,
      labelSelector: {matchLabels: {app.kubernetes.io/name: prometheus, prometheus: main}}}]}})")),
            "Prometheus 2/3 pending");
}

TEST(PrometheusOperator, AnUpdateReplacesEachPodInItsPlace) {
  const std::string cluster =
      nodes(1) + running("prometheus-main-0", "n0", owned_by("apps/v1", "StatefulSet", "prometheus-main"), "",
                         "containers: [{name: prometheus, image: p, resources: {requests: {cpu: 3}}}]");
  EXPECT_EQ(verdicts(cluster, monitor("Prometheus", "resources: {requests: {cpu: 3}}")),
            "Prometheus 1/1 unchanged");
  EXPECT_EQ(verdicts(cluster, monitor("Prometheus", "resources: {requests: {cpu: 3500m}}")),
            "Prometheus 1/1 updated");
  EXPECT_EQ(verdicts(cluster, monitor("Prometheus", "resources: {requests: {cpu: 5}}")),
            "Prometheus 0/1 updated pending");
}

std::string postgres(int instances, Text more = "") {
  return custom("postgresql.cnpg.io/v1", "Cluster", "db",
                fmt::format("instances: {}, storage: {{size: 1Gi}}, {}", instances, more));
}

std::string instance(int serial, Text node, Text cpu = "0") {
  return running(
      fmt::format("db-{}", serial), node, owned_by("postgresql.cnpg.io/v1", "Cluster", "db"),
      "cnpg.io/cluster: db, cnpg.io/podRole: instance",
      fmt::format("containers: [{{name: postgres, image: pg, resources: {{requests: {{cpu: {}}}}}}}]", cpu));
}

TEST(CloudNativePG, InstancesCountFromOneAndTheirClaimsAreNamedAfterThem) {
  EXPECT_THAT(
      made(nodes(1),
           postgres(2, "walStorage: {size: 1Gi}, tablespaces: [{name: Cold_Data, storage: {size: 1Gi}}]")),
      ElementsAre("db-1 db-1 db-1-wal db-1-tbs-cold-data", "db-2 db-2 db-2-wal db-2-tbs-cold-data"));
}

TEST(CloudNativePG, InstancesPreferNodesOfTheirOwnOrRequireThem) {
  EXPECT_EQ(check_of(nodes(3), postgres(3)).workloads.at(0).nodes.size(), 3);
  EXPECT_EQ(verdicts(nodes(2), postgres(3)), "Cluster 3/3");
  const std::string apart = postgres(3, "affinity: {podAntiAffinityType: required}");
  EXPECT_EQ(verdicts(nodes(2), apart), "Cluster 2/3 pending");
  EXPECT_THAT(patches(nodes(2), apart), ElementsAre("Cluster/db /spec/instances=2"));
}

TEST(CloudNativePG, InstancesKeepTheirNumbersAndPassTheRestrictedLevel) {
  const std::string cluster = nodes(2) + instance(2, "n0") + instance(7, "n1");
  EXPECT_EQ(verdicts(cluster, postgres(2)), "Cluster 2/2 unchanged");
  EXPECT_EQ(made(cluster, postgres(3)).size(), 1);
  EXPECT_EQ(
      verdicts(
          nodes(1) + object_yaml("v1", "Namespace",
                                 "name: default, labels: {pod-security.kubernetes.io/enforce: restricted}"),
          postgres(1) + custom("postgresql.cnpg.io/v1", "Pooler", "rw", "cluster: {name: db}, instances: 2")),
      "Cluster 1/1, Pooler 2/2");
}

std::string pool(Text name, int replicas, Text more = "", Text rest = "") {
  return custom("kafka.strimzi.io/v1beta2", "KafkaNodePool",
                fmt::format("{}, labels: {{strimzi.io/cluster: bus}}", name),
                fmt::format("replicas: {}, roles: [{}], {}", replicas, name, more), rest);
}

std::string kafka(Text of_brokers = "", Text more = "") {
  return custom("kafka.strimzi.io/v1beta2", "Kafka", "bus",
                fmt::format("kafka: {{{}}}, {}", of_brokers, more));
}

TEST(Strimzi, ThePoolsOfAKafkaShareItsNodeIds) {
  EXPECT_THAT(made(nodes(1),
                   pool("controller", 1, "storage: {type: persistent-claim, size: 1Gi}") +
                       pool("broker", 2,
                            "storage: {type: jbod, volumes: [{id: 0, type: persistent-claim, size: 1Gi}]}") +
                       kafka()),
              ElementsAre("bus-broker-0 data-0-bus-broker-0", "bus-broker-1 data-0-bus-broker-1",
                          "bus-controller-2 data-bus-controller-2"));
  const auto node = [](Text set, int id) {
    return running(fmt::format("bus-{}-{}", set, id), "n0",
                   owned_by("core.strimzi.io/v1beta2", "StrimziPodSet", fmt::format("bus-{}", set)),
                   "strimzi.io/name: bus-kafka", "containers: [{name: kafka, image: k}]");
  };
  EXPECT_THAT(made(nodes(1) + kafka() + node("controller", 0) + node("broker", 1), pool("broker", 2)),
              ElementsAre("bus-broker-2"));
}

TEST(Strimzi, TheKafkaGivesItsPoolsARackAndATemplateAndHasPodsOfItsOwn) {
  const std::string both = pool("broker", 2) + pool("controller", 2);
  EXPECT_EQ(
      verdicts(nodes(1), both + kafka("rack: {topologyKey: rack}", "entityOperator: {topicOperator: {}}")),
      "KafkaNodePool 0/2 pending, KafkaNodePool 2/2, Kafka 1/1");
  EXPECT_EQ(
      verdicts(
          nodes(3) +
              kafka(
                  R"(template: {pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
                       [{topologyKey: zone, labelSelector: {matchLabels: {strimzi.io/name: bus-kafka}}}]}}}})"),
          both),
      "KafkaNodePool 2/2, KafkaNodePool 1/2 pending");
  EXPECT_EQ(verdicts(nodes(1), pool("broker", 1)), "KafkaNodePool 1/1, ? KafkaNodePool/default/broker");
  EXPECT_EQ(verdicts(nodes(1), kafka()), "? Kafka/default/bus");
  EXPECT_EQ(verdicts(nodes(1) + pool("broker", 1), kafka()), "KafkaNodePool 1/1 unchanged");
}

std::string ray_spec(Text worker_cpu, Text group = "replicas: 2", Text more = "") {
  return fmt::format(
      "headGroupSpec: {{template: {}}}, workerGroupSpecs: [{{groupName: small, template: {}, {}}}], {}",
      pods("1"), pods(worker_cpu), group, more);
}

std::string ray(Text spec) { return custom("ray.io/v1", "RayCluster", "lab", spec); }

TEST(KubeRay, AClusterIsAHeadAndTheHostsOfEachGroup) {
  EXPECT_THAT(made(nodes(1), ray(ray_spec("1"))),
              ElementsAre("lab-head-*", "lab-small-worker-*", "lab-small-worker-*"));
  EXPECT_EQ(verdicts(nodes(2), ray(ray_spec("1", "replicas: 1, minReplicas: 3, numOfHosts: 2"))),
            "RayCluster 7/7");
  EXPECT_EQ(verdicts(nodes(1), ray(ray_spec("1", "replicas: 0"))), "RayCluster 1/1");
  EXPECT_EQ(verdicts(nodes(1), ray(ray_spec("1", "replicas: 3", "enableInTreeAutoscaling: true"))),
            "RayCluster 3/4 pending");
  EXPECT_EQ(verdicts(nodes(1), ray(ray_spec("1", "replicas: 3", "suspend: true"))),
            "RayCluster 0/0, ? RayCluster/default/lab");
}

TEST(KubeRay, AFixMustCureEverySet) {
  const CheckedWorkload checked = check_of(nodes(1), ray(ray_spec("2"))).workloads.at(0);
  EXPECT_EQ(checked.pod_sets.at(1).name, "small");
  EXPECT_EQ(checked.pod_sets.at(1).pending, 1);
  EXPECT_THAT(
      patches(checked.fixes),
      ElementsAre(
          R"(RayCluster/lab /spec/workerGroupSpecs/0/template/spec/containers/0/resources/requests/cpu="1500m")",
          "RayCluster/lab /spec/workerGroupSpecs/0/replicas=1"));
}

TEST(KubeRay, AJobHasASubmitterAndFindsThePodsOfItsCluster) {
  const auto job = [](Text rest) {
    return custom("ray.io/v1", "RayJob", "tune", "rayClusterSpec: {" + ray_spec("2", "replicas: 1") + "}",
                  rest);
  };
  const std::string owner = owned_by("ray.io/v1", "RayCluster", "tune-k2x9z");
  const std::string cluster =
      nodes(1) + running("head", "n0", owner, "ray.io/node-type: head", pod_spec("1")) +
      running("worker", "n0", owner, "ray.io/node-type: worker, ray.io/group: small", pod_spec("2"));
  EXPECT_EQ(verdicts(nodes(1), job("")), "RayJob 3/3");
  EXPECT_THAT(made(cluster, job("")), ElementsAre("tune-*"));
  EXPECT_EQ(verdicts(nodes(1) + job("status: {jobDeploymentStatus: Complete}"), job("")),
            "RayJob 0/0 unchanged");
}

std::string replicated(Text name, int jobs, int each, Text cpu, Text more = "") {
  return fmt::format(
      "{{name: {}, replicas: {}, template: {{spec: {{parallelism: {}, completions: {}, template: {}}}}}, "
      "{}}},",
      name, jobs, each, each, pods(cpu), more);
}

std::string job_set(Text jobs, Text meta = "", Text more = "") {
  return custom("jobset.x-k8s.io/v1alpha2", "JobSet", fmt::format("train, {}", meta),
                fmt::format("replicatedJobs: [{}], {}", jobs, more));
}

TEST(JobSets, EveryReplicatedJobIsAJob) {
  const std::string jobs = replicated("driver", 1, 1, "1") + replicated("workers", 2, 2, "1");
  EXPECT_THAT(made(nodes(2), job_set(jobs)),
              ElementsAre("train-driver-0-*", "train-workers-0-*", "train-workers-0-*", "train-workers-1-*",
                          "train-workers-1-*"));
  EXPECT_EQ(verdicts(nodes(1), job_set(jobs, "", "suspend: true")), "JobSet 0/0, ? JobSet/default/train");
  EXPECT_EQ(
      verdicts(nodes(2), job_set(jobs, "annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: zone}")),
      "JobSet 3/5 pending");
  EXPECT_THAT(
      patches(nodes(1), job_set(jobs)),
      Contains(
          R"(JobSet/train /spec/replicatedJobs/1/template/spec/template/spec/containers/0/resources/requests/cpu="750m")"));
}

TEST(JobSets, AJobThatOthersAwaitHasFreedItsRoomByThen) {
  const auto after = [](Text status) {
    return verdicts(nodes(1),
                    job_set(replicated("fetch", 1, 1, "3") +
                            replicated("fit", 1, 1, "3",
                                       fmt::format("dependsOn: [{{name: fetch, status: {}}}]", status))));
  };
  EXPECT_EQ(after("Complete"), "JobSet 2/2");
  EXPECT_EQ(after("Ready"), "JobSet 1/2 pending");
}

TEST(JobSets, ARunningJobKeepsItsPodsAndAHugeSetIsNotJudged) {
  const std::string pod = running("p", "n0", owned_by("batch/v1", "Job", "train-fit-0"), "", pod_spec("3"));
  EXPECT_EQ(verdicts(nodes(1) + pod, job_set(replicated("fit", 1, 1, "3"))), "JobSet 1/1 unchanged");
  EXPECT_EQ(verdicts(nodes(1), job_set(replicated("fit", 2'000'000'000, 1, "3"))), "? JobSet/default/train");
}

std::string leaders(int groups, Text image = "app:1", Text meta = "") {
  return custom("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", fmt::format("llm, {}", meta),
                fmt::format("replicas: {}, leaderWorkerTemplate: {{size: 2, workerTemplate: {}}}", groups,
                            pods("1", image)));
}

TEST(LeaderWorkerSets, EachGroupHasALeaderAndWorkersAndMayHaveADomainToItself) {
  EXPECT_THAT(made(nodes(1), leaders(2)), ElementsAre("llm-0", "llm-0-1", "llm-1", "llm-1-1"));
  const std::string exclusive =
      leaders(2, "app:1", "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: zone}");
  EXPECT_EQ(verdicts(nodes(1), exclusive), "LeaderWorkerSet 2/4 pending");
  EXPECT_EQ(verdicts(nodes(2), exclusive), "LeaderWorkerSet 4/4");
}

TEST(LeaderWorkerSets, GroupsAreReplacedInPlaceAndDroppedOnesFreeTheirRoom) {
  std::string cluster = nodes(1) + leaders(2);
  for (const int group : {0, 1}) {
    const std::string leader = fmt::format("llm-{}", group);
    const std::string labels = fmt::format("leaderworkerset.sigs.k8s.io/group-index: '{}'", group);
    cluster +=
        running(leader, "n0", owned_by("apps/v1", "StatefulSet", "llm"), labels, pod_spec("1")) +
        running(leader + "-1", "n0", owned_by("apps/v1", "StatefulSet", leader), labels, pod_spec("1"));
  }
  EXPECT_EQ(verdicts(cluster, leaders(2)), "LeaderWorkerSet 4/4 unchanged");
  EXPECT_EQ(verdicts(cluster, leaders(2, "app:2")), "LeaderWorkerSet 4/4 updated");
  EXPECT_EQ(verdicts(cluster, leaders(1) + workload_yaml("Deployment", "web", {"2"})),
            "LeaderWorkerSet 2/2 scaled, Deployment 1/1");
}

std::string training(Text kind, Text field, Text first, Text more = "", Text version = "v1") {
  return custom(
      fmt::format("kubeflow.org/{}", version), kind, "fit",
      fmt::format("{0}ReplicaSpecs: {{{1}: {{template: {2}}}, Worker: {{replicas: 2, template: {2}}}}}, {3}",
                  field, first, pods("1"), more));
}

TEST(Kubeflow, EachReplicaTypeHasNumberedPods) {
  for (const auto& [kind, field] : {std::pair<Text, Text>{"PyTorchJob", "pytorch"},
                                    {"TFJob", "tf"},
                                    {"XGBoostJob", "xgb"},
                                    {"PaddleJob", "paddle"},
                                    {"JAXJob", "jax"}})
    EXPECT_THAT(made(nodes(1), training(kind, field, "Master")),
                ElementsAre("fit-master-0", "fit-worker-0", "fit-worker-1"))
        << kind;
  for (const Text version : {"v1", "v2beta1"})
    EXPECT_THAT(made(nodes(1), training("MPIJob", "mpi", "Launcher", "", version)),
                ElementsAre("fit-launcher-*", "fit-worker-0", "fit-worker-1"));
  EXPECT_THAT(made(nodes(1), training("TFJob", "tf", "PS", "runPolicy: {suspend: true}")), IsEmpty());
}

TEST(Kubeflow, APodThatRunsOrHasSucceededIsNotMadeAgain) {
  const auto worker = [](Text name, Text status) {
    return running(name, "n0", owned_by("kubeflow.org/v1", "PyTorchJob", "fit"),
                   "training.kubeflow.org/replica-type: worker", pod_spec("1"), status);
  };
  EXPECT_THAT(
      made(nodes(1) + worker("fit-worker-0", "phase: Succeeded") + worker("fit-worker-1", "phase: Running"),
           training("PyTorchJob", "pytorch", "Master")),
      ElementsAre("fit-master-0"));
}

std::string knative(Text least, Text image = "app:1", Text more = "") {
  return custom("serving.knative.dev/v1", "Service", "hello",
                fmt::format("template: {{metadata: {{annotations: {{autoscaling.knative.dev/min-scale: "
                            "'{}'}}}}, spec: {{containers: "
                            "[{{image: '{}', readinessProbe: {{tcpSocket: {{}}}}, resources: {{requests: "
                            "{{cpu: 1}}}}}}], {}}}}}",
                            least, image, more));
}

TEST(Knative, ARevisionStartsWithItsMinimumAndAQueueProxyInEachPod) {
  EXPECT_EQ(verdicts(nodes(1), knative("0")), "Service 1/1");
  EXPECT_EQ(verdicts(nodes(1), knative("4")), "Service 3/4 pending");
  EXPECT_THAT(patches(nodes(1), knative("4")),
              ElementsAre(R"(Service/hello /spec/template/spec/containers/0/resources/requests/cpu="975m")"));
}

TEST(Knative, OnlyANewRevisionNeedsRoom) {
  std::string cluster = nodes(1) + knative("2", "app:1", "containerConcurrency: 0, timeoutSeconds: 300");
  for (const Text name : {"a", "b", "c"})
    cluster += running(name, "n0", owned_by("apps/v1", "ReplicaSet", "hello-00007-deployment-h"),
                       "serving.knative.dev/service: hello", pod_spec("1"));
  EXPECT_EQ(verdicts(cluster, knative("2")), "Service 3/3 unchanged");
  EXPECT_EQ(verdicts(cluster, knative("2", "app:2")), "Service 0/2 updated pending");
  EXPECT_EQ(verdicts(nodes(1) + knative("0"), knative("0")), "Service 0/0 unchanged");
}

std::string scaler(int least, Text target = "name: web") {
  return custom("keda.sh/v1alpha1", "ScaledObject", "web",
                fmt::format("minReplicaCount: {}, scaleTargetRef: {{{}}}", least, target));
}

TEST(Keda, ItsMinimumRaisesTheTargetWhereverEitherIs) {
  const std::string web = workload_yaml("Deployment", "web", {"1"});
  EXPECT_EQ(verdicts(nodes(1), scaler(5) + web), "Deployment 4/5 pending");
  EXPECT_EQ(verdicts(nodes(1), scaler(0) + web), "Deployment 1/1");
  EXPECT_EQ(verdicts(nodes(1) + scaler(3), web), "Deployment 3/3");
  EXPECT_EQ(verdicts(nodes(1) + running_yaml("Deployment", "web", {"1"}, {"n0"}), scaler(3)),
            "Deployment 3/3 scaled");
  EXPECT_EQ(verdicts(nodes(1), scaler(3)), "? ScaledObject/default/web");
  EXPECT_EQ(verdicts(nodes(1), rollout("1", "canary: {}") +
                                   scaler(4, "apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: api")),
            "Rollout 4/4");
  EXPECT_THAT(
      patches(nodes(1), scaler(5) + web),
      ElementsAre(R"(Deployment/web /spec/template/spec/containers/0/resources/requests/cpu="800m")"));
  EXPECT_EQ(verdicts(nodes(1), custom("keda.sh/v1alpha1", "ScaledJob", "work",
                                      "minReplicaCount: 2, jobTargetRef: {template: " + pods("1") + "}")),
            "ScaledJob 2/2");
}

TEST(Operators, KindsThatMakeNoPodsAreNotListed) {
  EXPECT_EQ(verdicts(nodes(1), custom("cert-manager.io/v1", "Certificate", "a", "") +
                                   custom("traefik.io/v1alpha1", "Middleware", "a", "") +
                                   custom("kafka.strimzi.io/v1beta2", "KafkaTopic", "a", "") +
                                   custom("kafka.strimzi.io/v1beta2", "KafkaConnect", "a", "")),
            "? KafkaConnect/default/a");
}

TEST(Operators, TheSettingsMakeRowsOfTheUsersOwnKinds) {
  const std::string path = testing::TempDir() + "operators-settings.yaml";
  std::ofstream(path)
      << R"({apiVersion: berth/v1, kind: Settings, workloadKinds: [{group: example.com, kind: Cache, podSets: [
    {name: main, replicas: /spec/size, template: /spec/podTemplate}, {name: router, template: /spec/router}]}]})";
  const OperatorKinds kinds = read_settings_file(path).value().workload_kinds;
  std::filesystem::remove(path);
  const auto check_cache = [&](Text cluster, Text cpu) {
    Offline offline(
        cluster,
        custom("example.com/v1", "Cache", "hot",
               fmt::format("size: 2, podTemplate: {}, router: {{{}}}", pods(cpu), pod_spec("500m"))),
        {}, "", kinds);
    return check(offline.setup(), offline.applied);
  };
  EXPECT_EQ(verdicts(check_cache(nodes(1), "1")), "Cache 3/3");
  EXPECT_THAT(patches(check_cache(nodes(1), "2").workloads.at(0).fixes), Contains("Cache/hot /spec/size=1"));
  const std::string owner = owned_by("example.com/v1", "Cache", "hot");
  const std::string cluster = nodes(1) + running("a", "n0", owner, "", pod_spec("500m")) +
                              running("b", "n0", owner, "app: api", pod_spec("1500m")) +
                              running("c", "n0", owner, "app: api", pod_spec("1500m"));
  EXPECT_EQ(verdicts(check_cache(cluster, "1500m")), "Cache 3/3 unchanged");
  EXPECT_EQ(verdicts(check_cache(cluster, "1700m")), "Cache 3/3 updated");
}

Explanations explained(Offline& offline, std::vector<std::string> names) {
  const PodChoice choice{std::move(names), Symbol("default"), false, !offline.applied.manifests().empty(),
                         offline.applied.manifests()};
  Explanations result = explain(offline.setup(), choose_subjects(offline.snapshot, choice).value(),
                                [](Kind, const ObjectKey&) { return DocumentPtr(); });
  result.workloads = explain_workloads(offline.setup(), choice);
  return result;
}

TEST(Operators, ExplainTakesAResourceByNameAndFixesAPendingPodInIt) {
  Offline offline(nodes(1) + postgres(2, "resources: {requests: {cpu: 3}}") + instance(1, "n0", "3") +
                  instance(2, "", "3"));
  const ExplainedPod pod = explained(offline, {"cluster/db"}).pods.at(0);
  EXPECT_EQ(pod.pod->meta.name, "db-2");
  EXPECT_THAT(patches(pod.fixes), Contains(R"(Cluster/db /spec/resources/requests/cpu="1")"));
  Offline applying(nodes(1), ray(ray_spec("5")));
  EXPECT_THAT(patches(explained(applying, {"rayclusters.ray.io/lab"}).pods.at(1).fixes),
              Contains(HasSubstr("/spec/workerGroupSpecs/0/")));
}

TEST(Operators, ExplainTellsOfPodsThatAnOperatorCannotCreate) {
  Offline offline(nodes(2) + quota_yaml("pods: 2") + postgres(3) + instance(1, "n0"));
  const MissingPods missing = explained(offline, {}).workloads.at(0);
  EXPECT_EQ(subject_of(*missing.workload), "Cluster/default/db");
  EXPECT_EQ(missing.missing, 2);
}

TEST(Operators, CapacityCopiesAllTheSetsOfAResource) {
  for (const std::string& resource : {ray(ray_spec("1", "replicas: 3")), leaders(2)}) {
    Offline offline(nodes(3), resource);
    EXPECT_EQ(capacity(offline.setup(), offline.applied.manifests()).value().copies, 3);
  }
}

TEST(Operators, AKnownOperatorReplacesADrainedPodAndItsResourceCanBeScaled) {
  const std::string cluster = nodes(2) + postgres(1) + instance(1, "n1");
  Offline drained(cluster);
  const WhatIf drain = what_if(drained.setup(), {}, {.drain = {"n1"}}).value();
  EXPECT_EQ(drain.simulation.pods.at(0).node, "n0");
  EXPECT_THAT(subjects_in(drain.simulation.not_judged), Not(Contains("Cluster/default/db")));
  Offline scaled(cluster);
  EXPECT_EQ(what_if(scaled.setup(), {}, {.scale = {"cluster/db=3"}}).value().simulation.pods.size(), 2);
}

TEST(Operators, ASnapshotTellsWhetherATemplateChangesAndKeepsNoEnvironment) {
  const auto with_secret = [](Text value) {
    return custom("argoproj.io/v1alpha1", "Rollout", "api",
                  fmt::format("replicas: 3, strategy: {{blueGreen: {{}}}}, template: {{spec: {{containers: "
                              "[{{name: app, image: 'app:1', "
                              "env: [{{name: KEY, value: {}}}], resources: {{requests: {{cpu: 1}}}}}}]}}}}",
                              value));
  };
  const std::string saved = saved_pod_sets(Offline(with_secret("hunter2")).snapshot.custom_resources()).at(0);
  EXPECT_THAT(saved, AllOf(HasSubstr("Rollout"), Not(HasSubstr("hunter2"))));
  const std::string cluster = nodes(1) + rollout_pods("1") + "---\n" + saved + "\n";
  EXPECT_EQ(verdicts(cluster, with_secret("hunter2")), "Rollout 3/3 unchanged");
  EXPECT_EQ(verdicts(cluster, with_secret("other")), "Rollout 1/3 updated pending");
  EXPECT_THAT(saved_pod_sets(Offline(cluster).snapshot.custom_resources()), ElementsAre(saved));
}

}  // namespace
}  // namespace berth::operators
