// Calls that wait for their reply, for commands and for threads with no loop of their own. For one thread at
// a time.
#pragma once

#include <span>
#include <vector>

#include "api/decode/decode.h"
#include "base/error.h"
#include "client/system_loop.h"

namespace berth::client {

class BlockingClient {
 public:
  explicit BlockingClient(const Endpoint& endpoint);

  // Tries again a few times when the server asks for that with Retry-After, within the request's timeout.
  Reply call(const Request& request);
  // The same for many, a few at a time. The replies are in their order.
  std::vector<Reply> call_all(std::span<const Request> requests);

 private:
  SystemLoop loop_;
  std::unique_ptr<Connection> connection_;
};

struct ClusterContents {
  // In the order of the kinds.
  std::vector<ObjectPtr> objects;
  std::vector<Kind> forbidden;
  // Objects that could not be decoded, and so are not among the others. Each cause names its object.
  std::vector<Error> undecodable;
  // Those among the objects that have something unread.
  std::vector<Decoded> partly_read;
};

// Lists each kind in one namespace or across all, and writes nothing. One that is not served has no objects.
Result<ClusterContents> read_cluster(const Endpoint& endpoint, std::span<const Kind> kinds,
                                     std::string_view ns = {});

}  // namespace berth::client
