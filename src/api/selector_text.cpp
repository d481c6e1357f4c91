#include "api/selector_text.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"

namespace berth::api {
namespace {

constexpr std::string_view kSelectorSigns = " \t!=<>(),";

struct OperatorSpelling {
  std::string_view text;
  Requirement::Operator op;
  bool takes_list = false;
};

constexpr auto kOperatorSpellings = std::to_array<OperatorSpelling>({
    {"==", Requirement::Operator::In},
    {"=", Requirement::Operator::In},
    {"!=", Requirement::Operator::NotIn},
    {">", Requirement::Operator::Gt},
    {"<", Requirement::Operator::Lt},
    {"in", Requirement::Operator::In, true},
    {"notin", Requirement::Operator::NotIn, true},
});

// No label holds other characters, so with a stray quote "!=" would choose everything.
bool is_label_text(std::string_view text, std::string_view signs) {
  return std::ranges::all_of(text, [signs](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           signs.find(c) != signs.npos;
  });
}

std::optional<std::vector<Symbol>> parse_values(std::string_view text, bool as_list) {
  std::vector<std::string_view> words = {text};
  if (as_list) {
    if (text.size() < 2 || !text.starts_with('(') || !text.ends_with(')')) return std::nullopt;
    words = split(text.substr(1, text.size() - 2), ',');
  }
  std::vector<Symbol> values;
  for (const std::string_view word : words) {
    if (!is_label_text(trim(word), "-_.")) return std::nullopt;
    values.emplace_back(trim(word));
  }
  return values.empty() ? std::nullopt : std::optional(values);
}

std::optional<Requirement> parse_requirement(std::string_view text) {
  const bool negated = text.starts_with('!');
  if (negated) text = trim(text.substr(1));
  const std::string_view key = text.substr(0, text.find_first_of(kSelectorSigns));
  const std::string_view rest = trim(text.substr(key.size()));
  if (key.empty() || !is_label_text(key, "-_./") || (negated && !rest.empty())) return std::nullopt;
  if (rest.empty())
    return Requirement{
        Symbol(key), negated ? Requirement::Operator::DoesNotExist : Requirement::Operator::Exists, {}};
  for (const OperatorSpelling& each : kOperatorSpellings) {
    if (!rest.starts_with(each.text)) continue;
    const std::string_view operand = trim(rest.substr(each.text.size()));
    const bool compares = each.op == Requirement::Operator::Gt || each.op == Requirement::Operator::Lt;
    if (compares && !parse_integer(operand)) return std::nullopt;
    const auto values = parse_values(operand, each.takes_list);
    return values ? std::optional(Requirement{Symbol(key), each.op, *values}) : std::nullopt;
  }
  return std::nullopt;
}

// Of the first comma outside brackets, or else the text's size.
size_t end_of_requirement(std::string_view text) {
  bool in_list = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ',' && !in_list) return at;
    if (text[at] == '(' || text[at] == ')') in_list = text[at] == '(';
  }
  return text.size();
}

}  // namespace

Result<Selector> parse_selector(std::string_view text) {
  Selector selector;
  if (trim(text).empty()) return selector;
  while (true) {
    const size_t end = end_of_requirement(text);
    const std::string_view piece = trim(text.substr(0, end));
    std::optional<Requirement> requirement = parse_requirement(piece);
    if (!requirement)
      return fail(fmt::format(R"x("{}" is not like key=value, key in (a,b), key>1 or !key)x", piece));
    selector.require(std::move(*requirement));
    if (end == text.size()) return selector;
    text.remove_prefix(end + 1);
  }
}

}  // namespace berth::api
