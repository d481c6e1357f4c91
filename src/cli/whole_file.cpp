#include "cli/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <vector>

#include "cli/ending.h"
#include "cli/output.h"

namespace berth::cli {
namespace {

constexpr std::string_view kUniqueSuffix = ".part-XXXXXX";

// Empty for a device or a pipe, which must not be renamed over.
std::string replaceable_file(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (path.empty() || (exists(status) && !is_regular_file(status))) return {};
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, ignored);
  return target.empty() ? path : target.string();
}

// Those of the file that is there, or else what a new file would get.
mode_t permissions_for(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) return status.st_mode & ACCESSPERMS;
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

Result<WholeFile> WholeFile::open(const std::string& path) {
  WholeFile file;
  file.path_ = path == "-" ? "" : path;
  file.replaced_ = replaceable_file(file.path_);
  std::error_code ignored;
  if (std::filesystem::is_directory(file.path_, ignored))
    return fail("cannot write: it is a directory", {path});
  std::string name = file.replaced_.empty()
                         ? (std::filesystem::temp_directory_path(ignored) / "berth").string()
                         : file.replaced_;
  name += kUniqueSuffix;
  const RemovedOnSignal unfinished(name);
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0 && file.replaced_.empty())
    return fail("cannot make a temporary file; set TMPDIR: " + std::generic_category().message(errno));
  if (descriptor < 0) return file.failure();
  unlink(name.c_str());
  file.spool_.reset(fdopen(descriptor, "w+"));
  if (!file.spool_) return file.failure();
  return file;
}

tl::unexpected<Error> WholeFile::failure() const { return write_failure(path_); }

Result<> WholeFile::append(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), spool_.get()) != text.size()) return failure();
  return {};
}

Result<> WholeFile::copy_to(int descriptor, std::string_view head) {
  constexpr size_t kPieceBytes = 1 << 20;
  // "T" writes the bytes as they are.
  gzFile out = gzdopen(descriptor, path_.ends_with(".gz") ? "wb3" : "wbT");
  if (out == nullptr) return failure();
  bool written = std::fseek(spool_.get(), 0, SEEK_SET) == 0;
  std::vector<char> buffer(kPieceBytes);
  for (std::string_view piece = head; written;) {
    written = gzfwrite(piece.data(), 1, piece.size(), out) == piece.size();
    if (std::feof(spool_.get()) != 0 || std::ferror(spool_.get()) != 0) break;
    piece = {buffer.data(), std::fread(buffer.data(), 1, buffer.size(), spool_.get())};
  }
  written = gzclose(out) == Z_OK && written && std::ferror(spool_.get()) == 0;
  if (!written) return failure();
  return {};
}

Result<> WholeFile::commit(std::string_view head) {
  if (replaced_.empty()) {
    const int descriptor = path_.empty() ? dup(STDOUT_FILENO) : ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? failure() : copy_to(descriptor, head);
  }
  std::string name = replaced_ + std::string(kUniqueSuffix);
  const RemovedOnSignal unfinished(name);
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return failure();
  fchmod(descriptor, permissions_for(replaced_));
  Result<> done = copy_to(dup(descriptor), head);
  if (done && (fsync(descriptor) != 0 || std::rename(name.c_str(), replaced_.c_str()) != 0)) done = failure();
  close(descriptor);
  if (!done) unlink(name.c_str());
  return done;
}

}  // namespace berth::cli
