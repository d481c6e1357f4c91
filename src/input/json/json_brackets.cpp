#include "input/json/json_brackets.h"

#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace berth::input {
namespace {

constexpr size_t kBlock = 64;

#ifdef __SSE2__
// A bit for each byte of a block.
struct Marks {
  uint64_t quotes = 0;
  uint64_t backslashes = 0;
  uint64_t opens = 0;
  uint64_t closes = 0;
  uint64_t line_breaks = 0;
};

Marks mark(const char* block) {
  Marks marks;
  for (size_t at = 0; at < kBlock; at += sizeof(__m128i)) {
    const auto where = [at](__m128i bytes, char wanted) {
      return static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)))) << at;
    };
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at));
    const __m128i braces = _mm_or_si128(bytes, _mm_set1_epi8('{' ^ '['));
    marks.quotes |= where(bytes, '"');
    marks.backslashes |= where(bytes, '\\');
    marks.line_breaks |= where(bytes, '\n');
    marks.opens |= where(braces, '{');
    marks.closes |= where(braces, '}');
  }
  return marks;
}

// Each bit becomes the parity of the bits up to it.
uint64_t running_parity(uint64_t bits) {
  for (size_t shift = 1; shift < kBlock; shift *= 2) bits ^= bits << shift;
  return bits;
}
#endif

}  // namespace

bool JsonBrackets::scan(std::string_view text, Stop stop) {
  while (offset_ < text.size()) {
    if (skip_block(text, stop)) continue;
    for (const char byte : text.substr(offset_, kBlock)) {
      ++offset_;
      if (step(byte, stop)) return true;
    }
  }
  return false;
}

bool JsonBrackets::step(char byte, Stop stop) {
  if (byte == '\n') ++lines_;
  if (in_string_) {
    in_string_ = escaped_ || byte != '"';
    escaped_ = !escaped_ && byte == '\\';
    return false;
  }
  in_string_ = byte == '"';
  if (byte == '{' || byte == '[') return ++depth_ == 2 && byte == '[' && stop == Stop::AtListInRoot;
  return (byte == '}' || byte == ']') && --depth_ == 0;
}

// Passes a whole block at once, if it has no escape and too few brackets to come to a stop.
bool JsonBrackets::skip_block([[maybe_unused]] std::string_view text, [[maybe_unused]] Stop stop) {
#ifdef __SSE2__
  if (text.size() - offset_ < kBlock || escaped_) return false;
  const Marks marks = mark(&text[offset_]);
  const uint64_t quoted = running_parity(marks.quotes) ^ (in_string_ ? ~uint64_t{0} : 0);
  const int lowest = depth_ - std::popcount(marks.closes & ~quoted);
  if (marks.backslashes != 0 || lowest <= (stop == Stop::AtEnd ? 0 : 1)) return false;
  depth_ = lowest + std::popcount(marks.opens & ~quoted);
  lines_ += std::popcount(marks.line_breaks);
  in_string_ = (quoted >> (kBlock - 1)) != 0;
  offset_ += kBlock;
  return true;
#else
  return false;
#endif
}

}  // namespace berth::input
