#include "input/bytes/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "input/bytes/archive.h"

namespace berth::input {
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

Result<> visit_text(ByteReader bytes, const std::string& name, const UnpackingLimit& limit,
                    TextVisitor visitor) {
  Result<ByteReader> plain = decompressed(std::move(bytes), name, limit);
  if (!plain) return fail(plain.error());
  TextStream text(std::move(*plain), name);
  return visitor(text);
}

Result<> visit_archive(const ByteReader& bytes, const std::string& name, const UnpackingLimit& limit,
                       FileVisitor visitor) {
  bool empty = true;
  const auto visit_entry = [&](std::string_view entry, const ByteReader& content) -> Result<> {
    const fs::path path = fs::path(entry).lexically_normal().relative_path();
    if (!is_manifest(path) || std::ranges::any_of(path, is_hidden)) return {};
    empty = false;
    const std::string whole_name = name + "/" + path.native();
    return visitor(
        {whole_name, true, [&](TextVisitor take) { return visit_text(content, whole_name, limit, take); }});
  };
  Result<> read = read_archive(bytes, name, visit_entry, {.growth = limit});
  if (read && empty) return fail(fmt::format("the archive{}", kNoManifest), {name});
  return read;
}

Result<> visit_directory(const std::string& path, FileVisitor visitor) {
  Walk walk;
  if (auto walked = walk.enter(path); !walked) return walked;
  if (walk.files().empty()) return fail(fmt::format("the directory{}", kNoManifest), {path});
  const UnpackingLimit limit;
  for (const std::string& file : walk.files()) {
    const auto read = [&](TextVisitor take) {
      return open_bytes(file).and_then(
          [&](ByteReader bytes) { return visit_text(limit.packed(std::move(bytes)), file, limit, take); });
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
  return open_bytes(path).and_then(
      [&](ByteReader file) { return visit_files(std::move(file), file_name(path), visitor); });
}

Result<> visit_files(ByteReader file, const std::string& name, FileVisitor visitor) {
  const UnpackingLimit limit;
  Result<ByteReader> bytes = decompressed(limit.packed(std::move(file)), name, limit);
  if (!bytes) return fail(bytes.error());
  const Result<bool> has_entries = peek_signature(*bytes).and_then(is_archive);
  if (!has_entries) return fail(has_entries.error().cause, {name});
  if (*has_entries) return visit_archive(*bytes, name, limit, visitor);
  TextStream text(std::move(*bytes), name);
  return visitor({name, false, [&text](TextVisitor take) { return take(text); }});
}

}  // namespace berth::input
