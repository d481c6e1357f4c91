// Walks a resolved tree.
#pragma once

#include "cel/expr.h"
#include "cel/program.h"

namespace berth::cel {

Evaluation evaluate_expression(const Expr& root, std::span<const Val> variables, size_t slots,
                               int64_t cost_limit);

}  // namespace berth::cel
