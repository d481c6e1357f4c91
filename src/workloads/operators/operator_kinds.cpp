#include "workloads/operators/operator_kinds.h"

#include "api/other_object.h"
#include "base/text.h"
#include "input/documents.h"

namespace berth::workloads {
namespace {

bool has_item(Value list, std::string_view text) {
  for (const Value each : list) {
    if (each.text() == text) return true;
  }
  return false;
}

}  // namespace

// Each file is one document, a list of rows, so that they can share anchors.
Value OperatorKinds::first_row(FunctionRef<bool(Value)> is_wanted) const {
  static const std::vector<Document> files = parse_documents(operator_rows(), "rows").value();
  for (const DocumentPtr& row : added_) {
    if (is_wanted(row->root())) return row->root();
  }
  for (const Document& file : files) {
    for (const Value row : file.root()) {
      if (is_wanted(row)) return row;
    }
  }
  return {};
}

Value OperatorKinds::find(std::string_view api_version, std::string_view kind) const {
  const std::string_view group = group_of(api_version);
  if (group.find('.') == std::string_view::npos) return {};  // a custom kind's has a dot
  return first_row([&](Value row) { return row["kind"].text() == kind && row["group"].text() == group; });
}

Value OperatorKinds::find(const Object& object) const {
  if (object.kind != Kind::Other) return {};
  return find(static_cast<const OtherObject&>(object).api_version, kind_name(object));
}

bool OperatorKinds::has_group(std::string_view group) const {
  return !first_row([group](Value row) { return row["group"].text() == group; }).is_null();
}

bool OperatorKinds::has_word(std::string_view word) const {
  return !first_row([word](Value row) { return is_word_for(row, word); }).is_null();
}

bool is_word_for(Value row, std::string_view word) {
  const size_t dot = word.find('.');
  const std::string name = lower_case(word.substr(0, dot));
  const std::string_view kind = row["kind"].text();
  return (dot == std::string_view::npos || word.ends_with(row["group"].text())) &&
         (name == lower_case(kind) || name == guessed_plural(kind) || has_item(row["shortNames"], name));
}

bool operator_replaces_pods(const OwnerReference& controller) {
  return OperatorKinds()
      .find(controller.api_version.view(), controller.kind.view())["replacesPods"]
      .is_true();
}

ObjectPtr custom_object(Value row, Value tree, std::string_view api_version,
                        std::string_view default_namespace) {
  const std::string_view kind = row["kind"].text();
  return other_object(tree, api_version, kind, default_namespace,
                      CustomNames{guessed_plural(kind), !row["clusterWide"].is_true()});
}

}  // namespace berth::workloads
