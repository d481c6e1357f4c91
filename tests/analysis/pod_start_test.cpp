// Pods that have a node, or would get one, and still never run. Each fault has a near miss beside it.
#include "analysis/check/check.h"
#include "analysis/fixes/fix_search.h"
#include "base/format.h"
#include "offline/offline.h"
#include "support/storage_yaml.h"

namespace berth {
namespace {

using storage_yaml::delayed_class;
using storage_yaml::storage_object;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Checked check_of(std::string_view cluster, std::string_view applied) {
  Offline offline(cluster, applied);
  return check(offline.setup(), offline.applied);
}

CheckedWorkload first_of(std::string_view cluster, std::string_view applied) {
  return check_of(cluster, applied).workloads.at(0);
}

// "stuck 1 0 0": the pods that are scheduled, Pending and rejected.
std::string counts(const CheckedWorkload& workload) {
  constexpr std::array kVerdicts = {"passes", "not judged", "stuck", "pending", "rejected"};
  return fmt::format("{} {} {} {}", kVerdicts.at(static_cast<size_t>(workload.verdict)), workload.scheduled,
                     workload.pending, workload.rejected);
}

std::vector<std::string> summaries(const std::vector<Fix>& fixes) {
  std::vector<std::string> all;
  for (const Fix& fix : fixes) all.push_back(fix.summary);
  return all;
}

std::string doubts(const Checked& checked) {
  std::string all;
  for (const NotJudged& each : checked.not_judged) all += each.reason + "\n";
  return all;
}

std::string dead_node(std::string_view name, std::string_view more_taints = "") {
  return node_yaml(
      name, {.spec = fmt::format("taints: [{{key: node.kubernetes.io/unreachable, effect: NoSchedule}}, {}]",
                                 more_taints),
             .status = "conditions: [{type: Ready, status: Unknown}]"});
}

const std::string kOneDead = node_yaml("a") + node_yaml("b") + dead_node("z");

TEST(DeadNode, StopsAnOrderedStatefulSetUntilTheNodeIsDeleted) {
  const CheckedWorkload db = first_of(kOneDead + running_yaml("StatefulSet", "db", {"1", 2}, {"z", "a"}),
                                      workload_yaml("StatefulSet", "db", {"1", 2, "app:2"}));
  EXPECT_EQ(counts(db), "stuck 0 0 0");
  EXPECT_THAT(db.obstacle, StartsWith("the node z is down, so its pod db-0"));
  ASSERT_EQ(db.fixes.size(), 1);
  EXPECT_THAT(db.fixes[0].commands, ElementsAre("kubectl delete node z"));
  EXPECT_THAT(db.fixes[0].patch, IsEmpty());
}

TEST(DeadNode, StopsAParallelStatefulSetAtItsOrdinal) {
  const std::string parallel = "podManagementPolicy: Parallel";
  EXPECT_EQ(counts(first_of(kOneDead + running_yaml("StatefulSet", "db", {"1", 3, "app:1", "", parallel},
                                                    {"a", "z", "b"}),
                            workload_yaml("StatefulSet", "db", {"1", 3, "app:2", "", parallel}))),
            "stuck 1 0 0");
}

TEST(DeadNode, StopsAScaleDownButNotAnUnchangedStatefulSet) {
  const std::string cluster = kOneDead + running_yaml("StatefulSet", "db", {"1", 3}, {"a", "b", "z"});
  EXPECT_EQ(counts(first_of(cluster, workload_yaml("StatefulSet", "db", {"1", 1}))), "stuck 2 0 0");
  EXPECT_EQ(counts(first_of(cluster, workload_yaml("StatefulSet", "db", {"1", 3}))), "passes 3 0 0");
}

TEST(DeadNode, StopsRecreateButNotARollingUpdate) {
  const std::string cluster = kOneDead + running_yaml("Deployment", "web", {"1", 2}, {"a", "z"});
  const CheckedWorkload web = first_of(
      cluster, workload_yaml("Deployment", "web", {"1", 2, "app:2", "", "strategy: {type: Recreate}"}));
  EXPECT_EQ(counts(web), "stuck 0 0 0");
  EXPECT_THAT(web.obstacle, HasSubstr("never finishes terminating"));
  EXPECT_EQ(counts(first_of(cluster, workload_yaml("Deployment", "web", {"1", 2, "app:2"}))), "passes 2 0 0");
}

TEST(DeadNode, HoldsNoPodIfItIsOutOfServiceOrThePodHasNoGracePeriod) {
  const std::string applied = workload_yaml("StatefulSet", "db", {"1", 1, "app:2"});
  EXPECT_EQ(
      counts(first_of(node_yaml("a") +
                          dead_node("z", "{key: node.kubernetes.io/out-of-service, effect: NoExecute}") +
                          running_yaml("StatefulSet", "db", {"1"}, {"z"}),
                      applied)),
      "passes 1 0 0");
  EXPECT_EQ(counts(first_of(kOneDead + running_yaml("StatefulSet", "db",
                                                    {.pod_spec = "terminationGracePeriodSeconds: 0"}, {"z"}),
                            applied)),
            "passes 1 0 0");
}

TEST(DeadNode, UsesUpADaemonSetsMaxUnavailable) {
  const std::string cluster = kOneDead + running_yaml("DaemonSet", "logs", {"1"}, {"a", "b", "z"});
  const auto with = [&](std::string_view rolling) {
    return first_of(cluster,
                    workload_yaml("DaemonSet", "logs",
                                  {"1", 1, "app:2", "",
                                   fmt::format("updateStrategy: {{rollingUpdate: {{{}}}}}", rolling)}));
  };
  const CheckedWorkload logs = with("maxUnavailable: 1");
  EXPECT_EQ(counts(logs), "stuck 0 0 0");
  EXPECT_THAT(summaries(logs.fixes), ElementsAre("raise maxUnavailable to 2", HasSubstr("delete its Node")));
  EXPECT_EQ(counts(with("maxUnavailable: 2")), "passes 2 0 0");
  EXPECT_EQ(counts(with("maxUnavailable: 0, maxSurge: 1")), "passes 2 0 0");
}

TEST(DeadNode, StartsNoPodButANodeThatIsNotReadyYetDoes) {
  const std::string applied =
      workload_yaml("DaemonSet", "cni", {.pod_spec = "tolerations: [{operator: Exists}]"});
  EXPECT_EQ(counts(first_of(kOneDead, applied)), "stuck 3 0 0");
  EXPECT_EQ(
      counts(first_of(node_yaml("a", {.status = "conditions: [{type: Ready, status: 'False'}]"}), applied)),
      "passes 1 0 0");
}

const std::string kUsesData = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]";
const std::string kBigAndSmall =
    node_yaml("big", {.allocatable = "cpu: 64, memory: 64Gi, pods: 110"}) + node_yaml("small");

std::string disk(std::string_view mode, std::string_view driver_spec) {
  const std::string modes = fmt::format("accessModes: [{}]", mode);
  return storage_yaml::bound_claim("data", "pv", modes) +
         storage_yaml::volume("pv", "", "1Gi", modes, "Bound") +
         (driver_spec.empty()
              ? ""
              : storage_object("CSIDriver", "disk", fmt::format("spec: {{{}}}", driver_spec)));
}

Checked surge_from(const std::string& node, const std::string& storage) {
  return check_of(
      kBigAndSmall + storage + running_yaml("Deployment", "wiki", {"1", 1, "app:1", kUsesData}, {node}),
      workload_yaml("Deployment", "wiki", {"1", 1, "app:2", kUsesData}));
}

TEST(Disk, ASurgePodWaitsForTheOldPodsDisk) {
  const CheckedWorkload wiki =
      surge_from("small", disk("ReadWriteOnce", "attachRequired: true")).workloads.at(0);
  EXPECT_EQ(counts(wiki), "stuck 1 0 0");
  EXPECT_THAT(wiki.obstacle, HasSubstr("stays attached to small until the pod wiki-abc-0 has gone"));
  EXPECT_THAT(summaries(wiki.fixes),
              ElementsAre(StartsWith("set the strategy to Recreate"),
                          StartsWith("add the nodeSelector kubernetes.io/hostname=small"),
                          "raise maxUnavailable to 1"));
}

TEST(Disk, NoneWaitsForAVolumeThatIsSharedOrNotAttached) {
  for (const std::string& storage :
       {disk("ReadWriteMany", "attachRequired: true"), disk("ReadWriteOnce", "attachRequired: false")}) {
    const Checked checked = surge_from("small", storage);
    EXPECT_EQ(counts(checked.workloads.at(0)), "passes 1 0 0");
    EXPECT_THAT(doubts(checked), testing::Not(HasSubstr("ReadWriteOnce")));
  }
}

TEST(Disk, LuckAndAnUnknownDriverAreNotJudged) {
  const Checked lucky = surge_from("big", disk("ReadWriteOnce", "attachRequired: true"));
  EXPECT_EQ(counts(lucky.workloads.at(0)), "passes 1 0 0");
  EXPECT_THAT(doubts(lucky), HasSubstr("others fit too"));
  EXPECT_THAT(doubts(surge_from("small", disk("ReadWriteOnce", ""))), HasSubstr("lacks the CSIDriver"));
}

TEST(Disk, APodOnADeadNodeKeepsItEvenFromALaterPod) {
  const CheckedWorkload wiki =
      first_of(kOneDead + disk("ReadWriteOnce", "attachRequired: true") +
                   running_yaml("Deployment", "wiki", {"1", 1, "app:1", kUsesData}, {"z"}),
               workload_yaml("Deployment", "wiki", {"1", 1, "app:2", kUsesData}));
  EXPECT_EQ(counts(wiki), "stuck 1 0 0");
  EXPECT_THAT(summaries(wiki.fixes), ElementsAre(HasSubstr("machine of z is off")));
}

TEST(Disk, AnotherPodKeepsItUnlessThatIsAboutToEnd) {
  const auto beside = [](const std::string& meta) {
    return counts(first_of(kBigAndSmall + disk("ReadWriteOnce", "attachRequired: true") +
                               pod_yaml("other", {.node = "small", .spec = kUsesData, .meta = meta}),
                           workload_yaml("Deployment", "wiki", {"5", 1, "app:1", kUsesData})));
  };
  EXPECT_EQ(beside(""), "stuck 1 0 0");
  EXPECT_EQ(beside("deletionTimestamp: '2026-01-01T00:00:00Z'"), "passes 1 0 0");
  EXPECT_EQ(beside("ownerReferences: [{apiVersion: batch/v1, kind: Job, name: copy, controller: true}]"),
            "passes 1 0 0");
}

std::string new_claim(std::string_view mode = "ReadWriteOnce") {
  return storage_yaml::claim("data", "fast", "1Gi", fmt::format("accessModes: [{}]", mode));
}

const std::string kFastClass = delayed_class("fast", "disk.example.com");

TEST(Claim, IsNeverBoundForAPodThatNamesItsNode) {
  const std::string named = pod_yaml("p", {.node = "a", .spec = kUsesData});
  const CheckedWorkload pod = first_of(node_yaml("a") + kFastClass, new_claim() + named);
  EXPECT_EQ(counts(pod), "stuck 1 0 0");
  EXPECT_THAT(summaries(pod.fixes),
              ElementsAre("replace nodeName with the nodeSelector kubernetes.io/hostname=a"));
  EXPECT_EQ(counts(first_of(node_yaml("a") + kFastClass,
                            new_claim() + named + pod_yaml("scheduled", {.spec = kUsesData}))),
            "passes 1 0 0");
  EXPECT_EQ(counts(first_of(
                node_yaml("a") + storage_object("StorageClass", "fast", "provisioner: disk.example.com"),
                named + new_claim())),
            "passes 1 0 0");
}

TEST(Claim, GetsNoVolumeFromADriverThatNoNodeHas) {
  const std::string node = node_yaml("a") + storage_yaml::limit("a", 9, "other.example.com");
  const std::string applied = new_claim() + workload_yaml("Deployment", "web", {.pod_spec = kUsesData});
  const CheckedWorkload web = first_of(node + kFastClass, applied);
  EXPECT_EQ(counts(web), "pending 0 1 0");
  EXPECT_THAT(summaries(web.fixes), ElementsAre("install the CSI driver disk.example.com on the nodes"));
  EXPECT_THAT(
      first_of(node + storage_object("StorageClass", "fast", "provisioner: kubernetes.io/aws-ebs"), applied)
          .pending_message,
      HasSubstr("ebs.csi.aws.com is on no node"));

  EXPECT_EQ(counts(first_of(node + delayed_class("fast", "other.example.com"), applied)), "passes 1 0 0");
  EXPECT_EQ(counts(first_of(node + delayed_class("fast", "rancher.io/local-path"), applied)), "passes 1 0 0");
  EXPECT_EQ(counts(first_of(node + kFastClass,
                            applied + storage_object("CSIDriver", "disk.example.com", "spec: {}"))),
            "passes 1 0 0");
  EXPECT_THAT(doubts(check_of(node_yaml("a") + kFastClass, applied)), HasSubstr("taken to be installed"));
}

TEST(Claim, IsSharedOnceProvisionedIfItsModeAllows) {
  const std::string cluster = node_yaml("a") + node_yaml("b") + kFastClass;
  const std::string web = workload_yaml("Deployment", "web", {"3", 2, "app:1", kUsesData});
  EXPECT_EQ(counts(first_of(cluster, new_claim("ReadWriteMany") + web)), "passes 2 0 0");
  EXPECT_EQ(counts(first_of(cluster, new_claim() + web)), "pending 1 1 0");
}

TEST(Claim, GetsALaterDefaultClassUnlessItNamesNone) {
  const auto with = [](std::string_view class_field) {
    return counts(
        first_of(node_yaml("a") +
                     storage_yaml::object(
                         "v1", "PersistentVolumeClaim", "data, resourceVersion: '7'",
                         fmt::format("spec: {{resources: {{requests: {{storage: 1Gi}}}}, {}}}", class_field)),
                 workload_yaml("Deployment", "web", {.pod_spec = kUsesData}) +
                     delayed_class("fast, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}",
                                   "disk.example.com")));
  };
  EXPECT_EQ(with(""), "passes 1 0 0");
  EXPECT_EQ(with("storageClassName: ''"), "pending 0 1 0");
}

const std::string kClaimSpec =
    "spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}";

TEST(Claim, OverQuotaLeavesAnEphemeralVolumesPodPendingButAStatefulSetsUnmade) {
  const std::string cluster = node_yaml("a") + kFastClass + quota_yaml("requests.storage: 15Gi");
  const std::string ephemeral = workload_yaml(
      "Deployment", "web",
      {.replicas = 2,
       .pod_spec = "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {" + kClaimSpec + "}}}]"});
  const CheckedWorkload web = first_of(cluster, ephemeral);
  EXPECT_EQ(counts(web), "pending 1 1 0");
  EXPECT_THAT(web.details, Contains(HasSubstr("exceeded quota: budget")));
  EXPECT_THAT(summaries(web.fixes), Contains("in ResourceQuota budget, raise requests.storage to 20Gi"));
  EXPECT_EQ(counts(first_of(cluster, ephemeral + quota_yaml("requests.storage: 20Gi"))), "passes 2 0 0");

  const CheckedWorkload db = first_of(
      cluster,
      workload_yaml(
          "StatefulSet", "db",
          {.replicas = 2, .spec = "volumeClaimTemplates: [{metadata: {name: data}, " + kClaimSpec + "}]"}));
  EXPECT_EQ(counts(db), "rejected 1 0 1");
  EXPECT_THAT(db.refusal->message, StartsWith("failed to create PVC data-db-1: persistentvolumeclaims"));
}

TEST(Claim, BeingDeletedStopsAStatefulSetOnlyWhileSomethingHoldsIt) {
  const auto held_by = [](std::string_view finalizer) {
    return first_of(
        node_yaml("a") + kFastClass +
            storage_yaml::claim(
                fmt::format("data-db-0, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [{}]",
                            finalizer),
                "fast", "10Gi"),
        workload_yaml("StatefulSet", "db",
                      {.spec = "volumeClaimTemplates: [{metadata: {name: data}, " + kClaimSpec + "}]"}));
  };
  const CheckedWorkload db = held_by("example.com/backup");
  EXPECT_EQ(counts(db), "rejected 0 0 1");
  EXPECT_EQ(db.refusal->message, "pvc data-db-0 is being deleted");
  EXPECT_THAT(summaries(db.fixes), ElementsAre(StartsWith("wait until the claim data-db-0 has gone")));
  EXPECT_EQ(counts(held_by("kubernetes.io/pvc-protection")), "passes 1 0 0");
}

TEST(Kubelet, RefusesAPodForAnotherSystem) {
  const auto on = [](std::string_view big, std::string_view small) {
    return check_of(
        node_yaml("big", {fmt::format("kubernetes.io/os: {}", big), "cpu: 64, memory: 64Gi, pods: 110"}) +
            node_yaml("small", {fmt::format("kubernetes.io/os: {}", small)}),
        workload_yaml("Deployment", "web", {.cpu = "1", .pod_spec = "os: {name: linux}"}));
  };
  const CheckedWorkload web = on("windows", "linux").workloads.at(0);
  EXPECT_EQ(counts(web), "pending 0 1 0");
  EXPECT_THAT(summaries(web.fixes), ElementsAre("add the nodeSelector kubernetes.io/os=linux"));
  const Checked lucky = on("linux", "windows");
  EXPECT_EQ(counts(lucky.workloads.at(0)), "passes 1 0 0");
  EXPECT_EQ(lucky.warnings.at(0).code, "OtherOs");
  EXPECT_THAT(on("linux", "linux").warnings, IsEmpty());
}

TEST(Kubelet, StartsNoImageWithAnEmptyPart) {
  for (const std::string image : {"app:", ":1", "/app:1", "registry.example.com/:1"})
    EXPECT_EQ(counts(first_of(node_yaml("a"), workload_yaml("Deployment", "web", {.image = image}))),
              "stuck 1 0 0")
        << image;
  EXPECT_EQ(
      counts(first_of(node_yaml("a"), workload_yaml("Deployment", "web", {.image = "localhost:5000/app"}))),
      "passes 1 0 0");
}

TEST(CriticalPods, NeedAQuotaWhereKubeSystemHasGkes) {
  const auto quota = [](std::string_view metadata, std::string_view name) {
    return storage_yaml::object("v1", "ResourceQuota", metadata,
                                fmt::format("spec: {{hard: {{pods: 1G}}, scopeSelector: {{matchExpressions: "
                                            "[{{scopeName: PriorityClass, operator: In, values: [{}]}}]}}}}",
                                            name));
  };
  const std::string gke =
      node_yaml("a") + quota("gcp-critical-pods, namespace: kube-system", "system-cluster-critical");
  const std::string guard =
      workload_yaml("Deployment", "guard", {.pod_spec = "priorityClassName: system-cluster-critical"});
  const CheckedWorkload refused = first_of(gke, guard);
  EXPECT_EQ(counts(refused), "rejected 0 0 1");
  EXPECT_THAT(summaries(refused.fixes),
              ElementsAre("remove priorityClassName system-cluster-critical", StartsWith("create a quota")));
  EXPECT_EQ(counts(first_of(gke + quota("own", "system-node-critical"), guard)), "rejected 0 0 1");
  EXPECT_EQ(counts(first_of(gke, guard + quota("own", "system-cluster-critical"))), "passes 1 0 0");
  EXPECT_EQ(counts(first_of(node_yaml("a"), guard)), "passes 1 0 0");
}

TEST(Namespaces, AMissingOneRefusesOnlyIfAllAreKnown) {
  const std::string pod = pod_yaml("p", {.meta = "namespace: shop"});
  const auto live = [](std::string_view applied) {
    Offline offline(node_yaml("a"), applied);
    offline.snapshot.mark_namespaces_complete();
    return check(offline.setup(), offline.applied).workloads.at(0);
  };
  const CheckedWorkload refused = live(pod);
  ASSERT_EQ(counts(refused), "rejected 0 0 1");
  EXPECT_EQ(refused.refusal->message, R"(namespaces "shop" not found)");
  EXPECT_THAT(refused.fixes.at(0).commands, ElementsAre("kubectl create namespace shop"));
  EXPECT_EQ(counts(live(object_yaml("v1", "Namespace", "name: shop") + pod)), "passes 1 0 0");
  EXPECT_EQ(counts(first_of(node_yaml("a"), pod)), "passes 1 0 0");
}

TEST(NoPod, TheTemplateIsStillTried) {
  const Checked large = check_of(node_yaml("a"), workload_yaml("Deployment", "web", {"99", 0}));
  EXPECT_THAT(doubts(large), HasSubstr("since it asks for no pods"));
  EXPECT_EQ(large.warnings.at(0).code, "NextPodPending");
  EXPECT_THAT(check_of(node_yaml("a"), workload_yaml("Deployment", "web", {"1", 0})).warnings, IsEmpty());
}

TEST(StuckPod, CheckSaysToDeleteItAloneOrWithAPatch) {
  const std::string cluster = node_yaml("a") + running_yaml("StatefulSet", "db", {"9"}, {""});
  const std::vector<Fix> alone = first_of(cluster, workload_yaml("StatefulSet", "db", {"1"})).fixes;
  ASSERT_EQ(alone.size(), 1);
  EXPECT_THAT(alone[0].commands, ElementsAre("kubectl delete pod db-0 -n default"));
  EXPECT_THAT(summaries(first_of(cluster, workload_yaml("StatefulSet", "db", {"8"})).fixes),
              ElementsAre(StartsWith("lower the cpu request of container app to 4; and once the new template "
                                     "is applied, delete the pod db-0")));
}

TEST(StuckPod, ExplainSaysToDeleteItOnlyIfItsControllerDoesNot) {
  for (const auto& [kind, deletions] : {std::pair("StatefulSet", 1U), std::pair("Deployment", 0U)}) {
    Offline offline(node_yaml("a") + running_yaml(kind, "db", {"9"}, {""}), workload_yaml(kind, "db", {"9"}));
    simulation::Setup setup = offline.setup();
    setup.backlog = Backlog::StandsAside;
    const Fix fix = FixSearch(setup).fixes(offline.applied.manifests(), 0).value().at(0);
    EXPECT_THAT(fix.summary, StartsWith("lower the cpu request"));
    EXPECT_EQ(fix.commands.size(), deletions) << kind;
  }
}

}  // namespace
}  // namespace berth
