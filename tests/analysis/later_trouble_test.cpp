// The warnings about an apply that passes now and hurts later.
#include "analysis/check/check.h"
#include "base/format.h"
#include "offline/offline.h"

namespace berth {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Of an apply that passes.
std::vector<std::string> warned(std::string_view code, std::string_view cluster, std::string_view applied) {
  Offline offline(cluster, applied);
  const Checked result = check(offline.setup(), offline.applied);
  EXPECT_FALSE(Strictness().fails(result));
  std::vector<std::string> messages;
  for (const Warning& each : result.warnings) {
    if (each.code == code) messages.push_back(each.subject + ": " + each.message);
  }
  return messages;
}

std::string autoscaler_yaml(int least, int most, std::string_view kind = "Deployment") {
  return object_yaml("autoscaling/v2", "HorizontalPodAutoscaler", "name: scaler",
                     fmt::format("spec: {{minReplicas: {}, maxReplicas: {}, scaleTargetRef: "
                                 "{{apiVersion: apps/v1, kind: {}, name: web}}}}",
                                 least, most, kind));
}

std::string web_budget_yaml(std::string_view terms, std::string_view name = "keep") {
  return object_yaml("policy/v1", "PodDisruptionBudget", fmt::format("name: {}", name),
                     fmt::format("spec: {{selector: {{matchLabels: {{app: web}}}}, {}}}", terms));
}

const std::string kTwoOfOneCore = workload_yaml("Deployment", "web", {"1", 2});

TEST(AutoscalerRoom, IsTriedWhetherTheAutoscalerOrItsTargetIsApplied) {
  const std::string running = running_yaml("Deployment", "web", {"1", 2}, {"a", "a"});
  for (const int most : {4, 5, 2'000'000'000}) {
    const std::string scaler = autoscaler_yaml(1, most);
    for (const auto& [cluster, applied] : {std::pair(std::string(), kTwoOfOneCore + scaler),
                                           std::pair(scaler, kTwoOfOneCore), std::pair(running, scaler)}) {
      const std::vector<std::string> messages =
          warned("NoRoomAtMaxReplicas", node_yaml("a") + cluster, applied);
      if (most == 4) {
        EXPECT_THAT(messages, IsEmpty());
      } else {
        EXPECT_THAT(messages,
                    ElementsAre(AllOf(HasSubstr("Deployment/default/web"), HasSubstr("room for 4 pods"),
                                      HasSubstr("Insufficient cpu"))));
      }
    }
  }
}

TEST(AutoscalerRoom, CountsQuotasAndTheRestOfTheApply) {
  const std::string applied = kTwoOfOneCore + autoscaler_yaml(1, 4);
  EXPECT_THAT(warned("NoRoomAtMaxReplicas", node_yaml("a") + quota_yaml("pods: 3"), applied),
              ElementsAre(AllOf(HasSubstr("room for 3 pods"), HasSubstr("exceeded quota"))));
  EXPECT_THAT(
      warned("NoRoomAtMaxReplicas", node_yaml("a"), applied + workload_yaml("Deployment", "db", {"2"})),
      ElementsAre(HasSubstr("room for 2 pods")));
}

TEST(AutoscalerRoom, ScalesAStatefulSetToo) {
  EXPECT_THAT(warned("NoRoomAtMaxReplicas", node_yaml("a"),
                     workload_yaml("StatefulSet", "web", {"1", 2}) + autoscaler_yaml(1, 9, "StatefulSet")),
              ElementsAre(HasSubstr("room for 4 pods")));
}

TEST(AutoscalerRoom, IsNotTriedForAnotherWorkloadOrOneThatIsScaledToNothing) {
  const std::string cluster = node_yaml("a") + autoscaler_yaml(1, 99);
  EXPECT_THAT(warned("NoRoomAtMaxReplicas", cluster + running_yaml("Deployment", "web", {"1"}, {"a"}),
                     workload_yaml("Deployment", "other")),
              IsEmpty());
  EXPECT_THAT(warned("NoRoomAtMaxReplicas", cluster, workload_yaml("Deployment", "web", {"1", 0})),
              IsEmpty());
}

TEST(AutoscalerRoom, AMinimumThatDoesNotFitIsAlsoNotJudged) {
  for (const int least : {4, 5}) {
    Offline offline(node_yaml("a"), kTwoOfOneCore + autoscaler_yaml(least, 9));
    EXPECT_EQ(std::ranges::count(subjects_in(check(offline.setup(), offline.applied).not_judged),
                                 "HorizontalPodAutoscaler/default/scaler"),
              least - 4);
  }
}

TEST(TightBudget, IsOneThatNeedsEveryPod) {
  for (const char* terms :
       {"minAvailable: 2", "minAvailable: 51%", "maxUnavailable: 0", "maxUnavailable: 0%"}) {
    EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"), kTwoOfOneCore + web_budget_yaml(terms)),
                ElementsAre(HasSubstr("it needs 2 healthy pods and covers 2")))
        << terms;
  }
  for (const char* terms :
       {"minAvailable: 1", "minAvailable: 50%", "maxUnavailable: 1", "maxUnavailable: 1%"})
    EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"), kTwoOfOneCore + web_budget_yaml(terms)),
                IsEmpty());
}

