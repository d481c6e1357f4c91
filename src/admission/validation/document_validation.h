// What the API server refuses of a whole object, of any kind, before admission looks at the cluster.
#pragma once

#include "admission/not_judged.h"
#include "admission/refusal.h"
#include "api/features.h"
#include "base/document.h"

namespace berth::admission {

// What an unknown or repeated field does, as kubectl's --validate.
enum class FieldValidation : uint8_t { Strict, Warn, Ignore };

struct DocumentRequest {
  const Object& object;  // decoded from merged; an OtherObject if its kind is not decoded
  std::string_view api_version;
  Value given;   // as the user wrote it, with lines
  Value merged;  // with what it keeps of the stored object; the same as given for a new one
  Value stored;  // null for a new one
  // If not, stored is of a snapshot or was written by hand: what it lacks is unknown, and so merged may hold
  // parts of list items.
  bool stored_is_whole = false;
  Value definition;  // the CustomResourceDefinition of its kind, or null
  FieldValidation field_validation = FieldValidation::Strict;
  Features features;
};

struct FieldWarning {
  std::string code;
  std::string message;
  int line = 0;
};

struct DocumentVerdict {
  std::optional<Refusal> refusal;
  std::vector<FieldWarning> warnings;
  std::vector<NotJudged> not_judged;
  // If not, it is the same under any features.
  bool depends_on_release = false;
};

DocumentVerdict validate_document(const DocumentRequest& request);

}  // namespace berth::admission
