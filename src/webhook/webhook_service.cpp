#include "webhook/webhook_service.h"

#include <atomic>
#include <csignal>

#include "base/log.h"
#include "client/server_release.h"
#include "client/signals.h"
#include "server/https_server.h"
#include "webhook/admission_reviewer.h"

namespace berth::webhook {
namespace {

using namespace std::chrono_literals;

// A review holds the old object and the new, of up to 3 MiB each.
constexpr size_t kLargestReview = size_t{7} << 20;
// Longer than the API server's 90 s, so that it never sends a review down a connection that is closing.
constexpr Duration kLongestIdle = 120s;
// A loop turns at least once a second. One that has not for this long is stuck.
constexpr Duration kLongestTurn = 35s;
constexpr Duration kBetweenRejections = 60s;

// Answers, from the headers alone, all but a proven caller's review. So nobody else can make the webhook keep
// a body, and a probe waits for no review. For the server's thread, but for note_turn().
class Router {
 public:
  Router(const Loop& loop, Callers callers)
      : loop_(loop), callers_(std::move(callers)), last_turn_(loop.now()) {}

  void note_turn(bool cache_is_current) {
    last_turn_ = loop_.now();
    cache_is_current_ = cache_is_current;
  }

  std::optional<HttpResponse> route(const HttpRequest& request) {
    constexpr std::string_view kWithToken = "/validate/";
    const std::string_view path = request.target.path;
    if (path == "/healthz" || path == "/readyz") return probe(path == "/readyz");
    if (path != "/validate" && !path.starts_with(kWithToken))
      return HttpResponse{HttpStatus::NotFound, "reviews go to /validate\n"};
    if (!callers_.admit(path.substr(std::min(path.size(), kWithToken.size())), request.certificates))
      return reject();
    if (request.method != "POST") return HttpResponse{HttpStatus::MethodNotAllowed, "use POST\n"};
    return std::nullopt;
  }

 private:
  HttpResponse probe(bool needs_cache) const {
    if (loop_.now() - last_turn_.load() > kLongestTurn)
      return {HttpStatus::InternalError, "the judging is stuck\n"};
    if (needs_cache && !cache_is_current_)
      return {HttpStatus::InternalError, "the copy of the cluster is incomplete or out of date\n"};
    return {HttpStatus::Ok, "ok"};
  }

  // The API server ignores a webhook that rejects it, so the log must tell. It never holds the path.
  HttpResponse reject() {
    if (const Instant now = loop_.now(); now >= next_warning_) {
      next_warning_ = now + kBetweenRejections;
      log_warning("Rejecting a caller that has no valid token or certificate");
    }
    return {HttpStatus::Unauthorized, "a review needs a valid token or client certificate\n"};
  }

  const Loop& loop_;
  Callers callers_;
  Instant next_warning_;
  std::atomic<Instant> last_turn_;
  std::atomic<bool> cache_is_current_ = false;
};

}  // namespace

Result<> serve_webhook(WebhookOptions options) {
  Result<Callers> callers = Callers::open(options.callers);
  if (!callers) return fail(callers.error());
  ListenOptions& listen = options.listen;
  listen.tls.ask_for_client_certificate = !options.callers.client_ca.empty();
  listen.limits.body_bytes = kLargestReview;
  listen.limits.idle = kLongestIdle;

  SystemLoop loop;
  bool stopping = false;
  const Signals signals(loop, {SIGTERM, SIGINT}, [&stopping](int /*number*/) { stopping = true; });
  WatchedSnapshot cache(loop, options.api_server, std::move(options.settings));
  AdmissionReviewer reviewer(loop, cache, std::move(options.rules));
  std::optional<ReleaseWatch> release;
  if (options.follow) {
    release.emplace(loop, options.api_server, [&](const ClusterRelease& told) {
      log_release(told);
      auto [features, profiles] = options.follow(told);
      cache.snapshot().set_features(features);
      reviewer.set_profiles(std::move(profiles));
    });
  }
  Router router(loop, std::move(*callers));
  const auto server = HttpsServer::start(listen, std::bind_front(&AdmissionReviewer::submit, &reviewer),
                                         std::bind_front(&Router::route, &router));
  if (!server) return fail(server.error());
  log_info("Serving the webhook", {{"address", listen.address}, {"port", (*server)->port()}});
  loop.run_until([&] {
    router.note_turn(cache.is_current() && (!release || release->has_told()));
    return stopping;
  });
  return {};
}

}  // namespace berth::webhook
