#include "input/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "input/archive.h"
#include "input/gzip.h"

namespace berth {
namespace {

namespace fs = std::filesystem;

bool is_manifest(const fs::path& file) {
  const std::string extension =
      lower_case((file.extension() == ".gz" ? file.stem() : file).extension().native());
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

bool is_hidden(const fs::path& part) { return part.native().starts_with('.') && part != "." && part != ".."; }

Result<std::vector<fs::path>> visible_entries(const fs::path& directory) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(directory, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    if (!is_hidden(at->path().filename())) entries.push_back(at->path());
  }
  if (error) return fail("cannot be read: " + error.message(), {directory});
  std::ranges::sort(entries);
  return entries;
}

class Walk {
 public:
  Result<> enter(const fs::path& directory) {
    // Links are followed, so a directory can be reached twice, or from inside itself.
    std::error_code error;
    if (!entered_.insert(fs::canonical(directory, error)).second && !error) return {};
    const Result<std::vector<fs::path>> entries = visible_entries(directory);
    if (!entries) return fail(entries.error());
    for (const fs::path& entry : *entries) {
      if (fs::is_directory(entry, error)) {
        if (auto walked = enter(entry); !walked) return walked;
      } else if (is_manifest(entry)) {
        files_.push_back(entry);
      }
    }
    return {};
  }

  const std::vector<std::string>& files() const { return files_; }

 private:
  std::set<fs::path> entered_;
  std::vector<std::string> files_;
};

constexpr std::string_view kNoManifest = " has no .yaml, .yml or .json file";

// The reader's bytes, after those of start.
ByteReader after(std::string start, const ByteReader& reader) {
  return [start = std::move(start), &reader](std::span<char> room) mutable {
    const size_t first = start.copy(room.data(), room.size());
    start.erase(0, first);
    return reader(room.subspan(first)).map([first](size_t count) { return first + count; });
  };
}

Result<> visit_bytes(const ByteReader& bytes, const std::string& name, TextVisitor visitor) {
  TextStream text(bytes, name);
  return visitor(text);
}

Result<> visit_archive(const ByteReader& bytes, const std::string& name, FileVisitor visitor) {
  bool empty = true;
  Result<> read =
      read_archive(bytes, name, [&](std::string_view entry, const ByteReader& content) -> Result<> {
        const fs::path path = fs::path(entry).lexically_normal().relative_path();
        const bool found = !entry.empty();
        if (found && (!is_manifest(path) || std::ranges::any_of(path, is_hidden))) return {};
        empty = false;
        const std::string whole_name = found ? name + "/" + path.native() : name;
        return visitor({whole_name, found, [&](TextVisitor take) {
                          return visit_bytes(gunzipped(content, whole_name), whole_name, take);
                        }});
      });
  if (read && empty) return fail(fmt::format("the archive{}", kNoManifest), {name});
  return read;
}

Result<> visit_directory(const std::string& path, FileVisitor visitor) {
  Walk walk;
  if (auto walked = walk.enter(path); !walked) return walked;
  if (walk.files().empty()) return fail(fmt::format("the directory{}", kNoManifest), {path});
  for (const std::string& file : walk.files()) {
    const auto read = [&file](TextVisitor take) {
      return TextStream::open(file).and_then([take](TextStream text) { return take(text); });
    };
    if (auto visited = visitor({file, true, read}); !visited) return visited;
  }
  return {};
}

}  // namespace

Result<> visit_files(const std::string& path, FileVisitor visitor) {
  // Opening the file will tell what is wrong with it.
  std::error_code ignored;
  if (path != "-" && fs::is_directory(path, ignored)) return visit_directory(path, visitor);
  if (path.starts_with("http://") || path.starts_with("https://"))
    return fail("berth fetches no URL; download it, or pipe it in and give - as the path");
  // kubectl takes several paths with commas between them.
  if (path.find(',') != std::string::npos && !fs::exists(path, ignored)) {
    for (const std::string_view each : split(path, ',')) {
      if (auto visited = visit_files(std::string(each), visitor); !visited) return visited;
    }
    return {};
  }
  return TextStream::open(path).and_then([visitor](TextStream file) { return visit_files(file, visitor); });
}

Result<> visit_files(TextStream& file, FileVisitor visitor) {
  const ByteReader rest = [&file](std::span<char> room) { return file.read_bytes(room); };
  std::string start(kArchiveSignatureBytes, '\0');
  const Result<size_t> count = rest(start);
  if (!count) return fail(count.error());
  start.resize(*count);
  const Result<bool> packed = is_archive(start);
  if (!packed) return fail(packed.error().cause, {file.name()});
  const ByteReader bytes = after(std::move(start), rest);
  if (*packed) return visit_archive(bytes, file.name(), visitor);
  return visitor(
      {file.name(), false, [&](TextVisitor take) { return visit_bytes(bytes, file.name(), take); }});
}

}  // namespace berth
