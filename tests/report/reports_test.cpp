#include "offline/offline.h"
#include "report/capacity_report.h"
#include "report/check_report.h"

namespace berth {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Checked half_pending() {
  Offline offline(node_yaml("a"), workload_yaml("Deployment", "web", {"3", 2}));
  return check(offline.setup(), offline.applied);
}

TEST(CheckReport, TextAndJsonTellOfThePendingPodAndItsFix) {
  const Checked result = half_pending();
  EXPECT_THAT(check_json(result, {}), AllOf(HasSubstr(R"("scheduled":1)"), HasSubstr(R"("pending":1)"),
                                            HasSubstr(R"("path":"/spec/replicas")")));
  EXPECT_THAT(check_text(result, {}),
              AllOf(HasSubstr("1 Insufficient cpu"), HasSubstr("lower replicas to 1")));
}

TEST(CheckReport, ARemarkPointsAtItsManifest) {
  const Remark remark = check_remarks(half_pending(), {}).at(0);
  EXPECT_EQ(remark.subject, "Deployment/default/web");
  EXPECT_EQ(remark.source.file, "apply.yaml");
}

TEST(CapacityReport, CountsInPodsAndNamesWhatRunsOut) {
  Offline offline(node_yaml("a"), workload_yaml("Deployment", "web", {"1"}));
  const Headroom room = capacity(offline.setup(), offline.applied.manifests()).value();
  EXPECT_EQ(capacity_summary(room), "4 more pods of Deployment/default/web fit.");
  EXPECT_THAT(capacity_json(room),
              HasSubstr(R"({"code":"InsufficientResource","message":"Insufficient cpu","nodes":1})"));
}

}  // namespace
}  // namespace berth
