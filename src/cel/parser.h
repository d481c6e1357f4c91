// An expression's text, to a tree of bounded height.
#pragma once

#include "cel/expr.h"

namespace berth::cel {

// Throws CompileError.
Expr parse_expression(std::string_view text);

}  // namespace berth::cel
