// A cursor over YAML's lines, for scan_block_item. It never passes a character that libyaml refuses or takes
// for a line break, other than '\n'. Meeting one, or the end of the text, it is stuck for good.
#pragma once

#include "input/room.h"

#include <bit>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace berth::input {

class YamlLines {
 public:
  // Less than any line's, so that every block ends.
  static constexpr int kStuck = -1;

  YamlLines(std::string_view text, int line) : start_(text.data()), line_(line) {
    // Reading a block at a time then stays inside the text.
    const size_t last = text.size() > kStride ? text.rfind('\n', text.size() - kStride - 1) : text.npos;
    end_ = text.data() + (last + 1);
    enter(start_);
  }

  int line() const { return line_; }
  int indent() const { return indent_; }
  // The line's first byte, and its first that is not a space.
  const char* start() const { return start_; }
  const char* content() const { return start_ + indent_; }
  bool is_stuck() const { return indent_ == kStuck; }
  void give_up() { indent_ = kStuck; }

  // Moves past the line's '\n'.
  void next_line(const char* line_break) {
    if (is_stuck()) return;
    ++line_;
    enter(line_break + 1);
  }

  // The first '\n', ": ", ":\n" or " #" from at on, any of which ends plain text. Of " #" it gives the '#'.
  const char* plain_end(const char* at) {
    for (;; ++at) {
      at = next_mark(at);
      if (*at == '\n' || (*at == ':' && (at[1] == ' ' || at[1] == '\n')) || (*at == '#' && at[-1] == ' '))
        return at;
      if (*at != ':' && *at != '#' && !is_ordinary(at)) give_up();
    }
  }

  const char* line_end(const char* at) {
    while (*(at = plain_end(at)) != '\n') ++at;
    return at;
  }

 private:
  static constexpr size_t kStride = 16;

  // The first ':', '#' or byte that is not printable ASCII.
  static const char* next_mark(const char* at) {
#ifdef __SSE2__
    for (;; at += kStride) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
      const auto equal = [bytes](char wanted) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)); };
      const __m128i marks =
          equal(':') | equal('#') | equal('\x7f') | _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '));
      if (const unsigned mask = _mm_movemask_epi8(marks); mask != 0) return at + std::countr_zero(mask);
    }
#else
    while (*at != ':' && *at != '#' && *at >= ' ' && *at <= '~') ++at;
    return at;
#endif
  }

  static const char* skip_spaces(const char* at) {
#ifdef __SSE2__
    for (;; at += kStride) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
      const unsigned spaces = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' ')));
      if (const size_t count = std::countr_one(spaces); count < kStride) return at + count;
    }
#else
    while (*at == ' ') ++at;
    return at;
#endif
  }

  // For a byte that is not printable ASCII: whether it is part of a character that YAML takes as it is.
  static bool is_ordinary(const char* at) {
    const std::string_view bytes(at, 3);
    const bool is_control = bytes < "\x80" || (bytes >= "\xc2" && bytes < "\xc2\xa0");
    const bool is_break = bytes == "\xe2\x80\xa8" || bytes == "\xe2\x80\xa9";
    return !is_control && !is_break && bytes != "\xef\xbb\xbf" && bytes != "\xef\xbf\xbe" &&
           bytes != "\xef\xbf\xbf";
  }

  void enter(const char* start) {
    start_ = start;
    indent_ = start < end_ ? static_cast<int>(skip_spaces(start) - start) : kStuck;
  }

  const char* start_;
  const char* end_ = nullptr;  // of the last line that may be entered
  int line_;
  int indent_ = kStuck;
};

}  // namespace berth::input
