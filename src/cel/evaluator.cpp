#include "cel/evaluator.h"

#include <fmt/core.h>

#include <array>
#include <cassert>
#include <cmath>

#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

// The failure that an operation passes on: the first unknown, or else the first error.
class Failure {
 public:
  // Returns whether value is one.
  bool note(const Val& value) {
    if (!value.is_failure()) return false;
    if (!kept_.is_failure() || (value.is_unknown() && kept_.is_error())) kept_ = value;
    return true;
  }
  // A failed condition of a macro takes the place of the errors before it.
  void replace(const Val& value) {
    if (!kept_.is_unknown()) kept_ = value;
  }

  explicit operator bool() const { return kept_.is_failure(); }
  const Val& operator*() const { return kept_; }

 private:
  Val kept_;
};

// A bool or a failure.
Val as_condition(Val value) {
  return value.type() == Type::Bool || value.is_failure() ? std::move(value) : no_such_overload();
}

std::optional<Val> item_at(const Val& list, const Val& key, Meter& meter) {
  if (key.type() == Type::Int || (key.type() == Type::Uint && key.integer() >= 0))
    return find_item(list, key.integer(), meter);
  if (key.type() == Type::Double && std::abs(key.real()) < 0x1p63 && std::trunc(key.real()) == key.real())
    return find_item(list, static_cast<int64_t>(key.real()), meter);
  if (key.type() == Type::Double || key.type() == Type::Uint)
    return Val::error(fmt::format("unsupported index value {} in list", plain_text(key)));
  return Val::error(fmt::format("unsupported index type '{}' in list", key.type_name()));
}

class Evaluator {
 public:
  Evaluator(std::span<const Val> variables, size_t slots, Meter& meter)
      : variables_(variables), locals_(slots), meter_(meter) {}

  Val evaluate(const Expr& expr) {
    meter_.work(kStepsPerVisit);
    meter_.charge(expr.cost);
    switch (expr.op) {
      case Op::Constant:
        return expr.constant;
      case Op::Variable:
        assert(expr.slot < variables_.size());
        return variables_[expr.slot];
      case Op::Local:
        return locals_[expr.slot];
      case Op::Select:
      case Op::Has:
        return select(expr, evaluate(expr.operands[0]), expr.constant);
      case Op::Index:
        return index(expr);
      case Op::Call:
        return call(expr);
      case Op::Lacking:
        return lacking(expr);
      case Op::And:
      case Op::Or:
        return logical(expr);
      case Op::Conditional:
        return conditional(expr);
      case Op::List:
      case Op::Map:
        return construct(expr);
      case Op::OptionalOr:
      case Op::OptionalOrValue:
        return optional_or(expr);
      case Op::Bind:
      case Op::OptMap:
      case Op::OptFlatMap:
        return bind(expr);
      default:
        return comprehension(expr);
    }
  }

 private:
  Val index(const Expr& expr) {
    const Val operand = evaluate(expr.operands[0]);
    if (operand.type() == Type::Optional && !operand.has_value()) return Val::of_optional({});
    const Val key = evaluate(expr.operands[1]);
    if (Failure failure; failure.note(operand) || key.is_failure()) {
      failure.note(key);
      return *failure;
    }
    return select(expr, operand, key);
  }

  Val select(const Expr& expr, const Val& operand, const Val& key) {
    if (operand.is_failure()) return operand;
    std::optional<Val> found =
        operand.has_value() ? member_of(operand.value(), key) : member_of(operand, key);
    const bool is_optional = expr.is_optional || operand.type() == Type::Optional;
    if (found || !is_optional) meter_.charge(1);
    if (found && found->is_failure()) return std::move(*found);
    if (expr.op == Op::Has) return Val::of_bool(found.has_value());
    if (is_optional) return Val::of_optional(std::move(found));
    if (found) return std::move(*found);
    return missing(operand, key);
  }

  std::optional<Val> member_of(const Val& operand, const Val& key) {
    if (operand.type() == Type::Map) return find_member(operand, key, Fallback::Used, meter_);
    return operand.type() == Type::List ? item_at(operand, key, meter_) : std::nullopt;
  }

  Val missing(const Val& operand, const Val& key) {
    std::string text =
        (operand.type() == Type::List ? "index out of bounds: " : "no such key: ") + plain_text(key);
    meter_.work(sizeof(std::string) + text.size());
    return Val::error(std::move(text));
  }

