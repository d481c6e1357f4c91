#include "workloads/operators/row_reader.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cassert>

#include "base/format.h"
#include "base/text.h"

namespace berth::workloads {
namespace {

using Arguments = std::span<const Traced>;

bool is_reference(std::string_view text) { return text.starts_with('/') || text.starts_with('$'); }

// Nulls are left out, and text may hold a number, as annotations do. An argument that is none is the result,
// so that whoever wants a number can say so. So is one that equals the result, for its origin.
Traced fold(Arguments arguments, int64_t (*combine)(int64_t, int64_t)) {
  const auto bounded = [](int64_t number) { return std::clamp<int64_t>(number, -INT32_MAX, INT32_MAX); };
  std::optional<int64_t> result;
  for (const Traced& each : arguments) {
    if (each.is_null()) continue;
    const std::optional<int64_t> number = parse_integer(each.text());
    if (!number) return each;
    result = bounded(result ? combine(*result, bounded(*number)) : *number);
  }
  if (!result) return {};
  const auto same = std::ranges::find(arguments, result, &Traced::integer);
  return same != arguments.end() ? *same : Traced::of_number(*result);
}

Traced merge_all(Arguments arguments) {
  Traced result;
  for (const Traced& each : arguments) result = result.merged(each);
  return result;
}

Traced pick_keys(Arguments arguments) {
  std::vector<Traced::Member> members;
  for (const Traced& key : arguments.subspan(1)) members.emplace_back(key.text(), arguments[0][key.text()]);
  return Traced::of_map(std::move(members));
}

Traced omit_keys(Arguments arguments) {
  std::vector<std::string_view> keys;
  for (const Traced& key : arguments.subspan(1)) keys.push_back(key.text());
  return arguments[0].without(keys);
}

Traced first_that_holds(Arguments arguments) {
  const auto found = std::ranges::find_if(arguments, &Traced::holds);
  return found != arguments.end() ? *found : Traced();
}

// Whether the first is one of the others, or of their items.
Traced is_one_of(Arguments arguments) {
  const std::vector<Traced> others = Traced::of_list({arguments.begin() + 1, arguments.end()}).items();
  return Traced::of_flag(std::ranges::count(others, arguments[0].text(), &Traced::text) > 0);
}

Traced as_dns_name(Arguments arguments) {
  std::string name = lower_case(arguments[0].text());
  if (name.starts_with('_')) name.front() = '1';
  std::ranges::replace_if(name, [](char c) { return c == '_' || c == '$'; }, '-');
  return Traced::of_text(name);
}

Traced sha1_in_hex(Arguments arguments) {
  const std::string_view text = arguments[0].text();
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return Traced::of_text(fmt::format("{:02x}", fmt::join(digest, "")));
}

struct RowFunction {
  std::string_view name;
  Traced (*call)(Arguments);
};

constexpr auto kRowFunctions = std::to_array<RowFunction>({
    {"$merge", merge_all},
    {"$pick", pick_keys},
    {"$omit", omit_keys},
    {"$any", first_that_holds},
    {"$all", [](Arguments all) { return Traced::of_flag(std::ranges::all_of(all, &Traced::holds)); }},
    {"$none", [](Arguments all) { return Traced::of_flag(std::ranges::none_of(all, &Traced::holds)); }},
    {"$is", is_one_of},
    {"$min", [](Arguments all) { return fold(all, [](int64_t a, int64_t b) { return a < b ? a : b; }); }},
    {"$max", [](Arguments all) { return fold(all, [](int64_t a, int64_t b) { return a < b ? b : a; }); }},
    {"$sum", [](Arguments all) { return fold(all, [](int64_t a, int64_t b) { return a + b; }); }},
    {"$product", [](Arguments all) { return fold(all, [](int64_t a, int64_t b) { return a * b; }); }},
    {"$dnsName", as_dns_name},
    {"$sha1", sha1_in_hex},
});

}  // namespace

void RowReader::bind_all(Value definitions) {
  for (const Value each : definitions) bind(each.key(), read(each));
}

Traced RowReader::look_up(std::string_view reference) {
  const std::vector<std::string_view> steps = split(reference, '/');
  Traced found = steps.front().empty() ? resource_ : Traced();
  for (const auto& [name, value] : variables_) {
    if (steps.front().starts_with('$') && name == steps.front().substr(1)) found = value;
  }
  for (const std::string_view escaped : std::span(steps).subspan(1)) {
    constexpr int64_t kKeysInAStep = 16;
    std::string step(escaped);
    boost::replace_all(step, "~1", "/");
    boost::replace_all(step, "~0", "~");
    spend(static_cast<int64_t>(found.size()) / kKeysInAStep);
    found = found[step];
  }
  return found;
}

// A default stands where the first would.
Traced RowReader::first_of(std::string_view alternatives) {
  constexpr std::string_view kOr = " | ";
  const size_t end = alternatives.find(kOr);
  const std::string_view first = alternatives.substr(0, end);
  if (!is_reference(first)) {
    const std::optional<int64_t> number = parse_integer(first);
    return number ? Traced::of_number(*number) : filled_in(first);
  }
  Traced found = look_up(first);
  if (!found.is_null() || end == std::string_view::npos) return found;
  const Traced other = first_of(alternatives.substr(end + kOr.size()));
  if (other.is_null()) return found;
  return other.is_written() ? other : other.standing_for(found);
}

Traced RowReader::filled_in(std::string_view text) {
  std::string result;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const Traced value = first_of(text.substr(open + 1, close - open - 1));
    if (value.text().empty() || !spend(value.weight())) return {};
    result.append(text.substr(0, open)).append(value.text());
    text.remove_prefix(close + 1);
  }
  return Traced::of_text(result.append(text));
}

