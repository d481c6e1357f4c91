#include "input/bytes/text_stream.h"

#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "base/text.h"
#include "input/bytes/compression.h"

namespace berth::input {
namespace {

constexpr size_t kPieceBytes = size_t{128} << 10;
constexpr size_t kLongestCharacter = 4;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kReplacement = "\xef\xbf\xbd";

// Loops over this many bytes are turned into vector instructions.
constexpr size_t kVectorBytes = 128;

}  // namespace

struct TextStream::State {
  Result<> extend();
  Result<> append_utf16();
  void append_repaired();
  void unify_line_breaks(size_t from);
  void drop_byte_order_marks(size_t from);
  char* room_for(size_t bytes);

  std::string name;
  ByteReader reader;
  size_t piece_bytes = kPieceBytes;
  std::unique_ptr<void, decltype(&iconv_close)> utf16{nullptr, iconv_close};
  bool started = false;
  bool ended = false;
  bool at_line_start = true;
  bool after_carriage_return = false;
  std::string raw;     // bytes that are not yet decoded
  std::string buffer;  // the window is from consumed to filled
  size_t consumed = 0;
  size_t filled = 0;
  std::optional<Error> error;
};

char* TextStream::State::room_for(size_t bytes) {
  if (buffer.size() < filled + bytes) buffer.resize(filled + bytes);
  return &buffer[filled];
}

Result<> TextStream::State::append_utf16() {
  char* from = raw.data();
  size_t unread = raw.size();
  size_t room = 2 * unread;
  char* to = room_for(room);
  iconv(utf16.get(), &from, &unread, &to, &room);
  if (unread >= (ended ? 1 : kLongestCharacter))
    return fail("the UTF-16 text is damaged or cut short", {name});
  filled = static_cast<size_t>(to - buffer.data());
  raw.erase(0, raw.size() - unread);
  return {};
}

// Leaves a character that the piece's end may have cut.
void TextStream::State::append_repaired() {
  std::string_view rest = raw;
  while (rest.size() >= (ended ? 1 : kLongestCharacter) || utf8_size(rest) > 0) {
    const size_t size = utf8_size(rest);
    const std::string_view character = size == 0 ? kReplacement : rest.substr(0, size);
    filled += character.copy(room_for(character.size()), character.size());
    rest.remove_prefix(std::max<size_t>(size, 1));
  }
  raw.erase(0, raw.size() - rest.size());
}

// CRLF and CR become LF, which is all the same to YAML and JSON.
void TextStream::State::unify_line_breaks(size_t from) {
  std::string_view rest(&buffer[from], filled - from);
  if (!after_carriage_return && rest.find('\r') == std::string_view::npos) return;
  for (filled = from; !rest.empty();) {
    if (std::exchange(after_carriage_return, false) && rest.front() == '\n') rest.remove_prefix(1);
    const size_t size = std::min(rest.find('\r'), rest.size());
    std::memmove(&buffer[filled], rest.data(), size);
    filled += size;
    if (size == rest.size()) break;
    buffer[filled++] = '\n';
    after_carriage_return = true;
    rest.remove_prefix(size + 1);
  }
}

// Joined files leave one at the start of a line. One elsewhere is the user's text.
void TextStream::State::drop_byte_order_marks(size_t from) {
  std::string_view rest(&buffer[from], filled - from);
  for (filled = from; !rest.empty();) {
    const bool drops = at_line_start && rest.starts_with(kByteOrderMark);
    const size_t size = drops ? kByteOrderMark.size() : std::min(rest.find(kByteOrderMark, 1), rest.size());
    if (!drops) {
      if (rest.data() != &buffer[filled]) std::memmove(&buffer[filled], rest.data(), size);
      filled += size;
      at_line_start = buffer[filled - 1] == '\n';
    }
    rest.remove_prefix(size);
  }
}

// A piece is read into the room after the window, where valid UTF-8 can stay.
Result<> TextStream::State::extend() {
  std::memmove(buffer.data(), &buffer[consumed], filled - consumed);
  filled -= std::exchange(consumed, 0);
  const size_t old_end = filled;
  const Result<size_t> count = reader({room_for(piece_bytes), piece_bytes});
  if (!count) return fail(count.error());
  ended = *count < piece_bytes;
  const std::string_view piece(&buffer[filled], *count);
  if (!std::exchange(started, true) && (piece.starts_with("\xff\xfe") || piece.starts_with("\xfe\xff"))) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) == -1) return fail("this system cannot read UTF-16", {name});
    utf16.reset(converter);
  }
  if (utf16) {
    raw += piece;
    if (auto converted = append_utf16(); !converted) return converted;
  } else if (raw.empty() && simdjson::validate_utf8(piece)) {
    filled += piece.size();
  } else {
    raw += piece;
    append_repaired();
  }
  unify_line_breaks(old_end);
  drop_byte_order_marks(old_end);
  return {};
}

Result<TextStream> TextStream::open(const std::string& path) {
  const std::string name = file_name(path);
  const UnpackingLimit limit;
  return open_bytes(path)
      .and_then([&](ByteReader bytes) { return decompressed(limit.packed(std::move(bytes)), name, limit); })
      .map([&](ByteReader bytes) { return TextStream(std::move(bytes), name); });
}

TextStream::TextStream(std::string_view text, std::string name)
    : TextStream(bytes_of_text(text), std::move(name)) {
  state_->piece_bytes = std::min(text.size() + 1, kPieceBytes);
}

TextStream::TextStream(ByteReader reader, std::string name) : state_(std::make_unique<State>()) {
  state_->name = std::move(name);
  state_->reader = std::move(reader);
}

TextStream::TextStream(TextStream&&) noexcept = default;
TextStream& TextStream::operator=(TextStream&&) noexcept = default;
TextStream::~TextStream() = default;

const std::string& TextStream::name() const { return state_->name; }

std::string_view TextStream::window() const {
  return {&state_->buffer[state_->consumed], state_->filled - state_->consumed};
}

void TextStream::consume(size_t bytes) { state_->consumed += bytes; }

void TextStream::unread(std::string_view text) {
  State& state = *state_;
  if (state.consumed < text.size()) {
    state.buffer.resize(state.filled);
    state.buffer.insert(0, text.size() - state.consumed, ' ');
    state.consumed = text.size();
    state.filled = state.buffer.size();
  }
  state.consumed -= text.size();
  text.copy(&state.buffer[state.consumed], text.size());
}

Result<bool> TextStream::extend() {
  if (!state_->error && state_->ended) return false;
  if (!state_->error) {
    const Result<> extended = state_->extend();
    if (extended) return true;
    state_->error = extended.error();
  }
  return fail(*state_->error);
}

int count_lines(std::string_view text) {
  int count = 0;
  for (; text.size() >= kVectorBytes; text.remove_prefix(kVectorBytes)) {
    uint8_t some = 0;
    for (size_t i = 0; i < kVectorBytes; ++i) some += static_cast<uint8_t>(text.data()[i] == '\n');
    count += some;
  }
  return count + static_cast<int>(std::ranges::count(text, '\n'));
}

}  // namespace berth::input
