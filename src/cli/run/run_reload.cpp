#include "cli/run/run_reload.h"

#include <filesystem>
#include <utility>

#include "client/credentials.h"

namespace berth::cli {

FileChanges::FileChanges(std::vector<std::string> paths) : paths_(std::move(paths)) {
  // A pipe can be read only once.
  std::erase_if(paths_, [](const std::string& path) {
    std::error_code unknown;
    return !std::filesystem::is_regular_file(path, unknown);
  });
  taken_ = last_seen_ = contents();
}

std::vector<std::string> FileChanges::contents() const {
  std::vector<std::string> texts;
  texts.reserve(paths_.size());
  for (const std::string& path : paths_) texts.push_back(read_small_file(path).value_or(""));
  return texts;
}

bool FileChanges::are_due(bool asked) {
  const std::vector<std::string> before = std::exchange(last_seen_, contents());
  if (paths_.empty() || (!asked && (last_seen_ == taken_ || last_seen_ != before))) return false;
  taken_ = last_seen_;
  return true;
}

}  // namespace berth::cli
