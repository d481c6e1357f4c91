#include "cel/resolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cel/evaluator.h"
#include "cel/lexer.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

struct Macro {
  std::string_view name;
  size_t variables;
  bool has_filter;
  Op op;
};

constexpr auto kMacros = std::to_array<Macro>({
    {"all", 1, false, Op::All},
    {"all", 2, false, Op::All},
    {"exists", 1, false, Op::Exists},
    {"exists", 2, false, Op::Exists},
    {"exists_one", 1, false, Op::ExistsOne},
    {"exists_one", 2, false, Op::ExistsOne},
    {"existsOne", 2, false, Op::ExistsOne},
    {"filter", 1, false, Op::TransformList},
    {"map", 1, false, Op::TransformList},
    {"map", 1, true, Op::TransformList},
    {"transformList", 2, false, Op::TransformList},
    {"transformList", 2, true, Op::TransformList},
    {"transformMap", 2, false, Op::TransformMap},
    {"transformMap", 2, true, Op::TransformMap},
    {"transformMapEntry", 2, false, Op::TransformMapEntry},
    {"transformMapEntry", 2, true, Op::TransformMapEntry},
    {"sortBy", 1, false, Op::SortBy},
    {"optMap", 1, false, Op::OptMap},
    {"optFlatMap", 1, false, Op::OptFlatMap},
});

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// "a.b.c", if it is nothing but names.
std::string dotted_name(const Expr& expr) {
  if (expr.op == Op::Name) return expr.name;
  if (expr.op != Op::Select || expr.is_optional) return {};
  const std::string head = dotted_name(expr.operands[0]);
  return head.empty() ? std::string() : head + "." + expr.name;
}

bool is_literal(const Expr& expr) { return expr.op == Op::Constant && expr.cost == 0; }

// cel-go evaluates a variable with its selections as one attribute, which costs 1, and 1 for each selection.
bool is_attribute(const Expr& expr) {
  return expr.op == Op::Variable || expr.op == Op::Local || expr.op == Op::Select || expr.op == Op::Index ||
         expr.op == Op::Conditional;
}

// An attribute's own 1 is not counted in has(), in a branch of ?:, or in an index.
void waive_attribute_cost(Expr& expr) {
  Expr* root = &expr;
  while ((root->op == Op::Select || root->op == Op::Index) && is_attribute(root->operands[0]))
    root = &root->operands[0];
  if (is_attribute(*root) && root->cost > 0) --root->cost;
}

void make_constant(Expr& expr, Val value, uint32_t cost = 0) {
  expr.op = Op::Constant;
  expr.constant = std::move(value);
  expr.cost = cost;
  expr.operands.clear();
}

class Resolver {
 public:
  explicit Resolver(const Environment& environment) : environment_(environment) {}

  size_t slots() const { return slots_; }

  void resolve(Expr& expr) {
    switch (expr.op) {
      case Op::Name:
        return resolve_name(expr);
      case Op::Select:
      case Op::Index:
        return resolve_selection(expr);
      case Op::Call:
        return resolve_call(expr);
      case Op::List:
      case Op::Map:
      case Op::Struct:
        return resolve_constructor(expr);
      case Op::Conditional:
        resolve_operands(expr);
        waive_attribute_cost(expr.operands[1]);
        waive_attribute_cost(expr.operands[2]);
        expr.is_dynamic = expr.operands[1].is_dynamic || expr.operands[2].is_dynamic;
        return;
      default:
        return resolve_operands(expr);
    }
  }

 private:
  struct Local {
    std::string name;
    bool is_dynamic;
  };

  void resolve_operands(Expr& expr) {
    for (Expr& operand : expr.operands) resolve(operand);
  }

  void undeclared(Expr& expr) const {
    if (lacking_ == 0)
      throw CompileError{expr.offset,
                         fmt::format("undeclared reference to '{}' (in container '')", expr.name)};
    make_constant(expr, {});
  }

  bool find_variable(Expr& expr) const {
    for (size_t slot = locals_.size(); slot-- > 0;) {
      if (locals_[slot].name != expr.name) continue;
      expr.op = Op::Local;
      expr.slot = static_cast<uint32_t>(slot);
      expr.is_dynamic = locals_[slot].is_dynamic;
      return true;
    }
    const auto found = std::ranges::find(environment_.variables, expr.name);
    if (found == environment_.variables.end()) return false;
    expr.op = Op::Variable;
    expr.slot = static_cast<uint32_t>(found - environment_.variables.begin());
    expr.is_dynamic = !environment_.is_typed;
    return true;
  }

  void resolve_name(Expr& expr) {
    expr.cost = 1;
    if (find_variable(expr)) return;
    if (!is_among(expr.name, {"bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type",
                              "string", "type", "uint"}))
      return undeclared(expr);
    make_constant(expr, Val::of_text(Type::TypeName, expr.name));
  }

