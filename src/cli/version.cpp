#include "base/json_writer.h"
#include "cli/commands.h"
#include "cli/output.h"

namespace berth {
namespace {

constexpr std::string_view kKubernetesVersion = "1.34.3";

std::string version_text(std::string_view format) {
  if (format != "json")
    return "berth " BERTH_VERSION ", which schedules as Kubernetes " + std::string(kKubernetesVersion) + "\n";
  JsonWriter json;
  json.open_map().key("clientVersion").open_map().field("gitVersion", "v" BERTH_VERSION).close_map();
  return json.field("kubernetesVersion", kKubernetesVersion).close_map().take() + "\n";
}

}  // namespace

Command version_command() {
  const auto format = std::make_shared<std::string>("text");
  return {.name = "version",
          .summary = "Print berth's version",
          .flags = {{"-o,--output", format.get(), "Output format", "FORMAT", {"text", "json"}}},
          .run = [format] { return print(version_text(*format), Exit::AllWell); }};
}

}  // namespace berth
