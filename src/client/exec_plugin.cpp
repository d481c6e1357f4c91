#include "client/exec_plugin.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <thread>

#include "base/json_writer.h"
#include "input/documents.h"

namespace berth::client {
namespace {

using namespace std::chrono_literals;

constexpr auto kTimeLimit = 2min;
constexpr auto kPollEvery = 10ms;
constexpr size_t kLargestOutput = size_t{1} << 20U;

std::vector<std::string> environment_for(const ExecPlugin& plugin) {
  JsonWriter info;
  info.open_map().field("apiVersion", plugin.api_version).field("kind", "ExecCredential");
  info.key("spec").open_map().field("interactive", plugin.interactive);
  if (!plugin.cluster.empty()) info.key("cluster").raw(plugin.cluster);
  std::vector<std::string> variables{"KUBERNETES_EXEC_INFO=" + info.close_map().close_map().take()};
  const auto add_if_new = [&variables](std::string_view variable) {
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(variables, [name](const std::string& each) { return each.starts_with(name); })) {
      variables.emplace_back(variable);
    }
  };
  std::for_each(plugin.environment.rbegin(), plugin.environment.rend(), add_if_new);
  for (char** variable = environ; *variable != nullptr; ++variable) add_if_new(*variable);
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Result<pid_t> spawn(const ExecPlugin& plugin, int output) {
  std::vector<std::string> arguments = plugin.arguments;
  arguments.insert(arguments.begin(), plugin.command);
  std::vector<std::string> variables = environment_for(plugin);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!plugin.interactive) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  // The signals that we block or ignore are our own affair.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, plugin.command.c_str(), &actions, &attributes,
                                 pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return child;
  const std::string hint = plugin.install_hint.empty() ? "" : ". " + plugin.install_hint;
  return fail("cannot be run: " + std::generic_category().message(error) + hint);
}

// What is ready within kPollEvery.
std::string read_some(int input) {
  constexpr size_t kBlock = 65536;
  pollfd ready{.fd = input, .events = POLLIN};
  if (poll(&ready, 1, kPollEvery.count()) <= 0) return {};
  std::string block(kBlock, '\0');
  block.resize(static_cast<size_t>(std::max<ssize_t>(read(input, block.data(), block.size()), 0)));
  return block;
}

Result<std::string> collect(pid_t child, int input, bool patient, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + kTimeLimit;
  std::string output;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    output += read_some(input);
    const bool late = !patient && std::chrono::steady_clock::now() > deadline;
    if (!late && !stop.stop_requested() && output.size() <= kLargestOutput) continue;
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    return fail(output.size() > kLargestOutput ? "printed too much" : "did not finish in time");
  }
  if (!WIFEXITED(status)) return fail(fmt::format("was ended by signal {}", WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return fail(fmt::format("failed with exit code {}", WEXITSTATUS(status)));
  return output + read_some(input);
}

Result<ExecCredential> interpret(const ExecPlugin& plugin, const std::string& output) {
  // The parser's own message could quote a secret.
  const auto documents = parse_documents(output, plugin.command);
  if (!documents || documents->empty() || !documents->front().root().is_map())
    return fail("did not print an object in JSON or YAML");
  const Value root = documents->front().root();
  if (root["kind"].text() != "ExecCredential" || root["apiVersion"].text() != plugin.api_version) {
    return fail("did not print an ExecCredential of " + plugin.api_version);
  }
  const Value status = root["status"];
  ExecCredential answer{{.certificate = std::string(status["clientCertificateData"].text()),
                         .key = std::string(status["clientKeyData"].text())}};
  if (const auto token = status["token"].text(); !token.empty()) {
    answer.credential.authorization = fmt::format("Bearer {}", token);
  }
  if (answer.credential == Credential{}) return fail("printed neither a token nor a certificate");
  if (const auto usable = answer.credential.check(); !usable)
    return fail("is at fault: " + usable.error().cause);
  if (const Value expiry = status["expirationTimestamp"]; !expiry.is_null()) {
    answer.expires = parse_time(expiry.text());
    if (!answer.expires) return fail("printed an expirationTimestamp that is not a time");
  }
  return answer;
}

}  // namespace

Result<ExecCredential> run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return fail("out of file descriptors");
  // Our copy of the writing end stays open, so that poll() waits instead of reporting a hang-up.
  auto answer = spawn(plugin, ends[1])
                    .and_then([&](pid_t child) { return collect(child, ends[0], plugin.interactive, stop); })
                    .and_then([&](const std::string& output) { return interpret(plugin, output); });
  for (const int end : ends) close(end);
  if (!answer) return fail(fmt::format("the credential plugin {} {}", plugin.command, answer.error().cause));
  return answer;
}

}  // namespace berth::client
