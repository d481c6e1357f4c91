#include "engine/reason.h"

#include <algorithm>
#include <span>

#include "api/resources.h"
#include "base/text.h"

namespace berth::engine {

std::string Reason::message() const {
  std::string text(code->message);
  if (const size_t hole = text.find("{}"); hole != std::string::npos) text.replace(hole, 2, subject.view());
  return text;
}

void Tally::add(std::string_view plugin, const Reason& reason, int nodes) {
  if (nodes == 0) return;
  constexpr size_t kFew = 16;
  const auto first = std::span(entries_).first(std::min(entries_.size(), kFew));
  const auto entry = std::ranges::find_if(first, [&](const Entry& each) {
    return each.reason.subject == reason.subject && each.reason.code->message == reason.code->message;
  });
  auto position = static_cast<size_t>(entry - first.begin());
  if (position == kFew)
    position = positions_.try_emplace({reason.code->message, reason.subject}, entries_.size()).first->second;
  constexpr size_t kUsual = 4;
  entries_.reserve(kUsual);
  if (position == entries_.size()) entries_.push_back({plugin, reason});
  entries_[position].nodes += nodes;
}

std::vector<Symbol> Tally::shortages() const {
  std::vector<Symbol> resources;
  for (const Entry& entry : entries_) {
    if (entry.reason.code->is_shortage)
      resources.push_back(entry.reason.subject.empty() ? resource::pods() : entry.reason.subject);
  }
  return resources;
}

std::string Tally::text() const {
  std::vector<std::string> parts;
  parts.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    if (!entry.reason.code->is_unlisted)
      parts.push_back(std::to_string(entry.nodes) + " " + entry.reason.message());
  }
  std::ranges::sort(parts);
  return join(parts, ", ");
}

}  // namespace berth::engine
