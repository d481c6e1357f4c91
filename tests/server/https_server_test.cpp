#include "server/https_server.h"

#include <gmock/gmock.h>

#include <fstream>
#include <future>

#include "base/text.h"
#include "client/credentials.h"
#include "server/certificates.h"
#include "server/tls_peers.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

void echo(const HttpRequest& request, const Respond& respond) {
  respond({HttpStatus::Ok, fmt::format("{} {} q={} h={} {}", request.method, request.target.path,
                                       join(values_of(request.target.query, "q"), ","),
                                       join(values_of(request.headers, "x-echo"), ","), request.body)});
}

class Server : public testing::Test {
 protected:
  uint16_t start(HttpHandler handler = echo) {
    server = HttpsServer::start(options, std::move(handler)).value();
    return server->port();
  }

  std::string refusal_to_start() const {
    const auto started = HttpsServer::start(options, echo);
    return started ? "" : started.error().text();
  }

  // The handler leaves its answers to the test.
  uint16_t start_deferring() {
    return start([this](const HttpRequest& request, const Respond& respond) {
      request.target.path == "/later" ? deferred.set_value(respond) : echo(request, respond);
    });
  }

  void serve_as(const PemFiles& files) {
    options.tls.cert_file = files.certificate;
    options.tls.key_file = files.key;
  }

  const std::string later = "GET /later HTTP/1.1\r\n\r\n";
  ListenOptions options{.address = "127.0.0.1"};
  Pki pki;
  std::promise<Respond> deferred;
  std::unique_ptr<HttpsServer> server;
};

TEST_F(Server, OneConnectionCarriesRequestAfterRequest) {
  TlsClient client(start());
  EXPECT_EQ(client.get("/a%20b?q=1&q=x+%26y&r", "X-Echo: one\r\nx-ECHO: two\r\n").body,
            "GET /a b q=1,x &y h=one,two ");
  client.send(
      "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"
      "PUT / HTTP/1.1\r\nContent-Length: 1\r\nConnection: close\r\n\r\nd");
  EXPECT_EQ(client.receive().body, "POST / q= h= abc");
  EXPECT_EQ(client.receive().body, "PUT / q= h= d");
  EXPECT_TRUE(client.is_closed_by_server());
}

TEST_F(Server, HeadGetsNoBody) {
  const RawResponse response = TlsClient(start()).send("HEAD / HTTP/1.0\r\n\r\n").receive();
  EXPECT_EQ(response.status, 200);
  EXPECT_EQ(response.body, "");
}

TEST_F(Server, RefusesWhatIsMalformedOrTooLargeAndServesOn) {
  options.limits.header_bytes = 1000;
  options.limits.body_bytes = 2000;
  const uint16_t port = start();
  const std::string chunk = "3e8\r\n" + std::string(1000, 'x') + "\r\n";
  const std::vector<std::pair<std::string, int>> cases = {
      {"nonsense\r\n\r\n", 400},
      {"GET /%2 HTTP/1.1\r\n\r\n", 400},
      {"GET /?q=%zz HTTP/1.1\r\n\r\n", 400},
      {"GET * HTTP/1.1\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nX: " + std::string(1000, 'x') + "\r\n\r\n", 431},
      {"POST / HTTP/1.1\r\nContent-Length: 2001\r\n\r\n", 413},
      {"POST / HTTP/1.1\r\nContent-Length: 100000\r\n\r\n" + std::string(100000, 'x'), 413},
      {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + chunk + chunk + chunk, 413},
      {"POST / HTTP/1.1\r\nContent-Length: 2000\r\n\r\n" + std::string(2000, 'x'), 200},
  };
  for (const auto& [request, status] : cases) {
    EXPECT_EQ(TlsClient(port).send(request).receive().status, status) << request.substr(0, 50);
  }
}

