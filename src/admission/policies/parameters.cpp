#include "admission/policies/parameters.h"

#include "api/other_object.h"
#include "api/schema/schema.h"
#include "base/format.h"

namespace berth::admission {
namespace {

std::vector<ObjectPtr> parameters_in(const Cluster& cluster, const ParamKind& kind, const ParamRef& ref,
                                     const Symbol& ns) {
  const ObjectKey key = other_key(kind.api_version, kind.kind, {ns, ref.selector ? Symbol() : ref.name});
  std::vector<ObjectPtr> found;
  if (!ref.selector) {
    if (ObjectPtr object = cluster.objects().find(Kind::Other, key)) found.push_back(std::move(object));
    return found;
  }
  for (const ObjectPtr& object : cluster.objects().in_namespace(Kind::Other, ns)) {
    if (object->meta.name.view().starts_with(key.name.view()) && ref.selector->matches(*object->meta.labels))
      found.push_back(object);
  }
  return found;
}

}  // namespace

bool may_be_parameter(std::string_view api_version, std::string_view kind) {
  if (api_version == "v1") return kind == "ConfigMap";
  return group_of(api_version).find('.') != std::string_view::npos &&
         find_built_in(api_version, kind) == nullptr;
}

std::string parameters_key(const ParamKind& kind, const ParamRef* ref) {
  std::string key = fmt::format("{}.{}", kind.kind, group_of(kind.api_version));
  if (ref != nullptr)
    key += fmt::format("/{}/{}/{}", ref->ns, ref->name, ref->selector ? ref->selector->text() : "");
  return key;
}

Parameters parameters_for(const Review& review, const AdmissionPolicy& policy, const PolicyBinding& binding) {
  const ParamKind& kind = policy.param_kind;
  if (kind.kind.empty()) return {{Value()}};
  if (!binding.param_ref) {
    const bool is_known = review.settings.has_param_refs && !binding.meta.name.empty();
    return is_known ? Parameters{{Value()}} : Parameters{.is_complete = false};
  }
  const ParamRef& ref = *binding.param_ref;
  const Symbol& ns = ref.ns.empty() ? review.request.ns : ref.ns;
  if (ns.empty() && kind.api_version == "v1")
    return {.error =
                "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources"};
  // One that has no namespace shows that its kind has none.
  std::vector<ObjectPtr> objects = parameters_in(review.cluster, kind, ref, ref.ns);
  if (objects.empty()) objects = parameters_in(review.cluster, kind, ref, ns);

  Parameters parameters{.is_complete = (!ref.selector && !objects.empty()) ||
                                       review.settings.known_parameters.contains(parameters_key(kind, &ref))};
  for (const ObjectPtr& each : objects) {
    const auto& object = static_cast<const OtherObject&>(*each);
    if (object.document && object.api_version == kind.api_version) {
      parameters.found.push_back(object.document->root());
    } else {
      parameters.is_complete = false;
    }
  }
  if (objects.empty() && parameters.is_complete && ref.denies_if_missing)
    parameters.error = "no params found for policy binding with `Deny` parameterNotFoundAction";
  return parameters;
}

}  // namespace berth::admission
