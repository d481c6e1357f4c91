// What check refuses of whole objects, against the answers of a real API server.
#include <fstream>

#include "admission/validation/pattern.h"
#include "analysis/check/check.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "input/documents.h"
#include "input/parse_objects.h"
#include "offline/offline.h"

namespace berth {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The messages of all refusals.
std::string refusals_of(std::string_view cluster, std::string_view applied,
                        FieldValidation validation = FieldValidation::Strict) {
  Offline offline(cluster, applied, {.field_validation = validation});
  const Checked result = check(offline.setup(), offline.applied, Fixes::Skip);
  std::string all;
  for (const CheckedWorkload& each : result.workloads) all += each.refusal ? each.refusal->message : "";
  for (const RefusedObject& each : result.refused) all += each.refusal.message;
  return all;
}

std::string json_text(Value value) { return JsonWriter().value(value).take(); }

// JSON of tree, with the value at path added, replaced or removed as in RFC 6902.
std::string edited_json(Value tree, std::span<const std::string> path, std::string_view op,
                        const std::string& value) {
  std::vector<std::string> parts;
  const auto put = [&](std::string_view key, const std::string& json) {
    parts.push_back(tree.is_map() ? JsonWriter().value(key).take() + ":" + json : json);
  };
  bool is_found = false;
  size_t index = 0;
  for (const Value each : tree) {
    const std::string key = tree.is_map() ? std::string(each.key()) : std::to_string(index++);
    is_found = is_found || key == path[0];
    if (key != path[0]) {
      put(key, json_text(each));
    } else if (path.size() > 1) {
      put(key, edited_json(each, path.subspan(1), op, value));
    } else if (op != "remove") {
      put(key, value);
      if (op == "add" && tree.is_list()) put(key, json_text(each));
    }
  }
  if (!is_found) put(path[0], value);
  return tree.is_map() ? "{" + join(parts, ",") + "}" : "[" + join(parts, ",") + "]";
}

std::vector<std::string> pointer_steps(std::string_view pointer) {
  std::vector<std::string> steps;
  for (const std::string_view each : split(pointer.substr(1), '/')) {
    std::string step(each);
    for (size_t at = step.find("~1"); at != std::string::npos; at = step.find("~1")) step.replace(at, 2, "/");
    steps.push_back(std::move(step));
  }
  return steps;
}

Document only_document(const std::string& json) {
  return std::move(parse_documents(json, "case.json")->front());
}

std::string patched_json(std::string json, Value patch) {
  for (const Value operation : patch) {
    std::string value = json_text(operation["value"]);
    const bool moves = operation["op"].text() == "move";
    if (moves) {
      const Document before = only_document(json);
      const std::vector<std::string> from = pointer_steps(operation["from"].text());
      Value moved = before.root();
      for (const std::string& step : from) {
        auto item = moved.begin();
        for (int64_t i = 0; moved.is_list() && i < parse_integer(step).value_or(0); ++i) ++item;
        moved = moved.is_list() ? *item : moved[step];
      }
      value = json_text(moved);
      json = edited_json(before.root(), from, "remove", "");
    }
    json = edited_json(only_document(json).root(), pointer_steps(operation["path"].text()),
                       moves ? "add" : operation["op"].text(), value);
  }
  return json;
}

TEST(Validation, AgreesWithARealApiServerOnEditedObjects) {
  const std::string folder = "tests/analysis/edited_objects/";
  const Document bases = std::move(read_documents(folder + "bases.json")->front());
  const Document listed = std::move(read_documents(folder + "cluster.json")->front());
  std::string cluster;
  for (const Value each : listed.root()["items"]) cluster += "\n---\n" + json_text(each);
  std::ifstream lines(folder + "cases.jsonl");
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    const Document recorded = only_document(line);
    const Value each = recorded.root();
    const std::string base = json_text(bases.root()["given"][each["base"].text()]);
    std::string stored;
    if (each["update"].is_true()) {
      const std::string note = JsonWriter().value(base).take();
      const Value object = bases.root()["stored"][each["base"].text()];
      const bool has_notes = object["metadata"]["annotations"].is_map();
      std::vector<std::string> path = {"metadata", "annotations",
                                       "kubectl.kubernetes.io/last-applied-configuration"};
      const std::string value = has_notes ? note : fmt::format("{{\"{}\":{}}}", path.back(), note);
      path.resize(has_notes ? 3 : 2);
      stored = "\n---\n" + edited_json(object, path, "add", value);
    }
    const std::string applied = patched_json(base, each["patch"]);
    const bool is_read = parse_objects(applied, "apply.json", {"default", true}, [](const InputObject&) {
                           return Result<>();
                         }).has_value();
    const std::string refusals = is_read ? refusals_of(cluster + stored, applied) : "it cannot be read";
    EXPECT_EQ(refusals.empty(), each["answer"].text() == "accepted") << line << "\n" << refusals;
  }
  EXPECT_EQ(count, 600);
}

