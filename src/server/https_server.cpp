// The only file that includes Beast and Asio, which take half a minute to compile.
#include "server/https_server.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <cassert>
#include <mutex>
#include <thread>

#include "base/log.h"
#include "base/text.h"
#include "server/page_allocator.h"
#include "server/tls_context.h"

namespace berth::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Body = http::basic_string_body<char, std::char_traits<char>, PageAllocator<char>>;

constexpr Duration kLinger = std::chrono::seconds(2);
constexpr Duration kAcceptPause = std::chrono::milliseconds(100);
constexpr Duration kBetweenWarnings = std::chrono::seconds(10);
constexpr size_t kTlsRecordBytes = size_t{16} << 10;

// Carries answers from other threads to the server's, for as long as there is one.
struct Mailbox {
  std::mutex mutex;
  asio::io_context* io = nullptr;
};

class Session;

// What a server's sessions share.
struct Service {
  // Closes connections until the bodies are within their limit.
  void shed_bodies();

  ServerLimits limits;
  HttpHandler handler;
  HeaderHandler header_handler;
  std::shared_ptr<Mailbox> mailbox = std::make_shared<Mailbox>();
  // A session is owned by its pending operations, so all that it holds is freed as soon as it is closed.
  std::vector<std::weak_ptr<Session>> sessions;
  size_t all_bodies_bytes = 0;
  Clock::time_point next_warning;
};

