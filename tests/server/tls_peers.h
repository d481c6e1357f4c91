// Certificates made by the openssl program, and a TLS client that sends whatever bytes it is given.
#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "server/openssl.h"
#include "support/rooms.h"

namespace berth {

struct PemFiles {
  std::string certificate;
  std::string key;
};

// A temporary folder of certificates.
class Pki {
 public:
  Pki() { EXPECT_NE(mkdtemp(folder_.data()), nullptr); }
  Pki(const Pki&) = delete;
  ~Pki() { std::filesystem::remove_all(folder_); }

  // Self-signed if there is no issuer. Any of them can issue others.
  PemFiles issue(std::string_view subject, const PemFiles& issuer = {}, std::string_view flags = "") {
    const std::string stem = fmt::format("{}/{}", folder_, ++issued_);
    const std::string signer =
        issuer.key.empty() ? "" : fmt::format("-CA {} -CAkey {}", issuer.certificate, issuer.key);
    const std::string command = fmt::format(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj {1} "
        "-addext subjectAltName=IP:127.0.0.1 -out {0}.crt -keyout {0}.key {2} {3} 2>/dev/null",
        stem, subject, signer, flags);
    EXPECT_EQ(std::system(command.c_str()), 0) << command;
    return {stem + ".crt", stem + ".key"};
  }

 private:
  std::string folder_ = testing::TempDir() + "berth-XXXXXX";
  int issued_ = 0;
};

struct RawResponse {
  // 0 if the connection ended first.
  int status = 0;
  std::string body;
};

// To a loopback port. It trusts any server.
class TlsClient {
 public:
  explicit TlsClient(uint16_t port, const PemFiles& identity = {}, int newest_version = TLS1_3_VERSION) {
    std::signal(SIGPIPE, SIG_IGN);
    const timeval patience{.tv_sec = 60};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
    SSL_set_max_proto_version(tls_, newest_version);
    if (!identity.key.empty()) {
      EXPECT_EQ(SSL_use_certificate_chain_file(tls_, identity.certificate.c_str()), 1);
      EXPECT_EQ(SSL_use_PrivateKey_file(tls_, identity.key.c_str(), SSL_FILETYPE_PEM), 1);
    }
    SSL_set_fd(tls_, socket_);
    SSL_set_connect_state(tls_);
  }
  TlsClient(const TlsClient&) = delete;
  ~TlsClient() {
    SSL_free(tls_);
    close(socket_);
  }

  bool handshake() { return SSL_do_handshake(tls_) == 1; }
  std::string cipher() const { return SSL_CIPHER_standard_name(SSL_get_current_cipher(tls_)); }
  std::string server_name() {
    std::array<char, 100> name{};
    EXPECT_TRUE(handshake());
    return X509_NAME_oneline(X509_get_subject_name(SSL_get0_peer_certificate(tls_)), name.data(),
                             name.size());
  }

  TlsClient& send(const std::string& bytes) {
    SSL_write(tls_, bytes.data(), static_cast<int>(bytes.size()));
    return *this;
  }

  RawResponse receive() {
    std::string head;
    while (!head.ends_with("\r\n\r\n")) {
      if (!read_byte(head)) return {};
    }
    const size_t size = std::stoul(head.substr(head.find("Content-Length:") + sizeof("Content-Length:")));
    RawResponse response{std::stoi(head.substr(sizeof("HTTP/1.1")))};
    while (response.body.size() < size && read_byte(response.body)) continue;
    return response;
  }

  // Each header ends in "\r\n".
  RawResponse get(std::string_view target, std::string_view headers = "") {
    return send(fmt::format("GET {} HTTP/1.1\r\nHost: localhost\r\n{}\r\n", target, headers)).receive();
  }

  // Waits for that, and is false if the wait runs out.
  bool is_closed_by_server() {
    std::array<char, 4096> unread{};
    ssize_t size = 0;
    while ((size = ::read(socket_, unread.data(), unread.size())) > 0) continue;
    return size == 0 || errno == ECONNRESET;
  }

 private:
  bool read_byte(std::string& text) {
    char byte = 0;
    if (SSL_read(tls_, &byte, 1) != 1) return false;
    text += byte;
    return true;
  }

  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  Owned<SSL_CTX> context_{SSL_CTX_new(TLS_client_method())};
  SSL* tls_ = SSL_new(context_.get());
};

}  // namespace berth
