#include "cli/common_flags.h"

namespace berth::cli {

void add_flags(std::vector<Flag>& flags, std::vector<Flag> more, std::string_view heading) {
  for (Flag& flag : more) {
    if (!heading.empty()) flag.heading = heading;
    flags.push_back(std::move(flag));
  }
}

void add_kubeconfig_flags(std::vector<Flag>& flags, std::string& file, std::string& context) {
  add_flags(
      flags,
      {{"--kubeconfig", &file, "The kubeconfig to use (default $KUBECONFIG, or ~/.kube/config)", "FILE"},
       {"--context", &context, "The kubeconfig's context to use (default its current one)", "NAME"}},
      "A live cluster");
}

Flag output_flag(std::string& format, std::vector<std::string> formats) {
  return {"-o,--output", &format, "The output's format (default " + formats.front() + ")", "FORMAT",
          std::move(formats)};
}

}  // namespace berth::cli
