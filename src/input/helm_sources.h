// The `# Source:` comments by which `helm template` names the template of each document.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "input/text_stream.h"

namespace berth {

// The text may be read on one thread while another asks.
class HelmSources {
 public:
  static bool are_in(std::string_view start);

  // The same text, of which this takes note as it is read. Both must outlive the result.
  TextStream watch(TextStream& text);
  // The template of the document that holds the line, or empty. It lasts as long as this does.
  std::string_view at(int line) const;

 private:
  void note(std::string_view line, int number);

  mutable std::mutex mutex_;
  std::map<int, std::string> from_line_;  // empty for a document that names none
};

}  // namespace berth
