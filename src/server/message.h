// What a handler is given and gives back, as plain values.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "server/room.h"

namespace berth::server {

struct HttpField {
  std::string name;
  std::string value;
};

// The values of the fields with that name, in order.
std::vector<std::string> values_of(const std::vector<HttpField>& fields, std::string_view name);

struct HttpTarget {
  // Decoded, and otherwise as it was sent: "/a/../b" stays so.
  std::string path;
  std::vector<HttpField> query;
};

// Nothing unless it starts with a slash and its escapes are whole.
std::optional<HttpTarget> parse_target(std::string_view target);
std::optional<std::string> percent_decode(std::string_view text);

struct HttpRequest {
  std::string method;
  HttpTarget target;
  // Names are in lower case.
  std::vector<HttpField> headers;
  std::string body;
  // In DER, the client's own first. The client holds that one's key, but nobody has yet vouched for it.
  std::vector<std::string> certificates;
};

enum class HttpStatus {
  Ok = 200,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  MethodNotAllowed = 405,
  PayloadTooLarge = 413,
  HeadersTooLarge = 431,
  InternalError = 500,
  GatewayTimeout = 504,
};

struct HttpResponse {
  HttpStatus status = HttpStatus::Ok;
  std::string body;
  // Must outlive the server: use a constant.
  std::string_view content_type = "text/plain; charset=utf-8";
  // Makes it a fallback, which is sent only if no other answer has been given within this time.
  std::optional<Duration> fallback_after;
};

// Safe on any thread and at any time, also once the server is gone. Only the first answer that is sent
// counts.
using Respond = std::function<void(HttpResponse)>;
// Runs on the server's thread, so it must not block.
using HttpHandler = std::function<void(HttpRequest, Respond)>;
// Sees each request before its body is read, on the server's thread. If it answers, the body is never kept,
// and the handler is not called.
using HeaderHandler = std::function<std::optional<HttpResponse>(const HttpRequest&)>;

}  // namespace berth::server
