// Calls over TLS and HTTP/2, against a server that is scripted frame by frame.
#include <gmock/gmock.h>

#include <atomic>
#include <fstream>

#include "client/blocking_client.h"
#include "client/credentials.h"
#include "client/http2_server.h"
#include "client/url.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using namespace http2;
using testing::HasSubstr;

struct Http2 : testing::Test {
  Endpoint endpoint_of(const Server& server) const {
    return {.server = server.url(), .authority = read_small_file(identity.certificate).value()};
  }

  Pki pki;
  PemFiles identity = pki.issue("/CN=server");
  // It gives up before a quiet connection is probed, which would shake a reply loose.
  Request binding{.method = Method::Post, .path = "/binding", .body = "{}", .timeout = 9s};
};

// One TLS record, which is more than 16 KiB once its headers are unpacked. The server says nothing else.
TEST_F(Http2, AReplyEndsThoughNothingFollowsIt) {
  const std::string body(16000, 'x');
  const Server server(identity, [&](size_t stream, size_t) {
    return stream == 1 ? head(1, std::string(40, '\x90')) + frame(Data, kEndStream, 1, body) : "";
  });
  const Reply got = BlockingClient(endpoint_of(server)).call({.path = "/", .timeout = binding.timeout});
  EXPECT_EQ(got.failure, "");
  EXPECT_EQ(got.body.size(), body.size());
}

// As at a start, when a quiet watch reads a list off the socket. Each size ends just past a likely buffer.
TEST_F(Http2, AReplyOfAnySizeEndsBesideAQuietCall) {
  constexpr size_t kFrame = 16384;
  for (const Method method : {Method::Get, Method::Post}) {
    for (const size_t frames : {1, 4, 64}) {
      for (const size_t busy : {1, 3}) {
        int arrived = 0;
        const Server server(identity, [&](size_t stream, size_t) -> std::string {
          if (stream > 3) return reply(stream, "ok");
          if (++arrived < 2) return "";
          std::string bytes = head(4 - busy) + head(busy);
          for (size_t sent = 1; sent <= frames; ++sent)
            bytes += frame(Data, sent == frames ? kEndStream : 0, busy, std::string(kFrame, 'x'));
          return bytes;
        });
        SystemLoop loop;
        const auto connection = loop.connect(endpoint_of(server));
        std::optional<Reply> first;
        const Request request{.method = method, .path = "/", .body = "{}", .timeout = binding.timeout};
        for (int call = 0; call < 2; ++call)
          connection->send(request, [&](const Reply& got) { first = got; }, {});
        loop.run_until([&] { return first.has_value(); });
        EXPECT_EQ(first->body.size(), frames * kFrame) << first->failure;
      }
    }
  }
}

TEST_F(Http2, ARequestThatAGoAwayLeftOutIsSentAgain) {
  // Each connection but the second serves one request. That one serves none.
  const Server server(identity, [](size_t stream, size_t connection) {
    if (connection == 1) return go_away(0);
    return stream == 1 ? reply(stream, std::to_string(connection)) : go_away(1);
  });
  BlockingClient client(endpoint_of(server));
  EXPECT_EQ(client.call(binding).body, "0");
  EXPECT_EQ(client.call(binding).body, "2");
  EXPECT_EQ(client.call(binding).body, "3");
}

TEST_F(Http2, EveryRequestThatAGoAwayLeftOutIsSentAgainAndNoOther) {
  int arrived = 0;
  std::atomic<int> repeated = 0;
  const Server server(identity, [&](size_t stream, size_t connection) -> std::string {
    if (connection == 0) return ++arrived == 4 ? go_away(1) + reply(1, "first") : "";
    ++repeated;
    return reply(stream, "again");
  });
  SystemLoop loop;
  const auto connection = loop.connect(endpoint_of(server));
  std::vector<std::string> answers;
  for (int call = 0; call < 4; ++call)
    connection->send(binding, [&](const Reply& got) { answers.push_back(got.body + got.failure); }, {});
  loop.run_until([&] { return answers.size() == 4; });
  EXPECT_THAT(answers, testing::UnorderedElementsAre("first", "again", "again", "again"));
  EXPECT_EQ(repeated, 3);
}

TEST_F(Http2, AServerThatAlwaysGoesAwayIsGivenUpOn) {
  const Server server(identity, [](size_t, size_t) { return go_away(0); });
  const Reply got = BlockingClient(endpoint_of(server)).call(binding);
  EXPECT_EQ(got.status, 0);
  EXPECT_GT(got.copies_sent, 1);
}

TEST_F(Http2, ARequestThatTheServerBrokeOffIsNotSentAgain) {
  const Server server(identity,
                      [](size_t stream, size_t) { return frame(Reset, 0, stream, big_endian(2, 4)); });
  const Reply got = BlockingClient(endpoint_of(server)).call(binding);
  EXPECT_EQ(got.status, 0);
  EXPECT_EQ(got.copies_sent, 1);
}

struct Trust : Http2 {
  Trust() {
    std::filesystem::create_directory(folder);
    std::ofstream(folder + "/any name") << "-----BEGIN CERTIFICATE-----\naGk=\n-----END CERTIFICATE-----\n"
                                        << read_small_file(identity.certificate).value();
  }
  ~Trust() override {
    for (const auto& [name, value] : saved) setenv(name, value.c_str(), 1);
  }
  // The body, or what went wrong.
  std::string call(const std::string& file, const std::string& folders, const std::string& authority = "") {
    setenv("SSL_CERT_FILE", file.c_str(), 1);
    setenv("SSL_CERT_DIR", folders.c_str(), 1);
    const Reply got = BlockingClient({.server = server.url(), .authority = authority}).call({.path = "/"});
    return got.body + got.failure;
  }

  std::map<const char*, std::string> saved{{"SSL_CERT_FILE", process_environment("SSL_CERT_FILE")},
                                           {"SSL_CERT_DIR", process_environment("SSL_CERT_DIR")}};
  std::string stranger = pki.issue("/CN=stranger").certificate;
  std::string folder = stranger + ".d";
  Server server{identity, [](size_t stream, size_t) { return reply(stream, "trusted"); }};
};

TEST_F(Trust, SslCertFileAndSslCertDirAddUp) {
  EXPECT_EQ(call(identity.certificate, ""), "trusted");
  EXPECT_EQ(call(stranger, "/nowhere:" + folder), "trusted");
  EXPECT_EQ(call("/nowhere", folder), "trusted");
  EXPECT_THAT(call(stranger, "/nowhere"), HasSubstr("certificate"));
  EXPECT_EQ(call("/nowhere", "/nowhere"), "SSL_CERT_FILE and SSL_CERT_DIR lead to no PEM certificate");
}

TEST_F(Trust, AKubeconfigsAuthorityRulesThemOut) {
  EXPECT_THAT(call(identity.certificate, folder, read_small_file(stranger).value()),
              HasSubstr("certificate"));
  EXPECT_EQ(call("/nowhere", "/nowhere", read_small_file(identity.certificate).value()), "trusted");
}

}  // namespace
}  // namespace berth
