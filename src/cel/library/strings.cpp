// The standard functions of strings, and cel-go's library of version 2. Indexes count code points.
#include <fmt/core.h>

#include "base/text.h"
#include "base/unicode.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

Val out_of_range(int64_t index) { return Val::error(fmt::format("index out of range: {}", index)); }

Val string_contains(Call& call) {
  call.costs(pass_cost(count_code_points(call[0].text())) * pass_cost(count_code_points(call[1].text())));
  return Val::of_bool(find_text(call[0].text(), call[1].text()) != kNowhere);
}

Val starts_with(Call& call) {
  call.costs_passes(1);
  return Val::of_bool(call[0].text().starts_with(call[1].text()));
}

Val ends_with(Call& call) {
  call.costs_passes(1);
  return Val::of_bool(call[0].text().ends_with(call[1].text()));
}

Val char_at(Call& call) {
  const std::optional<size_t> at = offset_of_code_point(call[0].text(), call[1].integer());
  return at ? call[0].part(first_code_point(call[0].text().substr(*at))) : out_of_range(call[1].integer());
}

template <bool kIsLast>
Val index_in_string(Call& call) {
  const std::string_view text = call[0].text();
  const std::string_view wanted = call[1].text();
  call.costs(text.size() / 10);
  const auto index_of = [&](size_t offset) {
    return Val::of_int(offset == kNowhere ? -1
                                          : static_cast<int64_t>(count_code_points(text.substr(0, offset))));
  };
  size_t from = kIsLast ? text.size() : 0;
  if (call.size() == 3) {
    if (wanted.empty()) return call[2];
    if (call[2].integer() < 0) return out_of_range(call[2].integer());
    from = offset_of_code_point(text, call[2].integer()).value_or(text.size());
    if (from == text.size()) return Val::of_int(-1);
  }
  if (!kIsLast) return index_of(find_text(text, wanted, from));
  call.meter().work(text.size() * (wanted.size() / 16));
  return index_of(text.rfind(wanted, from));
}

Val lower_ascii(Call& call) {
  call.costs_passes(1);
  return Val::of_string(lower_case(call[0].text()));
}

Val upper_ascii(Call& call) {
  call.costs_passes(1);
  std::string text(call[0].text());
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return Val::of_string(std::move(text));
}

Val replace(Call& call) {
  call.costs_passes(2);
  std::string_view rest = call[0].text();
  const std::string_view before = call[1].text();
  const std::string_view after = call[2].text();
  std::string text;
  for (uint64_t left = call.size() == 4 ? call[3].natural() : kNowhere; left > 0; --left) {
    const size_t at = find_text(rest, before);
    if (at == kNowhere) break;
    call.meter().work(kStepsPerVisit + after.size());
    text.append(rest.substr(0, at)).append(after);
    rest.remove_prefix(at + before.size());
    if (!before.empty()) continue;
    // The empty text is found around each code point.
    if (rest.empty()) break;
    text += first_code_point(rest);
    rest.remove_prefix(first_code_point(rest).size());
  }
  return Val::of_string(std::move(text.append(rest)));
}

Val split_string(Call& call) {
  call.costs_passes(2);
  std::string_view rest = call[0].text();
  const std::string_view separator = call[1].text();
  const uint64_t most = call.size() == 3 ? call[2].natural() : kNowhere;
  std::vector<Val> pieces;
  if (most == 0 || (rest.empty() && separator.empty())) return Val::of_list({});
  while (pieces.size() + 1 < most) {
    const size_t at = separator.empty() ? first_code_point(rest).size() : find_text(rest, separator);
    if (at >= rest.size()) break;
    call.meter().work(sizeof(Val));
    pieces.push_back(call[0].part(rest.substr(0, at)));
    rest.remove_prefix(at + separator.size());
  }
  pieces.push_back(call[0].part(rest));
  return Val::of_list(std::move(pieces));
}

Val substring(Call& call) {
  call.costs_passes(1);
  const std::string_view text = call[0].text();
  const int64_t start = call[1].integer();
  if (call.size() == 3 && start > call[2].integer())
    return Val::error(fmt::format("invalid substring range. start: {}, end: {}", start, call[2].integer()));
  const std::optional<size_t> from = offset_of_code_point(text, start);
  if (!from) return out_of_range(start);
  const std::optional<size_t> to =
      call.size() == 3 ? offset_of_code_point(text, call[2].integer()) : text.size();
  return to ? call[0].part(text.substr(*from, *to - *from)) : out_of_range(call[2].integer());
}

