#include "input/files.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"

namespace berth {
namespace {

namespace fs = std::filesystem;

bool is_manifest(const fs::path& file) {
  const std::string extension =
      lower_case((file.extension() == ".gz" ? file.stem() : file).extension().native());
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

Result<std::vector<fs::path>> visible_entries(const fs::path& directory) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(directory, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    if (!at->path().filename().native().starts_with('.')) entries.push_back(at->path());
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

}  // namespace

Result<std::vector<std::string>> list_files(const std::string& path) {
  // Opening the file will tell what is wrong with it.
  std::error_code ignored;
  if (path == "-" || !fs::is_directory(path, ignored)) return std::vector{path};
  Walk walk;
  if (auto walked = walk.enter(path); !walked) return fail(walked.error());
  if (walk.files().empty()) return fail("the directory has no .yaml, .yml or .json file", {path});
  return walk.files();
}

}  // namespace berth
