// Kubeconfigs, credentials and real sockets. TLS is tested in http2_test.cpp, and end to end.
#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <fstream>

#include "base/base64.h"
#include "client/blocking_client.h"
#include "client/credentials.h"
#include "client/kubeconfig.h"
#include "client/loopback_server.h"

namespace berth {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Access : testing::Test {
  Access() { EXPECT_NE(mkdtemp(folder.data()), nullptr); }
  ~Access() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = folder + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }
  std::string kubeconfig(const std::string& user,
                         const std::string& cluster = "server: https://127.0.0.1:1") const {
    return write("config",
                 "current-context: c\ncontexts: [{name: c, context: {cluster: k, user: u}}]\n"
                 "clusters: [{name: k, cluster: {" +
                     cluster + "}}]\nusers: [{name: u, user: {" + user + "}}]\n");
  }
  Result<ClusterAccess> load(const KubeconfigChoice& choice) { return load_kubeconfig(choice, environment); }
  std::shared_ptr<Credentials> credentials(const std::string& user) {
    return load({kubeconfig(user)}).value().endpoint.credentials;
  }
  std::shared_ptr<Credentials> plugin(const std::string& script) {
    return credentials(
        "exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, provideClusterInfo: true, "
        "env: [{name: WORD, value: hello}], args: [" +
        write("plugin.sh", "cd " + folder + "\n" + script) + "]}");
  }
  // The Authorization header, or what went wrong.
  static std::string header(Credentials& source, Duration when = 1h) {
    auto found = source.current(Instant(when));
    for (; found && !*found; found = source.current(Instant(when))) std::this_thread::sleep_for(1ms);
    return found ? (*found)->authorization : found.error().text();
  }

  std::string folder = std::filesystem::temp_directory_path() / "berth-access-XXXXXX";
  std::map<std::string, std::string> variables;
  Environment environment = [this](const char* name) { return variables[name]; };
};

TEST_F(Access, TheFirstFileOfKubeconfigWinsAndPathsAreItsOwn) {
  const std::string first =
      write("a/config", "current-context: one\nusers: [{name: u, user: {tokenFile: token}}]");
  write("a/token", "from-a\n");
  const std::string second = write("b/config", R"(
current-context: two
contexts:
- {name: one, context: {cluster: k, user: u, namespace: shop}}
- {name: two, context: {cluster: k}}
clusters: [{name: k, cluster: {server: "https://API.example/prefix/"}}]
users: [{name: u, user: {token: from-b}}])");
  variables["KUBECONFIG"] = folder + "/missing:" + first + "::" + second;
  const ClusterAccess access = load({}).value();
  EXPECT_EQ(access.endpoint.server, "https://api.example:443/prefix");
  EXPECT_EQ(access.default_namespace, "shop");
  EXPECT_EQ(header(*access.endpoint.credentials), "Bearer from-a");
  EXPECT_EQ(load({.context = "two"})->default_namespace, "default");
  EXPECT_EQ(load({.server = "other:6443"})->endpoint.server, "https://other:6443");
  EXPECT_THAT(load({.context = "twoo"}).error().text(),
              HasSubstr("no context \"twoo\"; did you mean \"two\"?"));
}

TEST_F(Access, AFaultyKubeconfigIsRefusedWithItsLineAndWithoutItsSecrets) {
  const std::string fine = "server: https://127.0.0.1:1";
  const std::vector<std::array<std::string, 3>> cases{
      {"", "server: ftp://x", "config:3: server: the address must start with"},
      {"", "", "config:3: server: the address has no valid host"},
      {"", fine + ", certificate-authority-data: '!'", "config:3: certificate-authority-data is not base64"},
      {"", fine + ", certificate-authority-data: aGk=", "config:3: the certificate authority holds no PEM"},
      {"", fine + ", certificate-authority: nowhere", "nowhere: cannot read it: No such file"},
      {"", fine + ", proxy-url: 'SECRET@x'", "config:3: proxy-url must start with"},
      {R"(token: "SECRET\r\nX: y")", fine, "config:4: the token holds a control character"},
      {R"(as: "a\nb")", fine, "config:4: a name to impersonate holds a control character"},
      {"client-key-data: aGk=", fine, "config:4: a client certificate and its key go together"},
      {"auth-provider: {name: oidc}", fine, "config:4: auth-provider is not supported"},
      {"exec: {command: x, apiVersion: v9}", fine, "config:4: exec.apiVersion must be"}};
  for (const auto& [user, cluster, expected] : cases) {
    const auto access = load({kubeconfig(user, cluster)});
    ASSERT_FALSE(access) << expected;
    EXPECT_THAT(access.error().text(), AllOf(HasSubstr(expected), Not(HasSubstr("SECRET"))));
  }
}

TEST_F(Access, ImpersonationAndPasswordsBecomeHeaders) {
  const Endpoint endpoint =
      load({kubeconfig("username: a, password: b, as: jo, as-groups: [x, z], as-user-extra: {a/b: [c]}")})
          ->endpoint;
  EXPECT_EQ(header(*endpoint.credentials), "Basic YTpi");
  EXPECT_THAT(endpoint.headers, ElementsAre("Impersonate-User: jo", "Impersonate-Group: x",
                                            "Impersonate-Group: z", "Impersonate-Extra-a%2Fb: c"));
}