  Val call(const Expr& expr) {
    std::array<Val, kMostArguments> storage;
    const std::span arguments(storage.data(), expr.operands.size());
    Failure failure;
    for (size_t i = 0; i < arguments.size(); ++i) {
      arguments[i] = evaluate(expr.operands[i]);
      const Val* unknown = unknown_within(arguments[i]);
      failure.note(unknown ? *unknown : arguments[i]);
    }
    Call call(expr, arguments, meter_, regexes_);
    Val result = failure ? *failure : call.dispatch();
    call.costs(1);
    return result;
  }

  // The authorizer's methods are among these, and its own cause says more.
  Val lacking(const Expr& expr) {
    Val receiver = expr.has_receiver ? evaluate(expr.operands[0]) : Val();
    if (receiver.is_unknown()) return receiver;
    return expr.constant;
  }

  Val logical(const Expr& expr) {
    const bool decisive = expr.op == Op::Or;
    Failure failure;
    for (const Expr& operand : expr.operands) {
      const Val term = as_condition(evaluate(operand));
      if (!failure.note(term) && term.as_bool() == decisive) return Val::of_bool(decisive);
    }
    return failure ? *failure : Val::of_bool(!decisive);
  }

  Val conditional(const Expr& expr) {
    Val condition = as_condition(evaluate(expr.operands[0]));
    if (condition.is_failure()) return condition;
    return evaluate(expr.operands[condition.integer() != 0 ? 1 : 2]);
  }

  Val construct(const Expr& expr) {
    meter_.work(sizeof(Container) + expr.operands.size() * sizeof(Val));
    std::vector<Val> values;
    values.reserve(expr.operands.size());
    Failure failure;
    for (const Expr& operand : expr.operands) {
      Val value = evaluate(operand);
      if (failure.note(value) || failure) continue;
      if (!operand.is_optional_entry) {
        values.push_back(std::move(value));
      } else if (value.has_value()) {
        values.push_back(value.value());
      } else if (value.type() != Type::Optional) {
        failure.note(not_optional(expr.op == Op::Map ? &values.back() : nullptr, value));
      } else if (expr.op == Op::Map) {
        values.pop_back();
      }
    }
    if (failure) return *failure;
    if (expr.op == Op::List) return Val::of_list(std::move(values));
    std::vector<Entry> entries;
    entries.reserve(values.size() / 2);
    for (size_t i = 0; i < values.size(); i += 2)
      entries.push_back({std::move(values[i]), std::move(values[i + 1])});
    return make_map(std::move(entries), Duplicates::LastCounts, meter_);
  }

  Val not_optional(const Val* key, const Val& value) {
    std::string text =
        fmt::format("cannot initialize optional {} from non-optional value {}",
                    key ? "entry '" + plain_text(*key) + "'" : "list element", plain_text(value));
    meter_.work(text.size());
    return Val::error(std::move(text));
  }

  Val optional_or(const Expr& expr) {
    Val first = evaluate(expr.operands[0]);
    if (first.type() != Type::Optional) return first;
    if (!first.has_value()) return evaluate(expr.operands[1]);
    return expr.op == Op::OptionalOr ? std::move(first) : first.value();
  }

  Val bind(const Expr& expr) {
    Val bound = evaluate(expr.operands[0]);
    if (expr.op != Op::Bind) {
      meter_.charge(2);
      if (bound.is_failure()) return bound;
      if (bound.type() != Type::Optional)
        return Val::error(fmt::format("no such overload: hasValue({})", bound.type_name()));
      if (!bound.has_value()) return bound;
      bound = bound.value();
    }
    locals_[expr.slot] = std::move(bound);
    Val result = evaluate(expr.operands[1]);
    return expr.op == Op::OptMap ? Val::of_optional(std::move(result)) : std::move(result);
  }

  // The costs here are those of the accumulators that cel-go expands each macro to.
  Val comprehension(const Expr& expr) {
    Val range = evaluate(expr.operands[0]);
    if (range.type() == Type::List || range.type() == Type::Map) {
      range = built(range, meter_);
    } else if (!range.is_failure()) {
      range = not_iterable(expr, range);
    }
    if (range.is_failure()) return range;
    meter_.charge(1);
    if (expr.op == Op::All || expr.op == Op::Exists) return quantify(expr, range);
    return expr.op == Op::ExistsOne ? exists_one(expr, range) : transform(expr, range);
  }

  static Val not_iterable(const Expr& expr, const Val& range) {
    std::string type(range.is_null() ? "null" : range.type_name());
    type[0] = static_cast<char>(std::toupper(type[0]));
    return Val::error(expr.has_two_variables ? "unsupported comprehension range type: types." + type
                                             : "got 'types." + type + "', expected iterable type");
  }

