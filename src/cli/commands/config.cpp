#include <fmt/core.h>

#include <cstdio>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/commands/config_text.h"
#include "cli/common_flags.h"
#include "cli/output.h"
#include "cli/profiles.h"
#include "config/effective.h"
#include "config/policy/convert.h"
#include "live/extenders/extender.h"
#include "report/text/page.h"

namespace berth::cli {
namespace {

struct ConfigCommandFlags {
  std::string file;
  std::string output = "text";
  ProfileFlags profiles;
};

Result<Configuration> load_named_config(ConfigCommandFlags flags) {
  ConfigFlags& config = flags.profiles.config;
  if (!flags.file.empty() && !config.config_file.empty()) return fail("give FILE or --config, not both");
  if (!flags.file.empty()) config.config_file = flags.file;
  Result<Configuration> loaded = load_config(flags.profiles);
  if (loaded) warn_of_release(loaded->features.release());
  return loaded;
}

Result<Exit> check_config(const ConfigCommandFlags& flags) {
  const ConfigFlags& given = flags.profiles.config;
  if (flags.file.empty() && given.config_file.empty() && given.policy_file.empty() &&
      given.feature_gates.empty()) {
    return fail("nothing to check; give a FILE");
  }
  const Result<Configuration> config = load_named_config(flags);
  if (!config) return fail(config.error());
  for (const ExtenderSettings& extender : config->extenders) {
    if (const Result<ExtenderAccess> opened = open_extender(extender); !opened) return fail(opened.error());
  }
  return print(fmt::format("The configuration is valid: {}, {}, {}.\n",
                           counted(std::ssize(config->profiles), "profile"),
                           counted(std::ssize(config->extenders), "extender"),
                           counted(std::ssize(config->warnings), "warning")),
               Exit::AllWell);
}

Result<Exit> show_config(const ConfigCommandFlags& flags) {
  const Result<Configuration> config = load_named_config(flags);
  if (!config) return fail(config.error());
  const std::string json = effective_json(*config);
  return print(flags.output == "json" ? json + "\n" : effective_text(json), Exit::AllWell);
}

// A gate that is off is no obstacle here: the changes name the flag.
Result<Exit> convert_config(ConfigCommandFlags flags) {
  flags.profiles.config.stock = true;
  for (const PluginInfo& plugin : all_plugins()) {
    if (plugin.needs)
      flags.profiles.config.feature_gates.push_back(fmt::format("{}=true", gate_of(*plugin.needs)));
  }
  const Result<Conversion> conversion = load_named_config(flags).and_then(convert_policy);
  if (!conversion) return fail(conversion.error());
  Page page;
  page.line("What changes in meaning:");
  for (const std::string& change : conversion->changes) page.paragraph("- " + change, 0, 2);
  std::fputs(page.take().c_str(), stderr);
  return print(conversion->yaml, Exit::AllWell);
}

Command config_verb(Command command, const std::function<Result<Exit>(const ConfigCommandFlags&)>& run) {
  const auto flags = std::make_shared<ConfigCommandFlags>();
  command.flags = flags->profiles.describe();
  command.flags.push_back(
      {"FILE", &flags->file, "A KubeSchedulerConfiguration, a Policy or OpenShift's Scheduler"});
  if (command.name == "show") command.flags.push_back(output_flag(flags->output, {"text", "json"}));
  command.run = [flags, run] { return run(*flags); };
  return command;
}

}  // namespace

Command config_command() {
  return {
      .name = "config",
      .summary = "Check, show or convert a scheduler configuration",
      .examples = {{"Check a configuration", "berth config check scheduler.yaml"},
                   {"Show the defaults", "berth config show"},
                   {"Convert a Policy", "berth config convert scheduler.json > scheduler.yaml"}},
      .subcommands = {
          config_verb(
              {.name = "check",
               .summary = "List every error in a configuration",
               .details = "The exit code is 2 if there is one.",
               .examples =
                   {{"Check a configuration", "berth config check scheduler.yaml"},
                    {"Check a Policy that needs a gate",
                     "berth config check policy.json --feature-gates=ResourceLimitsPriorityFunction=true"}}},
              check_config),
          config_verb(
              {.name = "show",
               .summary = "Print the plugins, weights and arguments in force, and where each came from",
               .examples = {{"Show the defaults", "berth config show"},
                            {"Show what a file comes to, for a script",
                             "berth config show scheduler.yaml -o json"}}},
              show_config),
          config_verb(
              {.name = "convert",
               .summary = "Turn a legacy Policy into a KubeSchedulerConfiguration",
               .details = "What changes in meaning is listed on standard error.",
               .examples = {{"Convert a Policy", "berth config convert scheduler.json > scheduler.yaml"}}},
              convert_config),
      }};
}

}  // namespace berth::cli
