// A cluster and settings from YAML, and the pods that are sent to it.
#pragma once

#include <gmock/gmock.h>

#include "admission/caveats.h"
#include "admission/quota/quota_usage.h"
#include "input/documents.h"
#include "input/objects.h"
#include "input/parse_objects.h"
#include "workloads/revision.h"

namespace berth {

// One document, in YAML's flow style.
inline std::string yaml(std::string_view version, std::string_view kind, std::string_view meta,
                        std::string_view rest = "") {
  return "---\n{apiVersion: " + std::string(version) + ", kind: " + std::string(kind) + ", metadata: {" +
         std::string(meta) + "}, " + std::string(rest) + "}\n";
}

inline void for_each_object(std::string_view text, FunctionRef<void(const InputObject&)> visit) {
  const Result<> read = parse_objects(text, "test.yaml", {}, [visit](const InputObject& input) -> Result<> {
    visit(input);
    return {};
  });
  EXPECT_TRUE(read) << read.error().text();
}

inline ObjectPtr object_in(std::string_view text) {
  ObjectPtr object;
  for_each_object(text, [&object](const InputObject& input) { object = input.object; });
  return object;
}

// The pod "web", with these fields in its spec.
inline NewPod pod_with(std::string_view spec, std::string_view meta = "name: web") {
  NewPod pod;
  for_each_object(yaml("v1", "Pod", meta, "spec: {" + std::string(spec) + "}"),
                  [&pod](const InputObject& input) { pod = new_pod(*as<Pod>(input.object), input.tree); });
  return pod;
}

// The containers of a spec: one, named app.
inline std::string app(std::string_view resources = "", std::string_view more = "") {
  return "containers: [{name: app, image: app, resources: {" + std::string(resources) + "}, " +
         std::string(more) + "}]";
}

struct Admitting {
  explicit Admitting(std::string_view objects = "") {
    std::vector<PodPtr> pods;
    for_each_object(objects, [&](const InputObject& input) {
      cluster.put(input.object);
      if (input.object->kind == Kind::Pod) pods.push_back(as<Pod>(input.object));
    });
    count_quota_usage(cluster, pods);
  }

  Admission admit(std::string_view spec) const { return admit_pod(cluster, settings, pod_with(spec)); }
  // Empty if it is admitted.
  std::string message(std::string_view spec) const { return admit(spec).refusal.value_or(Refusal()).message; }
  std::string object_message(std::string_view text) const {
    return admit_object(cluster, object_in(text)).refusal.value_or(Refusal()).message;
  }

  Cluster cluster;
  AdmissionSettings settings;
};

}  // namespace berth
