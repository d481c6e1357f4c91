// Where and how an HttpsServer listens.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"
#include "server/room.h"

namespace berth::server {

struct TlsOptions {
  // PEM; both or neither. They are read again when they change. Without them, the server makes a
  // self-signed certificate in memory.
  std::string cert_file;
  std::string key_file;
  // "VersionTLS12", the default, or "VersionTLS13". Older ones are taken as 1.2.
  std::string min_version;
  // IANA's names, as in --tls-cipher-suites. They govern TLS 1.2 only.
  std::vector<std::string> cipher_suites;
  // Clients may present a certificate, and need not. The handler judges it.
  bool ask_for_client_certificate = false;
};

struct ServerLimits {
  size_t header_bytes = size_t{64} << 10;
  size_t body_bytes = size_t{4} << 20;
  // Of all bodies that are arriving or wait for an answer. Past it, the connection of the largest one that is
  // still arriving is closed.
  size_t all_bodies_bytes = size_t{32} << 20;
  // At the limit, the connection that has waited longest for its client makes room for a new one.
  size_t connections = 512;
  // For a handshake, the first header, a body, the handler, and writing the response; each.
  Duration step = std::chrono::seconds(30);
  // From a response to the end of the next header.
  Duration idle = std::chrono::seconds(90);
};

struct ListenOptions {
  // An IP address. 0.0.0.0 and :: both mean every address of both families.
  std::string address = "0.0.0.0";
  // 0 takes a free one.
  uint16_t port = 0;
  // SO_REUSEPORT.
  bool share_port = false;
  TlsOptions tls;
  ServerLimits limits;
};

}  // namespace berth::server
