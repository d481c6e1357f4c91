#include <gmock/gmock.h>

#include "base/json_writer.h"
#include "input/documents.h"
#include "support/rooms.h"
#include "verify/attempts.h"
#include "verify/node_marks.h"

namespace berth {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kAvoid = "scheduler.alpha.kubernetes.io/preferAvoidPods";

Document tree(std::string_view yaml) { return std::move(parse_documents(yaml, "test")->front()); }

// RFC 7386, with members in order of their keys, and what is empty left out as the API server does.
void write_merged(JsonWriter& json, Value target, Value patch) {
  std::map<std::string_view, std::string> members;
  for (const Value side : {target, patch}) {
    for (const Value member : side) {
      JsonWriter part;
      const bool is_merged = member.is_map();
      is_merged ? write_merged(part, target[member.key()], patch[member.key()]) : void(part.value(member));
      members[member.key()] = part.take();
    }
  }
  json.open_map();
  for (const auto& [key, text] : members) {
    if (text != "null" && text != "{}" && text != "[]") json.key(key).raw(text);
  }
  json.close_map();
}

std::string patched(std::string_view node, std::string_view patch) {
  JsonWriter json;
  write_merged(json, tree(node).root(), tree(patch).root());
  return json.take();
}

std::string marked(std::string_view node, NodeExtra extra) {
  return patched(node, marking_patch(tree(node).root(), {"run1-scenario-1", "a", extra}));
}

std::string unmarked(std::string_view node) {
  return patched(node, unmarking_patch(tree(node).root(), "run1"));
}

std::string annotating(std::string_view text) {
  JsonWriter json;
  json.open_map().key("metadata").open_map().key("annotations").open_map().field(kAvoid, text);
  return json.close_map().close_map().close_map().take();
}

const std::string kBareNode = R"({"metadata":{"name":"n","resourceVersion":"7"}})";

TEST(NodeMarks, ComeOffToTheLetterEvenIfTheyWereWrittenTwice) {
  const std::string busy = patched(kBareNode, R"(
    metadata: {labels: {a: b}, annotations: {c: d}}
    spec: {taints: [{key: k, effect: NoExecute, timeAdded: "2026-01-02T03:04:05Z"}]})");
  for (const std::string& node :
       {kBareNode, busy, patched(busy, annotating("")), patched(busy, annotating("{}")),
        patched(busy, annotating(R"({ "preferAvoidPods": [ {"reason": "theirs"} ] })"))}) {
    for (const NodeExtra extra : {NodeExtra::None, NodeExtra::NoScheduleTaint,
                                  NodeExtra::PreferNoScheduleTaint, NodeExtra::AvoidAnnotation}) {
      const std::string once = marked(node, extra);
      EXPECT_THAT(once, HasSubstr("run1-scenario-1"));
      EXPECT_EQ(marked(once, extra), once);
      EXPECT_EQ(unmarked(once), node);
    }
    EXPECT_EQ(unmarking_patch(tree(node).root(), ""), "");
  }
}

TEST(NodeMarks, KeepOthersEntriesInTheAnnotationWhileTheyAreOn) {
  const std::string node = patched(kBareNode, annotating(R"({"preferAvoidPods": [{"reason": "theirs"}]})"));
  const Document after = tree(marked(node, NodeExtra::AvoidAnnotation));
  const std::string annotation(after.root()["metadata"]["annotations"][kAvoid].text());
  EXPECT_THAT(annotation, testing::AllOf(HasSubstr("theirs"), HasSubstr("berth-verify-a")));
}

TEST(NodeMarks, LeaveWhatSomeoneMadeOfTheAnnotationMeanwhile) {
  const std::string node = marked(kBareNode, NodeExtra::AvoidAnnotation);
  const std::string added =
      R"({"preferAvoidPods":[{"podSignature":{"podController":{"uid":"berth-verify-a"}}},{"reason":"new"}]})";
  EXPECT_EQ(unmarked(patched(node, annotating(added))),
            patched(kBareNode, annotating(R"({"preferAvoidPods":[{"reason":"new"}]})")));
  EXPECT_EQ(unmarked(patched(node, annotating("{ }"))), patched(kBareNode, annotating("{ }")));
}

TEST(NodeMarks, AreWrittenOnlyOverTheVersionThatWasRead) {
  EXPECT_THAT(marking_patch(tree(kBareNode).root(), {"run1", "a"}),
              testing::AllOf(HasSubstr(R"("resourceVersion":"7")"), Not(HasSubstr("taints"))));
}

TEST(NodeMarks, OfAnotherRunAreLeftButATaintWithNoOwnerIsNot) {
  const std::string node = marked(kBareNode, NodeExtra::NoScheduleTaint);
  EXPECT_EQ(unmarking_patch(tree(node).root(), "run2"), "");
  EXPECT_EQ(unmarked(patched(node, "metadata: {labels: null}")), kBareNode);
}

TEST(Refusals, CountTheNodesOfTheCauseButNotThoseOfPreemption) {
  const std::string message =
      "0/20 nodes are available: 1 node(s) had untolerated taint {a: b}, 12 Insufficient cpu, 2 node(s) had "
      "untolerated taint {c: d}. preemption: 0/20 nodes are available: 5 Insufficient cpu.";
  EXPECT_EQ(nodes_refused_for(message, "Insufficient cpu"), 12);
  EXPECT_EQ(nodes_refused_for(message, "node(s) had untolerated taint"), 3);
  EXPECT_EQ(nodes_refused_for(message, "Insufficient memory"), 0);
  EXPECT_EQ(nodes_refused_for("there is Insufficient cpu", "Insufficient cpu"), 0);
}

// Each letter is an attempt: Right, Wrong, Disturbed or Impossible. The last must end the scenario.
Conformance after_attempts(std::string_view attempts) {
  const std::map<char, std::optional<Halt>> kEnds = {{'R', std::nullopt},
                                                     {'W', Halt{Halt::Kind::Wrong, "why"}},
                                                     {'D', Halt{Halt::Kind::Disturbed, "why"}},
                                                     {'I', Halt{Halt::Kind::Impossible, "why"}}};
  ScenarioResult result{.result = Conformance::Inconclusive};
  AttemptTally tally(result);
  for (const char& each : attempts)
    EXPECT_EQ(tally.add(kEnds.at(each), {}), &each != &attempts.back()) << attempts;
  EXPECT_EQ(result.evidence.attempts.size(), attempts.size());
  EXPECT_EQ(result.reason.empty(), result.result == Conformance::Passed);
  return result.result;
}

TEST(Attempts, PassOnlyIfNoneWasWrongAndFailOnlyIfTwoWere) {
  for (const char* each : {"R", "DDR"}) EXPECT_EQ(after_attempts(each), Conformance::Passed) << each;
  for (const char* each : {"WW", "DWDW", "WRW"}) EXPECT_EQ(after_attempts(each), Conformance::Failed) << each;
  for (const char* each : {"I", "DI", "WI", "WRR", "WDRDR"})
    EXPECT_EQ(after_attempts(each), Conformance::Inconclusive) << each;
}

}  // namespace
}  // namespace berth
