#include "live/records/log_writer.h"

#include <condition_variable>
#include <mutex>

#include "base/log.h"
#include "records/record_json.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// A write and a wake-up for each record would cost more than the decision.
constexpr Duration kBetweenWrites = 50ms;
constexpr Duration kTimeToFlush = 2s;

}  // namespace

// The mutex is never held while the log is written to.
struct LogWriter::State {
  using Batch = std::vector<std::shared_ptr<const DecisionRecord>>;

  void run() {
    std::unique_lock lock(mutex);
    while (!stopping || !waiting.empty()) {
      changed.wait(lock, [this] { return stopping || !waiting.empty(); });
      changed.wait_for(lock, kBetweenWrites, [this] { return stopping; });
      const Batch batch = std::exchange(waiting, {});
      const size_t dropped_before = dropped;
      if (batch.empty()) continue;
      lock.unlock();
      const LineLog::Appended appended = write(batch);
      lock.lock();
      if (metrics == nullptr) return;
      if (appended.problem) drop(batch.size() - appended.lines, appended.problem->text());
      if (dropped > 0 && dropped == dropped_before)
        log_info("The decision log is being written again", {{"dropped", std::exchange(dropped, 0)}});
    }
    finished = true;
    changed.notify_all();
  }

  LineLog::Appended write(const Batch& batch) const {
    std::string lines;
    for (const auto& record : batch) lines += record_line(*record);
    return log->append(lines);
  }

  void drop(size_t count, std::string_view cause) {
    if (dropped == 0) log_warning("Dropping records of the decision log", {{"err", cause}});
    dropped += count;
    metrics->decision_records_dropped(count);
  }

  std::unique_ptr<LineLog> log;
  Metrics* metrics = nullptr;  // null once the thread is given up for stuck
  std::mutex mutex;
  std::condition_variable changed;
  Batch waiting;
  size_t dropped = 0;  // in this spell
  bool stopping = false;
  bool finished = false;
};

LogWriter::LogWriter(std::unique_ptr<LineLog> log, Metrics& metrics) : state_(std::make_shared<State>()) {
  state_->log = std::move(log);
  state_->metrics = &metrics;
  thread_ = std::thread([state = state_] { state->run(); });
}

LogWriter::~LogWriter() {
  std::unique_lock lock(state_->mutex);
  state_->stopping = true;
  state_->changed.notify_all();
  if (state_->changed.wait_for(lock, kTimeToFlush, [this] { return state_->finished; })) {
    lock.unlock();
    thread_.join();
    return;
  }
  log_warning("Stopping without the last records of the decision log, which is stuck");
  state_->metrics = nullptr;
  thread_.detach();
}

void LogWriter::add(std::shared_ptr<const DecisionRecord> record) {
  const std::lock_guard lock(state_->mutex);
  if (state_->waiting.size() >= kMostWaiting) return state_->drop(1, "it does not keep up");
  state_->waiting.push_back(std::move(record));
  if (state_->waiting.size() == 1) state_->changed.notify_all();
}

}  // namespace berth::live
