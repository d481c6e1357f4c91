// The endpoints, with a stand-in for the API server's reviews. tests/e2e has them against the real one.
#include "live/serving/serving.h"

#include <gmock/gmock.h>

#include <atomic>

#include "base/json_writer.h"
#include "client/credentials.h"
#include "client/system_loop.h"
#include "input/json/json.h"
#include "server/https_server.h"
#include "server/tls_peers.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// A token is its user's name, except that "forged" is nobody's. Only "monitor" may read, and only /metrics.
std::string review(Value spec) {
  JsonWriter json;
  json.open_map().key("status").open_map();
  if (const Value token = spec["token"]; !token.is_null()) {
    json.field("authenticated", token.text() != "forged");
    json.key("user").open_map().field("username", token).close_map();
  } else {
    const bool is_monitor = spec["user"].text() == "monitor";
    json.field("allowed", is_monitor && spec["nonResourceAttributes"]["path"].text() == "/metrics");
  }
  return json.close_map().close_map().take();
}

class Endpoints : public testing::Test {
 protected:
  Endpoints() {
    const PemFiles files = pki.issue("/CN=api", client_ca);
    const ListenOptions listen{.address = "127.0.0.1", .tls = {files.certificate, files.key}};
    api = HttpsServer::start(listen, [this](const HttpRequest& request, const Respond& respond) {
            respond(answer(request));
          }).value();
    options.authentication.api_server = options.authorization.api_server =
        Endpoint{.server = fmt::format("https://127.0.0.1:{}", api->port()),
                 .authority = *read_small_file(client_ca.certificate)};
  }

  HttpResponse answer(const HttpRequest& request) {
    if (api_is_broken) return {HttpStatus::InternalError, "{}"};
    if (request.method == "GET") return {HttpStatus::Ok, config_map()};
    ++reviews;
    const std::scoped_lock lock(mutex);
    last_review = request.body;
    return {HttpStatus::Ok, review(JsonParser().parse(request.body).value()["spec"])};
  }

  std::string config_map() const {
    JsonWriter json;
    json.open_map().key("data").open_map().field("client-ca-file", *read_small_file(client_ca.certificate));
    json.field("requestheader-client-ca-file", *read_small_file(proxy_ca.certificate));
    json.field("requestheader-allowed-names", R"(["proxy"])");
    json.field("requestheader-username-headers", R"(["X-User"])")
        .field("requestheader-group-headers", R"(["X-Group"])");
    return json.field("requestheader-extra-headers-prefix", R"(["X-Extra-"])").close_map().close_map().take();
  }

  Result<std::unique_ptr<Serving>> try_to_start() {
    const HealthCheck synced{"synced", [this] { return is_synced ? Result<>() : fail("still listing"); }};
    const HealthCheck election{"leaderElection", [] { return Result<>(); }};
    return Serving::start(options, {{election}, {election, synced}, [] { return R"({"a":1})"; }}, metrics);
  }

  RawResponse get(std::string_view target, std::string_view headers = "", const PemFiles& identity = {}) {
    if (!serving) serving = try_to_start().value();
    return TlsClient(serving->port(), identity).get(target, headers);
  }

  static std::string token(std::string_view text) {
    return fmt::format("Authorization: Bearer {}\r\n", text);
  }

  Pki pki;
  const PemFiles client_ca = pki.issue("/CN=clients");
  const PemFiles proxy_ca = pki.issue("/CN=proxies");
  const PemFiles root = pki.issue("/O=system:masters/CN=root", client_ca);
  std::atomic<bool> is_synced = true;
  std::atomic<bool> api_is_broken = false;
  std::atomic<int> reviews = 0;
  std::mutex mutex;
  std::string last_review;
  std::unique_ptr<HttpsServer> api;
  Metrics metrics;
  ServingOptions options{.listen = {.address = "127.0.0.1"},
                         .authentication = {.token_ttl = 1h},
                         .authorization = {.authorized_ttl = 1h, .unauthorized_ttl = 1h}};
  std::unique_ptr<Serving> serving;
};

TEST_F(Endpoints, ProbesAnswerAnyoneEvenWhileTheApiServerIsBroken) {
  api_is_broken = true;
  for (const char* path : {"/healthz", "/livez", "/readyz"}) EXPECT_EQ(get(path).body, "ok") << path;
  EXPECT_EQ(get("/livez?verbose").body, "[+]ping ok\nlivez check passed\n");
  EXPECT_EQ(get("/readyz?verbose&exclude=synced&exclude=foo").body,
            "[+]leaderElection ok\n[+]synced excluded: ok\n"
            "warn: some health checks cannot be excluded: no matches for \"foo\"\nreadyz check passed\n");
}

