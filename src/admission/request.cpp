#include "admission/request.h"

#include "api/other_object.h"

namespace berth::admission {

DocumentPtr copy_document(Value tree) {
  auto document = std::make_shared<Document>();
  document->copy(tree, {});
  return document;
}

AdmissionRequest creation_of(const Object& object) {
  const std::string_view group = object.kind == Kind::Other
                                     ? group_of(static_cast<const OtherObject&>(object).api_version)
                                     : info(object.kind).group();
  return {std::string(group), std::string(kind_name(object)), object.meta.ns, object.meta.labels,
          AdmissionRequest::Operation::Create};
}

}  // namespace berth::admission
