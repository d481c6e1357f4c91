// How a library declares its functions, and what a function gets when it is called.
#pragma once

#include "cel/compare.h"
#include "cel/expr.h"
#include "cel/regex.h"

namespace berth::cel {

constexpr size_t kMostArguments = 4;

// No argument is, or holds, a failure. One that is declared a List is built. Reading each one that is
// declared a String or Bytes is paid for; any more work is for the function to count.
class Call {
 public:
  Call(const Expr& expr, std::span<Val> arguments, Meter& meter, RegexCache& regexes)
      : expr_(expr), arguments_(arguments), meter_(meter), regexes_(regexes), is_paid_(expr.has_fixed_cost) {}

  // Calls the overload that takes these arguments.
  Val dispatch();
  // "no such overload: name(type, type)".
  Val mismatch() const;

  std::string_view name() const { return expr_.name; }
  size_t size() const { return arguments_.size(); }
  const Val& operator[](size_t position) const { return arguments_[position]; }
  Meter& meter() const { return meter_; }
  // Of the second argument.
  const Regex& regex() const {
    return expr_.regex ? *expr_.regex : regexes_.get(arguments_[1].text(), meter_);
  }

  // The call's cost, unless it has one already. Without one it costs 1.
  void costs(uint64_t cost) {
    if (!std::exchange(is_paid_, true)) meter_.charge(cost);
  }
  // The cost of going through the code points of the first argument, so many times.
  void costs_passes(uint64_t passes);

 private:
  const Expr& expr_;
  std::span<Val> arguments_;
  Meter& meter_;
  RegexCache& regexes_;
  bool is_paid_;
};

struct Overload {
  enum class Style : uint8_t { Global, Member };

  std::string_view name;
  Style style;
  std::vector<Type> parameters;  // a receiver first
  Val (*function)(Call&);
};

using Overloads = std::vector<Overload>;
constexpr Overload::Style kGlobal = Overload::Style::Global;
constexpr Overload::Style kMember = Overload::Style::Member;

std::span<const Overload> find_overloads(std::string_view name, bool has_receiver, size_t arguments);

Overloads address_functions();
Overloads conversion_functions();
Overloads list_functions();
Overloads named_format_functions();
Overloads operator_functions();
Overloads optional_functions();
Overloads quantity_functions();
Overloads regex_functions();
Overloads semver_functions();
Overloads set_functions();
Overloads string_format_functions();
Overloads string_functions();
Overloads time_functions();
Overloads url_functions();

// What the libraries share.

inline Val no_such_overload() { return Val::of_borrowed(Type::Error, "no such overload"); }
// The last overload of a function whose error names no types.
inline Val refuse_plainly(Call& /*call*/) { return no_such_overload(); }
// cel-go's cost of one pass over so many code points.
inline uint64_t pass_cost(uint64_t size) { return (size + 9) / 10; }
inline uint64_t match_cost(uint64_t text_size, uint64_t pattern_size) {
  return pass_cost(text_size + 1) * ((pattern_size + 3) / 4);
}

// What compareTo(), isLessThan() or isGreaterThan() gives.
Val comparison_result(const Call& call, std::weak_ordering found);
// `+` of two numbers, durations or timestamps.
Val add_scalars(const Val& a, const Val& b);
// Nanoseconds after it, or an error.
Val shift_timestamp(const Timestamp& time, __int128_t nanoseconds);
// string() of a timestamp or a duration.
std::string time_text(const Val& value);
Val sort_by_keys(std::span<const Val> items, std::span<const Val> keys, Meter& meter);
// Go's words for why it is neither an absolute URL nor an absolute path.
std::optional<std::string> request_uri_fault(std::string_view text);

}  // namespace berth::cel