TEST_F(Endpoints, ALargeBodyIsRefusedUnread) {
  const RawResponse response = get("/healthz", "Content-Length: 4097\r\n");
  EXPECT_EQ(response.status, 413);
  EXPECT_EQ(response.body, "the body is larger than 4096 bytes\n");
}

TEST_F(Endpoints, AFailedCheckIsNamedToAnyoneAndExplainedOnlyToTheAuthorized) {
  is_synced = false;
  const RawResponse response = get("/readyz");
  EXPECT_EQ(response.status, 500);
  EXPECT_EQ(response.body, "[+]leaderElection ok\n[-]synced failed: reason withheld\nreadyz check failed\n");
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_EQ(get("/readyz/synced").status, 403);
  EXPECT_EQ(get("/readyz/synced", "", root).body, "internal server error: still listing\n");
  EXPECT_THAT(get("/metrics/slis", "", root).body,
              HasSubstr(R"(kubernetes_healthcheck{name="synced",type="readyz"} 0)"));
}

TEST_F(Endpoints, EachCallerGetsWhatItsProofEarns) {
  const PemFiles proxy = pki.issue("/CN=proxy", proxy_ca);
  const std::string as_monitor = "X-User: monitor\r\n";
  struct Case {
    std::string who;
    int status;
    std::string headers;
    PemFiles identity;
  };
  const std::vector<Case> cases = {
      {"anonymous", 403},
      {"a token with the right", 200, token("monitor")},
      {"a token without it", 403, token("stranger")},
      {"an unknown token", 401, token("forged")},
      {"a certificate with the right", 200, "", pki.issue("/CN=monitor", client_ca)},
      {"a certificate without it", 403, "", pki.issue("/CN=stranger", client_ca)},
      {"system:masters", 200, "", root},
      {"a self-made certificate", 401, "", pki.issue("/O=system:masters/CN=root")},
      {"an unknown certificate and a good token", 200, token("monitor"), pki.issue("/CN=x")},
      {"the front proxy", 200, as_monitor, proxy},
      {"the front proxy naming nobody", 401, "", proxy},
      {"another name of the proxies' authority", 401, as_monitor, pki.issue("/CN=other", proxy_ca)},
      {"a proxy's headers alone", 403, as_monitor + "X-Group: system:masters\r\n"},
      {"a proxy's headers and name from a client", 403, as_monitor, pki.issue("/CN=proxy", client_ca)},
  };
  for (const Case& call : cases)
    EXPECT_EQ(get("/metrics", call.headers, call.identity).status, call.status) << call.who;
}

