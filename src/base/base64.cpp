#include "base/base64.h"

#include <openssl/evp.h>

namespace berth::base {
namespace {

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string input(bytes);
  std::string text((2 * input.size()) + 4, '\0');
  text.resize(
      static_cast<size_t>(EVP_EncodeBlock(bytes_of(text), bytes_of(input), static_cast<int>(input.size()))));
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string input(text);
  std::erase_if(input, [](char each) { return each == '\n' || each == '\r' || each == ' '; });
  std::string bytes(input.size(), '\0');
  const int size = EVP_DecodeBlock(bytes_of(bytes), bytes_of(input), static_cast<int>(input.size()));
  const auto padding = static_cast<int>(input.size() - (input.find_last_not_of('=') + 1));
  if (size < padding || padding > 2) return std::nullopt;
  bytes.resize(static_cast<size_t>(size - padding));
  return bytes;
}

}  // namespace berth::base
