// What check refuses of whole objects, against the answers of a real API server.
#include <fstream>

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

// A definition of ovens, whose status is a subresource.
std::string oven_definition(std::string_view schema) {
  return fmt::format(
      R"(
---
{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: ovens.example.com}},
  spec: {{group: example.com, scope: Namespaced, names: {{kind: Oven, plural: ovens}},
    versions: [{{name: v1, served: true, storage: true, subresources: {{status: {{}}}}, schema: {{openAPIV3Schema: {}}}}}]}}}})",
      schema);
}

std::string oven(std::string_view spec, std::string_view metadata = "name: a") {
  return fmt::format(
      "\n---\n{{apiVersion: example.com/v1, kind: Oven, metadata: {{namespace: default, {}}}, spec: {}, "
      "status: {{}}}}",
      metadata, spec);
}

// As the API server has it after kubectl apply.
std::string stored_oven(const std::string& spec) {
  return oven(spec, fmt::format("name: a, uid: u, resourceVersion: '1', annotations: "
                                "{{kubectl.kubernetes.io/last-applied-configuration: '{{\"spec\": {}}}'}}",
                                spec));
}

std::string_view faults_in_refusal(std::string_view refusal) {
  constexpr std::string_view kBefore = " is invalid: ";
  const size_t at = refusal.find(kBefore);
  return at == std::string_view::npos ? refusal : refusal.substr(at + kBefore.size());
}

// The first field that is blamed.
std::string_view first_field(std::string_view faults) {
  faults.remove_prefix(faults.starts_with('[') ? 1 : 0);
  return faults.substr(0, faults.find(": "));
}

TEST(Validation, AgreesWithARealApiServerOnCustomResources) {
  std::ifstream lines("tests/analysis/recorded_refusals/custom_resources.jsonl");
  std::string definition;
  int count = 0;
  for (std::string line; std::getline(lines, line);) {
    const Document recorded = only_document(line);
    const Value each = recorded.root();
    if (each["schema"].is_map()) {
      definition = oven_definition(json_text(each["schema"]));
      continue;
    }
    const std::string stored = each["stored"].is_map() ? stored_oven(json_text(each["stored"])) : "";
    const std::string refusal = refusals_of(definition + stored, oven(json_text(each["spec"])));
    const std::string_view expected = each["faults"].text();
    const std::string_view found = faults_in_refusal(refusal);
    // The API server's words for these have the value.
    if (expected.find(" in body ") == std::string_view::npos &&
        expected.find("Too long") == std::string_view::npos) {
      EXPECT_EQ(found, expected) << line;
    } else {
      EXPECT_EQ(first_field(found), first_field(expected)) << line << "\n" << found;
      EXPECT_EQ(found.ends_with("complete validation]"), expected.ends_with("complete validation]")) << line;
    }
    ++count;
  }
  EXPECT_EQ(count, 76);
}

TEST(Validation, AgreesWithARealApiServerOnExpressionsAndOtherFields) {
  std::ifstream lines("tests/analysis/recorded_refusals/objects.jsonl");
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    const Document recorded = only_document(line);
    const Value object = recorded.root()["object"];
    const std::string refusal = refusals_of(node_yaml("a"), json_text(object));
    const std::string_view expected = recorded.root()["faults"].text();
    // berth stops at an expression's first error, does not trim an annotation's, and quotes nothing of a
    // Secret.
    if (object["kind"].text() == "Secret" ||
        (object["spec"]["auditAnnotations"].is_list() && !expected.empty())) {
      EXPECT_EQ(first_field(faults_in_refusal(refusal)), first_field(expected)) << line;
      EXPECT_THAT(refusal, Not(HasSubstr("hunter2")));
    } else {
      EXPECT_EQ(faults_in_refusal(refusal), expected.substr(0, expected.find("\nERROR"))) << line;
    }
  }
  EXPECT_EQ(count, 53);
}

