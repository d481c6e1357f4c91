// Text as Go reads and writes it.
#pragma once

#include "cel/val.h"

namespace berth::cel {

size_t count_code_points(std::string_view text);
// Where the code point of that index starts. Nothing if the index is negative, or past the end.
std::optional<size_t> offset_of_code_point(std::string_view text, int64_t index);
// The first code point's bytes; at least one, unless text is empty.
std::string_view first_code_point(std::string_view text);
bool is_utf8(std::string_view text);
void append_code_point(std::string& text, char32_t code);
// Like string_view::find, but in linear time.
size_t find_text(std::string_view text, std::string_view wanted, size_t from = 0);
// Removes the first such mark and what follows it, and returns the latter.
std::optional<std::string_view> cut_after(std::string_view& text, char mark);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
bool is_all_digits(std::string_view text);
// Digits alone.
std::optional<uint64_t> parse_natural(std::string_view text, int base = 10);
// Nothing if it overflows.
std::optional<double> parse_double(std::string_view text);

// %g.
std::string double_text(double number);
// The fewest digits that read back the same, with no exponent.
std::string fixed_text(double number);
// %q.
std::string go_quoted(std::string_view text);
// %v of a scalar. Of any other value, its type.
std::string plain_text(const Val& value);

}  // namespace berth::cel
