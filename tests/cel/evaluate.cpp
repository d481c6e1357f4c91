#include "cel/evaluate.h"

#include <array>

#include "input/json/json.h"

namespace berth {
namespace {

constexpr std::string_view kPod = R"({"apiVersion": "v1", "kind": "Pod",
  "metadata": {"name": "web", "namespace": "line-1", "creationTimestamp": "2031-01-01T00:00:00Z",
    "labels": {"app": "shop-web", "team": "payments", "tier": "2", "app.kubernetes.io/version": "1.14.2"},
    "annotations": {"docs": "https://wiki.example.com:8443/run%20book/web?team=pay&x=1&x=2"}},
  "spec": {"automountServiceAccountToken": false, "initContainers": [{"name": "setup", "image": "busybox"}],
    "containers": [
      {"name": "app", "image": "registry.example.com/shop/web:1.14.2", "securityContext": {"privileged": false}},
      {"name": "proxy", "image": "shop/proxy:latest",
       "resources": {"limits": {"cpu": "1", "memory": "128Mi"}, "requests": {"cpu": "1", "memory": "128Mi"}}}],
    "volumes": [{"name": "tmp", "emptyDir": {}}]}})";

}  // namespace

cel::Environment policy_environment() {
  static constexpr auto kVariables = std::to_array<std::string_view>({"object", "oldObject", "authorizer"});
  return {.variables = kVariables, .has_bind = true, .has_mutations = true};
}

Evaluation evaluate_on_pod(std::string_view expression, int64_t cost_limit) {
  static JsonParser parser;
  static const std::array kValues = {Val::of_tree(*parser.parse(kPod)), Val(), Val::unknown("the caller")};
  const Result<Program> program = Program::compile(expression, policy_environment());
  return program ? program->evaluate(kValues, cost_limit) : Evaluation{Val::error(program.error().cause), -1};
}

std::string shown(const Val& value) {
  static constexpr std::array<std::string_view, 1> kVariables = {"value"};
  static const Program kFormat = *Program::compile("'%s'.format([[value]])", {kVariables});
  const Val text = kFormat.evaluate({&value, 1}).result;
  if (text.is_failure()) return (text.is_error() ? "error: " : "unknown: ") + std::string(text.cause());
  return std::string(text.text().substr(1, text.text().size() - 2));
}

std::string outcome(std::string_view expression) {
  const Evaluation evaluation = evaluate_on_pod(expression);
  const std::string_view cause = evaluation.result.cause();
  return evaluation.cost < 0 ? "refused: " + std::string(cause.substr(0, cause.find('\n')))
                             : shown(evaluation.result);
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace berth
