#include "admission/validation/document_validation.h"

#include "admission/field_path.h"
#include "api/other_object.h"
#include "api/schema/schema.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

void find_unknown_fields(Value tree, const Schema& schema, const FieldPath& path, bool is_root,
                         std::vector<FieldWarning>& found) {
  size_t index = 0;
  for (const Value member : tree) {
    if (tree.is_list()) {
      if (schema.type == Schema::Type::List)
        find_unknown_fields(member, *schema.items, path[index++], false, found);
      continue;
    }
    const std::string_view key = member.key();
    const FieldPath inner = is_root ? FieldPath(key) : path / key;
    if (const Schema* known = schema.member(key)) {
      find_unknown_fields(member, *known, inner, false, found);
    } else if (schema.object != nullptr) {
      std::vector<std::string_view> names;
      for (const ObjectType::Field& each : schema.object->fields) names.push_back(each.name);
      found.push_back({"UnknownField",
                       fmt::format("unknown field {}{}", inner.text(), did_you_mean(key, names)),
                       member.line()});
    }
  }
}

}  // namespace

DocumentVerdict validate_document(const DocumentRequest& request) {
  DocumentVerdict verdict;
  const BuiltInKind* kind = find_built_in(request.api_version, kind_name(request.object));
  if (kind != nullptr && request.field_validation != FieldValidation::Ignore)
    find_unknown_fields(request.given, kind->schema, "", true, verdict.warnings);
  return verdict;
}

}  // namespace berth::admission
