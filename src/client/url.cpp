#include "client/url.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"

namespace berth {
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

// The position of the colon before a port, if there is one.
size_t port_colon(std::string_view authority) {
  const size_t colon = authority.rfind(':');
  return authority.ends_with(']') ? std::string_view::npos : colon;
}

bool covers(std::string_view entry, const Url& url) {
  const std::string address = address_bytes(url.host);
  if (entry == "*") return true;
  if (entry.find('/') != std::string_view::npos) return in_network(address, entry);
  if (const size_t colon = port_colon(entry);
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
  constexpr std::string_view kSeparator = "://";
  constexpr int64_t kHighestPort = 65535;
  Url url{.scheme = "https"};
  if (const size_t end = text.find(kSeparator); end != std::string_view::npos) {
    url.scheme = lower_case(text.substr(0, end));
    text.remove_prefix(end + kSeparator.size());
  }
  if (url.scheme != "https" && url.scheme != "http")
    return fail("the address must start with https:// or http://");
  if (std::ranges::any_of(text, [](char each) { return each <= ' ' || each == '?' || each == '#'; })) {
    return fail("the address may hold only a host, a port and a path");
  }
  while (text.ends_with('/')) text.remove_suffix(1);
  const std::string_view authority = text.substr(0, text.find('/'));
  const size_t colon = port_colon(authority);
  url.path = text.substr(authority.size());
  url.host = lower_case(authority.substr(0, colon));
  url.port = url.is_tls() ? "443" : "80";
  if (colon != std::string_view::npos) url.port = authority.substr(colon + 1);
  const int64_t port = parse_integer(url.port).value_or(0);
  if (url.host.empty() || url.host.find('@') != std::string::npos)
    return fail("the address has no valid host");
  if (port < 1 || port > kHighestPort) return fail("the address has no valid port");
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

}  // namespace berth
