#include "api/other_object.h"

#include <fmt/core.h>

#include "api/schema/schema.h"
#include "api/workloads/operated_set.h"
#include "base/text.h"

namespace berth::api {
namespace {

CustomNames names_of_kind(std::string_view api_version, std::string_view kind) {
  for (const BuiltInKind& each : built_in_kinds()) {
    if (each.name == kind && group_of(each.api_version) == group_of(api_version))
      return {std::string(each.plural), each.is_namespaced};
  }
  return {guessed_plural(kind), (kind == "Cluster" || !kind.starts_with("Cluster")) &&
                                    !kind.ends_with("Class") && kind != "PodSecurityPolicy" &&
                                    kind != "VolumeSnapshotContent"};
}

}  // namespace

std::shared_ptr<OtherObject> other_object(Value tree, std::string_view api_version, std::string_view kind,
                                          std::string_view default_namespace,
                                          const std::optional<CustomNames>& custom) {
  const CustomNames names = custom ? *custom : names_of_kind(api_version, kind);
  const Value metadata = tree["metadata"];
  auto object = std::make_shared<OtherObject>();
  object->kind = Kind::Other;
  object->api_version = api_version;
  object->kind_name = kind;
  object->plural = names.plural;
  // Objects that share a generateName are told apart by their lines.
  const std::string_view name = metadata["name"].text();
  object->name = Symbol(name.empty() ? metadata["generateName"].text() : name);
  const Symbol unique =
      name.empty() ? Symbol(fmt::format("{}/{}", object->name.view(), tree.line())) : object->name;
  object->meta.name = other_key(api_version, kind, {{}, unique}).name;
  const std::string_view ns = metadata["namespace"].text();
  if (names.is_namespaced) object->meta.ns = Symbol(ns.empty() ? default_namespace : ns);
  object->meta.uid = metadata["uid"].text();
  Labels labels;
  for (const Value label : metadata["labels"]) labels[Symbol(label.key())] = Symbol(label.text());
  object->meta.labels = Interned<Labels>(std::move(labels));
  return object;
}

ObjectKey other_key(std::string_view api_version, std::string_view kind, const ObjectKey& shown) {
  return {shown.ns, Symbol(fmt::format("{}.{}/{}", kind, group_of(api_version), shown.name.view()))};
}

std::string guessed_plural(std::string_view kind) {
  std::string name = lower_case(kind);
  if (name == "endpoints" || name == "securitycontextconstraints") return name;
  if (name.ends_with('s')) return name + "es";
  const bool takes_ies = name.ends_with('y') && !name.ends_with("ay") && !name.ends_with("ey");
  return takes_ies ? name.substr(0, name.size() - 1) + "ies" : name + "s";
}

std::string_view kind_name(const Object& object) {
  if (const OperatedSet* set = operated_set(object)) return kind_name(*set->resource);
  if (object.kind != Kind::Other) return info(object.kind).name;
  return static_cast<const OtherObject&>(object).kind_name;
}

ObjectKey shown_key(const Object& object) {
  if (const OperatedSet* set = operated_set(object)) return shown_key(*set->resource);
  return {object.meta.ns,
          object.kind == Kind::Other ? static_cast<const OtherObject&>(object).name : object.meta.name};
}

std::string resource_name_of(const Object& object) {
  const auto* other = object.kind == Kind::Other ? static_cast<const OtherObject*>(&object) : nullptr;
  const std::string_view group = other != nullptr ? group_of(other->api_version) : info(object.kind).group();
  return fmt::format("{}{}{}", other != nullptr ? std::string_view(other->plural) : info(object.kind).plural,
                     group.empty() ? "" : ".", group);
}

}  // namespace berth::api
