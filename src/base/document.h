// The tree that JSON and YAML are both read into: flat, in document order, and reusable without allocating.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace berth::base {

// A view of one value in a Document, valid until that changes. A missing value reads as Null.
class Value {
 public:
  enum class Kind : uint8_t { Null, Bool, Number, String, List, Map };

  struct Slot {
    std::string_view key;
    std::string_view text;
    uint32_t extent = 1;  // slots of this value and all inside it
    int line = 0;
    Kind kind = Kind::Null;
  };

  class Iterator {
   public:
    explicit Iterator(const Slot* slot) : slot_(slot) {}
    Value operator*() const { return Value(slot_); }
    Iterator& operator++() {
      slot_ += slot_->extent;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Slot* slot_;
  };

  Value() = default;
  explicit Value(const Slot* slot) : slot_(slot) {}

  Kind kind() const { return slot_->kind; }
  bool is_null() const { return kind() == Kind::Null; }
  bool is_list() const { return kind() == Kind::List; }
  bool is_map() const { return kind() == Kind::Map; }
  // Its key, if it is in a map.
  std::string_view key() const { return slot_->key; }
  // A string's content, a number in JSON's syntax, "true" or "false"; otherwise empty.
  std::string_view text() const { return slot_->text; }
  // From 1, or 0 if unknown. In a map it is the line of the key.
  int line() const { return slot_->line; }
  bool is_true() const { return kind() == Kind::Bool && text() == "true"; }
  // Nothing unless it is a whole Number that fits.
  std::optional<int64_t> integer() const;

  // Tells values apart, and rises in document order.
  const Slot* slot() const { return slot_; }

  // A map's member. Of duplicate keys the last counts, as for kubectl.
  Value operator[](std::string_view key) const;
  // A list's items or a map's members.
  Iterator begin() const { return Iterator(slot_ + 1); }
  Iterator end() const { return Iterator(slot_ + slot_->extent); }

 private:
  static const Slot kMissing;
  const Slot* slot_ = &kMissing;
};

// "a string", "a list" and so on, for messages.
std::string_view describe(Value::Kind kind);

// Built in document order. Keys and text are borrowed: pass them through store() unless they outlive it.
class Document {
 public:
  Value root() const { return slots_.empty() ? Value() : Value(slots_.data()); }

  // key is ignored outside a map.
  void add(Value::Kind kind, std::string_view key, std::string_view text, int line) {
    slots_.push_back({key, text, 1, line, kind});
  }
  // Starts a List or a Map, which takes what is added until close().
  void open(Value::Kind kind, std::string_view key, int line) {
    open_.push_back(static_cast<uint32_t>(slots_.size()));
    add(kind, key, {}, line);
  }
  void close() {
    slots_[open_.back()].extent = static_cast<uint32_t>(slots_.size()) - open_.back();
    open_.pop_back();
  }
  // Adds a value of another document under key, with all its text.
  void copy(Value value, std::string_view key);

  // A copy of text that lasts until clear(), also if the document is moved.
  std::string_view store(std::string_view text);
  void clear();

  // For readers that patch what they have built: lines, aliases.
  std::vector<Value::Slot>& slots() { return slots_; }

 private:
  std::vector<Value::Slot> slots_;
  std::vector<uint32_t> open_;
  std::vector<std::vector<char>> blocks_;
};

using DocumentPtr = std::shared_ptr<const Document>;
DocumentPtr copy_document(Value tree);
// Null if there is no document.
inline Value root_of(const DocumentPtr& document) { return document ? document->root() : Value(); }

}  // namespace berth::base
