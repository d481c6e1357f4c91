#include "api/decode/value_remedies.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "api/quantity.h"
#include "base/text.h"

namespace berth::api {
namespace {

struct Unit {
  std::string_view suffix;
  std::string_view written;  // in lower case
};

constexpr auto kWrittenUnits = std::to_array<Unit>({
    {"", "b bytes core cores cpu cpus vcpu vcpus"},
    {"m", "mc mcpu millicore millicores"},
    {"Ki", "k kb ki kib"},
    {"Mi", "mb mi mib"},
    {"Gi", "g gb gi gib"},
    {"Ti", "t tb ti tib"},
});

std::string suffix_for(std::string_view written) {
  if (written == "m" || written == "M" || written == "G") return std::string(written);
  const std::string lower = lower_case(written);
  for (const Unit& unit : kWrittenUnits) {
    if (std::ranges::count(split(unit.written, ' '), lower) > 0) return std::string(unit.suffix);
  }
  return std::string(written);
}

std::optional<std::string> respelt(std::string number, std::string_view comma, std::string_view unit) {
  for (size_t at = 0; (at = number.find(',')) != std::string::npos;) number.replace(at, 1, comma);
  const std::string text = number + suffix_for(unit);
  return Quantity::parse(text) ? std::optional(text) : std::nullopt;
}

}  // namespace

std::string_view remedy_for_placeholder(std::string_view text) {
  const auto has = [text](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("{{") || has("{%") || text.starts_with("${") || text.starts_with("$("))
    return "; is this a template that has not been rendered?";
  return {};
}

std::string remedy_for_quantity(std::string_view text) {
  constexpr size_t kLongestGuess = 40;
  text = trim(text);
  if (text.empty()) return "; give an amount, or leave it out";
  const std::string number(text.substr(0, text.find_first_not_of("0123456789.,")));
  if (number.empty() || text.size() > kLongestGuess) return std::string(remedy_for_placeholder(text));
  const std::string_view unit = trim(text.substr(number.size()));
  const std::optional<std::string> decimal = respelt(number, ".", unit);
  // In 1,024 the comma may group digits.
  const bool may_group = number.size() > 4 && number[number.size() - 4] == ',' && number.front() != '0';
  const std::optional<std::string> grouped = may_group ? respelt(number, "", unit) : std::nullopt;
  if (decimal && grouped) return fmt::format("; did you mean {} or {}?", *grouped, *decimal);
  return decimal || grouped ? fmt::format("; did you mean {}?", decimal.value_or(grouped.value_or(""))) : "";
}

}  // namespace berth::api
