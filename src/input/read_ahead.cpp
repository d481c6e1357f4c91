#include "input/read_ahead.h"

#include <array>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/prefetch.h"

namespace berth::input {
namespace {

// A batch takes long enough to be worth a wake-up, and all of them together still fit the processor's cache.
constexpr size_t kBatchBytes = size_t{256} << 10;
constexpr size_t kBatchItems = 64;
constexpr size_t kBatches = 6;
// Once a process has had a second thread, all its reference counts are atomic, which costs more than a short
// list gains. The sanitizers' builds start the thread at once, so that they check it on small input.
#ifdef NDEBUG
constexpr size_t kBytesBeforeThread = size_t{8} << 20;
#else
constexpr size_t kBytesBeforeThread = 0;
#endif

using ParseItem = FunctionRef<bool(ParsedItem&)>;
using TakeItem = FunctionRef<Result<>(const ParsedItem&)>;

// A tree is in the other core's cache, and a decoder that hops about in it would wait for each line in turn.
void prefetch(Document& tree) {
  for (const Value::Slot& slot : tree.slots()) prefetch_line(slot.key.data());
}

class ItemBatch {
 public:
  void fill(ParseItem parse) {
    count_ = 0;
    for (bytes_ = 0; bytes_ < kBatchBytes && count_ < kBatchItems; bytes_ += items_[count_++].bytes) {
      if (count_ == items_.size()) items_.emplace_back();
      is_last_ = !parse(items_[count_]);
      if (is_last_) return;
    }
  }

  Result<> hand_on(TakeItem take) {
    for (size_t i = 0; i < count_; ++i) {
      if (i + 1 < count_) prefetch(items_[i + 1].tree);
      if (auto taken = take(items_[i]); !taken) return taken;
    }
    return {};
  }

  size_t bytes() const { return bytes_; }
  bool is_last() const { return is_last_; }

 private:
  std::vector<ParsedItem> items_;
  size_t count_ = 0;
  size_t bytes_ = 0;
  bool is_last_ = false;
};

// A ring of batches. Those from taken_ up to filled_ are the taker's, and the others the parser's.
class BatchRing {
 public:
  explicit BatchRing(ParseItem parse) : parse_(parse) {}

  Result<> run(TakeItem take) {
    ItemBatch& first = batches_.front();
    for (size_t bytes = 0; bytes <= kBytesBeforeThread; bytes += first.bytes()) {
      first.fill(parse_);
      if (Result<> taken = first.hand_on(take); !taken || first.is_last()) return taken;
    }
    std::jthread parser = start_parser();
    Result<> taken;
    for (bool more = true; more && taken;) {
      if (!parser.joinable() && filled_ == taken_) fill_next();
      ItemBatch& batch = await_filled();
      taken = batch.hand_on(take);
      more = !batch.is_last();
      release(more && taken);
    }
    return taken;
  }

 private:
  // Where the system allows no more threads, the taker parses too.
  std::jthread start_parser() {
    try {
      return std::jthread([this] {
        while (await_room() && fill_next()) continue;
      });
    } catch (const std::system_error&) {
      return {};
    }
  }

  bool fill_next() {
    ItemBatch& batch = batches_[filled_ % kBatches];
    batch.fill(parse_);
    {
      const std::lock_guard lock(mutex_);
      ++filled_;
    }
    changed_.notify_one();
    return !batch.is_last();
  }

  bool await_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !wants_more_ || filled_ - taken_ < kBatches; });
    return wants_more_;
  }

  ItemBatch& await_filled() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return filled_ > taken_; });
    return batches_[taken_ % kBatches];
  }

  void release(bool wants_more) {
    {
      const std::lock_guard lock(mutex_);
      ++taken_;
      wants_more_ = wants_more;
    }
    changed_.notify_one();
  }

  ParseItem parse_;
  std::array<ItemBatch, kBatches> batches_;
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t filled_ = 0;
  size_t taken_ = 0;
  bool wants_more_ = true;
};

}  // namespace

Result<> read_ahead(ParseItem parse, TakeItem take) { return BatchRing(parse).run(take); }

void take_over_text(Document& tree, std::string_view borrowed) {
  const std::string_view kept = tree.store(borrowed);
  const auto move = [&](std::string_view& text) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(text.data()) - reinterpret_cast<uintptr_t>(borrowed.data());
    if (offset <= borrowed.size()) text = {kept.data() + offset, text.size()};
  };
  for (Value::Slot& slot : tree.slots()) {
    move(slot.key);
    move(slot.text);
  }
}

}  // namespace berth::input
