#include "api/policy/quota.h"

#include <array>

#include "api/decode/fields.h"

namespace berth::api {
namespace {

Requirement read_scope(Fields& f) {
  static constexpr std::array<std::string_view, 4> kOperators = {"In", "NotIn", "Exists", "DoesNotExist"};
  Requirement scope;
  f("scopeName", scope.key);
  f.visit("operator", 0, Fields::Shape::One, [&scope](const Field& field) {
    scope.op = static_cast<Requirement::Operator>(field.choice(kOperators).value_or(0));
  });
  f("values", scope.values);
  return scope;
}

void read_spec(Fields& spec, Quota& quota) {
  std::vector<Symbol> names;
  spec("hard", quota.hard);
  spec("scopes", names);
  for (const Symbol& name : names) quota.scopes.push_back({name, Requirement::Operator::Exists, {}});
  spec.in("scopeSelector", 0, [&](Fields& selector) {
    selector.each("matchExpressions", 0, [&](Fields& item) { quota.scopes.push_back(read_scope(item)); });
  });
}

void read_status(Fields& status, Quota& quota) {
  if (quota.hard.empty()) status("hard", quota.hard);
  status("used", quota.used);
}

void read_cluster_quota(Fields& f, Quota& quota) {
  f.in("spec", 0, [&](Fields& spec) {
    spec.in("quota", 0, [&](Fields& inner) { read_spec(inner, quota); });
    spec.in("selector", 0, [&](Fields& selector) {
      selector("labels", quota.namespace_labels);
      selector("annotations", quota.namespace_annotations);
    });
  });
  f.in("status", 0, [&](Fields& status) {
    status.in("total", 0, [&](Fields& total) { read_status(total, quota); });
    status.each("namespaces", 0, [&](Fields& item) { item("namespace", quota.namespaces.emplace_back()); });
  });
}

}  // namespace

void describe(Fields& f, Quota& quota) {
  if (quota.kind == Kind::ClusterResourceQuota) return read_cluster_quota(f, quota);
  f.in("spec", 0, [&](Fields& spec) { read_spec(spec, quota); });
  f.in("status", 0, [&](Fields& status) { read_status(status, quota); });
}

}  // namespace berth::api
