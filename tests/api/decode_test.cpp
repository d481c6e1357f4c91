#include "api/decode/decode.h"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "api/core/node.h"
#include "api/core/pod.h"
#include "base/random.h"
#include "input/documents.h"
#include "support/rooms.h"

namespace berth {
namespace {

using testing::HasSubstr;

Decoded decode_yaml(Kind kind, std::string_view yaml) {
  return decode_object(kind, parse_documents(yaml, "test.yaml").value().at(0).root());
}

// The files in tests/api/wire are one pod and one node as kube-apiserver 1.34.3 served them, out of their
// envelope.
std::string served(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream("tests/api/wire/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

void expect_same(const ObjectMeta& a, const ObjectMeta& b) {
  EXPECT_TRUE(std::tie(a.ns, a.name, a.uid, a.resource_version, a.generation, a.created, a.terminating) ==
              std::tie(b.ns, b.name, b.uid, b.resource_version, b.generation, b.created, b.terminating));
  EXPECT_TRUE(std::tie(a.labels, a.annotations, a.controller) ==
              std::tie(b.labels, b.annotations, b.controller));
}

TEST(Decoding, GivesTheSamePodFromProtobufAndFromJson) {
  const Decoded wire = decode_protobuf(Kind::Pod, served("pod.pb"));
  const Decoded tree = decode_yaml(Kind::Pod, served("pod.json"));
  ASSERT_FALSE(wire.problem || tree.problem);
  const Pod& a = *as<Pod>(wire.object);
  const Pod& b = *as<Pod>(tree.object);
  expect_same(a.meta, b.meta);
  EXPECT_TRUE(a.spec == b.spec);
  EXPECT_EQ(a.spec->volumes.size(), 9);
  EXPECT_EQ(a.priority(), -10);
  EXPECT_EQ(a.node_name, "node-a");
  EXPECT_TRUE(a.meta.terminating && a.status.preempted && a.status.resize_infeasible);
  EXPECT_EQ(a.status.containers->size(), 2);
  const auto status = [](const PodStatus& s) {
    return std::tie(s.phase, s.start_time, s.nominated_node, s.scheduled, s.containers, s.resource_claims);
  };
  EXPECT_TRUE(status(a.status) == status(b.status));
}

TEST(Decoding, GivesTheSameNodeFromProtobufAndFromJson) {
  const auto a = as<Node>(decode_protobuf(Kind::Node, served("node.pb")).object);
  const auto b = as<Node>(decode_yaml(Kind::Node, served("node.json")).object);
  expect_same(a->meta, b->meta);
  EXPECT_TRUE(std::tie(a->taints, a->allocatable, a->conditions, a->images) ==
              std::tie(b->taints, b->allocatable, b->conditions, b->images));
  EXPECT_TRUE(a->unschedulable);
  EXPECT_EQ(a->allocatable.get(resource::cpu()).millis(), 3910);
}

// A field of protobuf with a short string or message.
std::string wire_field(int number, const std::string& content) {
  const int tag = number * 8 + 2;
  std::string bytes;
  if (tag >= 128) bytes += static_cast<char>(tag % 128 + 128);
  bytes += static_cast<char>(tag >= 128 ? tag / 128 : tag);
  return bytes + static_cast<char>(content.size()) + content;
}

TEST(Decoding, ReadsTheFieldsOfLaterReleasesFromProtobuf) {
  const auto pod_with = [](const std::string& container, const std::string& spec,
                           const std::string& status = "") {
    const Decoded decoded =
        decode_protobuf(Kind::Pod, wire_field(1, wire_field(1, "web")) +
                                       wire_field(2, wire_field(2, wire_field(1, "app") + container) + spec) +
                                       wire_field(3, status));
    EXPECT_FALSE(decoded.problem);
    return as<Pod>(decoded.object);
  };
  EXPECT_EQ(as<Pod>(decode_protobuf(Kind::Pod, served("pod.pb")).object)->spec->unknown_field, "");
  EXPECT_EQ(pod_with("", wire_field(43, wire_field(1, "train")))->spec->gang.name, "train");
  EXPECT_EQ(pod_with("", wire_field(45, "set"))->spec->unknown_field, "45 of spec");
  EXPECT_EQ(pod_with("", wire_field(45, ""))->spec->unknown_field, "");
  EXPECT_EQ(pod_with("", wire_field(22, wire_field(6, "set")))->spec->unknown_field, "6 of tolerations");
  EXPECT_TRUE(pod_with(wire_field(25, wire_field(1, "RestartAllContainers")), "")
                  ->spec->containers[0]
                  .may_restart_all);
  EXPECT_TRUE(
      pod_with(wire_field(9, wire_field(8, "noexec")), "")->spec->containers[0].has_bind_mount_options);
  EXPECT_EQ(pod_with("", wire_field(1, wire_field(2, wire_field(30, wire_field(1, "model:1")))))
                ->spec->volume_images.at(0),
            "model:1");

  const std::string cpu = wire_field(1, "cpu") + wire_field(2, wire_field(1, "3"));
  const PodPtr resized = pod_with("", "", wire_field(19, cpu) + wire_field(20, wire_field(2, cpu)));
  EXPECT_EQ(resized->status.containers->at(0).allocated.get(resource::cpu()).millis(), 3000);
  EXPECT_EQ(resized->status.containers->at(0).requests.get(resource::cpu()).millis(), 3000);

  const std::string status = wire_field(14, "Shiny") + wire_field(7, wire_field(7, "v1.36.1"));
  const auto node = as<Node>(decode_protobuf(Kind::Node, wire_field(3, status)).object);
  EXPECT_EQ(node->declared_features->at(0), "Shiny");
  EXPECT_EQ(node->kubelet_version, "v1.36.1");
}

TEST(Decoding, TakesDamagedProtobufAsAProblemAndNeverCrashes) {
  const std::string whole = served("pod.pb");
  EXPECT_TRUE(decode_protobuf(Kind::Pod, whole.substr(0, whole.size() - 1)).problem);
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    std::string bytes = whole;
    const size_t at = random.below(bytes.size());
    bytes[at] = static_cast<char>(random.next());
    EXPECT_NE(decode_protobuf(Kind::Pod, bytes).object, nullptr);
  }
}

TEST(Decoding, LetsReplicasShareASpecDespiteWhatSchedulingDoesNotRead) {
  const auto replica = [](const std::string& id) {
    return as<Pod>(
        decode_yaml(Kind::Pod,
                    "metadata: {name: web-" + id + "}\nspec: {nodeName: node-" + id +
                        ", volumes: [{name: token-" + id +
                        ", projected: {}}], containers: [{name: web, env: [{name: ID, value: " + id + "}]}]}")
            .object);
  };
  EXPECT_TRUE(replica("a")->spec == replica("b")->spec);
}

TEST(Decoding, AppliesTheApiDefaults) {
  const auto pod = as<Pod>(decode_yaml(Kind::Pod, R"(
metadata: {name: web}
spec:
  containers: [{name: web, resources: {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 0.0001}}}]
)")
                               .object);
  EXPECT_EQ(pod->meta.ns, "default");
  EXPECT_EQ(pod->spec->scheduler_name, "default-scheduler");
  EXPECT_EQ(pod->spec->containers[0].resources.requests.get(resource::cpu()).text(), "1m");
  EXPECT_EQ(pod->spec->containers[0].resources.requests.get(resource::memory()).text(), "1Gi");
  const auto node =
      as<Node>(decode_yaml(Kind::Node, "metadata: {name: a}\nstatus: {capacity: {cpu: 2}}").object);
  EXPECT_EQ(node->allocatable.get(resource::cpu()).units(), 2);
}

TEST(Decoding, NamesTheLineAndTheFieldOfAFaultAndReadsTheRest) {
  const std::pair<std::string, std::string> cases[] = {
      {"overhead: {memory: 512mb}", "line 5: spec.overhead[memory]: \"512mb\" is not a quantity"},
      {"overhead: {cpu: -1}", "line 5: spec.overhead[cpu]: must be greater than or equal to 0"},
      {"nodeSelector: {gpu: true}",
       "line 5: spec.nodeSelector[gpu]: expected a string, found a boolean; put it in quotes"},
      {"tolerations: {key: a}", "line 5: spec.tolerations: expected a list, found a map"},
      {"tolerations: [{effect: NoSchedul}]",
       "line 5: spec.tolerations[0].effect: unsupported value \"NoSchedul\""},
      {"priority: 3000000000", "line 5: spec.priority: 3000000000 does not fit in 32 bits"},
      {"topologySpreadConstraints: [{}]",
       "line 5: spec.topologySpreadConstraints[0].maxSkew: must be greater than zero"},
  };
  for (const auto& [field, error] : cases) {
    const Decoded decoded = decode_yaml(
        Kind::Pod, "metadata: {name: web}\nspec:\n  nodeName: a\n  containers: [{name: web}]\n  " + field);
    EXPECT_THAT(decoded.problem.value_or(Error()).text(), HasSubstr(error));
    EXPECT_EQ(as<Pod>(decoded.object)->node_name, "a");
  }
}

TEST(Decoding, AFaultInAPodsStatusCostsOnlyItsField) {
  const std::pair<std::string, std::string> cases[] = {
      {"phase: Evicted", R"(status.phase: unsupported value "Evicted")"},
      {"phase: 7", "status.phase: expected a string"},
      {"startTime: 10000-01-01T22:59:59Z", "status.startTime: "},
      {"containerStatuses: [{name: web, resources: {requests: {cpu: -1}}}]",
       "requests[cpu]: must be greater"},
  };
  for (const auto& [field, error] : cases) {
    const Decoded decoded = decode_yaml(
        Kind::Pod,
        "metadata: {name: web}\nspec: {containers: [{name: web}]}\nstatus:\n  nominatedNodeName: a\n  " +
            field);
    const Pod& pod = *as<Pod>(decoded.object);
    EXPECT_FALSE(decoded.problem) << field;
    EXPECT_THAT(decoded.unread.value_or(Error()).cause, HasSubstr(error));
    EXPECT_EQ(pod.status.nominated_node, "a");
    EXPECT_EQ(pod.status.phase == PodStatus::Phase::Unknown, field.starts_with("phase"));
  }
}

TEST(Decoding, OnlyWhatATenantCouldHaveStoredIsUsableInSpiteOfAProblem) {
  const auto limits = [](const std::string& meta, const std::string& least) {
    return decode_yaml(Kind::LimitRange,
                       "metadata: " + meta + "\nspec: {limits: [{min: {cpu: " + least + "}}]}");
  };
  EXPECT_TRUE(limits("{name: a, uid: u}", "-1").problem);
  EXPECT_TRUE(limits("{name: a, uid: u}", "-1").is_usable());
  EXPECT_FALSE(limits("{name: a}", "-1").is_usable());
  EXPECT_FALSE(limits("{name: a, uid: u}", "2 cores").is_usable());
  const auto pod = [](const std::string& spec) {
    return decode_yaml(Kind::Pod, "metadata: {name: a, uid: u}\nspec: " + spec);
  };
  EXPECT_TRUE(pod("{nodeName: a, containers: [{}], preemptionPolicy: New}").is_usable());
  EXPECT_FALSE(pod("{containers: [{}], preemptionPolicy: New}").is_usable());
  EXPECT_FALSE(pod("{nodeName: a}").is_usable());
  EXPECT_FALSE(
      decode_yaml(Kind::Node, "metadata: {name: a, uid: u}\nspec: {taints: [{effect: New}]}").is_usable());
}

TEST(Kinds, AreFoundByGroupAndNotByNameAlone) {
  for (const KindInfo& each : all_kinds()) {
    EXPECT_EQ(info(each.kind).name, each.name);
    EXPECT_EQ(find_kind(each.api_version, each.name), each.kind);
  }
  EXPECT_EQ(find_kind("extensions/v1beta1", "ReplicaSet"), Kind::ReplicaSet);
  EXPECT_EQ(find_kind("serving.knative.dev/v1", "Service"), std::nullopt);
}

}  // namespace
}  // namespace berth
