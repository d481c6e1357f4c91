#include "admission/request.h"

#include "admission/faults.h"
#include "api/other_object.h"
#include "base/format.h"

namespace berth::admission {

AdmissionRequest creation_of(const Object& object) {
  const auto* other = object.kind == Kind::Other ? static_cast<const OtherObject*>(&object) : nullptr;
  return {.api_version = other != nullptr ? other->api_version : std::string(info(object.kind).api_version),
          .kind = std::string(kind_name(object)),
          .plural = other != nullptr ? other->plural : std::string(info(object.kind).plural),
          .ns = object.meta.ns,
          .name = shown_key(object).name,
          .labels = object.meta.labels};
}

std::string forbidden_message(const AdmissionRequest& request, std::string_view reason) {
  return fmt::format("{}{}{} {} is forbidden: {}", request.plural, request.group().empty() ? "" : ".",
                     request.group(), in_quotes(request.name.view()), reason);
}

}  // namespace berth::admission
