#include "base/intern_table.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <mutex>

namespace berth::base {
namespace {

using Probe = InternTable::Probe;

struct EntryHash {
  using is_transparent = void;
  using is_avalanching = void;
  uint64_t operator()(const InternEntry* entry) const { return entry->hash; }
  uint64_t operator()(const Probe& probe) const { return probe.hash; }
};

struct EntryEqual {
  using is_transparent = void;
  bool operator()(const InternEntry* a, const InternEntry* b) const { return a == b; }
  bool operator()(const Probe& probe, const InternEntry* entry) const {
    return probe.hash == entry->hash && probe.equals(*entry, probe.value);
  }
};

std::atomic<int64_t> entries_in_all_tables = 0;

}  // namespace

struct InternTable::State {
  std::mutex mutex;
  boost::unordered_flat_set<InternEntry*, EntryHash, EntryEqual> entries;
};

// Never destroyed: a static Symbol may be released after any destructor would have run.
InternTable& InternTable::create() {
  auto* table = new InternTable;
  table->state_ = new State;
  return *table;
}

InternEntry* InternTable::acquire(const Probe& probe) {
  const std::lock_guard lock(state_->mutex);
  if (const auto found = state_->entries.find(probe); found != state_->entries.end()) {
    (*found)->retain();
    return *found;
  }
  InternEntry* entry = probe.make(probe.value);
  entry->hash = probe.hash;
  state_->entries.insert(entry);
  entries_in_all_tables.fetch_add(1, std::memory_order_relaxed);
  return entry;
}

bool InternTable::release_last(InternEntry* entry) {
  const std::lock_guard lock(state_->mutex);
  if (entry->references.fetch_sub(1, std::memory_order_acq_rel) > 1) return false;
  state_->entries.erase(entry);
  entries_in_all_tables.fetch_sub(1, std::memory_order_relaxed);
  return true;
}

int64_t InternTable::population() { return entries_in_all_tables.load(std::memory_order_relaxed); }

}  // namespace berth::base