  void resolve_selection(Expr& expr) {
    if (expr.op == Op::Select && expr.height <= 3 &&
        is_among(expr.name, {"Duration", "Timestamp", "IP", "CIDR"})) {
      if (const std::string name = dotted_name(expr);
          is_among(name, {"google.protobuf.Duration", "google.protobuf.Timestamp", "net.IP", "net.CIDR"}))
        return make_constant(expr, Val::of_text(Type::TypeName, name));
    }
    resolve_operands(expr);
    if (expr.op == Op::Select && is_undefined_variable(expr))
      throw CompileError{expr.offset, fmt::format("undefined field '{}'", expr.name)};
    if (expr.op == Op::Select) expr.constant = Val::of_string(expr.name);
    if (expr.op == Op::Index) waive_attribute_cost(expr.operands[1]);
    expr.cost = is_attribute(expr.operands[0]) ? 0 : 1;
    expr.is_dynamic = expr.operands[0].is_dynamic;
  }

  bool is_undefined_variable(const Expr& selection) const {
    const Expr& operand = selection.operands[0];
    return environment_.composited && operand.op == Op::Variable && operand.name == "variables" &&
           std::ranges::find(*environment_.composited, selection.name) == environment_.composited->end();
  }

  void resolve_constructor(Expr& expr) {
    if (expr.op == Op::Struct && expr.name.starts_with("google.protobuf."))
      return lacks(expr, "the type " + expr.name);
    if (expr.op == Op::Struct && !is_mutation_type(expr)) return undeclared(expr);
    resolve_operands(expr);
    const bool is_free = expr.op != Op::Struct && std::ranges::all_of(expr.operands, is_literal);
    expr.cost = expr.op == Op::List ? 10 : expr.op == Op::Map ? 30 : 40;
    if (expr.op == Op::Struct) expr.op = Op::Map;
    fold(expr, is_free);
  }

  bool is_mutation_type(const Expr& expr) const {
    if (!environment_.has_mutations) return false;
    if (expr.name != "JSONPatch") return expr.name == "Object" || expr.name.starts_with("Object.");
    for (size_t i = 0; i < expr.operands.size(); i += 2) {
      if (const std::string_view field = expr.operands[i].constant.text();
          !is_among(field, {"op", "path", "from", "value"}))
        throw CompileError{expr.offset, fmt::format("undefined field '{}'", field)};
    }
    return true;
  }

  void resolve_call(Expr& expr) {
    if (!expr.has_receiver && expr.name == "has" && expr.operands.size() == 1) return resolve_has(expr);
    if (expr.has_receiver && expand_macro(expr)) return;
    if (expr.has_receiver) qualify(expr);
    if (expr.has_receiver && expr.operands.size() == 2 && is_among(expr.name, {"or", "orValue"})) {
      resolve_operands(expr);
      expr.op = expr.name == "or" ? Op::OptionalOr : Op::OptionalOrValue;
      expr.is_dynamic = expr.operands[0].is_dynamic;
      return;
    }
    expr.overloads = find_overloads(expr.name, expr.has_receiver, expr.operands.size());
    if (expr.overloads.empty()) return lacks(expr, "the function " + expr.name);
    resolve_operands(expr);
    price_operator(expr);
    keep_regex(expr);
    if (expr.has_receiver) return;
    expr.is_dynamic = expr.is_dynamic || expr.name == "dyn";
    // What these give is no larger than their text.
    const bool is_conversion = is_among(expr.name, {"bool", "bytes", "double", "duration", "dyn", "int",
                                                    "string", "timestamp", "type", "uint"});
    if (is_conversion || is_among(expr.name, {"quantity", "semver", "ip", "cidr"}))
      fold(expr, is_conversion && is_literal(expr.operands[0]));
  }

  // Turns sets.contains(a, b) from a call on `sets` into one of that whole name.
  void qualify(Expr& call) const {
    Expr& receiver = call.operands[0];
    if (receiver.op != Op::Name || (receiver.name == "jsonpatch" && !environment_.has_mutations)) return;
    std::string name = receiver.name + "." + call.name;
    if (find_overloads(name, false, call.operands.size() - 1).empty()) {
      // The last three are cel-go's, and a later Kubernetes may take them up.
      const bool is_namespace = is_among(
          receiver.name, {"format", "ip", "lists", "optional", "sets", "strings", "base64", "math", "regex"});
      if (Expr probe{.name = receiver.name}; !is_namespace || find_variable(probe)) return;
    }
    call.name = std::move(name);
    call.has_receiver = false;
    call.operands.erase(call.operands.begin());
  }

  // The operands stay, for the variables that they name. They may be a macro's, with names of their own.
  void lacks(Expr& expr, std::string what) {
    for (Expr& operand : expr.operands) {
      const int leniency = expr.has_receiver && &operand == expr.operands.data() ? 0 : 1;
      lacking_ += leniency;
      resolve(operand);
      lacking_ -= leniency;
    }
    expr.op = Op::Lacking;
    expr.constant = Val::unknown(std::move(what));
    expr.cost = 1;
  }

