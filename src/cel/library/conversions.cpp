// int(), uint(), double(), string(), bytes(), bool(), dyn() and type().
#include <fmt/core.h>

#include "base/text.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

Val unchanged(Call& call) { return call[0]; }

Val not_convertible(const Call& call) {
  return Val::error(fmt::format("type conversion error from 'string' to '{}'", call.name()));
}

Val to_int(Call& call) {
  const Val& from = call[0];
  if (from.type() == Type::String) {
    const std::optional<int64_t> number = parse_integer(from.text());
    return number ? Val::of_int(*number) : not_convertible(call);
  }
  const bool is_double = from.type() == Type::Double;
  const bool fits = is_double ? from.real() > -0x1p63 && from.real() < 0x1p63 : from.integer() >= 0;
  if (!fits) return Val::error("integer overflow");
  return Val::of_int(is_double ? static_cast<int64_t>(from.real()) : from.integer());
}

Val to_uint(Call& call) {
  const Val& from = call[0];
  if (from.type() == Type::String) {
    const std::optional<uint64_t> number = parse_natural(from.text());
    return number ? Val::of_uint(*number) : not_convertible(call);
  }
  const bool is_double = from.type() == Type::Double;
  const bool fits = is_double ? from.real() >= 0 && from.real() < 0x1p64 : from.integer() >= 0;
  if (!fits) return Val::error("unsigned integer overflow");
  return Val::of_uint(is_double ? static_cast<uint64_t>(from.real()) : from.natural());
}

Val to_double(Call& call) {
  if (call[0].type() != Type::String) return Val::of_double(static_cast<double>(widened(call[0])));
  call.meter().work(4 * call[0].text().size());
  const std::optional<double> number = parse_double(call[0].text());
  return number ? Val::of_double(*number) : not_convertible(call);
}

Val to_bool(Call& call) {
  const std::string_view text = call[0].text();
  if (text == "1" || text == "t" || text == "T" || text == "true" || text == "TRUE" || text == "True")
    return Val::of_bool(true);
  if (text == "0" || text == "f" || text == "F" || text == "false" || text == "FALSE" || text == "False")
    return Val::of_bool(false);
  return not_convertible(call);
}

Val scalar_to_string(Call& call) { return Val::of_string(plain_text(call[0])); }

Val bytes_to_string(Call& call) {
  call.costs(pass_cost(call[0].text().size()));
  if (!is_utf8(call[0].text())) return Val::error("invalid UTF-8 in bytes, cannot convert to string");
  return call[0].part(call[0].text());
}

Val string_to_bytes(Call& call) {
  call.costs_passes(1);
  return call[0].part(call[0].text(), Type::Bytes);
}

Val type_of(Call& call) { return Val::of_borrowed(Type::TypeName, call[0].type_name()); }

}  // namespace

Overloads conversion_functions() {
  using enum Val::Type;
  return {
      {"int", kGlobal, {Int}, unchanged},
      {"int", kGlobal, {Uint}, to_int},
      {"int", kGlobal, {Double}, to_int},
      {"int", kGlobal, {String}, to_int},
      {"uint", kGlobal, {Uint}, unchanged},
      {"uint", kGlobal, {Int}, to_uint},
      {"uint", kGlobal, {Double}, to_uint},
      {"uint", kGlobal, {String}, to_uint},
      {"double", kGlobal, {Double}, unchanged},
      {"double", kGlobal, {Int}, to_double},
      {"double", kGlobal, {Uint}, to_double},
      {"double", kGlobal, {String}, to_double},
      {"bool", kGlobal, {Bool}, unchanged},
      {"bool", kGlobal, {String}, to_bool},
      {"string", kGlobal, {String}, unchanged},
      {"string", kGlobal, {Bool}, scalar_to_string},
      {"string", kGlobal, {Int}, scalar_to_string},
      {"string", kGlobal, {Uint}, scalar_to_string},
      {"string", kGlobal, {Double}, scalar_to_string},
      {"string", kGlobal, {Bytes}, bytes_to_string},
      {"bytes", kGlobal, {Bytes}, unchanged},
      {"bytes", kGlobal, {String}, string_to_bytes},
      {"duration", kGlobal, {Duration}, unchanged},
      {"timestamp", kGlobal, {Timestamp}, unchanged},
      {"dyn", kGlobal, {Any}, unchanged},
      {"type", kGlobal, {Any}, type_of},
  };
}

}  // namespace berth::cel
