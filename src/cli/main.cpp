#ifdef BERTH_MIMALLOC
#include <mimalloc.h>
#include <sys/mman.h>

#include <cerrno>
#endif

#include "base/text.h"
#include "cli/commands.h"
#include "cli/ending.h"

namespace {

// A command that loads a cluster and ends takes its memory in huge pages, which spares it most page faults.
// One that stays keeps the small ones, and the smaller footprint. A kernel may decline, and nothing depends
// on it.
void prefer_huge_pages([[maybe_unused]] std::string_view command) {
#ifdef BERTH_MIMALLOC
  if (!berth::base::is_listed(command, "check explain simulate capacity audit plan")) return;
  // mimalloc's own option would also take from the host's hugetlb pool, which kills a container without a
  // share.
  constexpr size_t kSegment = size_t{32} << 20U;
  char* in_first_segment = reinterpret_cast<char*>(mi_malloc(1));
  madvise(in_first_segment - reinterpret_cast<uintptr_t>(in_first_segment) % kSegment, kSegment,
          MADV_HUGEPAGE);
  mi_free(in_first_segment);
  // Only addresses. Once they are used up, it asks the kernel again.
  constexpr size_t kArena = size_t{16} << 30U;
  void* arena =
      mmap(nullptr, kArena, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED) return;
  madvise(arena, kArena, MADV_HUGEPAGE);
  char* first = static_cast<char*>(arena) + kSegment - reinterpret_cast<uintptr_t>(arena) % kSegment;
  mi_manage_os_memory(first, kArena - kSegment, /*is_committed=*/true, /*is_large=*/false, /*is_zero=*/true,
                      -1);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  using namespace berth::cli;
  prepare_for_ending();
#ifdef BERTH_MIMALLOC
  // Its operator new would abort. This also covers the C libraries, which might blame the input.
  mi_register_error(
      [](int code, void* /*unused*/) {
        if (code == ENOMEM) end_for_lack_of_memory();
      },
      nullptr);
#endif
  prefer_huge_pages(argc > 1 ? argv[1] : "");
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
  return static_cast<int>(run_command(root, arguments));
}
