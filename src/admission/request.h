// An object of any kind on its way to the API server.
#pragma once

#include "admission/room.h"
#include "api/object.h"
#include "base/document.h"

namespace berth::admission {

struct AdmissionRequest {
  // Either is taken to be a creation, but may turn out to be an update.
  enum class Operation : uint8_t { Create, Update, Either };

  std::string api_version;
  std::string kind;
  std::string plural;
  Symbol ns;    // empty if the kind has none
  Symbol name;  // for messages: it may be a generateName
  Interned<Labels> labels;
  Operation operation = Operation::Create;
  std::optional<Interned<Labels>> stored_labels;  // a selector need match only one of the two

  // Each is null where it is not known whole.
  DocumentPtr document;
  DocumentPtr stored;
  DocumentPtr definition;  // of a custom kind

  // The workload whose controller sends it, such as "Deployment/shop/web". Empty if the user does.
  std::string made_for;
  // Of a controller's pod, the template. Its pods differ, and yet one stands for all.
  Value pod_template;

  std::string_view group() const { return group_of(api_version); }
  std::string_view version() const { return std::string_view(api_version).substr(api_version.find('/') + 1); }
};

AdmissionRequest creation_of(const Object& object);

// `deployments.apps "web" is forbidden: REASON`.
std::string forbidden_message(const AdmissionRequest& request, std::string_view reason);

}  // namespace berth::admission
