#include "input/helm_sources.h"

#include "base/text.h"

namespace berth::input {
namespace {

constexpr std::string_view kSourceComment = "# Source: ";

}  // namespace

bool HelmSources::are_in(std::string_view start) {
  return start.find(kSourceComment) != std::string_view::npos;
}

// Only a document's first comment counts: Helm's comes before any of the template's own.
bool HelmSources::keeps(std::string_view line, int number) {
  const bool names = line.starts_with(kSourceComment);
  if (!names && !line.starts_with("---")) return true;
  const std::lock_guard lock(mutex_);
  const bool is_named = !from_line_.empty() && !from_line_.rbegin()->second.empty();
  if (names != is_named) from_line_.emplace(number, names ? trim(line.substr(kSourceComment.size())) : "");
  return true;
}

std::string_view HelmSources::at(int line) const {
  const std::lock_guard lock(mutex_);
  const auto after = from_line_.upper_bound(line);
  return after == from_line_.begin() ? std::string_view() : std::prev(after)->second;
}

}  // namespace berth::input
