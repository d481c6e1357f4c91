// Where a server is, how to recognise it, and who we are to it.
#pragma once

#include "client/room.h"

#include <memory>
#include <string>
#include <vector>

namespace berth::client {

class Credentials;

struct Endpoint {
  // "https://host:port", perhaps with a path, and with no slash at the end.
  std::string server;
  // PEM. Without it the system's authorities are trusted, or those of SSL_CERT_FILE and SSL_CERT_DIR.
  std::string authority;
  bool insecure = false;
  // The name to ask for and to expect in the certificate, if it is not the server's host.
  std::string tls_server_name;
  // Empty for a direct connection.
  std::string proxy;
  // Whole lines, "Name: value". These and the credentials are sent over TLS only.
  std::vector<std::string> headers;
  std::shared_ptr<Credentials> credentials;
  // Whether to ask for replies in gzip.
  bool compress = true;
};

}  // namespace berth::client
