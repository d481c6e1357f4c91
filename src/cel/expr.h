// An expression as a tree. The parser makes it, the resolver rewrites it in place, and the evaluator walks
// it.
#pragma once

#include <span>

#include "cel/val.h"

namespace berth::cel {

class Regex;
struct Overload;

enum class Op : uint8_t {
  Constant,
  Select,  // of the operand's member `constant`
  Index,
  Call,  // an operator too, by cel-go's name for it. A receiver is the first operand.
  And,
  Or,
  Conditional,
  List,
  Map,  // keys and values by turns

  // Only before resolving.
  Name,
  Struct,

  // Only after it. A macro's operands are its receiver, any filter, and its body.
  Variable,
  Local,
  Has,
  Lacking,  // what berth does not have; `constant` says so
  OptionalOr,
  OptionalOrValue,
  Bind,
  OptMap,
  OptFlatMap,
  All,
  Exists,
  ExistsOne,
  TransformList,
  TransformMap,
  TransformMapEntry,
  SortBy,
};

struct Expr {
  Op op = Op::Constant;
  bool is_optional = false;        // a.?b, a[?b]
  bool is_optional_entry = false;  // of a list's item or a map's value: [?a], {?k: a}
  bool has_receiver = false;
  bool has_two_variables = false;
  bool is_dynamic = false;      // the type checker would not know its type
  bool has_fixed_cost = false;  // of a call: `cost`, whatever the operands' sizes
  uint32_t cost = 0;            // besides its operands', and its function's or selection's
  uint32_t slot = 0;            // of a variable, a local, or the first local that it binds
  uint32_t offset = 0;          // in the text
  uint16_t height = 1;
  uint16_t chain = 0;  // its height as cel-go counts it
  std::string name;
  Val constant;
  std::span<const Overload> overloads;
  std::shared_ptr<const Regex> regex;  // its literal pattern
  std::vector<Expr> operands;
};

}  // namespace berth::cel
