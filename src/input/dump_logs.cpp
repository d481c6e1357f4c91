#include "input/dump_logs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "input/line_filter.h"

namespace berth {
namespace {

// A log that lacks its last line break has the closing words on its own last line.
std::string end_of_log(std::string_view line, int /*number*/) {
  constexpr std::string_view kOpening = "==== START logs for ";
  if (line.starts_with(kOpening)) return fmt::format("==== END logs for {}", line.substr(kOpening.size()));
  return std::string(line.starts_with("Cluster info dumped to ") ? line : "");
}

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

TextStream without_logs(TextStream& text) {
  return filter_lines(text, end_of_log, "the dump ends inside the log that starts here; is it cut short?");
}

}  // namespace berth
