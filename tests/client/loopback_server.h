// Servers on loopback, with a thread for each connection.
#pragma once

#include "support/rooms.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace berth {

inline std::string http_reply(int status, const std::string& body, const std::string& headers = "") {
  return "HTTP/1.1 " + std::to_string(status) + " X\r\n" + headers +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

class LoopbackListener {
 public:
  // Connections are numbered from 0.
  using Serve = std::function<void(int peer, size_t connection)>;

  explicit LoopbackListener(Serve serve) : serve_(std::move(serve)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, SOMAXCONN) != 0) std::abort();
    getsockname(listener_, generic, &size);
    address_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    acceptor_ = std::thread([this] { accept_all(); });
  }
  ~LoopbackListener() {
    shutdown(listener_, SHUT_RDWR);
    acceptor_.join();
    for (const int each : sockets_) shutdown(each, SHUT_RDWR);
    for (std::thread& worker : workers_) worker.join();
    for (const int each : sockets_) close(each);
    close(listener_);
  }

  const std::string& address() const { return address_; }

 private:
  void accept_all() {
    for (int peer = accept(listener_, nullptr, nullptr); peer >= 0;
         peer = accept(listener_, nullptr, nullptr)) {
      workers_.emplace_back([this, peer, number = sockets_.size()] { serve_(peer, number); });
      sockets_.push_back(peer);
    }
  }

  Serve serve_;
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string address_;
  std::vector<int> sockets_;
  std::vector<std::thread> workers_;
  std::thread acceptor_;
};

// Plain HTTP/1.1. It takes requests without bodies.
class LoopbackServer {
 public:
  // Gives the bytes that answer a request's head.
  using Handler = std::function<std::string(const std::string& head, size_t connection)>;

  explicit LoopbackServer(Handler handler) : handler_(std::move(handler)) {}

  std::string url() const { return "http://" + listener_.address(); }

 private:
  void serve(int peer, size_t number) const {
    std::string head;
    for (char byte = 0; read(peer, &byte, 1) == 1;) {
      head += byte;
      if (!head.ends_with("\r\n\r\n")) continue;
      const std::string reply = handler_(std::exchange(head, {}), number);
      send(peer, reply.data(), reply.size(), MSG_NOSIGNAL);
    }
  }

  Handler handler_;
  LoopbackListener listener_{[this](int peer, size_t number) { serve(peer, number); }};
};

}  // namespace berth