// What is not judged of an oven whose spec has that schema, or else its refusal.
std::string verdict_on_oven(std::string_view spec_schema, const std::string& applied,
                            const std::string& stored = "") {
  const std::string cluster =
      stored + oven_definition(fmt::format(
                   "{{type: object, properties: {{status: {{type: object}}, spec: {}}}}}", spec_schema));
  Offline offline(cluster, applied);
  const Checked result = check(offline.setup(), offline.applied, Fixes::Skip);
  std::string all;
  for (const RefusedObject& each : result.refused) all += each.refusal.message;
  for (const NotJudged& each : result.not_judged) {
    if (each.reason.starts_with("its CustomResourceDefinition")) all += each.reason;
  }
  return all;
}

TEST(Validation, WhatCannotBeKnownOfACustomResourceIsNotJudged) {
  const auto with_rule = [](std::string_view rule) {
    return fmt::format(
        "{{type: object, properties: {{a: {{type: string}}}}, x-kubernetes-validations: [{{rule: \"{}\"}}]}}",
        rule);
  };
  const std::string plain = oven("{a: b}");
  EXPECT_EQ(verdict_on_oven(with_rule("self.a == 'b'"), plain), "");
  EXPECT_EQ(verdict_on_oven(with_rule("self.a.isNew()"), plain),
            "its CustomResourceDefinition was checked without its x-kubernetes-validations for spec, because "
            "of the function isNew");
  EXPECT_THAT(verdict_on_oven(with_rule("self.a =="), plain), HasSubstr("a rule that does not compile"));
  // An object that was written by hand may lack fields, but what it has counts.
  EXPECT_THAT(verdict_on_oven(with_rule("self == oldSelf"), plain, oven("{}")),
              HasSubstr("does not have whole"));
  EXPECT_THAT(verdict_on_oven("{type: object, properties: {a: {type: string, x-kubernetes-validations: "
                              "[{rule: self == oldSelf}]}}}",
                              plain, oven("{a: c}")),
              HasSubstr("failed rule: self == oldSelf"));
  EXPECT_EQ(verdict_on_oven("{type: string, not: {format: isbn}}", oven("a")),
            "its CustomResourceDefinition was checked without its format for spec");
  EXPECT_THAT(verdict_on_oven("{type: string, pattern: '(?=a)'}", oven("a")),
              HasSubstr("without its pattern for spec"));
}

TEST(Validation, DefaultsThatMultiplyAreNotJudged) {
  std::string schema = "{type: object}";
  for (int i = 0; i < 12; ++i)
    schema = fmt::format(
        "{{type: object, properties: {{a: {{type: array, default: [{{}}, {{}}, {{}}, {{}}], items: {}}}}}}}",
        schema);
  EXPECT_THAT(verdict_on_oven(schema, oven("{}")), HasSubstr("defaults that make it too large"));
}

TEST(Validation, AnErrorOfARuleDoesNotQuoteTheValue) {
  EXPECT_THAT(
      verdict_on_oven(R"({type: string, x-kubernetes-validations: [{rule: "url(self).getHost() == ''"}]})",
                      oven("hunter2")),
      AllOf(HasSubstr("URL parse error"), Not(HasSubstr("hunter2"))));
}

TEST(Validation, AnUpdateOfAPodIsHeldToTheRulesOfWhatItChanges) {
  const auto refusals_of_update = [](std::string_view labels, std::string_view container,
                                     std::string_view spec = "") {
    constexpr std::string_view kPod =
        "{{apiVersion: v1, kind: Pod, metadata: {{name: a, namespace: default, {}}}, spec: {{nodeName: a, "
        "containers: [{{name: a, {}}}], {}}}}}";
    return refusals_of(
        node_yaml("a") + "\n---\n" + fmt::format(kPod, "uid: u, resourceVersion: '1'", "image: 'a:1'", ""),
        fmt::format(kPod, fmt::format("labels: {{{}}}", labels), container, spec));
  };
  EXPECT_THAT(refusals_of_update("a: b", "image: 'a:2', restartPolicy: Always"), IsEmpty());
  EXPECT_THAT(refusals_of_update("a: b c", "image: 'a:1'"), HasSubstr("metadata.labels: Invalid value"));
  EXPECT_THAT(refusals_of_update("", "image: 'a:2 '"),
              HasSubstr("must not have leading or trailing whitespace"));
  EXPECT_THAT(refusals_of_update("", "image: 'a:1'", "tolerations: [{key: a b, operator: Exists}]"),
              HasSubstr("spec.tolerations[0].key: Invalid value"));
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
