#include "analysis/check/check.h"

#include "offline/offline.h"

namespace berth {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// With an object of each kind that a check would otherwise miss.
const std::string kComplete = node_yaml("a") + pod_yaml("tenant", {.node = "a", .requests = "cpu: 1"}) +
                              limit_range_yaml("") + quota_yaml("pods: 100");

Checked checked(std::string_view cluster, std::string_view applied) {
  Offline offline(cluster, applied);
  return check(offline.setup(), offline.applied);
}

std::string doubts_about(std::string_view applied) {
  std::string reasons;
  for (const NotJudged& each : checked(kComplete, applied).not_judged) reasons += each.reason + "\n";
  return reasons;
}

TEST(Check, PodsThatPassOnlyByComingFirstAreNotJudged) {
  EXPECT_THAT(doubts_about(workload_yaml("Deployment", "web", {"2"}) + limit_range_yaml("max: {cpu: 1}")),
              HasSubstr("later object"));
}

TEST(Check, ATemplateThatMakesNoPodNowIsNotJudged) {
  EXPECT_THAT(doubts_about(workload_yaml("Deployment", "web", {.cpu = "99", .spec = "paused: true"})),
              HasSubstr("no pod is made"));
  EXPECT_THAT(doubts_about(workload_yaml("Deployment", "web", {"1"})), IsEmpty());
}

TEST(Check, APendingPodSaysWhereTheAmountThatIsShortCameFrom) {
  const Checked result = checked(node_yaml("a") + limit_range_yaml("defaultRequest: {cpu: 9, memory: 1Mi}"),
                                 workload_yaml("Deployment", "web"));
  EXPECT_THAT(result.workloads.at(0).details,
              Contains(HasSubstr("cpu request 9 = the default of LimitRange limits")));
  EXPECT_THAT(result.workloads.at(0).details, Not(Contains(HasSubstr("memory request"))));
}

TEST(Check, TheSmallestFixIsTheRoomThatIsLeft) {
  EXPECT_EQ(checked(kComplete, workload_yaml("Deployment", "web", {"5"})).workloads.at(0).fixes.at(0).summary,
            "lower the cpu request of container app to 3");
}

}  // namespace
}  // namespace berth
