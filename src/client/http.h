// A request and its reply, as plain values.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "client/room.h"

namespace berth::client {

// A reading of a clock that never jumps, and that keeps running while the process or the machine is paused.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr std::string_view kJsonType = "application/json";
inline constexpr std::string_view kProtobufType = "application/vnd.kubernetes.protobuf";
inline constexpr std::string_view kProtobufOrJson = "application/vnd.kubernetes.protobuf, application/json";
inline constexpr std::string_view kStrategicPatchType = "application/strategic-merge-patch+json";
inline constexpr std::string_view kMergePatchType = "application/merge-patch+json";

inline constexpr int kStatusUnauthorized = 401;
inline constexpr int kStatusForbidden = 403;
inline constexpr int kStatusNotFound = 404;
inline constexpr int kStatusConflict = 409;
inline constexpr int kStatusGone = 410;
inline constexpr int kStatusTooManyRequests = 429;

enum class Method : uint8_t { Get, Post, Put, Patch, Delete };

const char* method_name(Method method);

struct Request {
  Method method = Method::Get;
  // With its query. It follows the path that the server's address may have.
  std::string path;
  std::string body;
  // These two must outlive the call: use the constants.
  std::string_view content_type = kJsonType;
  std::string_view accept = kJsonType;
  // The call fails when nothing of its reply has arrived for this long.
  Duration timeout = std::chrono::seconds(30);
  // After this instant the request is no longer written, however long it has waited for a connection.
  Instant send_by = Instant::max();
};

struct Reply {
  // 0 if no whole reply came.
  int status = 0;
  std::string body;
  std::string content_type;
  std::optional<Duration> retry_after;
  // Why no whole reply came.
  std::string failure;
  // The times that the request went out. It is sent again if a connection turns out to be closed, and an
  // earlier copy may have been carried out all the same.
  int copies_sent = 1;

  bool ok() const { return status / 100 == 2; }
  // Whether it is certain that the server did not carry out the request, and never will.
  bool had_no_effect() const { return copies_sent == 0 || (copies_sent == 1 && status / 100 == 4); }
  // Whether the same request could succeed later.
  bool is_transient() const;
  // For a reply that is not ok: the server's own words, or the failure.
  std::string message() const;
};

// Text as one segment of a path, or one value of a query.
std::string url_escape(std::string_view text);

}  // namespace berth::client
