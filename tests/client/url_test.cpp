#include "client/url.h"

#include <gtest/gtest.h>

#include "client/http.h"
#include "support/rooms.h"

namespace berth {
namespace {

TEST(Url, IsCompletedOrRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"HTTP://Host", "http://host:80"},
      {"host:6443", "https://host:6443"},
      {"https://host/k8s/a%2Fb//", "https://host:443/k8s/a%2Fb"},
      {"[::1]:6443", "https://[::1]:6443"},
      {"https://[fe80::1%25eth0]", "https://[fe80::1%25eth0]:443"},
      {"ftp://host", "the address must start with https:// or http://"},
      {"", "the address has no valid host"},
      {"https://[::1", "the address is not a valid URL"},
      {"https://host:0", "the address has no valid port"},
      {"https://host:65536", "the address has no valid port"},
      {"https://host:x", "the address has no valid port"},
      {"https://me:secret@host", "the address may hold only a host, a port and a path"},
      {"https://host/?a=b", "the address may hold only a host, a port and a path"},
      {"https://host/#a", "the address may hold only a host, a port and a path"},
      {"https://host/a b", "the address is not a valid URL"},
      {std::string("https://host\0.evil", 18), "the address is not a valid URL"}};
  for (const auto& [text, expected] : cases) {
    const Result<Url> url = parse_url(text);
    EXPECT_EQ(url ? url->text() : url.error().cause, expected) << text;
  }
}

TEST(Url, TextStaysOneSegment) {
  EXPECT_EQ(url_escape("a-Z_0.~/ ?\xff"), "a-Z_0.~%2F%20%3F%FF");
  EXPECT_EQ(url_escape(std::string_view("abc").substr(0, 0)), "");
}

}  // namespace
}  // namespace berth
