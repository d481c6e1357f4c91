#include <csignal>

#include "cli/commands.h"

int main(int argc, char** argv) {
  using namespace berth;
  std::signal(SIGPIPE, SIG_IGN);
  const Command root{
      .name = "berth",
      .summary = "A Kubernetes scheduler that can say why.",
      .subcommands = {explain_command(), simulate_command(), config_command(), version_command()},
  };
  return static_cast<int>(run_command(root, {argv + 1, argv + argc}));
}
