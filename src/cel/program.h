// An expression, compiled once and evaluated often. A Program is immutable, so any thread may evaluate it.
// Tenants write the text: its size, its depth and the cost of an evaluation are bounded.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/error.h"
#include "cel/room.h"
#include "cel/val.h"

namespace berth::cel {

constexpr int64_t kCostLimit = 1'000'000;

// What an expression may name, besides the libraries.
struct Environment {
  std::span<const std::string_view> variables;
  bool has_bind = false;       // cel.bind, as in device selectors
  bool has_mutations = false;  // Object{...}, JSONPatch{...} and jsonpatch.escapeKey
  bool is_typed = false;       // a schema gives the variables' types, which makes `in`, `+` and `<` cost more
};

struct Evaluation {
  Val result;  // past the limit, the error "operation cancelled: actual cost limit exceeded"
  // cel-go's count; or more, where that is far below the work done. Work that only berth finds too much gives
  // an unknown.
  int64_t cost = 0;
};

class Program {
 public:
  // Fails on bad syntax, and on a variable that is not in the environment. Types are not checked. A function
  // that berth lacks, as a later release may have, evaluates to an unknown.
  static Result<Program> compile(std::string_view text, const Environment& environment);

  // variables are in the environment's order.
  Evaluation evaluate(std::span<const Val> variables, int64_t cost_limit = kCostLimit) const;
  // Whether the text names the variable of that position.
  bool reads(size_t variable) const;
  // Whether it could see member `field` of the member `parent` of that variable, as in object.metadata.name.
  // It errs towards yes: so it is wherever the variable or its `parent` is used whole, or indexed by a
  // computed key.
  bool may_read(size_t variable, std::string_view parent, std::string_view field) const;

 private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace berth::cel
