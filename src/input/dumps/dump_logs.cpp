#include "input/dumps/dump_logs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace berth::input {
namespace {

constexpr std::string_view kLogStart = "==== START logs for ";
constexpr std::string_view kLogEnd = "==== END logs for ";

}  // namespace

// The nodes come first, and in YAML the list's kind comes after them.
bool may_hold_logs(std::string_view start) {
  constexpr size_t kEnough = 100;
  constexpr std::array kStarts = {R"({"kind":"NodeList")",
                                  "apiVersion:v1items:-metadata:", "apiVersion:v1items:nullkind:NodeList",
                                  "apiVersion:v1items:[]kind:NodeList"};
  std::string squeezed(start.substr(0, kEnough));
  std::erase_if(squeezed, [](char c) { return c == ' ' || c == '\r' || c == '\n'; });
  return std::ranges::any_of(kStarts, [&](const char* each) { return squeezed.starts_with(each); });
}

bool DumpLogs::keeps(std::string_view start, int number) {
  if (awaited_end_.empty() && start.starts_with(kLogStart)) {
    awaited_end_ = fmt::format("{}{}", kLogEnd, trim(start.substr(kLogStart.size())));
    start_line_ = number;
  }
  return awaited_end_.empty() && !start.starts_with("Cluster info dumped to ");
}

// A log that lacks its last line break has the END on its own last line.
Result<> DumpLogs::end_line(std::string_view end, int number) {
  while (end.ends_with(' ')) end.remove_suffix(1);
  const size_t at = end.ends_with("====") ? end.rfind(kLogEnd) : std::string_view::npos;
  if (at == std::string_view::npos) return {};
  end.remove_prefix(at);
  if (const auto past = past_ends_.find(end); past != past_ends_.end()) {
    return fail(
        fmt::format("the log that ended on line {} ends here again, so a container may have printed what "
                    "lies between; take the dump with --output-directory, or use berth snapshot",
                    past->second),
        {{}, number});
  }
  if (end == awaited_end_) past_ends_.emplace(std::exchange(awaited_end_, {}), number);
  return {};
}

Result<> DumpLogs::end_text() {
  if (awaited_end_.empty()) return {};
  return fail("the dump ends inside the log that starts here; is it cut short?", {{}, start_line_});
}

}  // namespace berth::input
