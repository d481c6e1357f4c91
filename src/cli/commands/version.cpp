#include <fmt/core.h>

#include "api/release.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/output.h"
#include "config/yaml_writer.h"
#include "input/json/json.h"

namespace berth::cli {
namespace {

constexpr std::string_view kKubernetesVersion = "1.34.3";

struct VersionFlags {
  std::string format = "text";
  bool client = false;  // there is no other version to print
};

std::string version_text(std::string_view format) {
  if (format == "text")
    return fmt::format("berth {}, which schedules as Kubernetes {}, and as any of 1.{} to {}\n",
                       BERTH_VERSION, kKubernetesVersion, kOldestRelease.minor_number, kNewestRelease.text());
  JsonWriter writer;
  writer.open_map().key("clientVersion").open_map().field("gitVersion", "v" BERTH_VERSION).close_map();
  const std::string json = writer.field("kubernetesVersion", kKubernetesVersion).close_map().take();
  return format == "json" ? json + "\n" : write_yaml(JsonParser().parse(json).value_or(Value()));
}

}  // namespace

std::string raw_version() {
  const std::vector<std::string_view> numbers = split(kKubernetesVersion, '.');
  return fmt::format("version.Info{{Major:\"{}\", Minor:\"{}\", GitVersion:\"v{}+berth-{}\"}}\n", numbers[0],
                     numbers[1], kKubernetesVersion, BERTH_VERSION);
}

Command version_command() {
  const auto flags = std::make_shared<VersionFlags>();
  return {.name = "version",
          .summary = "Print berth's version",
          .examples = {{"With the version of Kubernetes that it follows", "berth version"},
                       {"For a script", "berth version -o json"}},
          .flags = {output_flag(flags->format, {"text", "json", "yaml"}), {"--client", &flags->client}},
          .run = [flags] { return print(version_text(flags->format), Exit::AllWell); }};
}

}  // namespace berth::cli