  // Sets the macro's variables to that item or entry. False past the last.
  bool enter(const Expr& expr, const Val& range, size_t position) {
    if (range.type() == Type::Map) {
      if (position == entries_of(range).size()) return false;
      locals_[expr.slot] = entries_of(range)[position].key;
      if (expr.has_two_variables) locals_[expr.slot + 1] = entries_of(range)[position].value;
      return true;
    }
    if (position == items_of(range).size()) return false;
    if (expr.has_two_variables) locals_[expr.slot] = Val::of_int(static_cast<int64_t>(position));
    locals_[expr.slot + (expr.has_two_variables ? 1 : 0)] = items_of(range)[position];
    return true;
  }

  Val quantify(const Expr& expr, const Val& range) {
    const bool decisive = expr.op == Op::Exists;
    Failure failure;
    for (size_t i = 0; enter(expr, range, i); ++i) {
      meter_.charge(decisive ? 4 : 3);
      const Val term = as_condition(evaluate(expr.operands[1]));
      if (failure.note(term) || term.as_bool() != decisive) continue;
      if (enter(expr, range, i + 1)) meter_.charge(decisive ? 3 : 2);
      return Val::of_bool(decisive);
    }
    return failure ? *failure : Val::of_bool(!decisive);
  }

  bool passes(const Expr& filter, Failure& failure) {
    const Val condition = as_condition(evaluate(filter));
    if (condition.is_failure()) failure.replace(condition);
    return condition.as_bool().value_or(false);
  }

  Val exists_one(const Expr& expr, const Val& range) {
    Failure failure;
    uint64_t count = 0;
    for (size_t i = 0; enter(expr, range, i); ++i) count += passes(expr.operands[1], failure) ? 1 : 0;
    meter_.charge(1 + 2 * count);
    return failure ? *failure : Val::of_bool(count == 1);
  }

  Val transform(const Expr& expr, const Val& range) {
    const bool makes_list = expr.op == Op::TransformList || expr.op == Op::SortBy;
    std::vector<Val> items;
    std::vector<Entry> entries;
    Failure failure;
    meter_.work(sizeof(Container));
    for (size_t i = 0; enter(expr, range, i); ++i) {
      if (expr.operands.size() == 3 && !passes(expr.operands[1], failure)) continue;
      meter_.charge(makes_list ? 12 : expr.op == Op::TransformMap ? 3 : 2);
      meter_.work(makes_list ? sizeof(Val) : sizeof(Entry));
      Val result = evaluate(expr.operands.back());
      if (failure.note(result)) continue;
      if (makes_list) {
        items.push_back(std::move(result));
      } else if (expr.op == Op::TransformMap) {
        entries.push_back({locals_[expr.slot], std::move(result)});
      } else {
        failure.note(append_entries(entries, result));
      }
    }
    if (failure) return *failure;
    if (expr.op == Op::SortBy)
      return range.type() == Type::List ? sort_by_keys(items_of(range), items, meter_) : no_such_overload();
    return makes_list ? Val::of_list(std::move(items))
                      : make_map(std::move(entries), Duplicates::Refused, meter_);
  }

  Val append_entries(std::vector<Entry>& entries, const Val& map) {
    if (map.type() != Type::Map)
      return Val::error(fmt::format("no such overload: cel.@mapInsert(map, {})", map.type_name()));
    Val whole = built(map, meter_);
    if (whole.is_failure()) return whole;
    meter_.work(entries_of(whole).size() * sizeof(Entry));
    entries.insert(entries.end(), entries_of(whole).begin(), entries_of(whole).end());
    return {};
  }

  std::span<const Val> variables_;
  std::vector<Val> locals_;
  Meter& meter_;
  RegexCache regexes_;
};

// A lazy map may evaluate another expression, and that one a third. Together they must fit on the stack.
class StackUse {
 public:
  explicit StackUse(int height) : height_(height + 4) { total_ += height_; }
  StackUse(const StackUse&) = delete;
  StackUse& operator=(const StackUse&) = delete;
  ~StackUse() { total_ -= height_; }

  static bool is_too_deep() { return total_ > 1000; }

 private:
  static inline thread_local int total_ = 0;
  int height_;
};

}  // namespace

Evaluation evaluate_expression(const Expr& root, std::span<const Val> variables, size_t slots,
                               int64_t cost_limit) {
  const StackUse stack(root.height);
  if (StackUse::is_too_deep()) return {Val::unknown("expressions that are nested too deeply")};
  Meter meter(cost_limit);
  Val result;
  try {
    result = Evaluator(variables, slots, meter).evaluate(root);
  } catch (const Meter::Exhausted& limit) {
    result = limit.of_cost ? Val::error("operation cancelled: actual cost limit exceeded")
                           : Val::unknown("an expression that needs too much time or memory");
  }
  return {std::move(result), meter.spent()};
}

}  // namespace berth::cel
