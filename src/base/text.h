// Small operations on text. None depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace berth::base {

// Decimal digits with an optional sign, and nothing else.
std::optional<int64_t> parse_integer(std::string_view text);

std::string_view trim(std::string_view text);
// Only ASCII letters change.
std::string lower_case(std::string_view text);
// Empty pieces are kept; empty text gives none.
std::vector<std::string_view> split(std::string_view text, char separator);
// Whether word is among words, which have spaces between them.
bool is_listed(std::string_view word, std::string_view words);
std::string join(std::span<const std::string> pieces, std::string_view separator);

// "1 node", "2 nodes".
std::string counted(int64_t count, std::string_view noun);

// The bytes in the UTF-8 character that text starts with, or 0 if it is malformed.
size_t utf8_size(std::string_view text);

// Text that a terminal shows and does not obey: control characters and malformed bytes become \xNN, and
// other invisible characters, such as direction overrides, \uNNNN or \UNNNNNNNN.
std::string printable(std::string_view text);

// `; did you mean "X"?` for the candidate nearest to word, or nothing if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace berth::base
