#include "cel/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "cel/evaluator.h"
#include "cel/go_text.h"
#include "cel/lexer.h"
#include "cel/parser.h"
#include "cel/resolver.h"

namespace berth::cel {
namespace {

// One use of a variable, with its first two selections. Where it has none, it is used whole.
struct Reading {
  size_t variable = 0;
  std::optional<std::string_view> parent;
  std::optional<std::string_view> field;
};

// `above` has the selections that are made of expr's value.
void collect_readings(const Expr& expr, Reading above, std::vector<Reading>& readings) {
  if (expr.op == Op::Variable) readings.push_back({expr.slot, above.parent, above.field});
  std::optional<std::string_view> key;
  if (expr.op == Op::Select || expr.op == Op::Has) key = expr.constant.as_string();
  if (expr.op == Op::Index && expr.operands[1].op == Op::Constant)
    key = expr.operands[1].constant.as_string();
  for (const Expr& operand : expr.operands)
    collect_readings(operand, key ? Reading{0, key, above.parent} : Reading{}, readings);
}

// As cel-go words it: the place, the cause, and the line with a pointer under it.
std::string describe_error(std::string_view text, const CompileError& error) {
  constexpr size_t kLongestLine = 16384;
  const std::string_view before = text.substr(0, error.offset);
  const size_t start = before.rfind('\n') + 1;
  const size_t column = count_code_points(before.substr(start));
  std::string shown = fmt::format("ERROR: <input>:{}:{}: {}", std::ranges::count(before, '\n') + 1,
                                  column + 1, error.message);
  std::string line(text.substr(start, text.find('\n', start) - start));
  std::ranges::replace(line, '\t', ' ');
  if (!text.empty() && line.size() <= kLongestLine)
    shown += fmt::format("\n | {}\n | {:.>{}}", line, '^', column + 1);
  return shown;
}

}  // namespace

struct Program::Tree {
  Expr root;
  size_t slots = 0;
  std::vector<Reading> readings;
};

Result<Program> Program::compile(std::string_view text, const Environment& environment) {
  auto tree = std::make_shared<Tree>();
  try {
    tree->root = parse_expression(text);
    tree->slots = resolve_expression(tree->root, environment);
  } catch (const CompileError& error) {
    return fail(describe_error(text, error));
  }
  collect_readings(tree->root, {}, tree->readings);
  Program program;
  program.tree_ = std::move(tree);
  return program;
}

Evaluation Program::evaluate(std::span<const Val> variables, int64_t cost_limit) const {
  return evaluate_expression(tree_->root, variables, tree_->slots, cost_limit);
}

bool Program::reads(size_t variable) const {
  return std::ranges::count(tree_->readings, variable, &Reading::variable) > 0;
}

bool Program::may_read(size_t variable, std::string_view parent, std::string_view field) const {
  return std::ranges::any_of(tree_->readings, [&](const Reading& each) {
    return each.variable == variable && each.parent.value_or(parent) == parent &&
           each.field.value_or(field) == field;
  });
}

}  // namespace berth::cel
