// The input is a pod or a node in protobuf, which must read alike alone, in a list and in a watch. It is also
// taken for a whole reply, which must read alike however the network cuts it.
#include <protozero/pbf_writer.hpp>

#include "api/core/node.h"
#include "api/core/pod.h"
#include "client/wire.h"
#include "cluster/cluster.h"
#include "fuzz/fuzz.h"

namespace berth {
namespace {

std::string field(protozero::pbf_tag_type number, std::string_view content) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_bytes(number, content.data(), content.size());
  return bytes;
}

std::string envelope(std::string_view message) { return std::string("k8s\0", 4) + field(2, message); }

std::string frame(std::string_view object) {
  std::string event = field(1, "ADDED") + field(2, field(1, envelope(object)));
  std::string length;
  for (const int shift : {24, 16, 8, 0}) length += static_cast<char>(event.size() >> shift);
  return length + event;
}

bool same(const Decoded& a, const Decoded& b) {
  if (!a.object || !b.object) return !a.object && !b.object;
  const ObjectMeta& meta = a.object->meta;
  if (a.problem.has_value() != b.problem.has_value() || meta.key() != b.object->meta.key() ||
      meta.labels != b.object->meta.labels)
    return false;
  if (a.object->kind == Kind::Node) return as<Node>(a.object)->allocatable == as<Node>(b.object)->allocatable;
  return as<Pod>(a.object)->spec == as<Pod>(b.object)->spec;
}

std::vector<WatchEvent> watch(Kind kind, std::string_view body, size_t piece) {
  WatchStream stream(kind);
  std::vector<WatchEvent> events;
  for (size_t at = 0; at < body.size() && (events.empty() || events.back().content.object); at += piece)
    std::ranges::move(stream.feed(kProtobufType, body.substr(at, piece)), std::back_inserter(events));
  return events;
}

void fuzz_object(Kind kind, std::string_view message) {
  const Decoded alone = decode_protobuf(kind, message);
  require(alone.object != nullptr, "an object at fault still comes out");
  // As the live scheduler does, whatever its problem.
  Cluster().put(alone.object);

  constexpr int kUnknown = 9999;
  const std::string list = field(1, field(2, "7")) + field(2, field(kUnknown, "new") + std::string(message));
  const Result<ListPage> page = decode_page(kind, {200, envelope(list), std::string(kProtobufType)});
  require(page && page->items.size() == 1 && same(page->items[0], alone),
          "a list, and a field from a later version, change nothing");

  const std::vector<WatchEvent> events = watch(kind, frame(message), 1 + message.size() / 3);
  require(events.size() == 1 && same(events[0].content, alone), "a watch changes nothing");
}

void fuzz_reply(Kind kind, std::string_view body) {
  decode_status(kProtobufType, body);
  const Result<ListPage> page = decode_page(kind, {200, std::string(body), std::string(kProtobufType)});
  require(!page || !page->version.empty(), "only a list passes for a list");
  require(std::ranges::equal(watch(kind, body, body.size()), watch(kind, body, 1 + body.size() / 7), same,
                             &WatchEvent::content, &WatchEvent::content),
          "the events do not depend on where the body is cut");
}

}  // namespace

void fuzz(std::string_view input) {
  for (const Kind kind : {Kind::Pod, Kind::Node}) {
    fuzz_object(kind, input);
    fuzz_reply(kind, input);
  }
}

}  // namespace berth
