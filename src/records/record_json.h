// A decision record as JSON, which is the decision log's format: one record a line.
// Within a version, fields are only added. Every version keeps "version" and "name".
#pragma once

#include "base/json_writer.h"
#include "records/decision_record.h"

namespace berth::records {

constexpr int kRecordVersion = 1;

void write_record(JsonWriter& json, const DecisionRecord& record);
// With its newline.
std::string record_line(const DecisionRecord& record);
// Nothing if a field is missing or malformed.
std::optional<DecisionRecord> read_record(Value tree);

}  // namespace berth::records
