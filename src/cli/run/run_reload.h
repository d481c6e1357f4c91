// Notices when the configuration's files change.
#pragma once

#include "cli/room.h"

#include <string>
#include <vector>

namespace berth::cli {

// By content, which also follows a mounted ConfigMap, whose files are swapped through links.
class FileChanges {
 public:
  // What is no regular file is ignored. Make it before the files are first read, so that no change is missed.
  explicit FileChanges(std::vector<std::string> paths);

  // Whether the files should be read again: if asked, or once they have changed and then stayed the same from
  // one call to the next, so that a half-written file is not taken.
  bool are_due(bool asked);

 private:
  std::vector<std::string> contents() const;

  std::vector<std::string> paths_;
  std::vector<std::string> taken_;
  std::vector<std::string> last_seen_;
};

}  // namespace berth::cli
