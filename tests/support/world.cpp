#include "support/world.h"

#include <gtest/gtest.h>

#include <fstream>

#include "base/format.h"
#include "cluster/cluster.h"
#include "config/configuration.h"
#include "engine/engine.h"
#include "input/objects.h"
#include "input/parse_objects.h"

namespace berth {
namespace {

std::string fields(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) {
    if (!part.empty()) text += fmt::format("{}{}", text.empty() ? "" : ", ", part);
  }
  return "{" + text + "}";
}

Verdict verdict_of(const Explanation& explanation) {
  const Decision& decision = explanation.decision;
  Verdict verdict{decision.placement.node.str(), decision.message()};
  for (const NodeVerdict& node : explanation.nodes) {
    if (node.feasible()) verdict.feasible.push_back(node.name.str());
    for (const PluginScore& part : node.scores) verdict.scores[part.plugin][node.name.str()] = part.score;
    for (const ExplainedReason& reason : node.reasons) {
      std::string& details = verdict.details[node.name.str()];
      details += (details.empty() ? "" : "; ") + reason.detail.text;
    }
  }
  if (!decision.failure) return verdict;
  verdict.nominated = decision.failure->preemption.node.str();
  for (const Victim& victim : decision.failure->preemption.victims)
    verdict.victims.push_back(victim.pod->meta.name.str());
  return verdict;
}

}  // namespace

std::vector<ObjectPtr> objects_of(std::string_view yaml) {
  std::vector<ObjectPtr> objects;
  const Result<> read = parse_objects(yaml, "test.yaml", {}, [&](const InputObject& input) -> Result<> {
    if (!input.object) return fail("unknown kind");
    objects.push_back(input.object);
    return {};
  });
  if (!read) throw std::invalid_argument(read.error().text() + "\n" + std::string(yaml));
  return objects;
}

PodPtr pod_of(std::string_view yaml) { return as<Pod>(objects_of(yaml).at(0)); }

Profile profile_of(std::string_view profile) {
  const std::string path = fmt::format("{}berth-profile-{}.yaml", testing::TempDir(), getpid());
  std::ofstream(path)
      << "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nprofiles: [{"
      << profile << "}]\n";
  const auto configuration = load_configuration({.config_file = path, .stock = true});
  std::remove(path.c_str());
  if (!configuration) throw std::invalid_argument(configuration.error().front().text());
  return configuration->profiles.front();
}

std::string object_yaml(std::string_view api_version, std::string_view kind, std::string_view meta,
                        std::string_view rest) {
  return "---\n" +
         fields({fmt::format("apiVersion: {}, kind: {}, metadata: {{{}}}", api_version, kind, meta), rest}) +
         "\n";
}

std::string node_yaml(std::string_view name, const NodeYaml& parts) {
  const std::string labels = fields({fmt::format("kubernetes.io/hostname: {}", name), parts.labels});
  const std::string status = fields({fmt::format("allocatable: {{{}}}", parts.allocatable), parts.status});
  return object_yaml("v1", "Node", fmt::format("name: {}, labels: {}", name, labels),
                     fmt::format("spec: {{{}}}, status: {}", parts.spec, status));
}

std::string pod_yaml(std::string_view name, const PodYaml& parts) {
  const std::string container =
      fields({fmt::format("name: main, image: app, resources: {{requests: {{{}}}}}", parts.requests),
              parts.container});
  const std::string spec = fields(
      {"containers: [" + container + "]", parts.node.empty() ? "" : "nodeName: " + parts.node, parts.spec});
  return object_yaml("v1", "Pod",
                     fmt::format("name: {}, labels: {{{}}}{}{}", name, parts.labels,
                                 parts.meta.empty() ? "" : ", ", parts.meta),
                     fmt::format("spec: {}, status: {{{}}}", spec, parts.status));
}

World::World(std::string_view yaml, const Profile& profile, uint64_t seed)
    : cluster_(std::make_unique<Cluster>()), engine_(std::make_unique<Engine>(*cluster_, profile, seed)) {
  put(yaml);
}

World::~World() = default;

void World::put(std::string_view yaml) {
  for (const ObjectPtr& object : objects_of(yaml)) cluster_->put(object);
}

Verdict World::judge(std::string_view pod) { return verdict_of(engine_->explain(pod_of(pod))); }

Verdict World::place(std::string_view pod) {
  const Explanation explanation = engine_->explain(pod_of(pod));
  if (!explanation.decision.failure) cluster_->assume(explanation.decision.placement);
  return verdict_of(explanation);
}

}  // namespace berth
