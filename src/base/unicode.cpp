#include "base/unicode.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace berth::base {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

// In order, as of Unicode 15.
constexpr auto kInvisible = std::to_array<CodeRange>({
    {0x0, 0x1f},        {0x7f, 0x9f},       {0xad, 0xad},       {0x34f, 0x34f},     {0x600, 0x605},
    {0x61c, 0x61c},     {0x6dd, 0x6dd},     {0x70f, 0x70f},     {0x890, 0x891},     {0x8e2, 0x8e2},
    {0x115f, 0x1160},   {0x17b4, 0x17b5},   {0x180b, 0x180f},   {0x200b, 0x200f},   {0x2028, 0x202e},
    {0x2060, 0x206f},   {0x3164, 0x3164},   {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},   {0xffa0, 0xffa0},
    {0xfff0, 0xfffb},   {0xfffe, 0xffff},   {0x110bd, 0x110bd}, {0x110cd, 0x110cd}, {0x13430, 0x1343f},
    {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff},
});

}  // namespace

char32_t code_point(std::string_view character) {
  assert(!character.empty() && character.size() <= 4);
  char32_t code = static_cast<unsigned char>(character.front());
  if (character.size() > 1) code &= 0x7fU >> character.size();
  for (const char byte : character.substr(1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  return code;
}

bool is_invisible(char32_t code) {
  if (code >= ' ' && code <= '~') return false;
  const auto* range = std::ranges::lower_bound(kInvisible, code, {}, &CodeRange::last);
  return range != kInvisible.end() && range->first <= code;
}

}  // namespace berth::base
