#include "cli/ending.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <exception>
#include <new>
#include <system_error>
#include <tuple>

#include "cli/output.h"
#include "cluster/work_meter.h"

namespace berth::cli {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

std::terminate_handler usual_terminate = nullptr;

void tidy_up() {
  if (const char* path = unfinished_file.load()) unlink(path);
  restore_terminal();
}

[[noreturn]] void end_with_no_answer(std::string_view message) {
  static std::atomic_flag is_ending;
  // Another thread has come first, and will end this one too.
  while (is_ending.test_and_set()) pause();
  tidy_up();
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::NoAnswer));
}

// Any other exception that nothing catches is a bug, and aborts.
void end_by_exception() {
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    end_for_lack_of_memory();
  } catch (const OutOfSteps& error) {
    end_with_no_answer("berth: " + std::string(error.what()) + "\n");
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again)
      end_with_no_answer("berth: cannot start a thread: out of memory, or past the limit on processes\n");
  } catch (...) {
    usual_terminate();
  }
  usual_terminate();
}

void end_by_signal(int number) {
  constexpr int kShellsOffset = 128;
  tidy_up();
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
  usual_terminate = std::set_terminate(end_by_exception);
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

void end_for_lack_of_memory() {
  end_with_no_answer("berth: out of memory; allow it more, or give it less input\n");
}

RemovedOnSignal::RemovedOnSignal(const std::string& path) { unfinished_file = path.c_str(); }

RemovedOnSignal::~RemovedOnSignal() { unfinished_file = nullptr; }

}  // namespace berth::cli
