#ifdef BERTH_MIMALLOC
#include "cli/allocator.h"
#endif
#include "cli/commands.h"
#include "cli/ending.h"

int main(int argc, char** argv) {
  using namespace berth::cli;
  prepare_for_ending();
  Command root{
      .name = "berth",
      .summary = "A Kubernetes scheduler that can say why",
      .details =
          "run is the scheduler. check, explain, simulate, capacity, audit and plan ask the same engine "
          "about a "
          "dump given with -c, or else about your kubeconfig's cluster, which they never change. The exit "
          "code is 0 if all is well, 1 for bad news, and 2 if there is no answer.",
      .examples = {{"Why are my pods Pending?", "berth explain"},
                   {"Will this run, if I apply it?", "berth check -f app.yaml"},
                   {"What would a drain do to the cluster in this dump?",
                    "berth simulate -c cluster.yaml --drain node-a"}},
  };
  root.subcommands = {check_command(),         explain_command(), simulate_command(), capacity_command(),
                      audit_command(),         plan_command(),    snapshot_command(), shadow_command(),
                      run_scheduler_command(), webhook_command(), verify_command(),   config_command(),
                      completion_command(),    version_command(), help_command(root)};

  // Through a link, berth stands in for kube-scheduler, or is a plugin of kubectl.
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string_view path = argv[0];
  const std::string_view program = path.substr(path.rfind('/') + 1);
  if (program == "kube-scheduler") arguments.insert(arguments.begin(), "run");
  if (program == "kubectl_complete-berth") arguments.insert(arguments.begin(), "__complete");
  if (arguments == std::vector<std::string>{"--version"}) arguments = {"version"};
  if (arguments == std::vector<std::string>{"--version=raw"}) arguments.insert(arguments.begin(), "run");
  if (program == "kubectl-berth") root.name = "kubectl berth";
#ifdef BERTH_MIMALLOC
  set_up_allocator(arguments.empty() ? "" : arguments.front());
#endif
  return static_cast<int>(run_command(root, arguments));
}