TEST_F(Access, APodUsesItsServiceAccount) {
  variables = {{"KUBERNETES_SERVICE_HOST", "::1"}, {"KUBERNETES_SERVICE_PORT", "443"}};
  write("token", "mine");
  write("ca.crt", "authority");
  write("namespace", "kube-system");
  const ClusterAccess access = load_in_cluster(environment, folder).value();
  EXPECT_EQ(access.endpoint.server, "https://[::1]:443");
  EXPECT_EQ(access.endpoint.authority, "authority");
  EXPECT_EQ(access.default_namespace, "kube-system");
  EXPECT_EQ(header(*access.endpoint.credentials), "Bearer mine");
  variables["POD_NAMESPACE"] = "shop";
  EXPECT_EQ(load_in_cluster(environment, folder)->default_namespace, "shop");
}

TEST_F(Access, NoProxyCoversDomainsNetworksAndPorts) {
  variables = {{"https_proxy", "http://proxy:3128"},
               {"NO_PROXY", "corp.example, .sub.example,10.96.0.0/12,one:6443"}};
  const std::map<std::string, bool> proxied{
      {"corp.example", false},  {"a.corp.example", false}, {"xcorp.example", true}, {"sub.example", true},
      {"a.sub.example", false}, {"10.111.0.1", false},     {"10.112.0.1", true},    {"one:6443", false},
      {"one:443", true},        {"127.0.0.1", false},      {"[::1]:1", false},      {"http://plain", false}};
  for (const auto& [server, expected] : proxied) {
    EXPECT_EQ(!anonymous_endpoint(server, environment)->proxy.empty(), expected) << server;
  }
}

TEST_F(Access, ARotatedTokenIsPickedUpAndAHalfWrittenOneIsNot) {
  write("token", "one");
  const auto source = credentials("tokenFile: token");
  EXPECT_EQ(header(*source, 1h), "Bearer one");
  write("token", "");
  EXPECT_EQ(header(*source, 2h), "Bearer one");
  write("token", "two");
  source->refused(*source->current(Instant(2h)));
  EXPECT_EQ(header(*source, 2h + 1s), "Bearer two");
}

TEST_F(Access, ATokenStandsInUntilItsFileCanBeRead) {
  const auto source = credentials("token: inline, tokenFile: token");
  EXPECT_EQ(header(*source, 1h), "Bearer inline");
  const std::string file = write("token", "filed");
  EXPECT_EQ(header(*source, 2h), "Bearer filed");
  std::filesystem::remove(file);
  EXPECT_EQ(header(*source, 3h), "Bearer filed");
  EXPECT_THAT(load({kubeconfig("tokenFile: token")}).error().text(), HasSubstr("cannot read it"));
}

TEST_F(Access, AnotherServerIsNotAskedForTheEntrysName) {
  const std::string file = kubeconfig("", "server: https://127.0.0.1:1, tls-server-name: api");
  EXPECT_EQ(load({file})->endpoint.tls_server_name, "api");
  EXPECT_EQ(load({.file = file, .server = "127.0.0.1:2"})->endpoint.tls_server_name, "");
}

TEST_F(Access, APluginMayPrintYaml) {
  const auto source = plugin(R"sh(echo run >>runs; echo "apiVersion: client.authentication.k8s.io/v1
kind: ExecCredential
status:
  token: $WORD-$(wc -l <runs)
  expirationTimestamp: $(date -u -d '+1 hour' +%FT%TZ)")sh");
  EXPECT_EQ(header(*source, 1h), "Bearer hello-1");
  EXPECT_EQ(header(*source, 3h), "Bearer hello-2");
}

TEST_F(Access, RepliesComeInGzipUnlessTheKubeconfigDeclines) {
  const LoopbackServer server([](const std::string& head, size_t) {
    if (head.find("Accept-Encoding: gzip\r\n") == std::string::npos) return http_reply(200, "plain");
    return http_reply(200, decode_base64("H4sIAAAAAAACAytITM5OTQEAELT2IQYAAAA=").value(),
                      "Content-Encoding: gzip\r\n");
  });
  const auto body = [&](const std::string& more) {
    return BlockingClient(load({kubeconfig("", "server: " + server.url() + more)})->endpoint)
        .call({.path = "/"})
        .body;
  };
  EXPECT_EQ(body(""), "packed");
  EXPECT_EQ(body(", disable-compression: true"), "plain");
}

constexpr const char* kCountingPlugin = R"(
echo "$KUBERNETES_EXEC_INFO" | grep -q '"server":"https://127.0.0.1:1"' || exit 3
echo run >>runs
echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
  "status": {"token": "'$WORD-$(wc -l <runs)'", "expirationTimestamp": "'$(date -u -d '+1 hour' +%FT%TZ)'"}}')";

