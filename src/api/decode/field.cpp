// Reading single values, and wording what is wrong with one.
#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "api/decode/fields.h"
#include "api/decode/value_remedies.h"
#include "base/text.h"

namespace berth::api {
namespace {

std::string path_of(const Field& field) {
  std::string path = field.parent != nullptr ? path_of(*field.parent) : "";
  if (!path.empty() && !field.name.empty()) path += '.';
  path += field.name;
  if (field.index >= 0) path += fmt::format("[{}]", field.index);
  if (field.key) path += fmt::format("[{}]", *field.key);
  return path;
}

// An absent field is blamed on the nearest one around it.
int line_of(const Field& field) {
  return field.tree.line() == 0 && field.parent != nullptr ? line_of(*field.parent) : field.tree.line();
}

std::string_view remedy_for_type(Value found, std::string_view expected) {
  if (found.is_list() || found.is_map()) return {};
  if (expected == "a string") return "; put it in quotes";
  const std::string_view text = found.text();
  const bool only_quoted = (expected == "an integer" && parse_integer(text)) ||
                           (expected == "a boolean" && (text == "true" || text == "false"));
  return only_quoted ? "; remove the quotes" : remedy_for_placeholder(text);
}

// Null is any type's zero, as it is for Go.
void refuse_type(const Field& field, std::string_view expected) {
  if (field.wire != Field::Wire::None)
    return field.refuse_malformed(fmt::format("expected {} in protobuf", expected));
  if (field.tree.is_null()) return;
  field.refuse_malformed(fmt::format("expected {}, found {}{}", expected, describe(field.tree.kind()),
                                     remedy_for_type(field.tree, expected)));
}

// An API server prints a year before 0 or after 9999 as it is.
void refuse_time(const Field& field, std::string_view text) {
  const std::string cause = fmt::format(R"("{}" is not a time such as 2026-01-02T03:04:05Z)", text);
  const bool has_odd_year =
      text.ends_with('Z') && text.size() > std::string_view("2026-01-02T03:04:05Z").size();
  has_odd_year ? field.refuse(cause) : field.refuse_malformed(cause);
}

}  // namespace

void Field::refuse_malformed(std::string_view cause) const {
  problems->malformed = true;
  refuse(cause);
}

void Field::refuse(std::string_view cause) const {
  const std::string path = path_of(*this);
  problems->found.push_back(
      {fmt::format("{}{}{}", path, path.empty() ? "" : ": ", cause), {{}, line_of(*this)}});
}

std::optional<std::string_view> Field::string() const {
  if (wire == Wire::Bytes) return bytes;
  if (problems->asked != nullptr) problems->asked->push_back(tree);
  if (tree.kind() == Value::Kind::String) return tree.text();
  refuse_type(*this, "a string");
  return std::nullopt;
}

std::optional<size_t> Field::choice(std::span<const std::string_view> choices) const {
  const std::string_view text = string().value_or("");
  if (text.empty()) return std::nullopt;
  if (const auto found = std::ranges::find(choices, text); found != choices.end())
    return found - choices.begin();
  const auto named = choices.subspan(choices.front().empty() ? 1 : 0);
  refuse(fmt::format(R"(unsupported value "{}"; supported values: {})", text, fmt::join(named, ", ")));
  return std::nullopt;
}

void read(const Field& field, bool& out) {
  if (field.wire != Field::Wire::Varint && field.tree.kind() != Value::Kind::Bool)
    return refuse_type(field, "a boolean");
  out = field.varint != 0 || field.tree.is_true();
}

void read(const Field& field, int64_t& out) {
  if (field.wire == Field::Wire::Varint) {
    out = static_cast<int64_t>(field.varint);
  } else if (const std::optional<int64_t> number = field.tree.integer()) {
    out = *number;
  } else if (field.tree.kind() == Value::Kind::Number) {
    field.refuse_malformed(fmt::format("expected an integer, found {}", field.tree.text()));
  } else {
    refuse_type(field, "an integer");
  }
}

void read(const Field& field, int32_t& out) {
  int64_t wide = out;
  read(field, wide);
  if (!std::in_range<int32_t>(wide))
    return field.refuse_malformed(fmt::format("{} does not fit in 32 bits", wide));
  out = static_cast<int32_t>(wide);
}

void read(const Field& field, double& out) {
  if (field.tree.kind() != Value::Kind::Number) return refuse_type(field, "a number");
  const std::string_view text = field.tree.text();
  if (std::from_chars(text.begin(), text.end(), out).ec != std::errc()) field.refuse("out of range");
}

void read(const Field& field, std::string& out) {
  if (const std::optional<std::string_view> text = field.string()) out = *text;
}

void read(const Field& field, PackedText& out) {
  if (const std::optional<std::string_view> text = field.string()) out = *text;
}

void read(const Field& field, Symbol& out) {
  if (const std::optional<std::string_view> text = field.string()) out = Symbol(*text);
}

void read(const Field& field, Quantity& out) {
  std::string_view text = field.tree.text();
  if (field.wire != Field::Wire::None) {
    Fields(field).visit("string", 1, Fields::Shape::One, [&text](const Field& inner) { text = inner.bytes; });
  } else if (field.tree.kind() != Value::Kind::String && field.tree.kind() != Value::Kind::Number) {
    return refuse_type(field, "a quantity");
  }
  const Result<Quantity> parsed = Quantity::parse(text);
  if (!parsed)
    return field.refuse_malformed(fmt::format(R"("{}" is not a quantity such as 250m or 512Mi: {}{})", text,
                                              parsed.error().cause, remedy_for_quantity(text)));
  out = *parsed;
}

void read(const Field& field, Time& out) {
  if (field.wire != Field::Wire::None) {
    constexpr int64_t kYear10000 = 253402300800;
    int64_t seconds = 0;
    Fields{field}("seconds", 1, seconds);
    out = Time(std::chrono::seconds(std::clamp(seconds, -kYear10000, kYear10000)));
  } else if (const std::optional<std::string_view> text = field.string()) {
    const std::optional<Time> time = parse_time(*text);
    if (!time) return refuse_time(field, *text);
    out = *time;
  }
}

void read(const Field& field, Duration& out) {
  const std::optional<std::string_view> text = field.string();
  if (!text) return;
  const std::optional<Duration> duration = parse_duration(*text);
  if (!duration) return field.refuse(fmt::format(R"("{}" is not a duration such as 15s or 1m30s)", *text));
  out = *duration;
}

}  // namespace berth::api
