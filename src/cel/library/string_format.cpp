// 'text'.format([...]), of version 2 of cel-go's library.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

// Each clause's function returns whether it was written. If not, failure_ says why.
class Formatter {
 public:
  explicit Formatter(Meter& meter) : meter_(meter) {}

  Val format(std::string_view pattern, std::span<const Val> arguments) {
    for (size_t used = 0; !pattern.empty();) {
      const size_t mark = std::min(pattern.find('%'), pattern.size());
      write(pattern.substr(0, mark));
      if (mark == pattern.size()) break;
      pattern.remove_prefix(mark + 1);
      if (pattern.starts_with('%')) {
        write("%");
        pattern.remove_prefix(1);
        continue;
      }
      if (used == arguments.size()) return Val::error(fmt::format("index {} out of range", used));
      if (pattern.empty()) return Val::error("unexpected end of string");
      if (!clause(pattern, arguments[used++])) return failure_;
    }
    return Val::of_string(std::move(out_));
  }

 private:
  bool write(std::string_view text) {
    meter_.work(4 * kStepsPerVisit + text.size());
    out_ += text;
    return true;
  }

  bool refuse(std::string_view cause, std::string_view stage = "error during formatting") {
    failure_ = Val::error(fmt::format("{}: {}", stage, cause));
    return false;
  }

  bool refuse_type(std::string_view rule, const Val& value) {
    return refuse(fmt::format("{}, was given {}", rule, value.type_name()));
  }

  bool clause(std::string_view& pattern, const Val& value) {
    constexpr std::string_view kParsing = "could not parse formatting clause";
    std::optional<uint64_t> precision = 6;
    if (pattern.starts_with('.')) {
      const size_t end = pattern.find_first_not_of("0123456789", 1);
      if (end == std::string_view::npos)
        return refuse("error while parsing precision: could not find end of precision specifier", kParsing);
      precision = parse_natural(pattern.substr(1, end - 1));
      if (!precision)
        return refuse(
            "error while parsing precision: error while converting precision to integer: strconv.Atoi: "
            "parsing "
            "\"\": invalid syntax",
            kParsing);
      pattern.remove_prefix(end);
    }
    const char verb = pattern.front();
    pattern.remove_prefix(1);
    if (verb == 's') return as_string(value);
    if (verb == 'f' || verb == 'e') return as_real(value, verb, *precision);
    if (std::string_view("dboxX").find(verb) != std::string_view::npos) return as_digits(value, verb);
    return refuse(fmt::format("unrecognized formatting clause \"{}\"", verb), kParsing);
  }

  bool as_digits(const Val& value, char verb) {
    const Type type = value.type();
    if (type == Type::Int || type == Type::Uint || (type == Type::Bool && verb == 'b'))
      return write(fmt::format(fmt::runtime(std::string{'{', ':', verb, '}'}), widened(value)));
    if (verb == 'd') return refuse_type("decimal clause can only be used on integers", value);
    if (verb == 'o') return refuse_type("octal clause can only be used on integers", value);
    if (verb == 'b') return refuse_type("only integers and bools can be formatted as binary", value);
    if (type != Type::String && type != Type::Bytes)
      return refuse_type("only integers, byte buffers, and strings can be formatted as hex", value);
    const std::string_view digits = verb == 'x' ? "0123456789abcdef" : "0123456789ABCDEF";
    meter_.work(2 * value.text().size());
    for (const unsigned char byte : value.text()) out_ += {digits[byte >> 4], digits[byte & 15]};
    return true;
  }

  // Many digits need long arithmetic.
  void pay_for_digits(double number, uint64_t places) {
    const int bits = std::isnormal(number) ? std::abs(std::ilogb(number)) : number == 0 ? 0 : 1024;
    meter_.work(kStepsPerVisit * (32 + 4 * places + bits));
  }

