#include "cli/ending.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "cli/output.h"

namespace berth {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

void end_by_signal(int number) {
  constexpr int kShellsOffset = 128;
  if (const char* path = unfinished_file.load()) unlink(path);
  restore_terminal();
  // A shell stops its script only if the program died of the signal.
  raise(number);
  // The first process of a container outlives that.
  _exit(kShellsOffset + number);
}

// Otherwise the next file to be opened would take a closed stream's place. Using the stream still fails.
void hold_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

void prepare_for_ending() {
  hold_standard_descriptors();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    // As under nohup.
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) continue;
    action.sa_handler = end_by_signal;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_NODEFER);
    sigaction(number, &action, nullptr);
  }
}

RemovedOnSignal::RemovedOnSignal(const std::string& path) { unfinished_file = path.c_str(); }

RemovedOnSignal::~RemovedOnSignal() { unfinished_file = nullptr; }

}  // namespace berth
