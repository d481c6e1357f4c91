#include "verify/verify.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/named_release.h"
#include "cli/output.h"
#include "cli/profiles.h"
#include "client/kubeconfig.h"
#include "report/html/html_page.h"
#include "report/verify_report.h"
#include "verify/cleanup.h"

namespace berth::cli {
namespace {

struct VerifyFlags {
  std::string kubeconfig;
  std::string context;
  std::string scheduler_name;
  std::string node_selector;
  std::vector<std::string> only;
  bool list = false;
  bool yes = false;
  bool cleanup = false;
  std::string image = "registry.k8s.io/pause:3.10";
  std::string timeout = "30s";
  std::string output = "text";
  ProfileFlags profiles;
};

void tell_progress(const std::string& line) { std::fputs((printable(line) + "\n").c_str(), stderr); }

// With no configuration, the scheduler is taken for a stock one.
Result<Configuration> believed_config(const VerifyFlags& flags) {
  ProfileFlags given = flags.profiles;
  given.config.stock |= given.config.config_file.empty() && given.config.policy_file.empty();
  given.config.release_may_change = true;
  return load_config(given);
}

Result<ProfilePlan> believed_profile(const VerifyFlags& flags, const Configuration& config) {
  const auto named = std::ranges::find(config.plans, flags.scheduler_name, &ProfilePlan::scheduler_name);
  if (named != config.plans.end()) return *named;
  ProfilePlan first = config.plans.front();
  if (flags.scheduler_name.empty()) return first;
  if (config.plans.size() > 1 || first.scheduler_name != kDefaultScheduler)
    return fail("the configuration has no profile named " + flags.scheduler_name,
                {flags.profiles.config.config_file});
  first.scheduler_name = flags.scheduler_name;
  return first;
}

std::vector<std::string> names_in(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    if (list.empty()) names.emplace_back();
    for (const std::string_view name : split(list, ',')) names.emplace_back(trim(name));
  }
  return names;
}

// An answer may be piped in, but a script that forgot --yes must not hang.
Result<> ask_leave() {
  constexpr int kPipePatienceMs = 2000;
  std::fputs("Go ahead? [y/N] ", stderr);
  pollfd input{STDIN_FILENO, POLLIN};
  std::array<char, 16> line{};
  if ((isatty(STDIN_FILENO) == 0 && poll(&input, 1, kPipePatienceMs) <= 0) ||
      std::fgets(line.data(), line.size(), stdin) == nullptr) {
    std::fputs("\n", stderr);
    return fail("nothing was changed, as there was no answer; scripts can give --yes");
  }
  const std::string answer = lower_case(trim(line.data()));
  if (answer != "y" && answer != "yes") return fail("nothing was changed");
  return {};
}

std::string verify_report(const Verification& found, std::string_view format, const NamedRelease& named) {
  if (format == "text") return named.in_text(verify_text(found, output_palette()));
  if (format == "json") return named.in_json(verify_json(found));
  const std::vector<Remark> remarks = verify_remarks(found);
  if (format != "html") return ci_report(format, "berth verify", remarks);
  return html_page({.command = "verify",
                    .json = named.in_json(verify_json(found)),
                    .text = named.in_text(verify_text(found)),
                    .remarks = remarks});
}

Result<Endpoint> endpoint_to_verify(const VerifyFlags& flags) {
  return load_kubeconfig({.file = flags.kubeconfig, .context = flags.context, .interactive = true})
      .map([](const ClusterAccess& access) { return access.endpoint; });
}

Result<Exit> run_cleanup(const VerifyFlags& flags) {
  const Result<CleanedUp> done = endpoint_to_verify(flags).and_then(clean_up_cluster);
  if (!done) return fail(done.error());
  for (const Error& error : done->errors) print_error(error);
  return print(flags.output == "json" ? cleanup_json(*done) : cleanup_text(*done),
               done->errors.empty() ? Exit::AllWell : Exit::NoAnswer);
}

Result<Exit> run_plan(const VerifyPlan& plan, const VerifyFlags& flags) {
  std::fputs(verify_plan_text(plan).c_str(), stderr);
  if (const Result<> leave = flags.yes ? Result<>() : ask_leave(); !leave) return fail(leave.error());
  const Result<Verification> found = run_scenarios(plan, tell_progress);
  if (!found) return fail(found.error());
  for (const Error& error : found->leftovers) print_error({error.cause + "; run berth verify --cleanup"});
  const bool is_whole = found->count(Conformance::Inconclusive) == 0 && found->leftovers.empty();
  const Exit exit = found->count(Conformance::Failed) > 0 ? Exit::BadNews
                    : is_whole                            ? Exit::AllWell
                                                          : Exit::NoAnswer;
  return print(verify_report(*found, flags.output, {plan.options.features.release()}), exit);
}

Result<Exit> run_verify(const VerifyFlags& flags) {
  if (flags.cleanup && (flags.list || !flags.only.empty()))
    return fail("--cleanup goes with neither --list nor --only");
  if ((flags.cleanup || flags.list) && flags.output != "text" && flags.output != "json")
    return fail("--list and --cleanup print text or json");
  if (flags.cleanup) return run_cleanup(flags);
  const std::optional<Duration> timeout = parse_duration(flags.timeout);
  if (!timeout || *timeout <= Duration()) return fail("--timeout takes a positive duration, such as 30s");
  Result<Configuration> config = believed_config(flags);
  if (!config) return fail(config.error());
  const Result<ProfilePlan> profile = believed_profile(flags, *config);
  if (!profile) return fail(profile.error());
  const Result<std::vector<PlannedScenario>> chosen = choose_scenarios(names_in(flags.only), *profile);
  if (!chosen) return fail(chosen.error());
  if (flags.list)
    return print(flags.output == "json" ? scenario_list_json(*chosen) : scenario_list_text(*chosen),
                 Exit::AllWell);

  const Result<Endpoint> endpoint = endpoint_to_verify(flags);
  if (!endpoint) return fail(endpoint.error());
  follow_server(*config, *endpoint);
  return plan_verification({*endpoint, flags.node_selector, flags.image, *timeout,
                            believed_profile(flags, *config).value(), config->features},
                           *chosen)
      .and_then([&](const VerifyPlan& plan) { return run_plan(plan, flags); });
}

}  // namespace

