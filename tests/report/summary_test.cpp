// A summary leaves most nodes out, and must read as if it had them all.
#include "base/format.h"
#include "offline/offline.h"
#include "report/explain_report.h"
#include "support/random_objects.h"

namespace berth {
namespace {

TEST(ExplanationSummary, GivesTheTextOfTheWholeOnRandomClusters) {
  constexpr int kNodes = 40;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    RandomObjects random(seed, kNodes);
    std::string yaml;
    for (int i = 0; i < kNodes; ++i) yaml += random.node(random.node_name());
    for (int i = 0; i < 60; ++i) yaml += random.pod(fmt::format("placed-{}", i), random.node_name(), 0.05);
    for (int i = 0; i < 12; ++i) yaml += random.pod(fmt::format("waiting-{}", i), "", 0.25);
    Offline offline(yaml);
    const std::vector<PodSubject> subjects = choose_subjects(offline.snapshot, {}).value();
    ASSERT_FALSE(subjects.empty());
    const auto text_with = [&](NodeVerdicts verdicts) {
      const auto no_document = [](Kind, const ObjectKey&) { return DocumentPtr(); };
      return explain_text(explain(offline.setup(), subjects, no_document, Fixes::Skip, {}, verdicts));
    };
    ASSERT_EQ(text_with(NodeVerdicts::Summary), text_with(NodeVerdicts::All)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace berth
