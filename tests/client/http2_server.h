// An HTTP/2 server on loopback that sends the very frames that a test gives it.
#pragma once

#include <openssl/ssl.h>

#include <csignal>

#include "client/loopback_server.h"
#include "server/tls_peers.h"

namespace berth::http2 {

enum Type : uint8_t { Data = 0, Headers = 1, Reset = 3, Settings = 4, GoAway = 7 };
constexpr uint8_t kEndStream = 1;
constexpr uint8_t kEndHeaders = 4;

inline std::string big_endian(size_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

inline std::string frame(Type type, uint8_t flags, size_t stream, const std::string& payload = "") {
  return big_endian(payload.size(), 3) + big_endian(type, 1) + big_endian(flags, 1) + big_endian(stream, 4) +
         payload;
}

// Status 200, and further fields in HPACK.
inline std::string head(size_t stream, const std::string& fields = "") {
  return frame(Headers, kEndHeaders, stream, "\x88" + fields);
}

inline std::string reply(size_t stream, const std::string& body) {
  return head(stream) + frame(Data, kEndStream, stream, body);
}

inline std::string go_away(size_t last_processed) {
  return frame(GoAway, 0, 0, big_endian(last_processed, 4) + big_endian(0, 4));
}

class Server {
 public:
  // Gives the frames that answer a whole request. Connections are numbered from 0.
  using Handler = std::function<std::string(size_t stream, size_t connection)>;

  Server(const PemFiles& identity, Handler handler) : handler_(std::move(handler)) {
    std::signal(SIGPIPE, SIG_IGN);
    SSL_CTX_use_certificate_chain_file(context_.get(), identity.certificate.c_str());
    SSL_CTX_use_PrivateKey_file(context_.get(), identity.key.c_str(), SSL_FILETYPE_PEM);
    SSL_CTX_set_alpn_select_cb(
        context_.get(),
        [](SSL*, const unsigned char** chosen, unsigned char* size, const unsigned char*, unsigned, void*) {
          *chosen = reinterpret_cast<const unsigned char*>("h2");
          *size = 2;
          return SSL_TLSEXT_ERR_OK;
        },
        nullptr);
  }

  std::string url() const { return "https://" + listener_.address(); }

 private:
  void serve(int peer, size_t number) const {
    const std::unique_ptr<SSL, void (*)(SSL*)> tls(SSL_new(context_.get()), SSL_free);
    SSL_set_fd(tls.get(), peer);
    if (SSL_accept(tls.get()) != 1) return;
    const auto send = [&](const std::string& bytes) {
      if (!bytes.empty()) SSL_write(tls.get(), bytes.data(), static_cast<int>(bytes.size()));
    };
    bool open = true;
    // Takes so many bytes, and gives the last of them as a number.
    const auto take = [&](size_t bytes) {
      size_t value = 0;
      for (uint8_t byte = 0; bytes-- > 0 && (open = SSL_read(tls.get(), &byte, 1) == 1);)
        value = value << 8U | byte;
      return value;
    };
    take(std::string_view("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").size());
    send(frame(Settings, 0, 0));
    while (open) {
      const size_t size = take(3);
      const size_t type = take(1);
      const size_t flags = take(1);
      const size_t stream = take(4);
      take(size);
      if (open && (type == Data || type == Headers) && (flags & kEndStream) != 0)
        send(handler_(stream, number));
    }
  }

  Handler handler_;
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
  LoopbackListener listener_{[this](int peer, size_t number) { serve(peer, number); }};
};

}  // namespace berth::http2
