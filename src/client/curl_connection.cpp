#include "client/curl_connection.h"

#include <fmt/core.h>
#include <sys/epoll.h>

#include <set>

#include "base/log.h"
#include "client/authorities.h"
#include "client/curl_transfer.h"

namespace berth::client {
namespace {

using namespace std::chrono_literals;

// libcurl cannot tell a dead connection from a quiet one, and goes on using it. So one that has been quiet
// with calls open is asked for /livez, which the API server never queues. Any answer will do.
constexpr Duration kQuietBeforeProbe = 10s;
constexpr Duration kProbeTimeout = 10s;
constexpr Duration kCredentialPoll = 10ms;
// For each wake-up libcurl visits every call on the connection, with cold caches. With this many, it pays to
// wake less often: twice in the time that a reply takes, which keeps the server busy.
constexpr size_t kBusyCalls = 24;
constexpr Duration kLongestLinger = 25ms;
// The times that one call is sent again after a GOAWAY.
constexpr int kMostResends = 6;

class CurlConnection final : public Connection {
 public:
  CurlConnection(SystemLoop& loop, Endpoint endpoint)
      : loop_(loop), endpoint_(std::move(endpoint)), url_(parse_url(endpoint_.server)) {
    [[maybe_unused]] static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (url_) host_ = url_->authority();
    if (url_ && url_->is_tls() && endpoint_.authority.empty() && !endpoint_.insecure) {
      trust_ = authorities_from_environment(process_environment).map([this](std::string authorities) {
        endpoint_.authority = std::move(authorities);
      });
    }
    open();
  }
  CurlConnection(const CurlConnection&) = delete;
  CurlConnection& operator=(const CurlConnection&) = delete;
  ~CurlConnection() override { close(); }

  CallId send(Request request, OnReply on_reply, OnData on_data) override {
    calls_.emplace(++last_call_, Call{std::move(request), std::move(on_reply), std::move(on_data)});
    waiting_.push_back(last_call_);
    starter_.set_soon();
    return last_call_;
  }

  void cancel(CallId id) override {
    if (auto entry = calls_.extract(id)) release(entry.mapped());
  }

 private:
  struct Call {
    Request request;
    OnReply on_reply;
    OnData on_data;
    // Null until it starts.
    std::unique_ptr<CurlTransfer> transfer;
    Instant started;
    int resends = 0;

    Instant deadline() const { return std::max(started, transfer->last_heard()) + request.timeout; }
  };

  void open() {
    const curl_socket_callback on_socket = [](CURL*, curl_socket_t socket, int what, void* self, void*) {
      static_cast<CurlConnection*>(self)->follow(socket, what);
      return 0;
    };
    const curl_multi_timer_callback on_timer = [](CURLM*, long milliseconds, void* self) {
      Timer& timer = static_cast<CurlConnection*>(self)->curl_timer_;
      milliseconds < 0 ? timer.clear() : timer.set_after(std::chrono::milliseconds(milliseconds));
      return 0;
    };
    multi_ = curl_multi_init();
    curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
  }

  void close() {
    for (auto& [id, call] : calls_) {
      if (call.transfer) curl_multi_remove_handle(multi_, call.transfer->handle());
    }
    curl_multi_cleanup(multi_);
    for (const int socket : std::exchange(sockets_, {})) loop_.unwatch(socket);
  }

  void follow(int socket, int what) {
    if (what == CURL_POLL_REMOVE) {
      sockets_.erase(socket);
      loop_.unwatch(socket);
      return;
    }
    sockets_.insert(socket);
    const uint32_t wanted =
        (what == CURL_POLL_OUT ? 0U : uint32_t{EPOLLIN}) | (what == CURL_POLL_IN ? 0U : uint32_t{EPOLLOUT});
    loop_.watch(socket, wanted, [this, socket](uint32_t events) {
      const bool readable = (events & ~uint32_t{EPOLLOUT}) != 0;
      act(socket, (readable ? CURL_CSELECT_IN : 0) | ((events & EPOLLOUT) != 0 ? CURL_CSELECT_OUT : 0));
      if (calls_.size() >= kBusyCalls) loop_.linger(std::min(usual_reply_ / 2, kLongestLinger));
    });
  }

  // Null while a credential plugin runs.
  Result<std::shared_ptr<const Credential>> credential() {
    static const auto anonymous = std::make_shared<const Credential>();
    if (!url_) return fail(url_.error());
    if (!trust_) return fail(trust_.error());
    return endpoint_.credentials && url_->is_tls() ? endpoint_.credentials->current(loop_.now()) : anonymous;
  }

  void start_waiting() {
    const auto found = credential();
    if (found && !*found) return starter_.set_after(kCredentialPoll);
    if (found && (*found)->certificate != certificate_) {
      certificate_ = (*found)->certificate;
      replace("the client certificate changed");
    }
    for (const CallId id : std::exchange(waiting_, {})) {
      found ? start(id, *found) : finish(id, {.failure = found.error().text(), .copies_sent = 0});
    }
  }

  void start(CallId id, const std::shared_ptr<const Credential>& credential) {
    const auto found = calls_.find(id);
    if (found == calls_.end()) return;
    Call& call = found->second;
    if (spare_.empty()) spare_.push_back(std::make_unique<CurlTransfer>(loop_, endpoint_, *url_));
    call.transfer = std::move(spare_.back());
    spare_.pop_back();
    call.started = loop_.now();
    call.transfer->prepare(id, call.request, credential);
    curl_multi_add_handle(multi_, call.transfer->handle());
    watchdog_.set_by(call.started + std::min(call.request.timeout, kQuietBeforeProbe));
  }

