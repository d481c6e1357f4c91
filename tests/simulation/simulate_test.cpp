// Where simulate takes what it worked out for one pod for the next.
#include "base/format.h"
#include "offline/offline.h"
#include "simulation/admitted_pods.h"
#include "simulation/node_template.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

// Each pod's node, or else its message.
std::map<std::string, std::string> fates(std::string_view cluster, std::string_view applied) {
  Offline offline(cluster, applied);
  AdmittedPods admitted = take_in_pods(offline.snapshot, offline.applied.take_manifests());
  Schedulers schedulers(offline.snapshot.cluster(), offline.setup().profiles, 0);
  std::map<std::string, std::string> all;
  for (const Outcome& each : admitted.rejected) all[each.pod->meta.name.str()] = each.message;
  for (const Outcome& each :
       simulate(offline.snapshot.cluster(), schedulers, std::move(admitted.waiting)).pods)
    all[each.pod->meta.name.str()] = each.node.empty() ? each.message : each.node.str();
  return all;
}

TEST(Replicas, EachIsJudgedForItsOwnNameLabelsAndQuota) {
  EXPECT_THAT(fates(node_yaml("a") + quota_yaml("pods: 2"), pod_yaml("first") + pod_yaml("Second") +
                                                                pod_yaml("third", {.labels = "app: '-'"}) +
                                                                pod_yaml("fourth") + pod_yaml("fifth")),
              ElementsAre(Pair("Second", HasSubstr(R"(Pod "Second" is invalid: metadata.name)")),
                          Pair("fifth", HasSubstr(R"(pods "fifth" is forbidden: exceeded quota)")),
                          Pair("first", "a"), Pair("fourth", "a"),
                          Pair("third", HasSubstr(R"(Pod "third" is invalid: metadata.labels)"))));
}

TEST(Replicas, EachMeetsTheRulesOfItsOwnNamespace) {
  EXPECT_THAT(fates(node_yaml("a") + limit_range_yaml("min: {cpu: 3}"),
                    pod_yaml("second", {.requests = "cpu: 2", .meta = "namespace: other"}) +
                        pod_yaml("first", {.requests = "cpu: 2"})),
              ElementsAre(Pair("first", HasSubstr("minimum cpu usage")), Pair("second", "a")));
}

TEST(Replicas, ThoseThatDifferOnlyInAmountsAreEachJudgedByTheirOwn) {
  const auto sized = [](std::string_view name, std::string_view request, std::string_view limit) {
    return object_yaml("v1", "Pod", fmt::format("name: {}", name),
                       fmt::format("spec: {{containers: [{{name: app, image: app, resources: "
                                   "{{requests: {{cpu: {}}}, limits: {{cpu: {}}}}}}}]}}",
                                   request, limit));
  };
  const std::string pods = sized("a", "100m", "1") + sized("b", "200m", "1") + sized("c", "2", "1") +
                           sized("d", "300m", "1") + sized("e", "900", "900") + sized("F", "400m", "1");
  EXPECT_THAT(fates(node_yaml("one"), pods),
              ElementsAre(Pair("F", HasSubstr("metadata.name")), Pair("a", "one"), Pair("b", "one"),
                          Pair("c", HasSubstr("less than or equal to cpu limit")), Pair("d", "one"),
                          Pair("e", HasSubstr("Insufficient cpu"))));
  EXPECT_THAT(fates(node_yaml("one") + limit_range_yaml("max: {cpu: 2}"), pods).at("e"),
              HasSubstr("maximum cpu usage"));
}

TEST(Replicas, OneThatDiffersOnlyInALabelDoesNotShareAFailure) {
  const std::string host = pod_yaml(
      "host", {.node = "a", .spec = "affinity: {podAntiAffinity: " + required_term("shunned") + "}"});
  EXPECT_THAT(fates(node_yaml("a") + host, pod_yaml("p", {.labels = "app: shunned"}) +
                                               pod_yaml("q", {.labels = "app: shunned"}) +
                                               pod_yaml("r", {.labels = "app: welcome"})),
              ElementsAre(Pair("p", HasSubstr("anti-affinity")), Pair("q", HasSubstr("anti-affinity")),
                          Pair("r", "a")));
}

TEST(NodeTemplate, GivesANewNodeItsOwnNameAndNoneOfItsModelsTroubles) {
  Offline offline(node_yaml("a", {.labels = "zone: east, topology.example.com/node: a",
                                  .spec = "unschedulable: true, taints: [{key: gpu, effect: NoSchedule}, "
                                          "{key: node.kubernetes.io/unreachable, effect: NoExecute}]"}));
  Cluster& cluster = offline.snapshot.cluster();
  NodeTemplate::like(cluster, cluster.nodes()[cluster.nodes().find(Symbol("a"))])
      .add_to(cluster, Symbol("b"));
  const Node& made = cluster.nodes()[cluster.nodes().find(Symbol("b"))];
  EXPECT_EQ(Selector::of(*made.meta.labels).text(),
            "kubernetes.io/hostname=b,topology.example.com/node=b,zone=east");
  EXPECT_THAT(made.taints, ElementsAre(testing::Property(&Taint::text, "gpu:NoSchedule")));
  EXPECT_FALSE(made.unschedulable);
}

}  // namespace
}  // namespace berth
