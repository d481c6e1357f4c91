#include "input/bytes/bytes.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace berth::input {
namespace {

std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace

Result<ByteReader> open_bytes(const std::string& path) {
  const std::string name = file_name(path);
  const int descriptor =
      path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return fail("cannot be opened: " + system_cause(), {name});
  const std::shared_ptr<void> closer(nullptr, [descriptor](void*) { close(descriptor); });
  return ByteReader([closer, descriptor, name](std::span<char> room) -> Result<size_t> {
    size_t filled = 0;
    while (filled < room.size()) {
      const ssize_t count = ::read(descriptor, &room[filled], room.size() - filled);
      if (count < 0) return fail("cannot be read: " + system_cause(), {name});
      if (count == 0) break;
      filled += static_cast<size_t>(count);
    }
    return filled;
  });
}

ByteReader bytes_of_text(std::string_view text) {
  return [text](std::span<char> room) mutable -> Result<size_t> {
    const size_t count = text.copy(room.data(), room.size());
    text.remove_prefix(count);
    return count;
  };
}

Result<std::string> peek_signature(ByteReader& reader) {
  constexpr size_t kSignatureBytes = 512;
  std::string start(kSignatureBytes, '\0');
  const Result<size_t> count = reader(start);
  if (!count) return fail(count.error());
  start.resize(*count);
  // A terminal that has given its end would wait for more.
  ByteReader rest = *count < kSignatureBytes ? bytes_of_text({}) : std::move(reader);
  reader = [start, rest = std::move(rest)](std::span<char> room) mutable {
    const size_t first = start.copy(room.data(), room.size());
    start.erase(0, first);
    return rest(room.subspan(first)).map([first](size_t more) { return first + more; });
  };
  return start;
}

}  // namespace berth::input
