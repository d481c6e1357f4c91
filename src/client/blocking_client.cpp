#include "client/blocking_client.h"

#include <fmt/core.h>

#include <thread>

#include "client/url.h"
#include "client/wire.h"

namespace berth::client {
namespace {

constexpr int kMostBlockingTries = 10;

struct Listing {
  std::vector<Decoded> items;
  // The reply that ended it.
  Reply reply;
};

Listing list_all(BlockingClient& client, Kind kind, std::string_view ns, bool paged, size_t variant = 0) {
  Listing listing;
  std::string next;
  do {
    listing.reply = client.call(list_request(kind, {}, next, paged, ns, variant));
    if (listing.reply.status == kStatusNotFound && info(kind).has_variant(variant + 1))
      return list_all(client, kind, ns, paged, variant + 1);
    if (listing.reply.status == kStatusGone && paged) return list_all(client, kind, ns, false, variant);
    if (!listing.reply.ok()) break;
    auto page = decode_page(kind, listing.reply);
    if (!page) return {{}, {.failure = page.error().cause}};
    std::ranges::move(page->items, std::back_inserter(listing.items));
    next = page->next;
  } while (!next.empty());
  return listing;
}

void add_items(ClusterContents& contents, std::vector<Decoded> items) {
  for (Decoded& item : items) {
    if (item.unread) contents.partly_read.push_back(item);
    if (!item.is_usable()) {
      contents.undecodable.push_back({fmt::format("{} {}: {}", info(item.object->kind).name,
                                                  item.object->meta.key().text(), item.problem->cause)});
    } else {
      contents.objects.push_back(std::move(item.object));
    }
  }
}

}  // namespace

BlockingClient::BlockingClient(const Endpoint& endpoint) : connection_(loop_.connect(endpoint)) {}

Reply BlockingClient::call(const Request& request) {
  const Instant deadline = loop_.now() + request.timeout;
  for (int tries = 1;; ++tries) {
    std::optional<Reply> reply;
    connection_->send(request, [&reply](const Reply& got) { reply = got; }, {});
    loop_.run_until([&reply] { return reply.has_value(); });
    const bool asked = reply->retry_after && reply->is_transient();
    if (!asked || tries > kMostBlockingTries || loop_.now() + *reply->retry_after > deadline)
      return std::move(*reply);
    std::this_thread::sleep_for(*reply->retry_after);
  }
}

std::vector<Reply> BlockingClient::call_all(std::span<const Request> requests) {
  constexpr size_t kSideBySide = 16;
  std::vector<Reply> replies(requests.size());
  size_t sent = 0;
  size_t ended = 0;
  while (ended < requests.size()) {
    for (; sent < std::min(requests.size(), ended + kSideBySide); ++sent) {
      const auto take = [&reply = replies[sent], &ended](const Reply& got) {
        reply = got;
        ++ended;
      };
      connection_->send(requests[sent], take, {});
    }
    loop_.run_until([&ended, before = ended] { return ended > before; });
  }
  for (size_t index = 0; index < replies.size(); ++index) {
    if (replies[index].retry_after && replies[index].is_transient()) replies[index] = call(requests[index]);
  }
  return replies;
}

Result<ClusterContents> read_cluster(const Endpoint& endpoint, std::span<const Kind> kinds,
                                     std::string_view ns) {
  BlockingClient client(endpoint);
  ClusterContents contents;
  for (const Kind kind : kinds) {
    Listing listing = list_all(client, kind, ns, true);
    if (listing.reply.ok()) {
      add_items(contents, std::move(listing.items));
    } else if (listing.reply.status == kStatusForbidden) {
      contents.forbidden.push_back(kind);
    } else if (listing.reply.status != kStatusNotFound) {
      return fail(fmt::format("cannot list {} at {}: {}", info(kind).plural, endpoint.server,
                              listing.reply.message()));
    }
  }
  return contents;
}

}  // namespace berth::client
