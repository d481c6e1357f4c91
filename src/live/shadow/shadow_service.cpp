#include "live/shadow/shadow_service.h"

#include <csignal>

#include "client/signals.h"
#include "live/serving/routes.h"
#include "live/shadow/shadow_metrics.h"
#include "server/https_server.h"

namespace berth::live {
namespace {

constexpr Duration kBetweenProgress = std::chrono::milliseconds(200);

HttpResponse shadow_response(const HttpRequest& request, const Shadow& shadow) {
  const std::string& path = request.target.path;
  if (request.method != "GET" && request.method != "HEAD")
    return {HttpStatus::MethodNotAllowed, "only GET and HEAD are served\n"};
  if (path == "/metrics")
    return {HttpStatus::Ok, shadow_metrics_text(shadow.counts(), shadow.is_current()), kPrometheusType};
  if (path == "/readyz" && shadow.phase() == Shadow::Phase::Reading)
    return {HttpStatus::InternalError, "the cluster has not been read yet\n"};
  if (path == "/readyz" || path == "/healthz") return {HttpStatus::Ok, "ok"};
  return {HttpStatus::NotFound, "404 page not found\n"};
}

}  // namespace

Result<ShadowOutcome> serve_shadow(ShadowOptions options, const std::optional<ListenOptions>& listen,
                                   const std::function<void(const Shadow&)>& on_progress) {
  SystemLoop loop;
  std::optional<Shadow> shadow;
  const Signals signals(loop, {SIGTERM, SIGINT}, [&shadow](int /*number*/) { shadow->finish(); });
  std::unique_ptr<HttpsServer> server;
  if (listen) {
    ListenOptions bodiless = *listen;
    bodiless.limits.body_bytes = 0;
    // The loop's thread answers, so a probe also shows that it turns.
    auto started = HttpsServer::start(bodiless, [&](HttpRequest request, Respond respond) {
      loop.post([&shadow, asked = std::move(request), answer = std::move(respond)] {
        answer(shadow_response(asked, *shadow));
      });
    });
    if (!started) return fail(started.error());
    server = std::move(*started);
  }
  shadow.emplace(loop, std::move(options));
  Timer progress(loop, [&] {
    on_progress(*shadow);
    progress.set_after(kBetweenProgress);
  });
  progress.set_after(kBetweenProgress);
  loop.run_until([&shadow] { return shadow->phase() == Shadow::Phase::Finished; });
  if (shadow->failure()) return fail(*shadow->failure());
  return ShadowOutcome{shadow->findings(), shadow->is_current()};
}

}  // namespace berth::live
