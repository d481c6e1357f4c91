// The bookkeeping behind Symbol and Interned. Safe on any thread.
#pragma once

#include <sys/single_threaded.h>

#include <atomic>
#include <cstdint>
#include <utility>

namespace berth::base {

struct InternEntry {
  std::atomic<uint32_t> references = 1;
  uint64_t hash = 0;

  // As with shared_ptr, a process that has never had a second thread is spared locked instructions.
  [[gnu::always_inline]] void retain() {
    if (__libc_single_threaded != 0) {
      references.store(references.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    } else {
      references.fetch_add(1, std::memory_order_relaxed);
    }
  }
};

// Holds one entry for each distinct value of one type. Tables live as long as the process.
class InternTable {
 public:
  // How to compare a value that is being interned with an entry, and to make an entry of it.
  struct Probe {
    uint64_t hash;
    void* value;
    bool (*equals)(const InternEntry&, const void* value);
    InternEntry* (*make)(void* value);
  };

  static InternTable& create();

  // The entry equal to the probe, made if need be, with one more reference.
  InternEntry* acquire(const Probe& probe);
  // Drops what may be the last reference. If it was, the entry has left the table and the caller destroys it.
  bool release_last(InternEntry* entry);

  // Entries in all tables.
  static int64_t population();

 private:
  struct State;
  State* state_ = nullptr;
};

// A counted reference to an entry, or null. Entry gives table() and destroy(Entry*).
template <class Entry>
class InternRef {
 public:
  InternRef() = default;
  explicit InternRef(const InternTable::Probe& probe) : entry_(Entry::table().acquire(probe)) {}
  InternRef(const InternRef& other) : entry_(other.entry_) {
    if (entry_ != nullptr) entry_->retain();
  }
  InternRef(InternRef&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  InternRef& operator=(InternRef other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~InternRef() {
    if (entry_ != nullptr) release(entry_);
  }

  const Entry* get() const { return static_cast<const Entry*>(entry_); }
  uint64_t hash() const { return entry_ == nullptr ? 0 : entry_->hash; }
  bool operator==(const InternRef&) const = default;

 private:
  // The count reaches zero only under the table's lock, so acquire() never revives a dying entry.
  [[gnu::noinline]] static void release(InternEntry* entry) {
    uint32_t seen = entry->references.load(std::memory_order_relaxed);
    if (seen > 1 && __libc_single_threaded != 0)
      return entry->references.store(seen - 1, std::memory_order_relaxed);
    while (seen > 1) {
      if (entry->references.compare_exchange_weak(seen, seen - 1, std::memory_order_acq_rel)) return;
    }
    if (Entry::table().release_last(entry)) Entry::destroy(static_cast<Entry*>(entry));
  }

  InternEntry* entry_ = nullptr;
};

}  // namespace berth::base