// One connection: a handshake, then requests one at a time, each step under a deadline.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(tcp::socket socket, asio::ssl::context& tls, Service& service)
      : service_(service), stream_(std::move(socket), tls), deadline_(stream_.get_executor()) {}

  void start() {
    allow(service_.limits.step);
    stream_.async_handshake(asio::ssl::stream_base::server, then(&Session::on_handshake));
  }

  void close() {
    error_code ignored;
    stream_.next_layer().close(ignored);
    deadline_.cancel();
    count_body(0);
  }

  bool is_open() const { return stream_.next_layer().is_open(); }
  // Since when it has waited for its client; the far future while it waits for the handler.
  Clock::time_point waiting_since() const { return handling_ ? Clock::time_point::max() : step_began_; }
  size_t arriving_bytes() const { return handling_ ? 0 : body_bytes_; }

 private:
  // One type for every completion, so that each of Asio's operations is compiled once.
  struct Next {
    std::shared_ptr<Session> session;
    void (Session::*step)(error_code);
    void operator()(error_code error, size_t /*bytes*/ = 0) const { (session.get()->*step)(error); }
  };

  Next then(void (Session::*step)(error_code)) { return {shared_from_this(), step}; }

  void count_body(size_t bytes) {
    assert(service_.all_bodies_bytes >= body_bytes_);
    service_.all_bodies_bytes = service_.all_bodies_bytes - std::exchange(body_bytes_, bytes) + bytes;
  }

  // No read may be under way.
  void drop_body() { Body::value_type().swap(parser_->get().body()); }

  void allow(Duration time) {
    if (!is_open()) return;
    step_began_ = Clock::now();
    deadline_.expires_at(step_began_ + time);
    deadline_.async_wait(then(&Session::on_deadline));
  }

  void on_deadline(error_code error) {
    if (error || deadline_.expiry() > Clock::now()) return;
    if (!handling_) return close();
    if (fallback_) return write(*std::exchange(fallback_, std::nullopt));
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(service_.limits.step);
    refuse(HttpStatus::GatewayTimeout, fmt::format("there was no answer within {} s", seconds.count()));
  }

  void on_handshake(error_code error) {
    if (error) return close();
    certificates_ = peer_certificates(stream_.native_handle());
    read_header(service_.limits.step);
  }

  void read_header(Duration time) {
    parser_.emplace();
    parser_->header_limit(static_cast<uint32_t>(service_.limits.header_bytes));
    parser_->body_limit(service_.limits.body_bytes);
    allow(time);
    http::async_read_header(stream_, input_, *parser_, then(&Session::on_header));
  }

  void on_header(error_code error) {
    if (error) return on_read_error(error);
    const http::request<Body>& message = parser_->get();
    std::optional<HttpTarget> target = parse_target(message.target());
    if (!target) return refuse(HttpStatus::BadRequest, "the path or the query is malformed");
    request_ = {message.method_string(), std::move(*target), {}, {}, certificates_};
    for (const auto& field : message)
      request_.headers.push_back({lower_case(field.name_string()), field.value()});
    keep_alive_ = message.keep_alive();
    if (const auto response = service_.header_handler ? service_.header_handler(request_) : std::nullopt) {
      keep_alive_ = keep_alive_ && parser_->is_done();
      return write(*response);
    }
    allow(service_.limits.step);
    // Beast reads no more at a time than the buffer has room for.
    if (!parser_->is_done()) input_.reserve(std::min(kTlsRecordBytes, input_.max_size()));
    on_body(error);
  }

  void on_body(error_code error) {
    if (!is_open()) return;
    if (error) return on_read_error(error);
    count_body(parser_->get().body().size());
    service_.shed_bodies();
    if (!is_open()) return;
    if (parser_->is_done()) return hand_over();
    http::async_read_some(stream_, input_, *parser_, then(&Session::on_body));
  }

  void on_read_error(error_code error) {
    if (error == http::error::body_limit) {
      return refuse(HttpStatus::PayloadTooLarge,
                    fmt::format("the body is larger than {} bytes", service_.limits.body_bytes));
    }
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      return refuse(HttpStatus::HeadersTooLarge,
                    fmt::format("the headers are larger than {} bytes", service_.limits.header_bytes));
    }
    const bool malformed = error.category() == make_error_code(http::error::bad_method).category() &&
                           error != http::error::end_of_stream && error != http::error::partial_message;
    malformed ? refuse(HttpStatus::BadRequest, "this is not HTTP/1.1: " + error.message()) : close();
  }

  // The body stays counted until it is answered.
  void hand_over() {
    request_.body = std::string_view(parser_->get().body());
    drop_body();
    handling_ = true;
    allow(service_.limits.step);
    service_.handler(std::move(request_), responder(++requests_));
  }

  Respond responder(uint64_t request) {
    return [mailbox = service_.mailbox, weak = weak_from_this(), request](HttpResponse response) {
      const std::scoped_lock lock(mailbox->mutex);
      if (mailbox->io == nullptr) return;
      asio::post(*mailbox->io, [weak, request, answer = std::move(response)] {
        const std::shared_ptr<Session> session = weak.lock();
        if (session && session->handling_ && session->requests_ == request) session->take(answer);
      });
    };
  }

  void take(const HttpResponse& answer) {
    if (!answer.fallback_after) return write(answer);
    fallback_ = answer;
    allow(std::min(*answer.fallback_after, service_.limits.step));
  }

  void refuse(HttpStatus status, const std::string& cause) {
    keep_alive_ = false;
    write({status, cause + "\n"});
  }

  void write(const HttpResponse& response) {
    handling_ = false;
    fallback_.reset();
    drop_body();
    count_body(0);
    const std::string_view reason = http::obsolete_reason(static_cast<http::status>(response.status));
    output_ = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nX-Content-Type-Options: nosniff\r\n"
        "Cache-Control: no-cache, private\r\nConnection: {}\r\n\r\n",
        static_cast<int>(response.status), reason, response.content_type, response.body.size(),
        keep_alive_ ? "keep-alive" : "close");
    if (parser_->get().method() != http::verb::head) output_ += response.body;
    allow(service_.limits.step);
    asio::async_write(stream_, asio::buffer(output_), then(&Session::on_written));
  }

  void on_written(error_code error) {
    output_ = std::string();
    if (error) return close();
    if (keep_alive_) return read_header(service_.limits.idle);
    stream_.next_layer().shutdown(tcp::socket::shutdown_send, error);
    allow(kLinger);
    drain(error);
  }

  // Closing with input unread would reset the connection, and the client might lose the response.
  void drain(error_code error) {
    if (error) return close();
    input_.clear();
    stream_.next_layer().async_read_some(input_.prepare(input_.max_size()), then(&Session::drain));
  }

  Service& service_;
  asio::ssl::stream<tcp::socket> stream_;
  asio::steady_timer deadline_;
  Clock::time_point step_began_;
  std::vector<std::string> certificates_;
  // The bound also covers what the parser does not count: a chunk's extensions, and trailers.
  boost::beast::flat_buffer input_{service_.limits.header_bytes};
  std::optional<http::request_parser<Body>> parser_;
  HttpRequest request_;
  // Its part of the service's all_bodies_bytes.
  size_t body_bytes_ = 0;
  std::optional<HttpResponse> fallback_;
  std::string output_;
  uint64_t requests_ = 0;
  bool handling_ = false;
  bool keep_alive_ = false;
};

// The largest goes first, so that an ordinary request gets past any number of stalled ones.
void Service::shed_bodies() {
  while (all_bodies_bytes > limits.all_bodies_bytes) {
    const auto largest = std::ranges::max_element(sessions, {}, [](const std::weak_ptr<Session>& weak) {
      const std::shared_ptr<Session> session = weak.lock();
      return session ? session->arriving_bytes() : 0;
    });
    // The sum was within the limit until an arriving body grew.
    assert(largest != sessions.end() && largest->lock()->arriving_bytes() > 0);
    largest->lock()->close();
    if (Clock::now() < next_warning) continue;
    next_warning = Clock::now() + kBetweenWarnings;
    log_warning("Closing connections: their bodies take too much memory",
                {{"limit", limits.all_bodies_bytes}});
  }
}

