#include "client/http.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <memory>

#include "client/wire.h"

namespace berth::client {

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
  // libcurl takes a size of 0 to mean a C string.
  if (text.empty()) return {};
  const std::unique_ptr<char, void (*)(void*)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

}  // namespace berth::client
