#include "client/wire.h"

#include <fmt/core.h>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/function_ref.h"
#include "client/server_json.h"
#include "input/limits.h"

namespace berth::client {
namespace {

using namespace std::chrono_literals;

constexpr int kPageSize = 500;
// The server allows itself a minute for a list, and sends a watch a bookmark about as often.
constexpr Duration kListTimeout = 70s;
constexpr Duration kWatchSilence = 130s;
constexpr std::string_view kMagic("k8s\0", 4);

// Field numbers.
constexpr int kEnvelopeType = 1;
constexpr int kEnvelopeRaw = 2;
constexpr int kListMeta = 1;
constexpr int kListItems = 2;
constexpr int kListVersion = 2;
constexpr int kListContinue = 3;
constexpr int kEventType = 1;
constexpr int kEventObject = 2;
constexpr int kExtensionRaw = 1;
constexpr int kStatusMessage = 3;
constexpr int kStatusCode = 6;

bool is_protobuf(std::string_view content_type) { return content_type.starts_with(kProtobufType); }

// Like all that use protozero here, these throw on broken framing.
void each_field(std::string_view message, int number, FunctionRef<void(std::string_view)> visit) {
  protozero::pbf_reader reader(message.data(), message.size());
  while (
      reader.next(static_cast<protozero::pbf_tag_type>(number), protozero::pbf_wire_type::length_delimited)) {
    const protozero::data_view bytes = reader.get_view();
    visit({bytes.data(), bytes.size()});
  }
}

std::string_view field(std::string_view message, int number) {
  std::string_view last = "";
  each_field(message, number, [&last](std::string_view bytes) { last = bytes; });
  return last;
}

std::string_view unwrap(std::string_view envelope) {
  if (!envelope.starts_with(kMagic)) throw protozero::exception();
  return field(envelope.substr(kMagic.size()), kEnvelopeRaw);
}

ApiStatus status_of(std::string_view message) {
  protozero::pbf_reader reader(message.data(), message.size());
  const int code = reader.next(kStatusCode, protozero::pbf_wire_type::varint) ? reader.get_int32() : 0;
  return {code, std::string(field(message, kStatusMessage))};
}

ApiStatus status_of(Value tree) {
  return {static_cast<int>(tree["code"].integer().value_or(0)), std::string(tree["message"].text())};
}

WatchEvent::Type event_type(std::string_view name) {
  using enum WatchEvent::Type;
  if (name == "ADDED" || name == "MODIFIED") return Changed;
  if (name == "DELETED") return Deleted;
  return name == "BOOKMARK" ? Bookmark : Error;
}

WatchEvent broken_stream() { return {.status = {.message = "the watch's framing is broken"}}; }

std::string_view accepted(Kind kind) { return reads_protobuf(kind) ? kProtobufOrJson : kJsonType; }

Result<ListPage> protobuf_page(Kind kind, std::string_view body) try {
  const std::string_view list = unwrap(body);
  const std::string_view meta = field(list, kListMeta);
  ListPage page{{}, std::string(field(meta, kListVersion)), std::string(field(meta, kListContinue))};
  each_field(list, kListItems,
             [&](std::string_view item) { page.items.push_back(decode_protobuf(kind, item)); });
  return page;
} catch (const protozero::exception&) {
  return fail("the list is not valid protobuf");
}

Result<ListPage> json_page(Kind kind, std::string_view body) {
  const auto list = parse_server_json(body);
  if (!list) return fail("the list is not valid JSON: " + list.error().cause);
  const Value meta = (*list)["metadata"];
  ListPage page{{}, std::string(meta["resourceVersion"].text()), std::string(meta["continue"].text())};
  for (const Value item : (*list)["items"]) page.items.push_back(decode_object(kind, item));
  return page;
}

}  // namespace

std::string object_path(Kind kind, const ObjectKey& key) {
  return info(kind).path(url_escape(key.ns.view())) + "/" + url_escape(key.name.view());
}

Request list_request(Kind kind, std::string_view query, std::string_view next, bool paged,
                     std::string_view ns, size_t variant) {
  std::string path =
      fmt::format("{}?limit={}{}", info(kind).path(url_escape(ns), variant), paged ? kPageSize : 0, query);
  if (!next.empty()) path += "&continue=" + url_escape(next);
  return {.path = std::move(path), .accept = accepted(kind), .timeout = kListTimeout};
}

Request watch_request(Kind kind, std::string_view query, std::string_view version,
                      std::chrono::seconds lifetime, size_t variant) {
  return {.path = fmt::format("{}?watch=true&allowWatchBookmarks=true&resourceVersion={}&timeoutSeconds={}{}",
                              info(kind).path({}, variant), url_escape(version), lifetime.count(), query),
          .accept = accepted(kind),
          .timeout = kWatchSilence};
}

std::string protobuf_field(int number, std::string_view bytes) {
  std::string message;
  protozero::pbf_writer(message).add_bytes(static_cast<protozero::pbf_tag_type>(number), bytes.data(),
                                           bytes.size());
  return message;
}

Result<std::string> merge_protobuf(std::string_view envelope, std::string_view fields) {
  try {
    const std::string object = std::string(unwrap(envelope)).append(fields);
    return std::string(kMagic) +
           protobuf_field(kEnvelopeType, field(envelope.substr(kMagic.size()), kEnvelopeType)) +
           protobuf_field(kEnvelopeRaw, object);
  } catch (const protozero::exception&) {
    return fail("the reply is not an object in protobuf");
  }
}

ApiStatus decode_status(std::string_view content_type, std::string_view body) try {
  return is_protobuf(content_type) ? status_of(unwrap(body))
                                   : status_of(parse_server_json(body).value_or(Value()));
} catch (const protozero::exception&) {
  return {};
}

Result<ListPage> decode_page(Kind kind, const Reply& reply) {
  auto page = is_protobuf(reply.content_type) ? protobuf_page(kind, reply.body) : json_page(kind, reply.body);
  // Anything else taken for an empty list would make us forget every object.
  if (page && page->version.empty()) return fail("the reply is not a list");
  return page;
}

std::vector<WatchEvent> WatchStream::feed(std::string_view content_type, std::string_view piece) {
  buffer_ += piece;
  std::string_view rest = buffer_;
  std::vector<WatchEvent> events;
  while (auto event = is_protobuf(content_type) ? next_protobuf(rest) : next_json(rest)) {
    events.push_back(std::move(*event));
    if (events.back().type == WatchEvent::Type::Error) return events;
  }
  if (rest.size() > kMaxObjectBytes) events.push_back(broken_stream());
  if (rest.size() < buffer_.size()) buffer_ = std::string(rest);
  return events;
}

std::optional<WatchEvent> WatchStream::next_protobuf(std::string_view& rest) const try {
  constexpr size_t kLengthBytes = 4;
  if (rest.size() < kLengthBytes) return std::nullopt;
  size_t length = 0;
  for (const char byte : rest.substr(0, kLengthBytes)) length = (length << 8U) | static_cast<uint8_t>(byte);
  if (rest.size() < kLengthBytes + length) return std::nullopt;
  const std::string_view frame = rest.substr(kLengthBytes, length);
  rest.remove_prefix(kLengthBytes + length);
  const WatchEvent::Type type = event_type(field(frame, kEventType));
  const std::string_view object = unwrap(field(field(frame, kEventObject), kExtensionRaw));
  if (type == WatchEvent::Type::Error) return WatchEvent{.status = status_of(object)};
  return WatchEvent{type, decode_protobuf(kind_, object)};
} catch (const protozero::exception&) {
  return broken_stream();
}

std::optional<WatchEvent> WatchStream::next_json(std::string_view& rest) {
  if (!brackets_.scan(rest, JsonBrackets::Stop::AtEnd)) return std::nullopt;
  const size_t length = std::exchange(brackets_, {}).offset();
  const auto event = parse_server_json(rest.substr(0, length));
  rest.remove_prefix(length);
  if (!event) return broken_stream();
  const WatchEvent::Type type = event_type((*event)["type"].text());
  if (type == WatchEvent::Type::Error) return WatchEvent{.status = status_of((*event)["object"])};
  return WatchEvent{type, decode_object(kind_, (*event)["object"])};
}

}  // namespace berth::client
