// YAML in, verdict out. Any YAML that does not load fails the test.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "api/object.h"
#include "engine/profile.h"
#include "support/rooms.h"

namespace berth {

namespace api {
struct Pod;
}  // namespace api
namespace engine {
class Engine;
}  // namespace engine

std::vector<ObjectPtr> objects_of(std::string_view yaml);
std::shared_ptr<const Pod> pod_of(std::string_view yaml);
// The first profile of a KubeSchedulerConfiguration, given the fields of that profile in YAML's flow style.
Profile profile_of(std::string_view fields = "");

// The parts of an object, each in YAML's flow style without the outer braces.
struct NodeYaml {
  std::string labels;  // besides its hostname
  std::string allocatable = "cpu: 4, memory: 8Gi, pods: 110";
  std::string spec;
  std::string status;
};
struct PodYaml {
  std::string node;
  std::string labels;
  std::string requests;
  std::string spec;
  std::string status;
  std::string meta;
  std::string container;
};

// Each is one document, so they can be added together.
std::string node_yaml(std::string_view name, const NodeYaml& parts = {});
std::string pod_yaml(std::string_view name, const PodYaml& parts = {});
std::string object_yaml(std::string_view api_version, std::string_view kind, std::string_view meta,
                        std::string_view rest = "");

struct Verdict {
  using ByNode = std::map<std::string, int64_t>;

  std::string node;
  std::string message;
  std::vector<std::string> feasible;
  std::map<std::string, ByNode> scores;        // by plugin, before the weight
  std::map<std::string, std::string> details;  // by node, joined with "; "
  std::string nominated;
  std::vector<std::string> victims;
};

class World {
 public:
  explicit World(std::string_view yaml, const Profile& profile = profile_of(), uint64_t seed = 0);
  ~World();

  void put(std::string_view yaml);
  // Changes nothing.
  Verdict judge(std::string_view pod);
  // Also assumes the pod on its node, if it has one.
  Verdict place(std::string_view pod);

  Cluster& cluster() { return *cluster_; }
  Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<Cluster> cluster_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace berth