constexpr std::string_view kOvenDefinition = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
  - {name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [heat, fuel]
            properties:
              heat: {type: integer, maximum: 300}
              fuel: {type: string, enum: [gas, wood], default: gas}
              timer: {type: string, pattern: '^([0-9]+(ms|s|m))+$'}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
)";

std::string refusals_of_oven(std::string_view spec, std::string_view version = "v1") {
  return refusals_of(
      "", fmt::format("{}{{apiVersion: example.com/{}, kind: Oven, metadata: {{name: a}}, spec: {{{}}}}}",
                      kOvenDefinition, version, spec));
}

TEST(Validation, ACustomResourceIsHeldToItsDefinition) {
  EXPECT_THAT(refusals_of_oven("heat: 200, timer: 1m30s, fuel: null, extra: {any: thing}"), IsEmpty());
  EXPECT_THAT(refusals_of_oven("fuel: gas"), HasSubstr("spec.heat: Required value"));
  EXPECT_THAT(refusals_of_oven("heat: hot"), HasSubstr("spec.heat: Invalid value: must be of type integer"));
  EXPECT_THAT(refusals_of_oven("heat: 301"), HasSubstr("should be less than or equal to 300"));
  EXPECT_THAT(refusals_of_oven("heat: 1, fuel: coal"), HasSubstr("spec.fuel: Unsupported value"));
  EXPECT_THAT(refusals_of_oven("heat: 1, timer: 1h"), HasSubstr("spec.timer: Invalid value: should match"));
  EXPECT_THAT(refusals_of_oven("heat: 1, door: open"), HasSubstr(R"(unknown field "spec.door")"));
  EXPECT_THAT(refusals_of_oven("heat: 1", "v0"), HasSubstr("no matches for kind"));
}

TEST(Validation, APatternIsMatchedWithinItsBudgetOrNotAtAll) {
  const auto matches = [](std::string_view pattern, std::string_view text) {
    int64_t budget = 100000;
    return admission::matches_pattern(pattern, text, budget);
  };
  EXPECT_EQ(matches(R"(^[a-z]([-a-z\d]{0,3}[^-])?$)", "a-1b"), true);
  EXPECT_EQ(matches(R"(^[a-z]([-a-z\d]{0,3}[^-])?$)", "a-1-"), false);
  EXPECT_EQ(matches("b|c{2,}", "xccc"), true);
  EXPECT_EQ(matches("^(a*)*$", std::string(1000, 'a') + "b"), false);
  EXPECT_EQ(matches("(?i)a", "A"), std::nullopt);
  EXPECT_EQ(matches("((a{999}){999}){999}", "a"), std::nullopt);
}

TEST(Validation, AnUnknownFieldIsRefusedOnlyWhenStrict) {
  const std::string web = workload_yaml("Deployment", "web", {.cpu = "1", .spec = "replica: 2"});
  EXPECT_THAT(refusals_of(node_yaml("a"), web), HasSubstr(R"(unknown field "spec.replica")"));
  EXPECT_THAT(refusals_of(node_yaml("a"), web, FieldValidation::Warn), IsEmpty());
}

TEST(Validation, OneRefusalListsAllFaults) {
  EXPECT_THAT(
      refusals_of("", workload_yaml("Deployment", "Web", {.cpu = "1", .container = "livenessProbe: {}"})),
      AllOf(HasSubstr("metadata.name: Invalid"), HasSubstr("livenessProbe: Required value")));
}

TEST(Validation, NoRefusalShowsASecretOrAnEnvironmentValue) {
  for (const std::string& faulty :
       {workload_yaml("Deployment", "web", {.cpu = "1", .container = "env: [{name: A=hunter2}]"}),
        workload_yaml("Deployment", "web",
                      {.cpu = "1", .container = "env: [{name: A, value: hunter2, valueFrom: {}}]"}),
        std::string("{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: hunter2}}"),
        std::string("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a b: hunter2}}")})
    EXPECT_THAT(refusals_of("", faulty), AllOf(Not(IsEmpty()), Not(HasSubstr("hunter2")))) << faulty;
}

}  // namespace
}  // namespace berth