TEST_F(Access, APluginRunsAgainOnlyWhenItsTokenExpiresOrIsRefused) {
  const auto source = plugin(kCountingPlugin);
  EXPECT_EQ(header(*source, 1h), "Bearer hello-1");
  EXPECT_EQ(header(*source, 1h + 30min), "Bearer hello-1");
  EXPECT_EQ(header(*source, 3h), "Bearer hello-2");
  source->refused(*source->current(Instant(3h)));
  EXPECT_EQ(header(*source, 3h + 1s), "Bearer hello-3");
}

TEST_F(Access, ThreadsShareOneRunOfThePlugin) {
  const auto source = plugin(kCountingPlugin);
  std::vector<std::jthread> threads;
  for (int each = 0; each < 4; ++each)
    threads.emplace_back([&] { EXPECT_EQ(header(*source), "Bearer hello-1"); });
}

TEST_F(Access, AFailingPluginIsExplainedWithoutItsOutput) {
  EXPECT_EQ(header(*plugin("echo SECRET; exit 7")), "the credential plugin sh failed with exit code 7");
  EXPECT_EQ(header(*plugin("echo SECRET")),
            "the credential plugin sh did not print an object in JSON or YAML");
  EXPECT_EQ(header(*plugin("echo 'a: [SECRET'")),
            "the credential plugin sh did not print an object in JSON or YAML");
  EXPECT_THAT(header(*plugin("echo {}")), HasSubstr("did not print an ExecCredential"));
}

TEST_F(Access, AHangingPluginIsKilledWithItsCredentials) {
  EXPECT_EQ(plugin("exec sleep 3600")->current(Instant(1h)).value(), nullptr);
}

TEST_F(Access, CredentialsNeverGoOutInTheClear) {
  const LoopbackServer server([](const std::string& head, size_t) { return http_reply(200, head); });
  BlockingClient client(
      load({kubeconfig("token: SECRET, as: jo", "server: " + server.url() + "/prefix")})->endpoint);
  EXPECT_THAT(client.call({.path = "/x"}).body,
              AllOf(StartsWith("GET /prefix/x "), Not(HasSubstr("SECRET")), Not(HasSubstr("Impersonate"))));
}

TEST(Http, ASilentConnectionIsReplaced) {
  const LoopbackServer server([](const std::string& head, size_t) {
    return head.starts_with("GET /silent") ? "" : http_reply(200, "alive");
  });
  BlockingClient client({server.url()});
  EXPECT_THAT(client.call({.path = "/silent", .timeout = 200ms}).failure, HasSubstr("gone silent"));
  EXPECT_EQ(client.call({.path = "/"}).body, "alive");
}

TEST(Http, ALateRequestIsNotSent) {
  std::atomic<int> requests = 0;
  const LoopbackServer server(
      [&](const std::string&, size_t) { return http_reply(200, std::to_string(++requests)); });
  BlockingClient client({server.url()});
  EXPECT_TRUE(client.call({.method = Method::Post, .path = "/", .send_by = Instant()}).had_no_effect());
  EXPECT_EQ(client.call({.path = "/"}).body, "1");
}

TEST(Http, ReadingAClusterTellsForbiddenKindsFromMissingOnes) {
  std::atomic<bool> busy = true;
  const LoopbackServer server([&](const std::string& head, size_t) {
    if (busy.exchange(false)) return http_reply(429, "", "Retry-After: 1\r\n");
    if (head.starts_with("GET /api/v1/nodes")) return http_reply(403, "");
    if (head.starts_with("GET /api/v1/services")) return http_reply(500, R"({"message": "etcd is down"})");
    if (!head.starts_with("GET /api/v1/pods")) return http_reply(404, "");
    if (head.find("continue=more") == std::string::npos) {
      return http_reply(200,
                        R"({"metadata": {"resourceVersion": "1", "continue": "more"},
        "items": [{"metadata": {"name": "a"}, "spec": {"containers": [{"name": "c"}]}}]})");
    }
    return http_reply(
        200, R"({"metadata": {"resourceVersion": "1"}, "items": [{"metadata": {"name": "b"}, "spec": 1}]})");
  });
  const ClusterContents found =
      read_cluster({server.url()}, std::array{Kind::Pod, Kind::Node, Kind::ResourceClaim}).value();
  ASSERT_EQ(found.objects.size(), 1);
  ASSERT_EQ(found.undecodable.size(), 1);
  EXPECT_THAT(found.undecodable[0].cause, StartsWith("Pod default/b: spec"));
  EXPECT_THAT(found.forbidden, ElementsAre(Kind::Node));
  EXPECT_EQ(read_cluster({server.url()}, std::array{Kind::Service}).error().cause,
            "cannot list services at " + server.url() + ": etcd is down");
}

TEST(SystemLoop, RunsWhatOtherThreadsPost) {
  SystemLoop loop;
  int done = 0;
  std::vector<std::jthread> threads;
  for (int each = 0; each < 4; ++each) {
    threads.emplace_back([&] {
      for (int task = 0; task < 100; ++task) loop.post([&done] { ++done; });
    });
  }
  loop.run_until([&done] { return done >= 400; });
  EXPECT_EQ(done, 400);
}

}  // namespace
}  // namespace berth
