#include "client/http.h"

#include <fmt/core.h>

#include <array>

#include "client/wire.h"

namespace berth {

const char* method_name(Method method) {
  constexpr std::array kNames{"GET", "POST", "PUT", "PATCH", "DELETE"};
  return kNames.at(static_cast<size_t>(method));
}

bool Reply::is_transient() const {
  return status == 0 || status / 100 == 5 || status == kStatusTooManyRequests ||
         status == kStatusUnauthorized;
}

std::string Reply::message() const {
  if (status == 0) return failure;
  const std::string words = decode_status(content_type, body).message;
  return words.empty() ? fmt::format("the server answered with status {}", status) : words;
}

std::string url_escape(std::string_view text) {
  std::string escaped;
  for (const char each : text) {
    const bool letter = (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z');
    if (letter || (each >= '0' && each <= '9') || each == '-' || each == '.' || each == '_' || each == '~') {
      escaped += each;
    } else {
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(each));
    }
  }
  return escaped;
}

}  // namespace berth
