// The `# Source:` comments by which `helm template` names the template of each document.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "input/bytes/line_filter.h"

namespace berth::input {

// The text may be read on one thread while another asks.
class HelmSources : public LineRule {
 public:
  static bool are_in(std::string_view start);

  // Takes note of the line, and keeps it.
  bool keeps(std::string_view line, int number) override;
  // The template of the document that holds the line, or empty. It lasts as long as this does.
  std::string_view at(int line) const;

 private:
  mutable std::mutex mutex_;
  std::map<int, std::string> from_line_;  // empty for a document that names none
};

}  // namespace berth::input