TEST_F(Endpoints, TheReviewCarriesAllThatIsKnownOfTheCaller) {
  const RawResponse response = get("/a%22b", "X-User: ann\r\nX-Group: dev\r\nX-Extra-Team%2fId: 7\r\n",
                                   pki.issue("/CN=proxy", proxy_ca));
  EXPECT_THAT(response.body, HasSubstr(R"("forbidden: User \"ann\" cannot get path \"/a\"b\"")"));
  const std::scoped_lock lock(mutex);
  EXPECT_THAT(
      last_review,
      HasSubstr(R"("user":"ann","uid":"","groups":["dev","system:authenticated"],)"
                R"("extra":{"team/id":["7"]},"nonResourceAttributes":{"verb":"get","path":"/a\"b"})"));
}

TEST_F(Endpoints, AnAnswerIsReusedForItsOwnQuestionOnly) {
  for (int i = 0; i < 3; ++i) EXPECT_EQ(get("/metrics", token("monitor")).status, 200);
  EXPECT_EQ(reviews, 2);
  EXPECT_EQ(get("/configz", token("monitor")).status, 403);
}

TEST_F(Endpoints, OnceAnAnswerHasExpiredABrokenApiServerLetsNobodyIn) {
  options.authentication.token_ttl = options.authorization.authorized_ttl = 0s;
  const PemFiles monitor = pki.issue("/CN=monitor", client_ca);
  for (const bool broken : {false, true, false}) {
    api_is_broken = broken;
    EXPECT_EQ(get("/metrics", token("monitor")).status, broken ? 401 : 200);
    EXPECT_EQ(get("/metrics", "", monitor).status, broken ? 500 : 200);
  }
}

TEST_F(Endpoints, WithNoApiServerOnlyTheFlagsOpenAnything) {
  options.authentication = {.client_ca_file = client_ca.certificate};
  options.authorization = {.always_allow_paths = {"/readyz/*", "metrics"}};
  EXPECT_EQ(get("/metrics").status, 200);
  EXPECT_EQ(get("/readyz/synced").status, 200);
  EXPECT_EQ(get("/readyz/../configz").status, 404);
  EXPECT_EQ(get("/metrics/slis").status, 403);
  EXPECT_EQ(get("/configz", token("monitor")).status, 403);
  EXPECT_EQ(get("/configz", "", root).body, R"({"componentconfig":{"a":1}})");
  EXPECT_EQ(get("/", "", root).status, 404);

  std::filesystem::rename(pki.issue("/CN=successor").certificate, client_ca.certificate);
  EXPECT_EQ(get("/configz", "", root).status, 401);
}

TEST_F(Endpoints, BadSettingsStopItFromStarting) {
  const auto complaint = [this] { return try_to_start().error().text(); };
  api_is_broken = true;
  options.authentication.tolerate_lookup_failure = false;
  EXPECT_THAT(complaint(), HasSubstr("cannot look up the cluster's authentication settings"));
  options.authentication.client_ca_file = root.key;
  EXPECT_EQ(complaint(), root.key + ": holds no PEM certificate");
  options.authorization.always_allow_paths = {"/*/x"};
  EXPECT_THAT(complaint(), HasSubstr("only at its end"));
}

TEST(Metrics, HaveUpstreamsNamesLabelsAndBuckets) {
  Metrics metrics;
  metrics.attempt_ended("default-scheduler", AttemptResult::Scheduled, 1500us);
  metrics.attempt_ended("default-scheduler", AttemptResult::Scheduled, 20s);
  metrics.attempt_ended("a\"b", AttemptResult::Error, 1us);
  metrics.extension_point_ran("p", "Filter", "Success", 1us);
  metrics.pod_scheduled(16, 1s);
  metrics.pod_queued(PodQueue::Backoff, "NodeAdd");
  metrics.set_pending_pods(PodQueue::Gated, 3);
  metrics.victims_chosen(64);
  metrics.request_ended({Method::Post, "api:443", 0, std::nullopt, 0, 0});
  metrics.set_leading("kube-scheduler", true);
  metrics.config_reload_failed();
  const std::string text = metrics.text();
  for (
      const char* line : {
          R"(scheduler_schedule_attempts_total{profile="default-scheduler",result="scheduled"} 2)",
          R"(scheduler_schedule_attempts_total{profile="a\"b",result="error"} 1)",
          R"(_attempt_duration_seconds_bucket{profile="default-scheduler",result="scheduled",le="0.001"} 0)",
          R"(_attempt_duration_seconds_bucket{profile="default-scheduler",result="scheduled",le="16.384"} 1)",
          R"(_point_duration_seconds_bucket{extension_point="Filter",profile="p",status="Success",le="0.0001"} 1)",
          R"(_point_duration_seconds_bucket{extension_point="Filter",profile="p",status="Success",le="0.2048"} 1)",
          R"(scheduler_pod_scheduling_attempts_bucket{le="16"} 1)",
          R"(scheduler_pod_scheduling_sli_duration_seconds_bucket{attempts="15+",le="5242.88"} 1)",
          R"(scheduler_queue_incoming_pods_total{event="NodeAdd",queue="backoff"} 1)",
          R"(scheduler_pending_pods{queue="active"} 0)",
          R"(scheduler_pending_pods{queue="gated"} 3)",
          R"(scheduler_preemption_attempts_total 0)",
          R"(scheduler_preemption_victims_bucket{le="64"} 1)",
          R"(rest_client_requests_total{code="<error>",host="api:443",method="POST"} 1)",
          R"(leader_election_master_status{name="kube-scheduler"} 1)",
          R"(berth_config_reload_failures_total 1)",
          R"(# TYPE process_cpu_seconds_total counter)",
          R"(# TYPE process_resident_memory_bytes gauge)",
          R"(# TYPE process_open_fds gauge)",
      }) {
    EXPECT_THAT(text, HasSubstr(std::string(line) + "\n"));
  }
}

}  // namespace
}  // namespace berth
