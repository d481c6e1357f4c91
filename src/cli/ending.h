// How the process ends when it is cut short: with no half-written file, a tidy terminal and no exit code of
// 0.
#pragma once

#include "cli/room.h"

#include <string>

namespace berth::cli {

// Call it first. SIGINT, SIGTERM and SIGHUP then tidy up and end the process by that signal, unless a command
// takes them over. A closed pipe or a limit on a file's size becomes an error of the write. A thread or an
// object for which there is no memory ends the process with exit code 2.
void prepare_for_ending();

// Tidies up, says so and exits, on any thread. It allocates nothing.
[[noreturn]] void end_for_lack_of_memory();

// For as long as this lives, a signal that ends the process removes the file. There is one at a time.
class RemovedOnSignal {
 public:
  // The path is read when the signal comes, so mkostemp may fill it in later.
  explicit RemovedOnSignal(const std::string& path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal();
};

}  // namespace berth::cli
