#include "live/serving/process_usage.h"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>

namespace berth::live {
namespace {

const std::chrono::duration<double> kStartTime = std::chrono::system_clock::now().time_since_epoch();

double seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

std::vector<ProcessFigure> process_usage() {
  std::vector<ProcessFigure> figures = {
      {"process_start_time_seconds", "When the process started, since 1970.", kStartTime.count()}};
  if (rusage usage{}; getrusage(RUSAGE_SELF, &usage) == 0) {
    figures.push_back({"process_cpu_seconds_total", "User and system CPU time.",
                       seconds(usage.ru_utime) + seconds(usage.ru_stime)});
  }
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    figures.push_back({"process_max_fds", "The limit on open files.", static_cast<double>(limit.rlim_cur)});
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    figures.push_back({"process_virtual_memory_max_bytes", "The limit on virtual memory.",
                       static_cast<double>(limit.rlim_cur)});
  }

  double mapped_pages = 0;
  double resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
    const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
    figures.push_back({"process_virtual_memory_bytes", "Virtual memory.", mapped_pages * page});
    figures.push_back({"process_resident_memory_bytes", "Resident memory.", resident_pages * page});
  }

  std::error_code error;
  double open_files = 0;
  for (std::filesystem::directory_iterator file("/proc/self/fd", error); !error && file != end(file);
       file.increment(error)) {
    ++open_files;
  }
  if (!error) figures.push_back({"process_open_fds", "Open files.", open_files});
  return figures;
}

}  // namespace berth::live
