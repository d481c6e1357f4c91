#include "client/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "base/text.h"

namespace berth::client {
namespace {

constexpr size_t kBitsPerByte = 8;

// The 4 or 16 bytes of an address, or none if the text is not one.
std::string address_bytes(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string text(host);
  std::array<char, sizeof(in6_addr)> bytes{};
  if (inet_pton(AF_INET, text.c_str(), bytes.data()) == 1) return {bytes.data(), sizeof(in_addr)};
  if (inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1) return {bytes.data(), sizeof(in6_addr)};
  return {};
}

bool in_network(const std::string& address, std::string_view cidr) {
  const size_t slash = cidr.find('/');
  const std::string network = address_bytes(cidr.substr(0, slash));
  const int64_t bits = parse_integer(cidr.substr(slash + 1)).value_or(-1);
  if (address.empty() || network.size() != address.size() || bits < 0) return false;
  if (static_cast<size_t>(bits) > address.size() * kBitsPerByte) return false;
  for (size_t bit = 0; bit < static_cast<size_t>(bits); ++bit) {
    const auto difference = static_cast<uint8_t>(address[bit / kBitsPerByte] ^ network[bit / kBitsPerByte]);
    if ((difference & (0x80U >> (bit % kBitsPerByte))) != 0) return false;
  }
  return true;
}

bool covers(std::string_view entry, const Url& url) {
  const std::string address = address_bytes(url.host);
  if (entry == "*") return true;
  if (entry.find('/') != std::string_view::npos) return in_network(address, entry);
  // An entry is a pattern, not a URL.
  if (const size_t colon = entry.rfind(':');
      colon != std::string_view::npos && address_bytes(entry).empty()) {
    if (entry.substr(colon + 1) != url.port) return false;
    entry = entry.substr(0, colon);
  }
  if (!address.empty()) return address == address_bytes(entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) return url.host.ends_with(entry);
  return !entry.empty() && (url.host == entry || url.host.ends_with(fmt::format(".{}", entry)));
}

}  // namespace

std::string process_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Result<Url> parse_url(std::string_view text) {
  if (text.empty()) return fail("the address has no valid host");
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  const CURLUcode code =
      text.find('\0') != std::string_view::npos
          ? CURLUE_MALFORMED_INPUT
          : curl_url_set(parsed.get(), CURLUPART_URL, std::string(text).c_str(),
                         CURLU_DEFAULT_SCHEME | CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS);
  if (code == CURLUE_BAD_PORT_NUMBER) return fail("the address has no valid port");
  if (code != CURLUE_OK) return fail("the address is not a valid URL");
  // Empty if the URL lacks it.
  const auto part = [&parsed](CURLUPart which) {
    char* found = nullptr;
    curl_url_get(parsed.get(), which, &found, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, void (*)(void*)> owned(found, curl_free);
    return std::string(owned ? owned.get() : "");
  };
  Url url{part(CURLUPART_SCHEME), lower_case(part(CURLUPART_HOST)), part(CURLUPART_PORT),
          part(CURLUPART_PATH)};
  if (url.scheme != "https" && url.scheme != "http")
    return fail("the address must start with https:// or http://");
  if (url.port.empty() || url.port == "0") return fail("the address has no valid port");
  for (const CURLUPart other : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT}) {
    if (!part(other).empty()) return fail("the address may hold only a host, a port and a path");
  }
  if (const std::string zone = part(CURLUPART_ZONEID); !zone.empty())
    url.host.insert(url.host.size() - 1, "%25" + zone);
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

std::string proxy_from_environment(const Url& url, const Environment& environment) {
  const auto either = [&](const char* upper, const char* lower) {
    const std::string value = environment(upper);
    return value.empty() ? environment(lower) : value;
  };
  const std::string exceptions = "localhost,127.0.0.0/8,::1," + lower_case(either("NO_PROXY", "no_proxy"));
  for (const std::string_view entry : split(exceptions, ',')) {
    if (covers(trim(entry), url)) return {};
  }
  return url.is_tls() ? either("HTTPS_PROXY", "https_proxy") : either("HTTP_PROXY", "http_proxy");
}

}  // namespace berth::client
