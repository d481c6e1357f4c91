#include "analysis/capacity/capacity.h"

#include "offline/offline.h"

namespace berth {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const std::string kTwoNodes =
    node_yaml("a") + node_yaml("b", {.allocatable = "cpu: 2, memory: 8Gi, pods: 110"});

Headroom headroom_of(std::string_view cluster, std::string_view applied) {
  Offline offline(cluster, applied);
  return capacity(offline.setup(), offline.applied.manifests()).value();
}

TEST(Capacity, ABillionCopiesAreCountedAtOnce) {
  const Headroom room =
      headroom_of(node_yaml("a", {.allocatable = "cpu: 4, memory: 8Gi, pods: 1G"}), pod_yaml("idle"));
  EXPECT_EQ(room.copies, 1'000'000'000);
  EXPECT_EQ(room.shortages.at(0).message, "Too many pods");
}

TEST(Capacity, RulesBetweenTheCopiesHold) {
  EXPECT_EQ(
      headroom_of(kTwoNodes, pod_yaml("web", {.container = "ports: [{containerPort: 80, hostPort: 80}]"}))
          .copies,
      2);
  const std::string apart = "affinity: {podAntiAffinity: " + required_term("web") + "}";
  EXPECT_EQ(headroom_of(kTwoNodes, workload_yaml("Deployment", "web", {.pod_spec = apart})).copies, 2);
  const std::string even =
      "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, "
      "whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";
  EXPECT_THAT(
      headroom_of(kTwoNodes, workload_yaml("Deployment", "web", {.cpu = "1", .pod_spec = even})).nodes,
      ElementsAre(Pair(Symbol("a"), 3), Pair(Symbol("b"), 2)));
}

TEST(Capacity, EachPodOfAStatefulSetNeedsAClaim) {
  const std::string cluster =
      kTwoNodes + quota_yaml("requests.storage: 35Gi") +
      object_yaml("storage.k8s.io/v1", "StorageClass", "name: fast", "provisioner: disk.example.com");
  const std::string claims =
      "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], "
      "storageClassName: fast, resources: {requests: {storage: 10Gi}}}}]";
  const Headroom room = headroom_of(cluster, workload_yaml("StatefulSet", "db", {.spec = claims}));
  EXPECT_EQ(room.copies, 3);
  EXPECT_THAT(room.limited_by, HasSubstr("exceeded quota"));
}

TEST(Capacity, ADaemonSetThatGetsNoRoomIsNamed) {
  for (const auto& [rules, cpu] :
       {std::pair<std::string, std::string>{"", "3"}, {limit_range_yaml("max: {cpu: 1}"), "2"}}) {
    const Headroom room = headroom_of(kTwoNodes + rules, workload_yaml("DaemonSet", "agent", {cpu}) +
                                                             workload_yaml("Deployment", "web", {"100m"}));
    EXPECT_THAT(subjects_in(room.not_judged), Contains("DaemonSet/default/agent"));
  }
}

}  // namespace
}  // namespace berth
