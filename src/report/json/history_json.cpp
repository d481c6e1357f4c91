#include "records/record_json.h"
#include "report/history_report.h"
#include "report/parts.h"

namespace berth::report {
namespace {

void write_records(JsonWriter& json, std::string_view name, const std::vector<DecisionRecord>& records) {
  json.key(name).open_list();
  for (const DecisionRecord& record : records) write_record(json, record);
  json.close_list();
}

}  // namespace

void write_histories(JsonWriter& json, const std::vector<PodHistory>& histories) {
  json.key("history").open_list();
  for (const auto& [key, pod, decisions, of_namesakes] : histories) {
    write_identity(json.open_map(), key);
    json.field("exists", pod != nullptr);
    write_records(json, "decisions", decisions);
    write_records(json, "namesakes", of_namesakes);
    json.close_map();
  }
  json.close_list();
}

}  // namespace berth::report
