// A server's TLS settings and certificate, which follows its files. For one thread.
#pragma once

#include "server/certificates.h"
#include "server/listen_options.h"
#include "server/openssl.h"

namespace berth::server {

class TlsContext {
 public:
  static Result<TlsContext> open(const TlsOptions& options);

  // For a new connection. While the files are unusable, as they are half-way through a rotation, the last
  // good certificate stays.
  Owned<SSL_CTX> current();

 private:
  explicit TlsContext(TlsOptions options) : options_(std::move(options)) {}
  Result<> load();

  TlsOptions options_;
  KeyPair loaded_;
  Owned<SSL_CTX> context_;
  std::string last_complaint_;
};

// What the peer presented, as HttpRequest::certificates.
std::vector<std::string> peer_certificates(const SSL* connection);

}  // namespace berth::server
