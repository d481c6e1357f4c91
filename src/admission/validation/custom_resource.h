// A custom resource against the schema in its CustomResourceDefinition.
#pragma once

#include "admission/validation/custom_schema.h"

namespace berth::admission {

struct CustomRequest {
  Value version;  // of the definition
  Value object;
  Value stored;  // null for a new one
  bool stored_is_whole = false;
};

struct CustomVerdict {
  // "path: Type: detail", as far as the first hundred.
  void add(std::string_view path, std::string_view type, std::string_view detail);
  // Only the first of each sort is kept.
  void leave_unjudged(std::string_view sort, const Place& place, std::string_view cause = {});

  std::vector<std::string> faults;
  std::map<std::string_view, std::string> unjudged;  // by sort, each as "its pattern for spec.host"
};

// Unknown fields are passed over. What an update leaves as it is may be invalid, as for the API server.
CustomVerdict check_custom_resource(const CustomRequest& request);

}  // namespace berth::admission
