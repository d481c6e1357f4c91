#include "simulation/apply/dropped_fields.h"

namespace berth::simulation {
namespace {

// Null if the schema says nothing of it.
const Schema* schema_of_part(Value part, const Schema& whole) {
  return whole.type == Schema::Type::List ? whole.items : whole.member(part.key());
}

bool is_dropped(const Schema& field, const Features& features) {
  return field.gate && !features.has(*field.gate);
}

void copy_kept(Document& out, Value tree, const Schema& schema, const Features& features) {
  if (!tree.is_map() && !tree.is_list()) return out.copy(tree, tree.key());
  out.open(tree.kind(), out.store(tree.key()), tree.line());
  for (const Value part : tree) {
    const Schema* known = schema_of_part(part, schema);
    if (known == nullptr) {
      out.copy(part, part.key());
    } else if (!is_dropped(*known, features)) {
      copy_kept(out, part, *known, features);
    }
  }
  out.close();
}

}  // namespace

bool has_dropped_fields(Value tree, const Schema& schema, const Features& features) {
  for (const Value part : tree) {
    const Schema* known = schema_of_part(part, schema);
    if (known != nullptr && (is_dropped(*known, features) || has_dropped_fields(part, *known, features)))
      return true;
  }
  return false;
}

Document without_dropped_fields(Value tree, const Schema& schema, const Features& features) {
  Document out;
  copy_kept(out, tree, schema, features);
  return out;
}

}  // namespace berth::simulation