Command verify_command() {
  const auto flags = std::make_shared<VerifyFlags>();
  Command command{
      .name = "verify",
      .summary = "Run conformance scenarios against a live cluster's scheduler",
      .details =
          "It makes pods in a namespace of its own and marks some nodes, and then undoes both. It shows its "
          "plan and asks first. The exit code is 1 if a scenario fails, and otherwise 2 if one could not "
          "tell.",
      .examples = {{"List the scenarios", "berth verify --list"},
                   {"Run them on some of the nodes", "berth verify --node-selector pool=test"},
                   {"Run one from a script", "berth verify --yes --only taints -o junit"}},
      .flags = {{"--scheduler-name", &flags->scheduler_name,
                 "The scheduler to test (default default-scheduler, or --config's first)", "NAME"},
                {"--node-selector", &flags->node_selector,
                 "A label selector for the nodes that it may use (default all)", "SELECTOR"},
                {"--only", &flags->only, "Run only this scenario", "NAME"},
                {"--list", &flags->list, "List the scenarios"},
                {"-y,--yes", &flags->yes, "Do not ask before changing the cluster"},
                {"--cleanup", &flags->cleanup, "Remove what a run that crashed has left"},
                {"--image", &flags->image,
                 "The pods' image, which need never start (default " + flags->image + ")", "IMAGE"},
                {"--timeout", &flags->timeout, "How long the scheduler may take over a pod (default 30s)",
                 "DURATION"},
                output_flag(flags->output, {"text", "json", "html", "junit", "sarif", "github"})},
      .run = [flags] { return run_verify(*flags); }};
  add_kubeconfig_flags(command.flags, flags->kubeconfig, flags->context);
  add_flags(command.flags, flags->profiles.describe());
  return command;
}

}  // namespace berth::cli
