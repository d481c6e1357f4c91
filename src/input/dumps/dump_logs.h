// The containers' logs that `kubectl cluster-info dump` prints between its lists.
#pragma once

#include <map>
#include <string_view>

#include "input/bytes/line_filter.h"

namespace berth::input {

// Whether a text starts as such a dump does, in JSON or in YAML. Other text is spared the filter's cost.
bool may_hold_logs(std::string_view start);

// Blanks the logs, whatever they hold. kubectl puts a START line before each and an END line after it, once
// each, and escapes nothing. So a container can print its own END line, and then any objects. But it cannot
// keep kubectl's from following, if only at the end of a comment or in another log. Which of the two is
// kubectl's cannot be told, so a dump in which a log's END comes again is refused.
class DumpLogs : public LineRule {
 public:
  bool keeps(std::string_view start, int number) override;
  Result<> end_line(std::string_view end, int number) override;
  Result<> end_text() override;

 private:
  std::string awaited_end_;  // empty outside a log
  int start_line_ = 0;
  std::map<std::string, int, std::less<>> past_ends_;  // with their lines
};

}  // namespace berth::input