  // As Go's printer for American English does.
  bool as_real(const Val& value, char verb, uint64_t precision) {
    constexpr uint64_t kMostPlaces = 100;
    const std::string_view word = value.as_string().value_or("");
    const bool is_word = word == "NaN" || word == "Infinity" || word == "-Infinity";
    if (value.type() != Type::Double && !is_word)
      return refuse_type(verb == 'f' ? "fixed-point clause can only be used on doubles"
                                     : "scientific clause can only be used on doubles",
                         value);
    if (precision > kMostPlaces) {
      failure_ = Val::unknown("a precision of more than 100 in format()");
      return false;
    }
    const double number = is_word ? *parse_double(word) : value.real();
    pay_for_digits(number, precision);
    std::string text = number < 0 ? "-" : "";
    if (std::isfinite(number)) {
      text += verb == 'f' ? with_commas(std::abs(number), precision) : with_superscript(std::abs(number));
    } else {
      text += std::isnan(number) ? "NaN" : "∞";
    }
    // cel-go passes the precision of %e as a width.
    if (const size_t size = count_code_points(text); verb == 'e' && size < precision)
      text.insert(0, precision - size, ' ');
    return write(text);
  }

  static std::string with_commas(double number, uint64_t places) {
    std::string text = fmt::format("{:.{}f}", number, places);
    for (size_t at = std::min(text.find('.'), text.size()); at > 3;) text.insert(at -= 3, ",");
    return text;
  }

  static std::string with_superscript(double number) {
    constexpr auto kDigits =
        std::to_array<std::string_view>({"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});
    const std::string plain = fmt::format("{:.6e}", number);
    const size_t mark = plain.find('e');
    std::string text = plain.substr(0, mark) + "×10" + (plain[mark + 1] == '-' ? "⁻" : "");
    for (const char digit : plain.substr(mark + 2)) text += kDigits[digit - '0'];
    return text;
  }

  bool as_string(const Val& value) {
    const Type type = value.type();
    if (type == Type::List || type == Type::Map) return as_container(built(value, meter_));
    if (type == Type::Null) return write("null");
    if (type == Type::Duration || type == Type::Timestamp) return write(time_text(value));
    if (type == Type::Bytes && !is_utf8(value.text()))
      return refuse(
          "could not convert argument \"invalid UTF-8 in bytes, cannot convert to string\" to string");
    if (type == Type::Bytes || type == Type::String) return write(value.text());
    if (is_ordered(value) || type == Type::TypeName) return write(plain_text(value));
    return refuse_type(
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, "
        "durations, and "
        "timestamps",
        value);
  }

  // Within a list or a map, a value is written as in CEL.
  bool as_element(const Val& value) {
    switch (value.type()) {
      case Type::Bytes:
        if (!is_utf8(value.text())) return as_string(value);
        write("b");
        [[fallthrough]];
      case Type::String:
        meter_.work(kStepsPerVisit * value.text().size());
        return write(go_quoted(value.text()));
      case Type::Double:
        pay_for_digits(value.real(), 6);
        return write(std::isfinite(value.real()) ? fmt::format("{:.6f}", value.real())
                                                 : go_quoted(double_text(value.real())));
      case Type::Duration:
      case Type::Timestamp:
        return write(fmt::format("{}(\"{}\")", value.type() == Type::Duration ? "duration" : "timestamp",
                                 time_text(value)));
      default:
        if (value.type() <= Type::Map || value.type() == Type::TypeName) return as_string(value);
        return refuse(fmt::format("no formatting function for {}", value.type_name()));
    }
  }

  bool as_container(const Val& container) {
    if (container.is_failure()) {
      failure_ = container;
      return false;
    }
    if (container.type() == Type::Map) return as_map(entries_of(container));
    write("[");
    for (const Val& item : items_of(container)) {
      if (&item != items_of(container).data()) write(", ");
      if (!as_element(item)) return false;
    }
    return write("]");
  }

  // In the order of the keys as they are written.
  bool as_map(std::span<const Entry> entries) {
    std::vector<std::pair<std::string, const Val*>> members;
    for (const auto& [key, value] : entries) {
      if (key.type() == Type::Double) return refuse("no formatting function for map key of type double");
      meter_.work(kStepsPerVisit * (8 + key.as_string().value_or("").size()));
      members.emplace_back(key.type() == Type::String ? go_quoted(key.text()) : plain_text(key), &value);
    }
    std::ranges::sort(members);
    write("{");
    for (const auto& member : members) {
      write((&member == members.data() ? "" : ", ") + member.first + ":");
      if (!as_element(*member.second)) return false;
    }
    return write("}");
  }

  Meter& meter_;
  std::string out_;
  Val failure_;
};

Val format_string(Call& call) {
  call.costs_passes(1);
  return Formatter(call.meter()).format(call[0].text(), items_of(call[1]));
}

}  // namespace

Overloads string_format_functions() {
  return {{"format", kMember, {Type::String, Type::List}, format_string}};
}

}  // namespace berth::cel