bool is_white_space(std::string_view character) {
  const char32_t code = utf8_size(character) == 0 ? 0 : code_point(character);
  return (code >= 9 && code <= 13) || (code >= 0x2000 && code <= 0x200a) ||
         std::u32string_view(U" \x85\xa0\x1680\x2028\x2029\x202f\x205f\x3000").find(code) != kNowhere;
}

Val trim_string(Call& call) {
  call.costs_passes(1);
  const std::string_view text = call[0].text();
  call.meter().work(4 * text.size());
  size_t from = kNowhere;
  size_t to = 0;
  for (size_t at = 0; at < text.size();) {
    const std::string_view character = first_code_point(text.substr(at));
    if (!is_white_space(character)) {
      from = std::min(from, at);
      to = at + character.size();
    }
    at += character.size();
  }
  return call[0].part(from == kNowhere ? "" : text.substr(from, to - from));
}

Val join_strings(Call& call) {
  const std::span<const Val> items = items_of(call[0]);
  const std::string_view separator = call.size() == 2 ? call[1].text() : "";
  if (!items.empty() && items[0].type() != Type::String) return call.mismatch();
  std::string text;
  for (const Val& item : items) {
    if (item.type() != Type::String) return Val::error("join: invalid input: " + plain_text(item));
    call.meter().work(kStepsPerVisit + separator.size() + item.text().size());
    text.append(&item == items.data() ? "" : separator).append(item.text());
  }
  call.costs(pass_cost(2 * count_code_points(text)));
  return Val::of_string(std::move(text));
}

// Each of the special characters becomes the mark, and the letter at its position.
std::string with_escapes(Call& call, std::string_view special, char mark, std::string_view letters) {
  call.costs_passes(1);
  call.meter().work(4 * call[0].text().size());
  std::string text;
  for (const char c : call[0].text()) {
    const size_t at = special.find(c);
    if (at != kNowhere) text += mark;
    text += at == kNowhere ? c : letters[at];
  }
  return text;
}

Val quote_string(Call& call) {
  return Val::of_string('"' + with_escapes(call, "\a\b\f\n\r\t\v\\\"", '\\', "abfnrtv\\\"") + '"');
}

Val escape_patch_key(Call& call) { return Val::of_string(with_escapes(call, "~/", '~', "01")); }

}  // namespace

Overloads string_functions() {
  using enum Val::Type;
  return {
      {"contains", kMember, {String, String}, string_contains},
      {"contains", kMember, {Any, Any}, refuse_plainly},
      {"startsWith", kMember, {String, String}, starts_with},
      {"startsWith", kMember, {Any, Any}, refuse_plainly},
      {"endsWith", kMember, {String, String}, ends_with},
      {"endsWith", kMember, {Any, Any}, refuse_plainly},
      {"charAt", kMember, {String, Int}, char_at},
      {"indexOf", kMember, {String, String}, index_in_string<false>},
      {"indexOf", kMember, {String, String, Int}, index_in_string<false>},
      {"lastIndexOf", kMember, {String, String}, index_in_string<true>},
      {"lastIndexOf", kMember, {String, String, Int}, index_in_string<true>},
      {"lowerAscii", kMember, {String}, lower_ascii},
      {"upperAscii", kMember, {String}, upper_ascii},
      {"replace", kMember, {String, String, String}, replace},
      {"replace", kMember, {String, String, String, Int}, replace},
      {"split", kMember, {String, String}, split_string},
      {"split", kMember, {String, String, Int}, split_string},
      {"substring", kMember, {String, Int}, substring},
      {"substring", kMember, {String, Int, Int}, substring},
      {"trim", kMember, {String}, trim_string},
      {"join", kMember, {List}, join_strings},
      {"join", kMember, {List, String}, join_strings},
      {"strings.quote", kGlobal, {String}, quote_string},
      {"jsonpatch.escapeKey", kGlobal, {String}, escape_patch_key},
  };
}

}  // namespace berth::cel