Traced RowReader::repeat(Value expression) {
  const Traced over = read(expression["$each"]);
  const std::vector<Traced::Member> members = over.members();
  const std::string name(expression["as"].text());
  const int64_t count = over.integer().value_or(std::ssize(members));
  const size_t outer = variables_.size();
  std::vector<Traced> results;
  for (int64_t index = 0; index < count && spend(1); ++index) {
    const Traced number = Traced::of_number(index);
    bind(name, members.empty() ? number : members[index].second);
    bind(name + "Key", over.kind() == Value::Kind::Map ? Traced::of_text(members[index].first) : number);
    results.push_back(read(expression["give"]));
    spend(results.back().weight());
    variables_.resize(outer);
  }
  return Traced::of_list(results).standing_for(over);
}

Traced RowReader::call(Value expression) {
  const Value first = *expression.begin();
  if (first.key() == "$if") return read(expression[read(first).holds() ? "then" : "else"]);
  if (first.key() == "$each") return repeat(expression);
  if (first.key() == "$let") {
    const size_t outer = variables_.size();
    bind_all(first);
    Traced result = read(expression["give"]);
    variables_.resize(outer);
    return result;
  }
  std::vector<Traced> arguments;
  for (const Value each : first) {
    arguments.push_back(read(each));
    spend(arguments.back().weight());
  }
  const auto* function = std::ranges::find(kRowFunctions, first.key(), &RowFunction::name);
  assert(function != kRowFunctions.end() && !arguments.empty());
  return function->call(arguments);
}

Traced RowReader::read(Value expression) {
  if (!spend(1)) return {};
  if (expression.kind() == Value::Kind::String)
    return is_reference(expression.text()) ? first_of(expression.text()) : filled_in(expression.text());
  if (expression.is_list()) {
    std::vector<Traced> items;
    for (const Value each : expression) items.push_back(read(each));
    return Traced::of_list(items);
  }
  if (!expression.is_map()) return Traced::of_scalar(expression.kind(), expression.text());
  if (expression.begin() != expression.end() && (*expression.begin()).key().starts_with('$'))
    return call(expression);
  std::vector<Traced::Member> members;
  for (const Value each : expression) members.emplace_back(each.key(), read(each));
  return Traced::of_map(std::move(members));
}

}  // namespace berth::workloads