TEST(TightBudget, MayComeOfAScaleDownOrOfANewBudget) {
  const std::string running = node_yaml("a") + running_yaml("Deployment", "web", {"1", 2}, {"a", "a"});
  EXPECT_THAT(warned("BudgetBlocksDrain", running + web_budget_yaml("minAvailable: 1"),
                     workload_yaml("Deployment", "web", {"1", 1})),
              ElementsAre(HasSubstr("replace minAvailable with maxUnavailable: 1")));
  EXPECT_THAT(warned("BudgetBlocksDrain", running, web_budget_yaml("maxUnavailable: 0")),
              ElementsAre(HasSubstr("set maxUnavailable to 1")));
  EXPECT_THAT(warned("BudgetBlocksDrain", running + web_budget_yaml("maxUnavailable: 0"),
                     workload_yaml("Deployment", "other")),
              IsEmpty());
}

TEST(TightBudget, CountsThePodsThatAnAutoscalerAddsAtOnce) {
  const std::string applied =
      workload_yaml("Deployment", "web", {.replicas = -1}) + web_budget_yaml("minAvailable: 1");
  EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"), applied + autoscaler_yaml(2, 4)), IsEmpty());
  EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"), applied + autoscaler_yaml(1, 4)), Not(IsEmpty()));
}

TEST(TightBudget, TwoOverOnePodBlockAndOneOverADaemonSetDoesNot) {
  EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a") + web_budget_yaml("minAvailable: 0", "other"),
                     kTwoOfOneCore + web_budget_yaml("minAvailable: 0")),
              ElementsAre(HasSubstr("budget other covers too"), HasSubstr("budget keep covers too")));
  EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"),
                     workload_yaml("DaemonSet", "web") + web_budget_yaml("maxUnavailable: 0")),
              IsEmpty());
}

TEST(TightBudget, OverAJobItNeedsAWholeMinAvailable) {
  const std::string job =
      object_yaml("batch/v1", "Job", "name: web",
                  "spec: {parallelism: 3, template: {metadata: {labels: {app: web}}, spec: "
                  "{restartPolicy: Never, containers: [{name: app, image: app}]}}}");
  EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"), job + web_budget_yaml("maxUnavailable: 1")),
              ElementsAre(HasSubstr("replace maxUnavailable with minAvailable: 2")));
  EXPECT_THAT(warned("BudgetBlocksDrain", node_yaml("a"), job + web_budget_yaml("minAvailable: 2")),
              IsEmpty());
}

// A pod in each of two zones, and a new image. Each zone has a second node, so the controller cannot tell
// which old pod the surge pod has joined.
std::vector<std::string> spread_warnings(std::string_view more_terms, std::string_view strategy = "",
                                         std::string_view image = "app:2") {
  std::string cluster;
  for (const char* name : {"a1", "a2", "b1", "b2"})
    cluster += node_yaml(name, {.labels = fmt::format("zone: {}", name[0])});
  WorkloadYaml web{.cpu = "1",
                   .replicas = 2,
                   .pod_spec = fmt::format("topologySpreadConstraints: [{{maxSkew: 1, topologyKey: zone, "
                                           "whenUnsatisfiable: DoNotSchedule, labelSelector: "
                                           "{{matchLabels: {{app: web}}}}, {}}}]",
                                           more_terms),
                   .spec = std::string(strategy)};
  cluster += running_yaml("Deployment", "web", web, {"a1", "b1"});
  web.image = image;
  return warned("SpreadLost", cluster, workload_yaml("Deployment", "web", web));
}

TEST(LostSpread, ComesOfOldPodsThatCountAndThenGo) {
  EXPECT_THAT(spread_warnings(""),
              ElementsAre(AllOf(HasSubstr("can end with 2 pods in"),
                                HasSubstr("add pod-template-hash to the matchLabelKeys"))));
}

TEST(LostSpread, NotUnderTheRemedyNorWithoutARollingUpdate) {
  EXPECT_THAT(spread_warnings("matchLabelKeys: [pod-template-hash]"), IsEmpty());
  EXPECT_THAT(spread_warnings("", "strategy: {type: Recreate}"), IsEmpty());
  EXPECT_THAT(spread_warnings("", "", "app:1"), IsEmpty());
}

}  // namespace
}  // namespace berth
