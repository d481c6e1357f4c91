#include "verify/api_session.h"

#include <fmt/core.h>

#include <csignal>

#include "client/server_json.h"
#include "verify/halt.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestOutage = 20s;
constexpr Duration kOutagePause = 250ms;

// Under nohup, the terminal's going is no reason to stop.
bool is_waived(int signal) {
  struct sigaction action{};
  return signal == SIGHUP && sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

ApiSession::ApiSession(const Endpoint& endpoint)
    : signals_(loop_, {SIGINT, SIGTERM, SIGHUP, SIGQUIT},
               [this](int signal) {
                 if (!is_waived(signal)) abort("the run was interrupted");
               }),
      connection_(loop_.connect(endpoint)),
      patience_(kLongestOutage) {}

void ApiSession::set_patience(Duration outage) {
  patience_ = outage;
  failing_since_.reset();
}

Reply ApiSession::call(Request request) {
  while (true) {
    check_aborted();
    std::optional<Reply> reply;
    connection_->send(request, [&reply](const Reply& got) { reply = got; }, {});
    loop_.run_until([&reply] { return reply.has_value(); });
    if (!reply->is_transient()) failing_since_.reset();
    if (reply->is_transient() && !failing_since_) failing_since_ = now();
    if (!failing_since_ || now() - *failing_since_ > patience_) return std::move(*reply);
    pause(std::min(reply->retry_after.value_or(kOutagePause), kLongestOutage));
  }
}

bool ApiSession::wait(FunctionRef<bool()> done, Duration patience) {
  Timer deadline(loop_, [] {});
  deadline.set_after(patience);
  bool is_done = false;
  loop_.run_until([&] {
    check_aborted();
    is_done = done();
    return is_done || !deadline.is_set();
  });
  return is_done;
}

void ApiSession::pause(Duration length) {
  wait([] { return false; }, length);
}

void ApiSession::abort(std::string reason) {
  if (!aborted_) aborted_ = std::move(reason);
}

void ApiSession::check_aborted() const {
  if (aborted_ && !cleaning_) throw Halt{Halt::Kind::Aborted, *aborted_};
}

Request post_request(std::string path, std::string body) {
  return {.method = Method::Post, .path = std::move(path), .body = std::move(body)};
}

Request merge_patch_request(std::string path, std::string body) {
  return {.method = Method::Patch,
          .path = std::move(path),
          .body = std::move(body),
          .content_type = kMergePatchType};
}

Request delete_request(std::string path) {
  return {.method = Method::Delete, .path = std::move(path), .body = R"({"gracePeriodSeconds":0})"};
}

Value tree_of(const Reply& reply) { return parse_server_json(reply.body).value_or(Value()); }

tl::unexpected<Error> cannot(std::string_view what, const Reply& reply) {
  return fail(fmt::format("cannot {}: {}", what, reply.message()));
}

}  // namespace berth::verify
