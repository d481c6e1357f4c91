#include "input/bytes/archive_handle.h"

namespace berth::input {

Result<> ArchiveHandle::open() {
  const auto feed = [](archive* /*unused*/, void* self, const void** data) -> la_ssize_t {
    auto& handle = *static_cast<ArchiveHandle*>(self);
    const Result<size_t> count = handle.bytes_(handle.packed_);
    if (!count) handle.fault_ = count.error();
    *data = handle.packed_.data();
    return count ? static_cast<la_ssize_t>(*count) : -1;
  };
  if (archive_read_open(get(), this, nullptr, feed, nullptr) != ARCHIVE_OK) return refuse_damage();
  return {};
}

Result<size_t> ArchiveHandle::read(std::span<char> room) {
  size_t filled = 0;
  while (filled < room.size() && !fault_) {
    const la_ssize_t count = archive_read_data(get(), &room[filled], room.size() - filled);
    if (count < 0) return refuse_damage();
    if (count == 0) break;
    filled += static_cast<size_t>(count);
  }
  if (fault_) return fail(*fault_);
  return filled;
}

tl::unexpected<Error> ArchiveHandle::refuse(std::string cause) {
  if (!fault_) fault_ = Error{std::move(cause), {name_}};
  return fail(*fault_);
}

tl::unexpected<Error> ArchiveHandle::refuse_damage() {
  const char* detail = archive_error_string(get());
  return refuse("the archive is damaged or cut short" +
                (detail != nullptr ? std::string(": ") + detail : ""));
}

}  // namespace berth::input