TEST_F(Server, TakesALongTokenAndNamesTheLimitThatARequestBreaks) {
  const uint16_t port = start();
  const auto token = [](size_t size) { return "Authorization: Bearer " + std::string(size, 'x') + "\r\n"; };
  EXPECT_EQ(TlsClient(port).get("/", token(60'000)).status, 200);
  EXPECT_EQ(TlsClient(port).get("/", token(70'000)).body, "the headers are larger than 65536 bytes\n");
  // It does not wait for the body.
  EXPECT_EQ(TlsClient(port).get("/", "Content-Length: 1000000000000\r\n").body,
            "the body is larger than 4194304 bytes\n");
}

TEST_F(Server, AnAnswerMayComeLaterFromAnotherThreadAndOnlyTheFirstCounts) {
  const uint16_t port = start_deferring();
  TlsClient patient(port);
  patient.send(later);
  const Respond respond = deferred.get_future().get();
  EXPECT_EQ(TlsClient(port).get("/meanwhile").status, 200);
  respond({HttpStatus::Ok, "first"});
  respond({HttpStatus::Ok, "second"});
  EXPECT_EQ(patient.receive().body, "first");
  EXPECT_EQ(patient.get("/next").body, "GET /next q= h= ");
}

TEST_F(Server, AFallbackIsSentOnlyIfNoAnswerComesInTime) {
  const uint16_t port = start([](const HttpRequest& request, const Respond& respond) {
    const bool answers = request.target.path == "/answered";
    respond({.body = "fallback", .fallback_after = answers ? Duration(1h) : Duration(1ms)});
    if (answers) respond({.body = "answer"});
  });
  TlsClient client(port);
  EXPECT_EQ(client.get("/answered").body, "answer");
  EXPECT_EQ(client.get("/unanswered").body, "fallback");
  EXPECT_EQ(client.get("/answered").body, "answer");
}

TEST_F(Server, ARequestCanBeAnsweredBeforeItsBodyIsRead) {
  server = HttpsServer::start(options, echo, [](const HttpRequest& request) {
             return request.target.path == "/open" ? std::nullopt
                                                   : std::optional(HttpResponse{HttpStatus::Unauthorized});
           }).value();
  TlsClient client(server->port());
  EXPECT_EQ(client.get("/shut").status, 401);
  EXPECT_EQ(client.get("/open").status, 200);
  EXPECT_EQ(client.get("/shut", "Content-Length: 1000\r\n").status, 401);
  EXPECT_TRUE(client.is_closed_by_server());
}

TEST_F(Server, WhenBodiesTakeTooMuchTheLargestThatIsArrivingMakesRoom) {
  options.limits = {.all_bodies_bytes = 1000, .step = 1h};
  const uint16_t port = start_deferring();
  const auto post = [](const std::string& path, size_t size, size_t sent) {
    return fmt::format("POST {} HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}", path, size,
                       std::string(sent, 'x'));
  };
  TlsClient being_answered(port);
  being_answered.send(post("/later", 500, 500));
  const Respond respond = deferred.get_future().get();
  TlsClient small(port);
  small.send(post("/", 201, 200));
  TlsClient large(port);
  large.send(post("/", 900, 400));
  EXPECT_TRUE(large.is_closed_by_server());
  EXPECT_EQ(small.send("x").receive().status, 200);
  respond({});
  EXPECT_EQ(being_answered.receive().status, 200);
  EXPECT_EQ(TlsClient(port).send(post("/", 1000, 1000)).receive().status, 200);
}

TEST(Address, IsLoopbackOnlyIfNoOtherMachineCanReachIt) {
  for (const char* address : {"127.0.0.1", "127.8.0.2", "::1"}) EXPECT_TRUE(is_loopback(address)) << address;
  for (const char* address : {"0.0.0.0", "::", "192.0.2.1", "localhost", ""})
    EXPECT_FALSE(is_loopback(address)) << address;
}

TEST_F(Server, AnAnswerThatOutlivesTheServerIsDropped) {
  TlsClient client(start_deferring());
  client.send(later);
  const Respond respond = deferred.get_future().get();
  server.reset();
  respond({});
  EXPECT_EQ(client.receive().status, 0);
}

TEST_F(Server, ASilentClientIsDroppedAndASilentHandlerGives504) {
  options.limits.step = 2s;
  const uint16_t port = start_deferring();
  TlsClient no_handshake(port);
  TlsClient half_a_header(port);
  half_a_header.send("GET / HT");
  TlsClient half_a_body(port);
  half_a_body.send("POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nx");
  EXPECT_EQ(TlsClient(port).send(later).receive().status, 504);
  EXPECT_TRUE(no_handshake.is_closed_by_server());
  EXPECT_TRUE(half_a_header.is_closed_by_server());
  EXPECT_TRUE(half_a_body.is_closed_by_server());
}

TEST_F(Server, AnIdleConnectionIsClosed) {
  options.limits.idle = 10ms;
  options.limits.step = 1h;
  TlsClient client(start());
  EXPECT_EQ(client.get("/").status, 200);
  EXPECT_TRUE(client.is_closed_by_server());
}

TEST_F(Server, AtTheConnectionLimitTheLongestSilentClientMakesRoom) {
  options.limits = {.connections = 3, .step = 1h};
  const uint16_t port = start_deferring();
  TlsClient being_answered(port);
  being_answered.send(later);
  const Respond respond = deferred.get_future().get();
  TlsClient oldest(port);
  TlsClient newer(port);
  EXPECT_EQ(TlsClient(port).get("/").status, 200);
  EXPECT_TRUE(oldest.is_closed_by_server());
  EXPECT_EQ(newer.get("/").status, 200);
  respond({});
  EXPECT_EQ(being_answered.receive().status, 200);
}

TEST_F(Server, WhileEveryConnectionWaitsForAnAnswerANewOneIsTurnedAway) {
  options.limits = {.connections = 1, .step = 1h};
  const uint16_t port = start_deferring();
  TlsClient being_answered(port);
  being_answered.send(later);
  const Respond respond = deferred.get_future().get();
  EXPECT_TRUE(TlsClient(port).is_closed_by_server());
  respond({});
  EXPECT_EQ(being_answered.receive().status, 200);
  EXPECT_EQ(TlsClient(port).get("/").status, 200);
}

TEST_F(Server, WithoutFilesItSignsItsOwnCertificate) {
  EXPECT_EQ(TlsClient(start()).server_name(), "/CN=localhost");
}

TEST_F(Server, ARotatedCertificateIsServedOnceItsKeyHasFollowed) {
  const PemFiles served = pki.issue("/CN=old");
  const PemFiles next = pki.issue("/CN=new");
  serve_as(served);
  const uint16_t port = start();
  std::filesystem::rename(next.certificate, served.certificate);
  EXPECT_EQ(TlsClient(port).server_name(), "/CN=old");
  std::filesystem::rename(next.key, served.key);
  EXPECT_EQ(TlsClient(port).server_name(), "/CN=new");
}

TEST_F(Server, TheLeastVersionAndTheCipherSuitesAreObeyed) {
  options.tls.cipher_suites = {"TLS_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305"};
  TlsClient old_client(start(), {}, TLS1_2_VERSION);
  ASSERT_TRUE(old_client.handshake());
  EXPECT_EQ(old_client.cipher(), "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256");
  options.tls.min_version = "VersionTLS13";
  EXPECT_FALSE(TlsClient(start(), {}, TLS1_2_VERSION).handshake());
}

TEST_F(Server, SaysWhyItCannotStart) {
  const PemFiles one = pki.issue("/CN=one");
  const std::vector<std::pair<PemFiles, std::string>> cases = {
      {{one.certificate, ""}, "must be given together"},
      {{one.certificate + ".gone", one.key}, one.certificate + ".gone"},
      {{one.key, one.key}, one.key + ": holds no PEM certificate"},
      {{one.certificate, one.certificate}, one.certificate + ": holds no PEM private key"},
      {{one.certificate, pki.issue("/CN=other").key}, "cannot be used with the key"},
  };
  for (const auto& [files, complaint] : cases) {
    serve_as(files);
    EXPECT_THAT(refusal_to_start(), HasSubstr(complaint));
  }
  serve_as(one);
  options.port = start();
  EXPECT_THAT(refusal_to_start(), HasSubstr("Address already in use"));
  options.address = "localhost";
  EXPECT_EQ(refusal_to_start(), "\"localhost\" is not an IP address");
}

TEST_F(Server, AClientIsTrustedOnlyIfItsChainLeadsToTheAuthority) {
  const PemFiles root = pki.issue("/CN=root");
  options.tls.ask_for_client_certificate = true;
  const uint16_t port =
      start([pem = *read_small_file(root.certificate)](const HttpRequest& request, const Respond& respond) {
        const Result<Subject> subject = verify_client(request.certificates, pem);
        respond({HttpStatus::Ok, subject ? subject->common_name + " of " + join(subject->organizations, ",")
                                         : subject.error().text()});
      });
  const auto verdict = [port](const PemFiles& identity) { return TlsClient(port, identity).get("/").body; };

  EXPECT_EQ(verdict(pki.issue("/O=a/O=b/CN=ann", root)), "ann of a,b");
  EXPECT_EQ(verdict({}), "the client sent no certificate");
  EXPECT_THAT(verdict(pki.issue("/CN=ann", pki.issue("/CN=root"))), HasSubstr("not trusted"));
  EXPECT_THAT(verdict(pki.issue("/CN=web", root, "-addext extendedKeyUsage=serverAuth")),
              HasSubstr("purpose"));

  const PemFiles middle = pki.issue("/CN=middle", root);
  const PemFiles leaf = pki.issue("/O=c/CN=bob", middle);
  EXPECT_THAT(verdict(leaf), HasSubstr("not trusted"));
  std::ofstream(leaf.certificate, std::ios::app) << *read_small_file(middle.certificate);
  EXPECT_EQ(verdict(leaf), "bob of c");
}

}  // namespace
}  // namespace berth
