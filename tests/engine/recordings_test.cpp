// Each folder of tests/recordings holds a random cluster, pods, a configuration, and what the real
// kube-scheduler said of each pod: 1.34.3, unless the recording names another release.
#include <gmock/gmock.h>

#include <filesystem>

#include "cluster/cluster.h"
#include "config/configuration.h"
#include "engine/engine.h"
#include "input/documents.h"
#include "input/objects.h"
#include "support/rooms.h"

namespace berth {
namespace {

std::vector<ObjectPtr> objects_in(const std::string& path) {
  std::vector<ObjectPtr> objects;
  const Result<> read = read_objects(path, {}, [&](const InputObject& input) -> Result<> {
    if (input.object) objects.push_back(input.object);
    return {};
  });
  EXPECT_TRUE(read) << read.error().text();
  return objects;
}

// Less two phrases that kube-scheduler's DynamicResources adds for pods that have no claims.
std::string without_strays(std::string_view text) {
  constexpr std::string_view kStray = "no new claims to deallocate, ";
  std::string message(text);
  if (const size_t at = message.find(kStray); at != std::string::npos) message.erase(at, kStray.size());
  if (message.ends_with(". not found")) message.erase(message.rfind(" not found"));
  return message;
}

std::vector<std::string> strings(Value list) {
  std::vector<std::string> texts;
  for (const Value item : list) texts.emplace_back(item.text());
  return texts;
}

void expect_scores(const NodeVerdict& node, Value recorded) {
  for (const Value score : recorded) {
    const auto part = std::ranges::find(node.scores, score.key(), &PluginScore::plugin);
    EXPECT_EQ(part == node.scores.end() ? 0 : part->score * part->weight, score.integer())
        << score.key() << " on " << node.name.view();
  }
  for (const PluginScore& part : node.scores)
    EXPECT_FALSE(recorded[part.plugin].is_null()) << part.plugin << " did not score";
}

void expect_same(const Explanation& explanation, Value recorded) {
  std::vector<std::string> feasible;
  for (const NodeVerdict& node : explanation.nodes) {
    if (node.feasible()) feasible.push_back(node.name.str());
    if (const Value scores = recorded["scores"][node.name.view()]; scores.is_map())
      expect_scores(node, scores);
  }
  EXPECT_EQ(feasible, strings(recorded["feasible"]));
  EXPECT_EQ(explanation.decision.message(), without_strays(recorded["message"].text()));

  const Preemption preemption = explanation.decision.failure.value_or(Failure()).preemption;
  std::vector<std::string> victims;
  for (const Victim& victim : preemption.victims) victims.push_back(victim.pod->meta.name.str());
  EXPECT_EQ(preemption.node.view(), recorded["preemption"]["node"].text());
  EXPECT_THAT(victims, testing::UnorderedElementsAreArray(strings(recorded["preemption"]["victims"])));
}

std::vector<std::string> recordings() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator("tests/recordings")) {
    if (exists(entry.path() / "config.json")) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class Recording : public testing::TestWithParam<std::string> {};

TEST_P(Recording, EveryPodGetsKubeSchedulersNodesScoresMessageAndVictims) {
  const std::string folder = "tests/recordings/" + GetParam();
  auto configuration = load_configuration({.config_file = folder + "/config.json", .stock = true});
  const Result<std::vector<Document>> expected = read_documents(folder + "/expected.json.gz");
  ASSERT_TRUE(configuration && expected);
  Cluster cluster;
  for (const ObjectPtr& object : objects_in(folder + "/cluster.json.gz")) cluster.put(object);
  if (const auto release = parse_release(expected->front().root()["release"].text()))
    configuration->follow({*release});
  cluster.set_features(configuration->features);
  Engine engine(cluster, configuration->profiles.front(), 0);
  const std::vector<ObjectPtr> pods = objects_in(folder + "/pods.json.gz");

  int compared = 0;
  for (const Value recorded : expected->front().root()["pods"]) {
    SCOPED_TRACE(recorded["name"].text());
    const auto pod = std::ranges::find_if(
        pods, [&](const ObjectPtr& each) { return each->meta.name == recorded["name"].text(); });
    ASSERT_NE(pod, pods.end());
    expect_same(engine.explain(as<Pod>(*pod)), recorded);
    ++compared;
  }
  EXPECT_GT(compared, 40);
}

INSTANTIATE_TEST_SUITE_P(KubeScheduler, Recording, testing::ValuesIn(recordings()));

}  // namespace
}  // namespace berth
