// An object of any kind on its way to the API server.
#pragma once

#include "admission/room.h"
#include "api/object.h"
#include "base/document.h"

namespace berth::admission {

using DocumentPtr = std::shared_ptr<const Document>;

DocumentPtr copy_document(Value tree);

struct AdmissionRequest {
  enum class Operation : uint8_t { Create, Update, Either };

  std::string group;
  std::string kind;
  Symbol ns;  // empty if the kind has none
  Interned<Labels> labels;
  Operation operation = Operation::Either;
  std::optional<Interned<Labels>> stored_labels;  // a selector need match only one of the two
  // The whole of it, as the user gave it. Null for what a controller makes, and where a command keeps no
  // documents.
  DocumentPtr document;
};

AdmissionRequest creation_of(const Object& object);

}  // namespace berth::admission