  // Callbacks run only after libcurl has returned: it may not be entered twice.
  void act(int socket, int events) {
    int running = 0;
    curl_multi_socket_action(multi_, socket, events, &running);
    std::vector<std::pair<CallId, CURLcode>> ended;
    while (const CURLMsg* message = curl_multi_info_read(multi_, &running)) {
      CurlTransfer* transfer = nullptr;
      curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
      ended.emplace_back(transfer->call(), message->data.result);
    }
    // After an overflow libcurl needs to hear from the server, which may have nothing more to say.
    if (!select([](const Call& call) { return call.transfer->take_overflow(); }).empty()) ask_for_any_reply();
    for (const CallId id :
         select([](const Call& call) { return call.on_data && call.transfer->has_body(); })) {
      deliver(id);
    }
    for (const auto& [id, code] : ended) complete(id, code);
  }

  CallId ask_for_any_reply() {
    return send({.path = "/livez", .accept = "*/*", .timeout = kProbeTimeout}, [](const Reply&) {}, {});
  }

  template <class Predicate>
  std::vector<CallId> select(Predicate predicate) const {
    std::vector<CallId> selected;
    for (const auto& [id, call] : calls_) {
      if (call.transfer && predicate(call)) selected.push_back(id);
    }
    return selected;
  }

  void deliver(CallId id) {
    const auto found = calls_.find(id);
    if (found == calls_.end()) return;
    const Reply head = found->second.transfer->head();
    const OnData on_data = found->second.on_data;  // it may cancel its own call
    if (head.ok()) on_data(head, found->second.transfer->take_body());
  }

  void complete(CallId id, CURLcode code) {
    const auto found = calls_.find(id);
    if (found == calls_.end()) return;
    CurlTransfer& transfer = *found->second.transfer;
    if (transfer.was_turned_away(code) && found->second.resends++ < kMostResends) {
      curl_multi_remove_handle(multi_, transfer.handle());
      curl_multi_add_handle(multi_, transfer.handle());
      return;
    }
    if (code != CURLE_OK) return abandon(id, transfer.describe_failure(code));
    Reply reply = transfer.head();
    reply.body = transfer.take_body();
    if (reply.status == kStatusUnauthorized && endpoint_.credentials) {
      endpoint_.credentials->refused(transfer.credential());
    }
    finish(id, reply);
  }

  void abandon(CallId id, const std::string& failure) {
    const auto found = calls_.find(id);
    if (found == calls_.end()) return;
    finish(id, {.failure = failure, .copies_sent = found->second.transfer->copies_sent()});
  }

  void finish(CallId id, const Reply& reply) {
    auto entry = calls_.extract(id);
    if (!entry) return;
    Call& call = entry.mapped();
    const bool timed = call.transfer && !call.on_data;
    if (timed) usual_reply_ += (loop_.now() - call.started - usual_reply_) / 16;
    release(call);
    loop_.record({call.request.method, host_, reply.status,
                  timed ? std::optional(loop_.now() - call.started) : std::nullopt, call.request.body.size(),
                  reply.body.size()});
    call.on_reply(reply);
  }

  void release(Call& call) {
    if (!call.transfer) return;
    last_heard_ = std::max(last_heard_, call.transfer->last_heard());
    curl_multi_remove_handle(multi_, call.transfer->handle());
    spare_.push_back(std::move(call.transfer));
  }

  // Only a new multi handle is sure to leave the old sockets behind.
  void replace(const std::string& cause) {
    close();
    open();
    for (const CallId id : select([](const Call&) { return true; })) abandon(id, cause);
  }

  void check_silence() {
    const Instant now = loop_.now();
    Instant oldest = Instant::max();
    for (const auto& [id, call] : calls_) {
      if (!call.transfer) continue;
      last_heard_ = std::max(last_heard_, call.transfer->last_heard());
      oldest = std::min(oldest, call.started);
      if (call.deadline() > now) watchdog_.set_by(call.deadline());
    }
    if (oldest == Instant::max()) return;
    const auto is_late = [now](const Call& call) { return call.deadline() <= now; };
    if (!select([&](const Call& call) { return is_late(call) && last_heard_ < call.started; }).empty()) {
      log_warning("Replacing a connection that has gone silent", {{"server", host_}});
      return replace("timed out: the connection has gone silent");
    }
    for (const CallId id : select(is_late)) abandon(id, "timed out waiting for the reply");
    const Instant probe_at = std::max(last_heard_, oldest) + kQuietBeforeProbe;
    if (probe_at <= now && !calls_.contains(probe_)) probe_ = ask_for_any_reply();
    watchdog_.set_by(probe_at > now ? probe_at : now + kQuietBeforeProbe);
  }

  SystemLoop& loop_;
  Endpoint endpoint_;
  const Result<Url> url_;
  Result<> trust_;
  std::string host_;
  std::string certificate_;
  CURLM* multi_ = nullptr;
  std::set<int> sockets_;
  std::map<CallId, Call> calls_;
  std::vector<CallId> waiting_;
  std::vector<std::unique_ptr<CurlTransfer>> spare_;
  CallId last_call_ = 0;
  CallId probe_ = 0;
  Instant last_heard_ = Instant::min();
  Duration usual_reply_{};
  Timer starter_{loop_, [this] { start_waiting(); }};
  Timer curl_timer_{loop_, [this] { act(CURL_SOCKET_TIMEOUT, 0); }};
  Timer watchdog_{loop_, [this] { check_silence(); }};
};

}  // namespace

std::unique_ptr<Connection> make_curl_connection(SystemLoop& loop, const Endpoint& endpoint) {
  return std::make_unique<CurlConnection>(loop, endpoint);
}

}  // namespace berth::client