class BeastServer final : public HttpsServer {
 public:
  BeastServer(TlsContext tls, Service service) : tls_(std::move(tls)), service_(std::move(service)) {
    service_.mailbox->io = &io_;
  }

  ~BeastServer() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
    const std::scoped_lock lock(service_.mailbox->mutex);
    service_.mailbox->io = nullptr;
  }

  uint16_t port() const override { return port_; }

  error_code serve(const tcp::endpoint& where, bool share_port) {
    const error_code error = listen(where, share_port);
    if (error) return error;
    accept();
    thread_ = std::thread([this] { io_.run(); });
    return {};
  }

 private:
  error_code listen(tcp::endpoint where, bool share_port) {
    error_code error;
    if (where.address().is_unspecified()) {
      // One IPv6 socket serves both families, where the kernel has IPv6.
      acceptor_.open(tcp::v6(), error);
      where.address(error ? asio::ip::address(asio::ip::address_v4::any()) : asio::ip::address_v6::any());
      if (!error) acceptor_.set_option(asio::ip::v6_only(false), error);
    }
    if (!acceptor_.is_open() && acceptor_.open(where.protocol(), error)) return error;
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    const int share = share_port ? 1 : 0;
    setsockopt(acceptor_.native_handle(), SOL_SOCKET, SO_REUSEPORT, &share, sizeof(share));
    if (acceptor_.set_option(tcp::acceptor::reuse_address(true), error) || acceptor_.bind(where, error) ||
        acceptor_.listen(tcp::acceptor::max_listen_connections, error)) {
      return error;
    }
    port_ = acceptor_.local_endpoint(error).port();
    return error;
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) {
        const bool was_full = std::exchange(full_, !make_room());
        if (!full_) open_session(std::move(socket));
        if (full_ && !was_full)
          log_warning("Turning connections away: all wait for an answer",
                      {{"limit", service_.limits.connections}});
        return accept();
      }
      // Most likely there are no descriptors left, and trying again at once would spin.
      pause_.expires_after(kAcceptPause);
      pause_.async_wait([this](error_code) { accept(); });
    });
  }

  bool make_room() {
    std::vector<std::weak_ptr<Session>>& sessions = service_.sessions;
    std::erase_if(sessions, [](const std::weak_ptr<Session>& each) {
      return each.expired() || !each.lock()->is_open();
    });
    if (sessions.size() < service_.limits.connections) return true;
    const auto waiting_since = [](const std::weak_ptr<Session>& each) {
      return each.lock()->waiting_since();
    };
    const auto longest = std::ranges::min_element(sessions, {}, waiting_since);
    if (longest == sessions.end() || waiting_since(*longest) == Clock::time_point::max()) return false;
    longest->lock()->close();
    return true;
  }

  void open_session(tcp::socket socket) {
    fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    error_code ignored;
    socket.set_option(tcp::no_delay(true), ignored);
    try {
      asio::ssl::context tls(tls_.current().release());
      const auto session = std::make_shared<Session>(std::move(socket), tls, service_);
      service_.sessions.push_back(session);
      session->start();
    } catch (const boost::system::system_error& error) {
      log_warning("Dropped a connection", {{"err", error.what()}});
    }
  }

  TlsContext tls_;
  Service service_;
  asio::io_context io_;
  tcp::acceptor acceptor_{io_};
  asio::steady_timer pause_{io_};
  bool full_ = false;
  uint16_t port_ = 0;
  std::thread thread_;
};

}  // namespace

bool is_loopback(const std::string& address) {
  error_code error;
  return asio::ip::make_address(address, error).is_loopback();
}

Result<std::unique_ptr<HttpsServer>> HttpsServer::start(const ListenOptions& options, HttpHandler handler,
                                                        HeaderHandler header_handler) {
  error_code error;
  const asio::ip::address address = asio::ip::make_address(options.address, error);
  if (error) return fail(fmt::format("\"{}\" is not an IP address", printable(options.address)));
  Result<TlsContext> tls = TlsContext::open(options.tls);
  if (!tls) return fail(tls.error());
  try {
    auto server = std::make_unique<BeastServer>(
        std::move(*tls), Service{options.limits, std::move(handler), std::move(header_handler)});
    error = server->serve({address, options.port}, options.share_port);
    if (!error) return server;
  } catch (const boost::system::system_error& thrown) {
    error = thrown.code();
  }
  return fail(fmt::format("cannot listen on {} port {}: {}", options.address, options.port, error.message()));
}

}  // namespace berth::server
