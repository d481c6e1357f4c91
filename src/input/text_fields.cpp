#include "input/text_fields.h"

#include <fmt/core.h>

#include "api/decode/fields.h"
#include "api/workloads/workload.h"

namespace berth::input {
namespace {

void require_texts(Fields& f, std::string_view name, Fields::Shape shape) {
  f.visit(name, 0, shape, [](const Field& field) { field.string(); });
}

void check_metadata(Fields& f) {
  f.in("metadata", 0, [](Fields& meta) {
    require_texts(meta, "labels", Fields::Shape::Map);
    require_texts(meta, "annotations", Fields::Shape::Map);
  });
}

void check_container(Fields& f) {
  require_texts(f, "command", Fields::Shape::List);
  require_texts(f, "args", Fields::Shape::List);
  f.each("env", 0, [](Fields& variable) {
    require_texts(variable, "name", Fields::Shape::One);
    require_texts(variable, "value", Fields::Shape::One);
  });
}

// path leads from f to a pod or its template.
void check_pod_at(Fields& f, std::span<const std::string_view> path) {
  check_metadata(f);
  if (!path.empty())
    return f.in(path.front(), 0, [&](Fields& inner) { check_pod_at(inner, path.subspan(1)); });
  f.in("spec", 0, [](Fields& spec) {
    for (const char* list : {"initContainers", "containers"})
      spec.each(list, 0, [](Fields& container) { check_container(container); });
  });
}

}  // namespace

Result<> check_text_fields(const InputObject& input) {
  Problems problems;
  const Field root = root_field(input.tree, problems);
  Fields f(root);
  if (input.object && (input.object->kind == Kind::Pod || is_workload(input.object->kind))) {
    check_pod_at(f, template_path(input.object->kind));
  } else {
    check_metadata(f);
  }
  if (input.api_version == "v1" && (input.kind == "ConfigMap" || input.kind == "Secret"))
    require_texts(f, input.kind == "Secret" ? "stringData" : "data", Fields::Shape::Map);
  if (problems.found.empty()) return {};
  const Error& first = problems.found.front();
  return fail(fmt::format("{} {}: {}", input.kind, input.name, first.cause), first.source);
}

}  // namespace berth::input
