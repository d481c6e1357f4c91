#include "records/decision_log.h"

#include <set>

#include "base/format.h"
#include "base/text.h"
#include "input/bytes/text_stream.h"
#include "input/json/json.h"
#include "input/limits.h"
#include "records/record_json.h"

namespace berth::records {
namespace {

std::string fault_of_record(const Result<Value>& record) {
  if (!record) return record.error().cause;
  if (record->is_list()) return "it is a list";
  if (!parse_time((*record)["time"].text())) return "its time is not of the form 2026-01-02T03:04:05Z";
  return "a field is missing or of the wrong type";
}

class LogReader {
 public:
  explicit LogReader(NameFilter wanted) : wanted_(wanted) {}

  Result<> read(TextStream& text) {
    file_ = {.place = {text.name()}};
    for (size_t searched = 0;;) {
      const std::string_view window = text.window();
      if (const size_t end = window.find('\n', searched); end != std::string_view::npos) {
        if (auto taken = take(window.substr(0, end)); !taken) return taken;
        text.consume(end + 1);
        searched = 0;
        continue;
      }
      searched = window.size();
      if (searched > kMaxObjectBytes) return not_a_log();
      const Result<bool> more = text.extend();
      if (!more) return fail(more.error());
      if (!*more) return finish(text.window());
    }
  }

  DecisionLogs take_logs() { return std::move(logs_); }

 private:
  struct Progress {
    Source place;
    bool has_records = false;
    int skipped = 0;
    int first_skipped = 0;
    std::string first_fault;
  };

  tl::unexpected<Error> not_a_log() const {
    return fail(
        "this is not a decision log, which berth run --decision-log writes with one record on each line" +
            file_.first_fault,
        {file_.place.file, std::max(file_.first_skipped, 1)});
  }

  Result<> take(std::string_view line) {
    ++file_.place.line;
    if (trim(line).empty()) return {};
    const Result<Value> parsed = parser_.parse(line);
    const Value tree = parsed.value_or(Value());
    const int64_t version = tree["version"].integer().value_or(0);
    const Value name = tree["name"];
    const bool is_named = name.kind() == Value::Kind::String;
    if (version > kRecordVersion && (!is_named || wanted_(name.text()))) {
      return fail(
          fmt::format("this record has format version {}, and this berth reads up to {}; use a newer berth",
                      version, kRecordVersion),
          file_.place);
    }
    const bool is_record = version > 0 && is_named && (!wanted_(name.text()) || keep(tree));
    file_.has_records = file_.has_records || is_record;
    if (is_record || file_.skipped++ > 0) return {};
    file_.first_skipped = file_.place.line;
    if (line.find(R"("version")") != std::string_view::npos)
      file_.first_fault = ": " + fault_of_record(parsed);
    return {};
  }

  bool keep(Value tree) {
    std::optional<DecisionRecord> record = read_record(tree);
    if (!record) return false;
    if (seen_.insert(record_line(*record)).second) logs_.records.push_back(std::move(*record));
    return true;
  }

  // The last line may still be being written, or its writer may have died.
  Result<> finish(std::string_view unended) {
    const bool skipped_whole_lines = file_.skipped > 0;
    if (auto taken = take(unended); !taken) return taken;
    if (file_.skipped == 0) return {};
    if (!file_.has_records && (skipped_whole_lines || !unended.starts_with(R"({"version")")))
      return not_a_log();
    const std::string more = file_.skipped == 1 ? "" : fmt::format(", and {} more", file_.skipped - 1);
    logs_.warnings.push_back({skipped_whole_lines
                                  ? "skipped a line that is not a whole record" + more + file_.first_fault
                                  : "skipped the last line, which is cut short",
                              {file_.place.file, file_.first_skipped}});
    return {};
  }

  NameFilter wanted_;
  JsonParser parser_;
  Progress file_;
  std::set<std::string> seen_;
  DecisionLogs logs_;
};

}  // namespace

Result<DecisionLogs> read_decision_logs(const std::vector<std::string>& paths, NameFilter wanted) {
  LogReader reader(wanted);
  for (const std::string& path : paths) {
    Result<TextStream> text = TextStream::open(path);
    if (!text) return fail(text.error());
    if (auto read = reader.read(*text); !read) return fail(read.error());
  }
  return reader.take_logs();
}

}  // namespace berth::records
