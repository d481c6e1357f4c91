// Serves HTTP/1.1 over TLS on a thread of its own, until it is destroyed. No client can hold up another,
// and what one can make it keep is bounded by ServerLimits.
#pragma once

#include <memory>

#include "base/error.h"
#include "server/listen_options.h"
#include "server/message.h"

namespace berth::server {

class HttpsServer {
 public:
  // It is listening when this returns. Its thread inherits the caller's signal mask.
  static Result<std::unique_ptr<HttpsServer>> start(const ListenOptions& options, HttpHandler handler,
                                                    HeaderHandler header_handler = {});
  // Closes every connection. The handler is not called after it.
  virtual ~HttpsServer() = default;

  virtual uint16_t port() const = 0;
};

// Whether it is an IP address that only this machine can reach.
bool is_loopback(const std::string& address);

}  // namespace berth::server
