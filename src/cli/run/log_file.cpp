#include "cli/run/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace berth::cli {
namespace {

class LogFile : public LineLog {
 public:
  explicit LogFile(std::string path) : path_(std::move(path)) {}
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile() override { close(descriptor_); }

  // Opens the file that has the path now, unless it is open already.
  Result<> follow_path() {
    struct stat named{};
    const struct stat held = status();
    const bool exists = stat(path_.c_str(), &named) == 0;
    if (descriptor_ >= 0 && exists && named.st_dev == held.st_dev && named.st_ino == held.st_ino) return {};
    close(descriptor_);
    // Without O_NONBLOCK, opening a pipe would wait for its reader.
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK,
                       S_IRUSR | S_IWUSR | S_IRGRP);
    if (descriptor_ < 0) return fail(problem("cannot be opened: "));
    fcntl(descriptor_, F_SETFL, O_APPEND);
    torn_ = false;
    return {};
  }

  Appended append(std::string_view lines) override {
    if (const Result<> opened = follow_path(); !opened) return {0, opened.error()};
    if (ends_inside_a_line() && write_all("\n").empty()) return {0, problem("cannot be written: ")};
    const std::string_view written = write_all(lines);
    Appended appended{static_cast<size_t>(std::ranges::count(written, '\n'))};
    if (written.size() == lines.size()) return appended;
    appended.problem = problem("cannot be written: ");
    take_back(written.size() - (written.rfind('\n') + 1));
    return appended;
  }

 private:
  Error problem(const char* what) const { return {what + std::generic_category().message(errno), {path_}}; }

  struct stat status() const {
    struct stat held{};
    fstat(descriptor_, &held);
    return held;
  }

  // The part that was written.
  std::string_view write_all(std::string_view text) {
    size_t done = 0;
    while (done < text.size()) {
      const ssize_t count = write(descriptor_, &text[done], text.size() - done);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) break;
      done += static_cast<size_t>(count);
      torn_ = text[done - 1] != '\n';
    }
    return text.substr(0, done);
  }

  // Unless someone else has appended since.
  void take_back(size_t bytes) {
    const off_t end = lseek(descriptor_, 0, SEEK_CUR);
    if (bytes > 0 && end == status().st_size)
      torn_ = ftruncate(descriptor_, end - static_cast<off_t>(bytes)) != 0;
  }

  // The file is asked if it can be, since an earlier process may have died in the middle of a write.
  bool ends_inside_a_line() const {
    const struct stat held = status();
    if (!S_ISREG(held.st_mode)) return torn_;
    char last = '\n';
    if (held.st_size > 0 && !std::ifstream(path_).seekg(held.st_size - 1).get(last)) return torn_;
    return last != '\n';
  }

  std::string path_;
  int descriptor_ = -1;
  bool torn_ = false;  // whether our own last write stopped inside a line
};

}  // namespace

Result<std::unique_ptr<LineLog>> open_log_file(const std::string& path) {
  auto file = std::make_unique<LogFile>(path == "-" ? "/dev/stdout" : path);
  if (const Result<> opened = file->follow_path(); !opened) return fail(opened.error());
  return file;
}

}  // namespace berth::cli
