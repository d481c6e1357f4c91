#include <csignal>

#include "cli/commands.h"

int main(int argc, char** argv) {
  using namespace berth;
  std::signal(SIGPIPE, SIG_IGN);
  const Command root{
      .name = "berth",
      .summary = "A Kubernetes scheduler that can say why.",
      .subcommands = {check_command(), explain_command(), run_scheduler_command(), simulate_command(),
                      capacity_command(), audit_command(), snapshot_command(), webhook_command(),
                      verify_command(), config_command(), version_command()},
  };
  std::vector<std::string> arguments(argv + 1, argv + argc);
  // Through a link of that name, berth stands in for kube-scheduler.
  const std::string_view program = argv[0];
  if (program.substr(program.rfind('/') + 1) == "kube-scheduler") arguments.insert(arguments.begin(), "run");
  return static_cast<int>(run_command(root, arguments));
}
