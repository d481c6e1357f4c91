// The API server's lists, watches and Status objects, in JSON or protobuf as the reply's content type says.
// An object that is at fault comes out with its problem. Only broken framing is an error.
#pragma once

#include <vector>

#include "api/decode/decode.h"
#include "client/http.h"
#include "input/json/json_brackets.h"

namespace berth::client {

// The path of one object.
std::string object_path(Kind kind, const ObjectKey& key);

// For the next page of a consistent list. query is empty or starts with "&". Unpaged, it asks for all at
// once. Without a namespace, it is of all. variant is as for KindInfo::path().
Request list_request(Kind kind, std::string_view query, std::string_view next, bool paged,
                     std::string_view ns = {}, size_t variant = 0);
Request watch_request(Kind kind, std::string_view query, std::string_view version,
                      std::chrono::seconds lifetime, size_t variant = 0);

// One field that holds text or a message.
std::string protobuf_field(int number, std::string_view bytes);
// Changes an object that came as protobuf, and leaves its other bytes as they were. As protobuf has it, the
// fields replace single values, and are added to lists and maps.
Result<std::string> merge_protobuf(std::string_view envelope, std::string_view fields);

struct ApiStatus {
  int code = 0;
  std::string message;
};

// Empty if the body is not a Status.
ApiStatus decode_status(std::string_view content_type, std::string_view body);

struct ListPage {
  std::vector<Decoded> items;
  std::string version;
  // Empty on the last page.
  std::string next;
};

Result<ListPage> decode_page(Kind kind, const Reply& reply);

struct WatchEvent {
  enum class Type : uint8_t { Changed, Deleted, Bookmark, Error };

  Type type = Type::Error;
  Decoded content;
  // Of an Error.
  ApiStatus status;
};

// Cuts the body of one watch into events.
class WatchStream {
 public:
  explicit WatchStream(Kind kind) : kind_(kind) {}

  // The events that this piece completes. Broken framing ends them with an Error of code 0.
  std::vector<WatchEvent> feed(std::string_view content_type, std::string_view piece);

 private:
  std::optional<WatchEvent> next_protobuf(std::string_view& rest) const;
  std::optional<WatchEvent> next_json(std::string_view& rest);

  Kind kind_;
  std::string buffer_;
  JsonBrackets brackets_;
};

}  // namespace berth::client
