// Reads decision logs back.
#pragma once

#include "base/error.h"
#include "base/function_ref.h"
#include "records/decision_record.h"

namespace berth::records {

// Whether the records of pods with this name, in any namespace, are of interest.
using NameFilter = FunctionRef<bool(std::string_view)>;

struct DecisionLogs {
  std::vector<DecisionRecord> records;
  // At most one for each file, about the lines that are no records.
  std::vector<Error> warnings;
};

// Each path is a file, gzipped or not, or "-". A line that two of them share counts once. It is an error if a
// wanted record is of a newer version, or if a file has whole lines and none is a record.
Result<DecisionLogs> read_decision_logs(const std::vector<std::string>& paths, NameFilter wanted);

}  // namespace berth::records
