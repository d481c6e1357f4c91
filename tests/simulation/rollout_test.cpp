#include "base/format.h"
#include "offline/offline.h"
#include "simulation/workload_outcome.h"
#include "support/devices_yaml.h"
#include "support/storage_yaml.h"

namespace berth {
namespace {

using testing::HasSubstr;

// Of each workload and Pod of the apply, once things have settled.
std::vector<WorkloadOutcome> settle(std::string_view cluster, std::string_view applied) {
  Offline offline(cluster, applied);
  const std::vector<Manifest>& manifests = offline.applied.manifests();
  const ApplySimulation simulated(offline.setup(), manifests);
  std::vector<WorkloadOutcome> outcomes;
  for (size_t i = 0; i < manifests.size(); ++i) {
    if (manifests[i].makes_pods()) outcomes.push_back(outcome_of(simulated.progress(i)));
  }
  return outcomes;
}

// "passes 3 0 0": the pods that are scheduled, Pending and rejected.
std::string gist(const WorkloadOutcome& outcome) {
  constexpr std::array kVerdicts = {"passes", "not judged", "stuck", "pending", "rejected"};
  return fmt::format("{} {} {} {}", kVerdicts.at(static_cast<size_t>(outcome.verdict)), outcome.scheduled,
                     outcome.pending, outcome.rejected);
}

TEST(Rollout, AnOmittedCountKeepsTheLiveOne) {
  const WorkloadOutcome web =
      settle(node_yaml("a") + running_yaml("Deployment", "web", {"1", 3}, {"a", "a", "a"}),
             workload_yaml("Deployment", "web", {"1", -1, "app:2"}))[0];
  EXPECT_EQ(web.change, Effect::Updated);
  EXPECT_EQ(gist(web), "passes 3 0 0");
}

TEST(Rollout, APodThatWasPendingTakesTheRoomThatRecreateFrees) {
  const std::string cluster = node_yaml("a") + pod_yaml("patient", {.requests = "cpu: 2"}) +
                              running_yaml("Deployment", "web", {"3"}, {"a"});
  const std::string applied = workload_yaml(
      "Deployment", "web", {.cpu = "3", .image = "app:2", .spec = "strategy: {type: Recreate}"});
  EXPECT_EQ(gist(settle(cluster, applied)[0]), "pending 0 1 0");
}

// The later Deployment has room only if the pod that was Pending has not taken it by then.
std::string gist_of_latecomer(const std::string& cluster) {
  return gist(settle(cluster, workload_yaml("Deployment", "guard", {"1m", 0}) +
                                  workload_yaml("Deployment", "late", {"2500m"}))[1]);
}

TEST(Rollout, APodThatWasPendingGoesFirstOnceWhatKeptItOutHasLeft) {
  const auto beside = [](const WorkloadYaml& guard, PodYaml patient) {
    patient.requests = "cpu: 2";
    return node_yaml("a") + running_yaml("Deployment", "guard", guard, {"a"}) + pod_yaml("patient", patient);
  };
  const auto shuns = [](std::string_view app) {
    return fmt::format("affinity: {{podAntiAffinity: {}}}", required_term(app));
  };
  const std::string port = "ports: [{containerPort: 80, hostPort: 80}]";
  const std::string spread =
      "topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: kubernetes.io/hostname, "
      "whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: guard}}}]";
  EXPECT_EQ(gist_of_latecomer(beside({"1m"}, {.spec = shuns("guard")})), "pending 0 1 0");
  EXPECT_EQ(
      gist_of_latecomer(beside({.cpu = "1m", .pod_spec = shuns("patient")}, {.labels = "app: patient"})),
      "pending 0 1 0");
  EXPECT_EQ(gist_of_latecomer(beside({.cpu = "1m", .container = port}, {.container = port})),
            "pending 0 1 0");
  EXPECT_EQ(gist_of_latecomer(beside({"1m"}, {.labels = "app: guard", .spec = spread})), "pending 0 1 0");
  const auto mounts = [](std::string_view claim) {
    return fmt::format("volumes: [{{name: data, {}}}]", storage_yaml::uses(claim));
  };
  const auto disk = [](std::string_view name, std::string_view modes = "") {
    return storage_yaml::volume(name, "", "1Gi") + storage_yaml::bound_claim(name, name, modes);
  };
  const WorkloadYaml holder{.cpu = "1m", .pod_spec = mounts("one")};
  EXPECT_EQ(gist_of_latecomer(beside(holder, {.spec = mounts("two")}) + disk("one") + disk("two") +
                              storage_yaml::limit("a", 1)),
            "pending 0 1 0");
  EXPECT_EQ(gist_of_latecomer(beside(holder, {.spec = mounts("one")}) +
                              disk("one", "accessModes: [ReadWriteOncePod]")),
            "pending 0 1 0");
}

TEST(Rollout, APodThatIsShunnedOnOneNodeTakesTheRoomThatAnotherFrees) {
  const std::string cluster =
      node_yaml("a") + node_yaml("b", {.allocatable = "cpu: 2, pods: 9"}) +
      running_yaml("Deployment", "guard", {"3"}, {"a"}) +
      pod_yaml("rival", {.node = "b", .labels = "app: rival"}) +
      pod_yaml("patient", {.requests = "cpu: 2",
                           .spec = fmt::format("affinity: {{podAntiAffinity: {}}}", required_term("rival"))});
  EXPECT_EQ(gist_of_latecomer(cluster), "pending 0 1 0");
}

TEST(Rollout, APodThatWasPendingTakesWhatIsLeftOfAVictimsRoom) {
  const std::string cluster =
      node_yaml("a") + node_yaml("b", {.allocatable = "cpu: 1, pods: 9"}) + priority_class_yaml("high", 5) +
      pod_yaml("victim", {.node = "a", .requests = "cpu: 4"}) + pod_yaml("patient", {.requests = "cpu: 2"}) +
      running_yaml("StatefulSet", "db", {"500m"}, {"b"});
  const std::string applied =
      workload_yaml("StatefulSet", "db",
                    {.cpu = "1500m", .image = "app:2", .pod_spec = "priorityClassName: high"}) +
      workload_yaml("Deployment", "late", {"2"});
  EXPECT_EQ(gist(settle(cluster, applied)[1]), "pending 0 1 0");
}

TEST(Rollout, APodThatWasPendingTakesTheDeviceThatIsFreed) {
  const std::string cluster =
      node_yaml("a") + device_class_yaml("gpu") + slice_yaml("a", gpus_yaml(1)) +
      device_claim_yaml("first", wants_gpus(1)) + device_claim_yaml("second", wants_gpus(1)) +
      running_yaml("Deployment", "guard", {.cpu = "1m", .pod_spec = "priority: 5, " + uses_claim("first")},
                   {""}) +
      pod_yaml("patient", {.requests = "cpu: 2", .spec = uses_claim("second")});
  EXPECT_EQ(gist_of_latecomer(cluster), "pending 0 1 0");
}

TEST(Rollout, ACronJobHasThePodsOfItsJobsWhateverTheirNames) {
  const auto owned_by = [](std::string_view kind, std::string_view name) {
    return fmt::format("ownerReferences: [{{apiVersion: batch/v1, kind: {}, name: {}, controller: true}}]",
                       kind, name);
  };
  const std::string spec =
      "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}";
  std::string cluster = node_yaml("a") +
                        object_yaml("batch/v1", "CronJob", "name: sync",
                                    "spec: {schedule: '@daily', jobTemplate: {" + spec + "}}") +
                        object_yaml("batch/v1", "Job", "name: by-hand, " + owned_by("CronJob", "sync"), spec);
  for (const std::string job : {"sync-29000000", "by-hand", "by-hand-too", "sync-other", "syncing"})
    cluster += pod_yaml(job + "-x", {.node = "a", .meta = owned_by("Job", job)});
  Offline offline(cluster);
  const Cluster& stored = offline.snapshot.cluster();
  const auto cron =
      as<WorkloadResource>(stored.objects().find(Kind::CronJob, {Symbol("default"), Symbol("sync")}));
  std::vector<std::string> names;
  for (const PodInfo* pod : placed_pods_of(stored, *cron)) names.push_back(pod->meta().name.str());
  EXPECT_THAT(names, testing::UnorderedElementsAre("sync-29000000-x", "by-hand-x"));
}

TEST(Rollout, AnOrderedStatefulSetIsStuckBehindItsOldPendingPod) {
  const WorkloadOutcome db = settle(node_yaml("a") + running_yaml("StatefulSet", "db", {"9"}, {""}),
                                    workload_yaml("StatefulSet", "db", {"1"}))[0];
  EXPECT_EQ(db.verdict, WorkloadOutcome::Verdict::Stuck);
  EXPECT_THAT(db.obstacle, HasSubstr("db-0 has the old template"));
}

TEST(Rollout, AnUnchangedPodStaysOnItsNode) {
  const std::string cluster = node_yaml("a", {.allocatable = "cpu: 1, pods: 9"}) + node_yaml("b") +
                              pod_yaml("solo", {.node = "a", .requests = "cpu: 1"});
  const WorkloadOutcome solo = settle(cluster, pod_yaml("solo", {.requests = "cpu: 1"}))[0];
  EXPECT_EQ(solo.change, Effect::Unchanged);
  EXPECT_THAT(solo.nodes, testing::ElementsAre(testing::Pair(Symbol("a"), 1)));
}

TEST(Rollout, AControllerTriesAgainOnceItsClassComesButAPodDoesNot) {
  const std::vector<WorkloadOutcome> outcomes =
      settle(node_yaml("a"), workload_yaml("Deployment", "web", {.pod_spec = "priorityClassName: gold"}) +
                                 pod_yaml("solo", {.spec = "priorityClassName: gold"}) +
                                 priority_class_yaml("gold", 5));
  EXPECT_EQ(gist(outcomes[0]), "passes 1 0 0");
  EXPECT_EQ(gist(outcomes[1]), "rejected 0 0 1");
}

TEST(Rollout, ARefusedWorkloadIsNotSavedByAQuotaThatComesAfterIt) {
  const std::string cluster = node_yaml("a") + quota_yaml("count/deployments.apps: 0");
  const std::string web = workload_yaml("Deployment", "web");
  const std::string more = quota_yaml("count/deployments.apps: 1");
  EXPECT_EQ(gist(settle(cluster, web + more)[0]), "rejected 0 0 1");
  EXPECT_EQ(gist(settle(cluster, more + web)[0]), "passes 1 0 0");
}

TEST(Rollout, ADeployerPodNeedsQuotaWhileTheRolloutLastsAndNoLonger) {
  const std::string applied = workload_yaml("DeploymentConfig", "web", {.replicas = 2}) + pod_yaml("after");
  EXPECT_EQ(gist(settle(node_yaml("a") + quota_yaml("pods: 2"), applied)[0]), "rejected 1 0 1");
  const std::vector<WorkloadOutcome> outcomes = settle(node_yaml("a") + quota_yaml("pods: 3"), applied);
  EXPECT_EQ(gist(outcomes[0]) + ", " + gist(outcomes[1]), "passes 2 0 0, passes 1 0 0");
}

TEST(Rollout, APodThatNamesItsNodePassesACordonButMustFit) {
  const std::string cordoned = node_yaml("a", {.spec = "unschedulable: true"});
  EXPECT_EQ(gist(settle(cordoned, pod_yaml("p", {.node = "a", .requests = "cpu: 1"}))[0]), "passes 1 0 0");
  EXPECT_EQ(settle(cordoned, pod_yaml("p", {.node = "a", .requests = "cpu: 9"}))[0].pending_message,
            "the kubelet of a would refuse it: Insufficient cpu");
}

TEST(Rollout, AWorkloadFailsIfALaterOneTakesItsPlace) {
  const std::string applied =
      workload_yaml("Deployment", "web", {"1"}) +
      workload_yaml("Deployment", "urgent", {.cpu = "4", .pod_spec = "priorityClassName: high"});
  EXPECT_EQ(gist(settle(node_yaml("a") + priority_class_yaml("high", 100), applied)[0]), "pending 0 1 0");
}

TEST(Rollout, LeavesTheClusterAsItWas) {
  Offline offline(node_yaml("a") + running_yaml("Deployment", "web", {"1", 2}, {"a", "a"}),
                  workload_yaml("Deployment", "web", {"1", 3, "app:2"}));
  const PodTable& pods = offline.snapshot.cluster().pods();
  {
    const ApplySimulation simulated(offline.setup(), offline.applied.manifests());
    EXPECT_EQ(pods.size(), 3);
  }
  EXPECT_EQ(pods.size(), 2);
  EXPECT_NE(pods.find({Symbol("default"), Symbol("web-abc-0")}), nullptr);
}

}  // namespace
}  // namespace berth
