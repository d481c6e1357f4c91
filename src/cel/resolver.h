// Makes a parsed tree ready to evaluate: names become slots, calls become macros or overloads, constants are
// folded, and each node gets the cost that cel-go would count for it.
#pragma once

#include "cel/expr.h"
#include "cel/program.h"

namespace berth::cel {

// Returns how many slots its locals need. Throws CompileError.
size_t resolve_expression(Expr& root, const Environment& environment);

}  // namespace berth::cel
