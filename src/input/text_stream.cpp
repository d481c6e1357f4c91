#include "input/text_stream.h"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/text.h"

namespace berth {
namespace {

constexpr unsigned kPieceBytes = 128 * 1024;
constexpr size_t kLongestCharacter = 4;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kReplacement = "\xef\xbf\xbd";

std::string system_cause() { return std::generic_category().message(errno); }

size_t ascii_prefix(std::string_view text) {
  constexpr uint64_t kHighBits = 0x8080808080808080ULL;
  size_t size = 0;
  for (uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, &text[size], sizeof word);
    if ((word & kHighBits) != 0) break;
  }
  while (size < text.size() && static_cast<signed char>(text[size]) >= 0) ++size;
  return size;
}

}  // namespace

struct TextStream::State {
  Result<> read_piece();
  Result<> decode_utf16();
  void append_utf8();

  std::string name;
  std::string_view memory;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file{nullptr, gzclose};
  std::unique_ptr<void, decltype(&iconv_close)> utf16{nullptr, iconv_close};
  bool started = false;
  bool ended = false;
  bool at_line_start = true;
  std::string raw;      // bytes that are not yet decoded
  std::string decoded;  // UTF-8 that is not yet checked
  std::string text;
  size_t consumed = 0;
};

Result<> TextStream::State::read_piece() {
  if (!file) {
    const std::string_view piece = memory.substr(0, kPieceBytes);
    memory.remove_prefix(piece.size());
    raw += piece;
    ended = memory.empty();
    return {};
  }
  const size_t kept = raw.size();
  raw.resize(kept + kPieceBytes);
  const int count = gzread(file.get(), &raw[kept], kPieceBytes);
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) return fail("cannot be read: " + system_cause(), {name});
  if (status == Z_BUF_ERROR) return fail("the gzip data is cut short", {name});
  if (status != Z_OK) return fail("the gzip data is damaged", {name});
  raw.resize(kept + static_cast<size_t>(count));
  ended = static_cast<unsigned>(count) < kPieceBytes;
  return {};
}

Result<> TextStream::State::decode_utf16() {
  decoded.resize(2 * raw.size());
  char* from = raw.data();
  char* to = decoded.data();
  size_t unread = raw.size();
  size_t room = decoded.size();
  iconv(utf16.get(), &from, &unread, &to, &room);
  if (unread >= (ended ? 1 : kLongestCharacter))
    return fail("the UTF-16 text is damaged or cut short", {name});
  decoded.resize(decoded.size() - room);
  raw.erase(0, raw.size() - unread);
  return {};
}

// Joined files leave a byte order mark at the start of a line. One elsewhere is the user's text.
void TextStream::State::append_utf8() {
  std::string& bytes = utf16 ? decoded : raw;
  std::string_view rest = bytes;
  while (!rest.empty()) {
    if (const size_t plain = ascii_prefix(rest); plain > 0) {
      text += rest.substr(0, plain);
      at_line_start = rest[plain - 1] == '\n';
      rest.remove_prefix(plain);
      continue;
    }
    const size_t size = utf8_size(rest);
    if (size == 0 && rest.size() < kLongestCharacter && !ended) break;
    if (!at_line_start || !rest.starts_with(kByteOrderMark)) {
      text += size == 0 ? kReplacement : rest.substr(0, size);
      at_line_start = false;
    }
    rest.remove_prefix(std::max<size_t>(size, 1));
  }
  bytes.erase(0, bytes.size() - rest.size());
}

Result<TextStream> TextStream::open(const std::string& path) {
  const bool piped = path == "-";
  TextStream stream({}, file_name(path));
  const int descriptor =
      piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return fail("cannot be opened: " + system_cause(), {stream.name()});
  // zlib passes on what is not gzip as it is.
  stream.state_->file.reset(gzdopen(descriptor, "rb"));
  if (!stream.state_->file) {
    close(descriptor);
    return fail("cannot be opened: out of memory", {stream.name()});
  }
  return stream;
}

TextStream::TextStream(std::string_view text, std::string name) : state_(std::make_unique<State>()) {
  state_->name = std::move(name);
  state_->memory = text;
}

TextStream::TextStream(TextStream&&) noexcept = default;
TextStream& TextStream::operator=(TextStream&&) noexcept = default;
TextStream::~TextStream() = default;

const std::string& TextStream::name() const { return state_->name; }

std::string_view TextStream::window() const {
  return std::string_view(state_->text).substr(state_->consumed);
}

void TextStream::consume(size_t bytes) { state_->consumed += bytes; }

Result<bool> TextStream::extend() {
  State& state = *state_;
  if (state.ended) return false;
  state.text.erase(0, std::exchange(state.consumed, 0));
  if (auto read = state.read_piece(); !read) return fail(read.error());
  const bool first = !std::exchange(state.started, true);
  if (first && (state.raw.starts_with("\xff\xfe") || state.raw.starts_with("\xfe\xff"))) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) == -1) return fail("this system cannot read UTF-16", {name()});
    state.utf16.reset(converter);
  }
  if (state.utf16) {
    if (auto decoded = state.decode_utf16(); !decoded) return fail(decoded.error());
  }
  state.append_utf8();
  return true;
}

}  // namespace berth
