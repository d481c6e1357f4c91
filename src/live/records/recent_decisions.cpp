#include "live/records/recent_decisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "records/record_json.h"

namespace berth::live {
namespace {

struct RecordFilter {
  std::string_view name;
  bool (*matches)(const DecisionRecord&, std::string_view);
};

constexpr std::array<RecordFilter, 4> kRecordFilters = {{
    {"pod",
     [](const DecisionRecord& record, std::string_view text) {
       return record.pod.name == text ||
              (text.ends_with(record.pod.name.view()) && record.pod.text() == text);
     }},
    {"namespace", [](const DecisionRecord& record, std::string_view text) { return record.pod.ns == text; }},
    {"uid", [](const DecisionRecord& record, std::string_view text) { return record.uid == text; }},
    {"node", [](const DecisionRecord& record, std::string_view text) { return record.node == text; }},
}};

}  // namespace

void RecentDecisions::add(std::shared_ptr<const DecisionRecord> record) {
  const std::lock_guard lock(mutex_);
  if (records_.size() == kCapacity) records_.pop_front();
  records_.push_back(std::move(record));
}

RecentDecisions::Records RecentDecisions::copy() const {
  const std::lock_guard lock(mutex_);
  return records_;
}

Result<std::string> RecentDecisions::lines(const std::vector<HttpField>& query) const {
  Records records = copy();
  int64_t limit = kCapacity;
  for (const HttpField& field : query) {
    if (field.name == "limit") {
      limit = parse_integer(field.value).value_or(-1);
      if (limit < 0) return fail("limit must be a count");
      continue;
    }
    const auto* filter = std::ranges::find(kRecordFilters, field.name, &RecordFilter::name);
    if (filter == kRecordFilters.end())
      return fail(
          fmt::format("unknown parameter \"{}\"; use pod, namespace, uid, node or limit", field.name));
    std::erase_if(records, [&](const auto& record) { return !filter->matches(*record, field.value); });
  }
  records.erase(records.begin(), records.end() - std::min(limit, std::ssize(records)));
  std::string text;
  for (const auto& record : records) text += record_line(*record);
  return text;
}

}  // namespace berth::live
