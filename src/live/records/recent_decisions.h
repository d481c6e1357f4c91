// The latest decisions, in bounded memory. Safe on any thread; a reader never holds up add() for long.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "live/room.h"
#include "records/decision_record.h"
#include "server/message.h"

namespace berth::live {

class RecentDecisions {
 public:
  static constexpr size_t kCapacity = 4096;

  void add(std::shared_ptr<const DecisionRecord> record);

  // In the decision log's format, oldest first. The query may have pod (NAME or NAMESPACE/NAME), namespace,
  // uid and node, which must all match, and limit, which keeps the latest.
  Result<std::string> lines(const std::vector<HttpField>& query) const;

 private:
  using Records = std::deque<std::shared_ptr<const DecisionRecord>>;

  Records copy() const;

  mutable std::mutex mutex_;
  Records records_;
};

}  // namespace berth::live
