// An object of a kind that berth does not decode. It can still be refused, and counts in a quota.
#pragma once

#include "api/object.h"
#include "base/document.h"

namespace berth::api {

// All such kinds share Kind::Other, so meta.name has the kind and the group in front of the name.
struct OtherObject : Object {
  std::string api_version;
  std::string kind_name;
  std::string plural;
  Symbol name;
  DocumentPtr document;  // kept only where it may be a policy's parameter
};

// The plural and the scope of a custom kind go by the habits of Kubernetes' own, unless they are given.
struct CustomNames {
  std::string plural;
  bool is_namespaced = true;
};

std::shared_ptr<OtherObject> other_object(Value tree, std::string_view api_version, std::string_view kind,
                                          std::string_view default_namespace,
                                          const std::optional<CustomNames>& custom = {});

// As kubectl guesses it. That is right for every built-in kind.
std::string guessed_plural(std::string_view kind);

// The key under which a cluster keeps one.
ObjectKey other_key(std::string_view api_version, std::string_view kind, const ObjectKey& shown);

// These three hold for an object of any kind.
std::string_view kind_name(const Object& object);
ObjectKey shown_key(const Object& object);
// "deployments.apps", "pods".
std::string resource_name_of(const Object& object);

}  // namespace berth::api