  void resolve_has(Expr& expr) {
    Expr selection = std::move(expr.operands[0]);
    if (selection.op != Op::Select || selection.is_optional)
      throw CompileError{selection.offset, "invalid argument to has() macro"};
    resolve(selection);
    waive_attribute_cost(selection);
    if (selection.op == Op::Select) selection.op = Op::Has;
    selection.is_dynamic = false;
    selection.is_optional_entry = expr.is_optional_entry;
    expr = std::move(selection);
  }

  bool expand_macro(Expr& expr) {
    std::vector<Expr>& operands = expr.operands;
    if (environment_.has_bind && expr.name == "bind" && operands.size() == 4 && operands[0].op == Op::Name &&
        operands[0].name == "cel") {
      operands[0] = std::move(operands[2]);
      operands.erase(operands.begin() + 2);
      bind(expr, {"bind", 1, false, Op::Bind});
      return true;
    }
    const auto* macro = std::ranges::find_if(kMacros, [&](const Macro& each) {
      return each.name == expr.name && operands.size() == 2 + each.variables + (each.has_filter ? 1 : 0);
    });
    if (macro == kMacros.end()) return false;
    // a.filter(x, f) is a.map(x, f, x).
    if (macro->name == "filter") operands.push_back({.op = Op::Name, .name = operands[1].name});
    bind(expr, *macro);
    return true;
  }

  void bind(Expr& expr, const Macro& macro) {
    std::vector<Expr>& operands = expr.operands;
    resolve(operands[0]);
    expr.op = macro.op;
    expr.slot = static_cast<uint32_t>(locals_.size());
    expr.has_two_variables = macro.variables == 2;
    for (size_t i = 1; i <= macro.variables; ++i) {
      const Expr& variable = operands[i];
      if (variable.op != Op::Name)
        throw CompileError{variable.offset, is_among(macro.name, {"map", "filter"})
                                                ? "argument is not an identifier"
                                                : "argument must be a simple name"};
      if (i == 2 && variable.name == operands[1].name)
        throw CompileError{variable.offset, "duplicate variable name: " + variable.name};
      locals_.push_back({variable.name, operands[0].is_dynamic});
    }
    slots_ = std::max(slots_, locals_.size());
    operands.erase(operands.begin() + 1, operands.begin() + 1 + static_cast<ptrdiff_t>(macro.variables));
    for (size_t i = 1; i < operands.size(); ++i) resolve(operands[i]);
    locals_.resize(expr.slot);
  }

  // cel-go counts an operator's operands only if their types choose one overload.
  static void price_operator(Expr& expr) {
    const auto is_primitive = [](const Val& item) {
      return item.type() >= Type::Bool && item.type() <= Type::String;
    };
    const Expr& last = expr.operands.empty() ? expr : expr.operands.back();
    if (expr.name == "@in" && is_literal(last) && !last.is_dynamic && last.constant.type() == Type::List) {
      expr.has_fixed_cost = std::ranges::all_of(items_of(last.constant), is_primitive);
      // It does not even evaluate what is sought in [].
      if (items_of(last.constant).empty()) make_constant(expr.operands[0], {});
    } else if (last.is_dynamic &&
               (expr.name == "@in" || (expr.operands[0].is_dynamic &&
                                       is_among(expr.name, {"_+_", "_<_", "_<=_", "_>_", "_>=_"})))) {
      expr.has_fixed_cost = true;
      expr.cost = 1;
      expr.is_dynamic = expr.name == "_+_";
    }
  }

  // A pattern that is not kept is compiled in each evaluation, and at its expense.
  void keep_regex(Expr& call) {
    constexpr int kMostKept = 64;
    if (!is_among(call.name, {"matches", "find", "findAll"}) || !is_literal(call.operands[1])) return;
    const std::optional<std::string_view> pattern = call.operands[1].constant.as_string();
    if (!pattern || ++regexes_ > kMostKept) return;
    try {
      call.regex = Regex::compile_small(*pattern, regex_meter_);
    } catch (const Meter::Exhausted&) {
      regexes_ = kMostKept;
    }
  }

  static void fold(Expr& expr, bool is_free) {
    if (!std::ranges::all_of(expr.operands, [](const Expr& each) { return each.op == Op::Constant; })) return;
    Evaluation folded = evaluate_expression(expr, {}, 0, kCostLimit);
    if (!folded.result.is_failure())
      make_constant(expr, std::move(folded.result), is_free ? 0 : static_cast<uint32_t>(folded.cost));
  }

  const Environment& environment_;
  std::vector<Local> locals_;
  size_t slots_ = 0;
  int lacking_ = 0;  // how many calls of unknown functions are being resolved
  int regexes_ = 0;
  Meter regex_meter_{kCostLimit / 10};
};

}  // namespace

size_t resolve_expression(Expr& root, const Environment& environment) {
  Resolver resolver(environment);
  resolver.resolve(root);
  return resolver.slots();
}

}  // namespace berth::cel
