// A server's address, and the proxy that leads to it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "client/room.h"

namespace berth::client {

// An environment variable's value, or empty.
using Environment = std::function<std::string(const char* name)>;

std::string process_environment(const char* name);

struct Url {
  std::string scheme;
  // In brackets, if it is an IPv6 address.
  std::string host;
  std::string port;
  // With no slash at the end.
  std::string path;

  bool is_tls() const { return scheme == "https"; }
  std::string authority() const { return host + ":" + port; }
  std::string text() const { return scheme + "://" + authority() + path; }
};

// Takes http and https. Text with no scheme means https.
Result<Url> parse_url(std::string_view text);

// What HTTPS_PROXY or HTTP_PROXY names, unless NO_PROXY covers the host. As for kubectl, loopback is never
// reached through those.
std::string proxy_from_environment(const Url& url, const Environment& environment);

}  // namespace berth::client
