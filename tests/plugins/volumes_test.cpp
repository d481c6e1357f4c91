// The volume plugins, on three nodes: a and b in zone east, and c in zone west.
#include <gmock/gmock.h>

#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/engine.h"
#include "support/storage_yaml.h"

namespace berth {
namespace {

using namespace storage_yaml;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kLocal = delayed_class("local", "kubernetes.io/no-provisioner");
const std::string kCloud = delayed_class("cloud", "disk");
const std::string kEphemeral = "ephemeral: {volumeClaimTemplate: {}}";
const std::string kData = bound_claim("data", "pv") + volume("pv", "", "1Gi");
const std::string kOther = bound_claim("other", "pv-other") + volume("pv-other", "", "1Gi");

std::string node(Text name, const std::string& labels = "") { return node_yaml(name, {.labels = labels}); }

const std::string kNodes = node("a", "topology.kubernetes.io/zone: east") +
                           node("b", "topology.kubernetes.io/zone: east") +
                           node("c", "topology.kubernetes.io/zone: west");

// As "a b".
std::string feasible(World& world, const std::string& pod) { return join(world.judge(pod).feasible, " "); }

// Decides and assumes. Gives "node claim=volume...", or the message.
std::string place(World& world, const std::string& pod) {
  const Decision decision = world.engine().decide(pod_of(pod));
  if (decision.failure) return decision.message();
  world.cluster().assume(decision.placement);
  std::string text = decision.placement.node.str();
  for (const auto& [claim, volume] : decision.placement.volumes)
    text += " " + claim.name.str() + "=" + volume.str();
  return text;
}

struct Case {
  std::string rule;
  std::string objects;
  std::vector<std::string> volumes;
  std::string feasible;
  // Of the last node that fails.
  std::string message;
  std::string detail;
};

void check(const std::vector<Case>& cases, Text more_spec = "") {
  for (const Case& each : cases) {
    SCOPED_TRACE(each.rule);
    World world(kNodes + each.objects);
    const std::string yaml = pod_using("web", each.volumes, more_spec);
    EXPECT_EQ(feasible(world, yaml), each.feasible);
    std::string message;
    std::string detail;
    for (const NodeVerdict& verdict : world.engine().explain(pod_of(yaml)).nodes) {
      if (verdict.reasons.empty()) continue;
      message = verdict.reasons.front().reason.message();
      detail = verdict.reasons.front().detail.text;
    }
    if (!each.message.empty()) {
      EXPECT_EQ(message, each.message);
    }
    if (!each.detail.empty()) {
      EXPECT_EQ(detail, each.detail);
    }
  }
}

TEST(VolumeBinding, AMigratedDiskIsJudgedByItsDriversZoneKey) {
  const std::string beta_zone = "failure-domain.beta.kubernetes.io/zone";
  const std::string zone = "topology.kubernetes.io/zone";
  const auto disk = [](Text source, Text affinity, Text labels = "") {
    return bound_claim("data", "pv") + object("v1", "PersistentVolume",
                                              fmt::format("pv, labels: {{{}}}", labels),
                                              fmt::format("spec: {{{}, {}}}", source, affinity));
  };
  // d and e have migrated, and only the driver labels their zones. f has not, and has the driver's label too.
  const auto nodes = [](Text plugin, const std::string& key) {
    const std::string migrated = fmt::format(
        ", annotations: {{storage.alpha.kubernetes.io/migrated-plugins: 'x,kubernetes.io/{}'}}", plugin);
    return node("d", key + ": east") + limit("d" + migrated, 9) + node("e", key + ": west") +
           limit("e" + migrated, 9) + node("f", key + ": east") + limit("f", 9);
  };
  const std::string ebs = "awsElasticBlockStore: {volumeID: vol-1}";
  const std::string aws = nodes("aws-ebs", "topology.ebs.csi.aws.com/zone");
  const std::string in_region = fmt::format(
      "nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [{{key: {}, operator: In, values: "
      "[east]}}, "
      "{{key: failure-domain.beta.kubernetes.io/region, operator: In, values: [eu]}}]}}]}}}}",
      beta_zone);
  const std::vector<std::string> data{uses("data")};
  check({
      {"the old key", aws + disk(ebs, only_on("east", beta_zone)), data, "d"},
      {"today's key", aws + disk(ebs, only_on("east", zone)), data, "a b d"},
      {"a label in place of an affinity", aws + disk(ebs, "", beta_zone + ": north__east"), data, "a b d f",
       "node(s) didn't match PersistentVolume's node affinity",
       "cannot reach volume pv of claim data, which needs topology.ebs.csi.aws.com/zone in (north,east)"},
      {"a label beside an affinity", aws + disk(ebs, only_on("d, e, f"), zone + ": west"), data, "e f"},
      {"the old region becomes today's",
       aws + node("e", "topology.ebs.csi.aws.com/zone: east, topology.kubernetes.io/region: eu") +
           disk(ebs, in_region),
       data, "e"},
      {"no zone at all", aws + disk(ebs, ""), data, "a b c d e f"},
      {"GCE",
       nodes("gce-pd", "topology.gke.io/zone") +
           disk("gcePersistentDisk: {pdName: d}", only_on("west", beta_zone)),
       data, "e"},
      {"Cinder",
       nodes("cinder", "topology.cinder.csi.openstack.org/zone") +
           disk("cinder: {volumeID: d}", only_on("west", beta_zone)),
       data, "e"},
      {"Azure's keys stay",
       nodes("azure-disk", "topology.disk.csi.azure.com/zone") +
           disk("azureDisk: {diskName: d}", only_on("west", zone)),
       data, "c"},
      {"another plugin's migration",
       nodes("gce-pd", "topology.ebs.csi.aws.com/zone") + disk(ebs, only_on("west", zone)), data, "c"},
  });
}

TEST(VolumeBinding, AnUnboundClaimSeeksAVolumeEachTimeThatItIsNamed) {
  const std::vector<std::string> twice{uses("data"), uses("data")};
  const std::string one =
      kLocal + claim("data", "local", "1Gi") + volume("small", "local", "1Gi", only_on("a, b"));
  const std::string two = one + volume("large", "local", "2Gi", only_on("b"));
  check({
      {"one volume is too few", one + volume("far", "local", "1Gi", only_on("c")), twice, "",
       "node(s) didn't find available persistent volumes to bind",
       "has no free volume that suits claim data (1Gi of class local) once more, as the pod names it in more "
       "than one volume, and the class provisions none"},
      {"two will do", two, twice, "b"},
      {"so will a provisioner", kCloud + claim("data", "cloud", "1Gi"), twice, "a b c"},
      {"a bound claim seeks none", kData, twice, "a b c"},
  });
  World world(kNodes + two);
  EXPECT_EQ(place(world, pod_using("web", twice)), "b data=small");
}

TEST(VolumeRestrictions, SomeVolumesCannotBeShared) {
  const auto on_a = [](const std::string& source) { return pod_using("held", {source}, "nodeName: a"); };
  const std::string gce = "gcePersistentDisk: {pdName: d}";
  const std::string gce_read = "gcePersistentDisk: {pdName: d, readOnly: true}";
  const std::string ebs_read = "awsElasticBlockStore: {volumeID: d, readOnly: true}";
  const std::string rbd = "rbd: {image: d, monitors: [m1, m2]}";
  const std::string sole =
      bound_claim("data", "pv", "accessModes: [ReadWriteOncePod]") + volume("pv", "", "1Gi");
  check({
      {"a writer excludes a reader",
       on_a(gce),
       {gce_read},
       "b c",
       "node(s) had no available disk",
       "has disk d in use by default/held"},
      {"readers share", on_a(gce_read), {gce_read}, "a b c"},
      {"readers of an EBS disk do not", on_a(ebs_read), {ebs_read}, "b c"},
      {"one name in two clouds is two disks", on_a(gce), {ebs_read}, "a b c"},
      {"an RBD image behind a shared monitor",
       on_a(rbd),
       {"rbd: {image: d, pool: rbd, monitors: [m2]}"},
       "b c"},
      {"an RBD image of other monitors", on_a(rbd), {"rbd: {image: d, monitors: [m3]}"}, "a b c"},
      {"a missing claim", "", {uses("data")}, "", R"(persistentvolumeclaim "data" not found)"},
      {"an unused ReadWriteOncePod claim", sole, {uses("data")}, "a b c"},
      {"a used one",
       sole + on_a(uses("data")),
       {uses("data")},
       "",
       "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by "
       "another pod",
       "cannot mount claim data, which is ReadWriteOncePod and in use by default/held on a"},
      {"its user's node is gone",
       sole + pod_using("held", {uses("data")}, "nodeName: gone"),
       {uses("data")},
       "a b c"},
  });
}

TEST(VolumeRestrictions, OnlyTheUserOfAReadWriteOncePodClaimIsPreemptedForIt) {
  World world(
      kNodes + bound_claim("data", "pv", "accessModes: [ReadWriteOncePod]") + volume("pv", "", "1Gi") +
      pod_using("user", {uses("data")}, "nodeName: b") + pod_using("bystander", {}, "nodeName: b") +
      object("v1", "Pod", "namesake, namespace: lab",
             "spec: {nodeName: a, containers: [{name: c}], volumes: [{name: v, " + uses("data") + "}]}"));
  const Verdict verdict = world.judge(pod_using("web", {uses("data")}, "priority: 1"));
  EXPECT_EQ(verdict.nominated, "b");
  EXPECT_THAT(verdict.victims, testing::ElementsAre("user"));
}

TEST(NodeVolumeLimits, ADriverAttachesOnlySoManyVolumes) {
  const std::string held = kOther + pod_using("held", {uses("other")}, "nodeName: a");
  const std::string portworx = "portworxVolume: {volumeID: p}";
  check({
      {"a full node",
       kData + held + limit("a", 1) + limit("b", 1),
       {uses("data")},
       "b c",
       "node(s) exceed max volume count",
       "holds 1 of at most 1 volume of disk, and the pod adds 1"},
      {"a volume that is there already, even past the limit", held + limit("a", 0), {uses("other")}, "a b c"},
      {"a volume named twice", kData + limit("a", 1), {uses("data"), uses("data")}, "a b c"},
      {"another driver's limit", kData + limit("a", 0, "tape"), {uses("data")}, "a b c"},
      {"a claim with no volume yet",
       kCloud + claim("new", "cloud", "1Gi") + held + limit("a", 1),
       {uses("new")},
       "b c"},
      {"an attachment with no pod",
       kData + kOther + attachment("x", "pv-other", "a") + limit("a", 1),
       {uses("data")},
       "b c"},
      {"an attachment with its pod",
       kData + held + attachment("x", "pv-other", "a") + limit("a", 2),
       {uses("data")},
       "a b c"},
      {"the pod's own volume, merely attached, counts twice",
       kData + attachment("x", "pv", "a") + limit("a", 1),
       {uses("data")},
       "b c"},
      {"an in-tree disk", limit("a", 0, "ebs.csi.aws.com"), {"awsElasticBlockStore: {volumeID: d}"}, "b c"},
      {"Portworx only where it is migrated",
       limit("a", 0, "pxd.portworx.com") +
           limit("b, annotations: {storage.alpha.kubernetes.io/migrated-plugins: "
                 "kubernetes.io/portworx-volume}",
                 0, "pxd.portworx.com"),
       {portworx},
       "a c"},
  });
}

TEST(NodeVolumeLimits, VictimsFreeTheirSlotsAndNomineesTakeThem) {
  World world(kNodes + kData + kOther + limit("a", 1) + limit("b", 0) + limit("c", 0));
  const std::string web = pod_using("web", {uses("data")}, "priority: 1");
  const PodPtr nominee = pod_of(pod_using("nominee", {uses("other")}, "priority: 1"));
  world.cluster().nominate(nominee, Symbol("a"));
  EXPECT_EQ(feasible(world, web), "");
  world.cluster().nominate(nominee, {});
  world.put(pod_using("held", {uses("other")}, "nodeName: a"));
  EXPECT_EQ(world.judge(web).nominated, "a");
}

TEST(VolumeBinding, SomeClaimsKeepAPodOffEveryNode) {
  const std::string unbound = "pod has unbound immediate PersistentVolumeClaims";
  const std::string waits = "claim data must be bound before the pod can be placed: ";
  const auto owned_by = [](Text uid) {
    return claim(fmt::format("web-v0, ownerReferences: [{{controller: true, uid: {}}}]", uid), "cloud",
                 "1Gi");
  };
  check({
      {"an immediate class",
       storage_object("StorageClass", "now", "provisioner: disk") + claim("data", "now", "1Gi"),
       {uses("data")},
       "",
       unbound,
       waits + "its StorageClass now has volumeBindingMode Immediate"},
      {"a missing class",
       claim("data", "gp9", "1Gi"),
       {uses("data")},
       "",
       unbound,
       waits + "its StorageClass gp9 does not exist"},
      {"half bound", kCloud + claim("data", "cloud", "1Gi", "volumeName: pv"), {uses("data")}, "", unbound},
      {"lost",
       object("v1", "PersistentVolumeClaim", "data", "spec: {volumeName: pv}, status: {phase: Lost}"),
       {uses("data")},
       "",
       R"(persistentvolumeclaim "data" bound to non-existent persistentvolume "pv")"},
      {"being deleted",
       claim("data, deletionTimestamp: '2026-01-01T00:00:00Z'", "", "1Gi"),
       {uses("data")},
       "",
       R"(persistentvolumeclaim "data" is being deleted)"},
      {"bound to nothing",
       bound_claim("data", "pv"),
       {uses("data")},
       "",
       R"(persistentvolume "pv" not found)"},
      {"ephemeral and not made yet",
       "",
       {kEphemeral},
       "",
       R"(waiting for ephemeral volume controller to create the persistentvolumeclaim "web-v0")"},
      {"ephemeral and another pod's",
       kCloud + owned_by("uid-old"),
       {kEphemeral},
       "",
       "PVC default/web-v0 was not created for pod default/web (pod is not owner)"},
      {"ephemeral and its own", kCloud + owned_by("uid-web"), {kEphemeral}, "a b c"},
  });
}

TEST(VolumeBinding, ANodeMustReachAVolumeThatSuitsEachClaim) {
  const std::string data = kLocal + claim("data", "local", "5Gi", "accessModes: [ReadWriteOnce]");
  const auto disk = [](Text metadata, Text size, Text host, Text more = "", Text phase = "Available") {
    return volume(metadata, "local", size,
                  fmt::format("accessModes: [ReadWriteOnce], {}, {}", only_on(host), more), phase);
  };
  const std::string on_a = disk("pv-a", "5Gi", "a");
  check({
      {"a bound volume",
       bound_claim("data", "pv") + volume("pv", "", "1Gi", only_on("b")),
       {uses("data")},
       "b",
       "node(s) didn't match PersistentVolume's node affinity",
       "cannot reach volume pv of claim data, which needs kubernetes.io/hostname=b"},
      {"matchFields is not looked at",
       bound_claim("data", "pv") + volume("pv", "", "1Gi",
                                          "nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: "
                                          "[{key: metadata.name, operator: In, values: [a]}]}]}}"),
       {uses("data")},
       "a b c"},
      {"too small",
       data + on_a + disk("pv-b", "4Gi", "b"),
       {uses("data")},
       "a",
       "node(s) didn't find available persistent volumes to bind",
       "has no free volume that suits claim data (5Gi of class local), and the class provisions none"},
      {"released, or another claim's",
       data + on_a + disk("pv-b", "5Gi", "b", "", "Released") +
           disk("pv-c", "5Gi", "c", "claimRef: {namespace: lab, name: data}"),
       {uses("data")},
       "a"},
      {"another volume mode or access mode",
       data + on_a + disk("pv-b", "5Gi", "b", "volumeMode: Block") +
           volume("pv-c", "local", "5Gi", "accessModes: [ReadOnlyMany]"),
       {uses("data")},
       "a"},
      {"a selector",
       kLocal + claim("data", "local", "1Gi", "selector: {matchLabels: {tier: fast}}") + on_a +
           disk("pv-b, labels: {tier: fast}", "5Gi", "b"),
       {uses("data")},
       "b"},
      {"a volume set aside ends the search",
       data + on_a + disk("pv-b", "5Gi", "b", "claimRef: {namespace: default, name: data}"),
       {uses("data")},
       "b",
       "",
       "cannot reach volume pv-b, which is set aside for claim data (5Gi of class local), and the class "
       "provisions none"},
      {"unless it was for an earlier claim of that name",
       data + on_a + disk("pv-b", "5Gi", "b", "claimRef: {namespace: default, name: data, uid: old}"),
       {uses("data")},
       "a"},
      {"two claims need two volumes",
       data + claim("logs", "local", "1Gi") + disk("pv-ab", "5Gi", "a, b") + disk("pv-b", "1Gi", "b"),
       {uses("data"), uses("logs")},
       "b"},
  });
}

TEST(VolumeBinding, AVolumeIsProvisionedOnlyWhereTheClassAndItsCapacityAllow) {
  const std::string data = claim("data", "cloud", "5Gi");
  const std::string only_c = delayed_class(
      "cloud", "disk",
      "allowedTopologies: [{matchLabelExpressions: [{key: kubernetes.io/hostname, values: [c]}]}]");
  const std::string tracked = kCloud + storage_object("CSIDriver", "disk", "spec: {storageCapacity: true}") +
                              data + capacity("on-a", "cloud", "kubernetes.io/hostname: a", "capacity: 5Gi");
  check({
      {"anywhere", kCloud + data, {uses("data")}, "a b c"},
      {"allowed topologies, or a free volume",
       only_c + data + volume("pv", "cloud", "5Gi", only_on("a")),
       {uses("data")},
       "a c",
       "",
       "has no free volume that suits claim data (5Gi of class cloud), and the class provisions only for "
       "kubernetes.io/hostname=c"},
      {"already selected",
       kCloud + claim("data, annotations: {volume.kubernetes.io/selected-node: b}", "cloud", "1Gi"),
       {uses("data")},
       "b",
       "",
       "is not b, for which claim data is being provisioned"},
      {"no capacity reported",
       tracked,
       {uses("data")},
       "a",
       "node(s) did not have enough free storage",
       "reports no storage capacity for claim data (5Gi of class cloud)"},
      {"the largest volume outranks the capacity",
       tracked +
           capacity("on-c", "cloud", "kubernetes.io/hostname: c", "capacity: 1Ti, maximumVolumeSize: 4Gi"),
       {uses("data")},
       "a",
       "",
       "can provision at most 4Gi for claim data (5Gi of class cloud)"},
      {"claims are not added up", tracked + claim("logs", "cloud", "5Gi"), {uses("data"), uses("logs")}, "a"},
      {"a driver that does not track capacity",
       kCloud + data + capacity("on-a", "cloud", "kubernetes.io/hostname: a", "capacity: 1Gi"),
       {uses("data")},
       "a b c"},
  });
}

TEST(VolumeBinding, ANodeMayFailForABoundAndAnUnboundClaimAtOnce) {
  World world(kNodes + kLocal + bound_claim("data", "pv") + volume("pv", "", "1Gi", only_on("b")) +
              claim("logs", "local", "1Gi"));
  EXPECT_THAT(place(world, pod_using("web", {uses("data"), uses("logs")})),
              StartsWith("0/3 nodes are available: 2 node(s) didn't match PersistentVolume's node affinity, "
                         "3 node(s) didn't find available persistent volumes to bind."));
}

TEST(VolumeBinding, TheSmallestVolumeIsChosenAndIsTakenUntilItsPodIsForgotten) {
  World world(kNodes + kLocal + volume("large", "local", "9Gi", only_on("a")) +
              volume("small", "local", "2Gi", only_on("a")) + claim("one", "local", "1Gi") +
              claim("two", "local", "1Gi") + claim("three", "local", "1Gi"));
  EXPECT_EQ(place(world, pod_using("first", {uses("one")})), "a one=small");
  EXPECT_EQ(place(world, pod_using("sharer", {uses("one")})), "a one=small");
  EXPECT_EQ(place(world, pod_using("second", {uses("two")})), "a two=large");
  world.cluster().forget({Symbol("default"), Symbol("first")});
  EXPECT_THAT(place(world, pod_using("third", {uses("three")})),
              HasSubstr("3 node(s) didn't find available"));
  world.cluster().forget({Symbol("default"), Symbol("sharer")});
  EXPECT_EQ(place(world, pod_using("third", {uses("three")})), "a three=small");
}

TEST(VolumeBinding, PodsThatShareAClaimBeingProvisionedFollowTheFirst) {
  World world(kNodes + kCloud + claim("data", "cloud", "1Gi"));
  EXPECT_EQ(place(world, pod_using("first", {uses("data")}, "nodeSelector: {kubernetes.io/hostname: c}")),
            "c data=");
  EXPECT_EQ(feasible(world, pod_using("second", {uses("data")})), "c");
}

TEST(VolumeBinding, AChosenVolumeCountsAgainstItsOwnDriversLimit) {
  World world(kNodes + kData + kLocal + claim("new", "local", "1Gi") +
              volume("free", "local", "1Gi", only_on("a")) + limit("a", 1));
  EXPECT_EQ(place(world, pod_using("first", {uses("new")})), "a new=free");
  EXPECT_EQ(feasible(world, pod_using("second", {uses("data")})), "b c");
}

TEST(VolumeZone, APodStaysInTheZonesOfItsVolumes) {
  const auto labelled = [](const std::string& label) {
    return bound_claim("data", "pv") + volume("pv, labels: {" + label + "}", "", "1Gi");
  };
  const std::string zone = "topology.kubernetes.io/zone: ";
  const std::string beta = "failure-domain.beta.kubernetes.io/zone: ";
  check({
      {"one zone",
       labelled(zone + "east"),
       {uses("data")},
       "a b",
       "node(s) had no available volume zone",
       "is outside the zone of claim data: its volume pv is labelled topology.kubernetes.io/zone=east"},
      {"several", labelled(zone + "north__west"), {uses("data")}, "c"},
      {"a malformed list is ignored", labelled(zone + "north____west"), {uses("data")}, "a b c"},
      {"a node with no zone", labelled(zone + "west") + node("a"), {uses("data")}, "a c"},
      {"the beta key falls back",
       labelled(beta + "west") + node("a", beta + "west, " + zone + "east"),
       {uses("data")},
       "a c"},
      {"the stable key does not", labelled(zone + "west") + node("a", beta + "west"), {uses("data")}, "c"},
  });
}

}  // namespace
}  // namespace berth
