#include "live/serving/serving.h"

#include <fmt/core.h>

#include <thread>

#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"
#include "client/system_loop.h"
#include "live/serving/authenticator.h"
#include "live/serving/authorizer.h"
#include "live/serving/routes.h"
#include "server/https_server.h"

namespace berth::live {
namespace {

// Nothing served here reads a body.
constexpr size_t kLargestBody = 4096;

HttpResponse refusal(HttpStatus status, std::string_view reason, std::string_view message) {
  JsonWriter json;
  json.open_map().field("kind", "Status").field("apiVersion", "v1").field("status", "Failure");
  json.field("message", message).field("reason", reason).field("code", static_cast<int>(status));
  return {status, json.close_map().take() + "\n", kJsonType};
}

}  // namespace

// The server's thread only hands requests to the loop's, which judges and answers them.
struct Serving::State {
  struct Exchange {
    HttpRequest request;
    Respond respond;
  };

  State(ServingOptions given_options, ServedContent given_content, Metrics& given_metrics)
      : options(std::move(given_options)), content(std::move(given_content)), metrics(given_metrics) {}

  ~State() {
    server.reset();
    loop.post([this] { stopping = true; });
  }

  void authenticate(const std::shared_ptr<const Exchange>& exchange) {
    authenticator.identify(exchange->request, [this, exchange](const Result<Caller>& caller) {
      if (caller) return authorize(exchange, *caller);
      complain("Cannot authenticate a caller", caller.error());
      exchange->respond(refusal(HttpStatus::Unauthorized, "Unauthorized", "Unauthorized"));
    });
  }

  void authorize(const std::shared_ptr<const Exchange>& exchange, const Caller& caller) {
    const std::string verb = lower_case(exchange->request.method);
    const std::string& path = exchange->request.target.path;
    const std::string forbidden =
        fmt::format(R"(forbidden: User "{}" cannot {} path "{}")", caller.name, verb, path);
    authorizer.decide(caller, verb, path, [this, exchange, forbidden](const Result<bool>& allowed) {
      if (!allowed) {
        complain("Cannot authorize a caller", allowed.error());
        return exchange->respond(refusal(HttpStatus::InternalError, "InternalError", "Authorization error"));
      }
      exchange->respond(*allowed ? route(exchange->request, content, metrics)
                                 : refusal(HttpStatus::Forbidden, "Forbidden", forbidden));
    });
  }

  // At most once a second, since any stranger can cause it.
  void complain(std::string_view message, const Error& error) {
    if (loop.now() < quiet_until) return;
    quiet_until = loop.now() + std::chrono::seconds(1);
    log_warning(message, {{"err", error.text()}});
  }

  Result<> load_authorities() {
    if (Result<> read = authorities.read_files(); !read) return read;
    loop.run_until([this] { return authorities.lookup().has_value(); });
    const Result<>& lookup = *authorities.lookup();
    if (lookup || options.authentication.tolerate_lookup_failure) return {};
    return fail("cannot look up the cluster's authentication settings: " + lookup.error().text());
  }

  Result<> listen() {
    options.listen.tls.ask_for_client_certificate = true;
    options.listen.limits.body_bytes = kLargestBody;
    auto started = HttpsServer::start(options.listen, [this](HttpRequest request, Respond respond) {
      auto exchange = std::make_shared<const Exchange>(Exchange{std::move(request), std::move(respond)});
      loop.post([this, exchange] { authenticate(exchange); });
    });
    if (!started) return fail(started.error());
    server = std::move(*started);
    thread = std::jthread([this] { loop.run_until([this] { return stopping; }); });
    log_info("Serving securely", {{"address", options.listen.address}, {"port", server->port()}});
    return {};
  }

  ServingOptions options;
  ServedContent content;
  Metrics& metrics;
  SystemLoop loop{[this](const CallRecord& call) { metrics.request_ended(call); }};
  Authorities authorities{loop, options.authentication};
  Authenticator authenticator{loop, options.authentication, authorities};
  Authorizer authorizer{loop, options.authorization};
  Instant quiet_until = Instant::min();
  bool stopping = false;
  std::unique_ptr<HttpsServer> server;
  std::jthread thread;
};

Result<std::unique_ptr<Serving>> Serving::start(const ServingOptions& options, ServedContent content,
                                                Metrics& metrics) {
  auto state = std::make_unique<State>(options, std::move(content), metrics);
  return check_path_patterns(options.authorization.always_allow_paths)
      .and_then([&] { return state->load_authorities(); })
      .and_then([&] { return state->listen(); })
      .map([&] { return std::unique_ptr<Serving>(new Serving(std::move(state))); });
}

Serving::Serving(std::unique_ptr<State> state) : state_(std::move(state)) {}

Serving::~Serving() = default;

uint16_t Serving::port() const { return state_->server->port(); }

}  // namespace berth::live
