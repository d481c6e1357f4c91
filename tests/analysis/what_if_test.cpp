#include "analysis/what_if/what_if.h"

#include "offline/offline.h"

namespace berth {
namespace {

WhatIf outcome_if(std::string_view cluster, Scenario scenario) {
  Offline offline(cluster);
  scenario.ns = Symbol("default");
  return what_if(offline.setup(), {}, scenario).value();
}

TEST(Disruption, ADrainMovesAReplicaAndLosesAPodWithNoController) {
  const WhatIf result =
      outcome_if(node_yaml("a") + node_yaml("b") + running_yaml("Deployment", "web", {"1"}, {"a"}) +
                     pod_yaml("bare", {.node = "a"}),
                 {.drain = {"a"}});
  EXPECT_EQ(result.simulation.pods.at(0).node, "b");
  EXPECT_EQ(result.lost_pods.at(0).pod->meta.name, "bare");
  EXPECT_TRUE(result.is_bad_news());
}

TEST(Disruption, NewNodesTakeTheReplicasOfAScaleUp) {
  const std::string cluster = node_yaml("a") + running_yaml("Deployment", "web", {"3"}, {"a"});
  EXPECT_EQ(outcome_if(cluster, {.add_nodes = {"a=1"}, .scale = {"deploy/web=3"}}).simulation.pending(), 1);
  EXPECT_EQ(outcome_if(cluster, {.add_nodes = {"a=2"}, .scale = {"deploy/web=3"}}).simulation.pending(), 0);
}

}  // namespace
}  // namespace berth
