#include "engine/reason.h"

#include <algorithm>

#include "base/text.h"

namespace berth {

std::string Reason::message() const {
  std::string text(code->message);
  if (const size_t hole = text.find("{}"); hole != std::string::npos) text.replace(hole, 2, subject.view());
  return text;
}

void Tally::add(std::string_view plugin, const Reason& reason, int nodes) {
  if (nodes == 0) return;
  // Codes that differ only in whether preemption helps are one reason to the reader.
  const auto entry = std::ranges::find_if(entries_, [&](const Entry& each) {
    return each.reason.subject == reason.subject && each.reason.code->message == reason.code->message;
  });
  if (entry == entries_.end()) {
    entries_.push_back({plugin, reason, nodes});
  } else {
    entry->nodes += nodes;
  }
}

std::string Tally::text() const {
  std::vector<std::string> parts;
  parts.reserve(entries_.size());
  for (const Entry& entry : entries_)
    parts.push_back(std::to_string(entry.nodes) + " " + entry.reason.message());
  std::ranges::sort(parts);
  return join(parts, ", ");
}

}  // namespace berth
