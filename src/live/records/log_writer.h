// Writes decision records to a log on a thread of its own. Those that the log cannot take, or not in time,
// are dropped and counted, with one warning for each spell of that.
#pragma once

#include <memory>
#include <thread>

#include "live/records/line_log.h"
#include "live/serving/metrics.h"
#include "records/decision_record.h"

namespace berth::live {

class LogWriter {
 public:
  static constexpr size_t kMostWaiting = 8192;

  // metrics must outlive it. The thread inherits the caller's signal mask.
  LogWriter(std::unique_ptr<LineLog> log, Metrics& metrics);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  // Writes what is waiting, unless the log is stuck.
  ~LogWriter();

  // Never waits for the log.
  void add(std::shared_ptr<const DecisionRecord> record);

 private:
  struct State;
  std::shared_ptr<State> state_;
  std::thread thread_;
};

}  // namespace berth::live
