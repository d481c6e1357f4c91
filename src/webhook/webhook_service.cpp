#include "webhook/webhook_service.h"

#include <csignal>
#include <deque>

#include "base/log.h"
#include "client/signals.h"
#include "input/json.h"
#include "server/https_server.h"
#include "webhook/watched_scene.h"

namespace berth {
namespace {

using namespace std::chrono_literals;

// An apply may loosen a LimitRange just before it sends a workload, and the cache hears of that a little
// later. So a refusal is held back for this long, and then judged again.
constexpr Duration kSecondLookAfter = 250ms;
// The API server gives up after 10 s by default.
constexpr Duration kLongestWait = 5s;
// A review holds the old object and the new, of up to 3 MiB each.
constexpr size_t kLargestReview = size_t{7} << 20;
// Longer than the API server's 90 s, so that it never sends a review down a connection that is closing.
constexpr Duration kLongestIdle = 120s;

struct Call {
  HttpRequest request;
  Respond respond;
  Instant arrived;
};

// For the loop's thread.
class Desk {
 public:
  Desk(Loop& loop, WebhookOptions options)
      : loop_(loop),
        rules_(std::move(options.rules)),
        cache_(loop, options.api_server, std::move(options.settings)) {}

  void take(Call call) {
    const std::string& path = call.request.target.path;
    if (path == "/healthz") return call.respond({HttpStatus::Ok, "ok"});
    if (path == "/readyz") {
      return call.respond(
          cache_.is_ready() ? HttpResponse{HttpStatus::Ok, "ok"}
                            : HttpResponse{HttpStatus::InternalError, "the cluster has not been read yet\n"});
    }
    if (path != "/validate") return call.respond({HttpStatus::NotFound, "reviews go to /validate\n"});
    if (call.request.method != "POST") return call.respond({HttpStatus::MethodNotAllowed, "use POST\n"});
    if (answer(call, Look::First)) return;
    held_.emplace_back(loop_.now() + kSecondLookAfter, std::move(call));
    second_look_.set_by(held_.front().first);
  }

 private:
  enum class Look : uint8_t { First, Second };

  ReviewAnswer judge(const ReviewRequest& request, Instant arrived) {
    if (!cache_.is_ready())
      return {.warnings = {"berth has not read the cluster yet, and did not check this"}};
    if (loop_.now() - arrived > kLongestWait) return {.warnings = {"berth is busy, and did not check this"}};
    return judge_review(cache_.scene(), rules_, request);
  }

  // Returns whether it responded.
  bool answer(const Call& call, Look look) {
    const Result<ReviewRequest> request = json_.parse(call.request.body).and_then(read_review);
    if (!request) {
      call.respond({HttpStatus::BadRequest, request.error().cause + "\n"});
      return true;
    }
    const ReviewAnswer verdict = judge(*request, call.arrived);
    if (!verdict.refusals.empty()) {
      if (look == Look::First) return false;
      log_info("Refused", {{"namespace", request->ns}, {"reason", verdict.refusals.front()}});
    }
    call.respond({HttpStatus::Ok, review_json(request->uid, verdict), "application/json"});
    return true;
  }

  void look_again() {
    answer(held_.front().second, Look::Second);
    held_.pop_front();
    if (!held_.empty()) second_look_.set(held_.front().first);
  }

  Loop& loop_;
  WebhookRules rules_;
  WatchedScene cache_;
  JsonParser json_;
  std::deque<std::pair<Instant, Call>> held_;
  Timer second_look_{loop_, [this] { look_again(); }};
};

}  // namespace

Result<> serve_webhook(WebhookOptions options) {
  SystemLoop loop;
  bool stopping = false;
  const Signals signals(loop, {SIGTERM, SIGINT}, [&stopping](int /*number*/) { stopping = true; });
  ListenOptions listen = options.listen;
  listen.limits.body_bytes = kLargestReview;
  listen.limits.idle = kLongestIdle;
  Desk desk(loop, std::move(options));
  const auto server = HttpsServer::start(listen, [&](HttpRequest request, Respond respond) {
    loop.post([&desk, call = Call{std::move(request), std::move(respond), loop.now()}]() mutable {
      desk.take(std::move(call));
    });
  });
  if (!server) return fail(server.error());
  log_info("Serving the webhook", {{"address", listen.address}, {"port", (*server)->port()}});
  loop.run_until([&stopping] { return stopping; });
  return {};
}

}  // namespace berth
