#include "input/bytes/gzip.h"

#include <zlib.h>

#include <array>
#include <memory>

namespace berth::input {
namespace {

// zlib's own gzread takes only a file's descriptor.
class Gunzip {
 public:
  Gunzip(ByteReader packed, std::string name) : packed_(std::move(packed)), name_(std::move(name)) {
    constexpr int kGzipOnly = 16 + MAX_WBITS;
    inflateInit2(&stream_, kGzipOnly);
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  Result<size_t> read(std::span<char> room) {
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    while (stream_.avail_out > 0 && (in_member_ || !unread_.empty() || !ended_)) {
      if (auto stepped = unread_.empty() && !ended_ ? refill() : step(); !stepped)
        return fail(stepped.error());
    }
    return room.size() - stream_.avail_out;
  }

 private:
  Result<> refill() {
    return packed_(buffer_).map([this](size_t count) {
      unread_ = {buffer_.data(), count};
      ended_ = count < buffer_.size();
    });
  }

  // Joined files are several members, and tar may pad the last with zeros.
  Result<> step() {
    if (!in_member_) unread_.remove_prefix(std::min(unread_.find_first_not_of('\0'), unread_.size()));
    if (!in_member_ && unread_.empty()) return {};
    stream_.next_in = reinterpret_cast<Bytef*>(&buffer_[unread_.data() - buffer_.data()]);
    stream_.avail_in = static_cast<uInt>(unread_.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    unread_.remove_prefix(unread_.size() - stream_.avail_in);
    if (status == Z_BUF_ERROR) return fail("the gzip data is cut short", {name_});
    if (status != Z_OK && status != Z_STREAM_END) return fail("the gzip data is damaged", {name_});
    in_member_ = status == Z_OK;
    if (!in_member_) inflateReset(&stream_);
    return {};
  }

  ByteReader packed_;
  std::string name_;
  std::array<char, size_t{32} << 10> buffer_{};
  std::string_view unread_;  // of the buffer
  z_stream stream_{};
  bool ended_ = false;
  bool in_member_ = false;
};

}  // namespace

ByteReader gunzipped(ByteReader packed, std::string name) {
  return [gunzip = std::make_shared<Gunzip>(std::move(packed), std::move(name))](std::span<char> room) {
    return gunzip->read(room);
  };
}

}  // namespace berth::input
