// Reads a struct from a JSON or YAML tree, or from protobuf, through one description of its fields:
//
//   void describe(Fields& f, Taint& taint) { f("key", 1, taint.key); ... }
//
// The number is the field's in protobuf; kinds that never come that way leave it out. A field that is
// absent or null keeps its default. A bad one is noted and skipped, so the rest is still read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/resources.h"
#include "api/symbol_set.h"
#include "base/document.h"
#include "base/function_ref.h"
#include "base/interned_list.h"
#include "base/packed_text.h"
#include "base/time.h"

namespace berth::api {

class Fields;

// What one reading has found wrong. Each cause starts with the field's path, and has a line but no file.
struct Problems {
  // Whether unknown and repeated fields are problems too.
  bool strict = false;
  std::vector<Error> found;
  // Whether one of those is of a sort that no API server's object has, such as a value of the wrong type.
  bool malformed = false;
  // The first in a pod's status. It is not among the others.
  std::optional<Error> of_pod_status;
  // See Fields::note_any_but().
  Symbol unknown_field;
  // If given, it gets each value of the tree that the description asks for: what a snapshot must keep. Of
  // annotations, which descriptions look through for a few, it gets only those whose text is read.
  std::vector<Value>* asked = nullptr;
};

// One value as it was given: a field, an item of a list, or an entry of a map.
struct Field {
  enum class Wire : uint8_t { None, Varint, Bytes };

  Problems* problems = nullptr;
  const Field* parent = nullptr;
  std::string_view name;
  int index = -1;                       // in a list
  std::optional<std::string_view> key;  // in a map
  Value tree;
  Wire wire = Wire::None;
  uint64_t varint = 0;
  std::string_view bytes;

  // Its content, if it is a string; otherwise a problem is noted.
  std::optional<std::string_view> string() const;
  // Which of the choices it is; a problem is noted for any other but the empty string.
  std::optional<size_t> choice(std::span<const std::string_view> choices) const;
  void refuse(std::string_view cause) const;
  // For a value that Kubernetes could not even decode.
  void refuse_malformed(std::string_view cause) const;
};

void read(const Field& field, bool& out);
void read(const Field& field, int32_t& out);
void read(const Field& field, int64_t& out);
void read(const Field& field, double& out);
void read(const Field& field, std::string& out);
void read(const Field& field, Symbol& out);
void read(const Field& field, PackedText& out);
void read(const Field& field, Quantity& out);
void read(const Field& field, Time& out);
void read(const Field& field, Duration& out);

class Fields {
 public:
  enum class Shape : uint8_t { One, List, Map };
  using Visitor = FunctionRef<void(const Field&)>;

  explicit Fields(const Field& message);
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  // Under Problems::strict, notes the fields that were not asked for.
  ~Fields();

  template <class T>
  void operator()(std::string_view name, T& out) {
    (*this)(name, 0, out);
  }
  template <class T>
  void operator()(std::string_view name, int number, T& out) {
    visit(name, number, Shape::One, [&out](const Field& field) { read(field, out); });
  }
  template <class T>
  void operator()(std::string_view name, int number, std::optional<T>& out) {
    visit(name, number, Shape::One, [&out](const Field& field) { read(field, out.emplace()); });
  }
  template <class T>
  void operator()(std::string_view name, int number, std::vector<T>& out) {
    visit(name, number, Shape::List, [&out](const Field& field) { read(field, out.emplace_back()); });
  }
  template <class T>
  void operator()(std::string_view name, int number, Interned<T>& out) {
    T value{};
    (*this)(name, number, value);
    out = Interned<T>(std::move(value));
  }
  template <class T>
  void operator()(std::string_view name, int number, InternedList<T>& out) {
    std::vector<T> items;
    (*this)(name, number, items);
    out = std::move(items);
  }
  void operator()(std::string_view name, int number, SymbolSet& out) {
    std::vector<Symbol> items;
    (*this)(name, number, items);
    out = std::move(items);
  }
  void operator()(std::string_view name, int number, Labels& out);
  // Rounded up to thousandths, as API defaulting does. A negative amount is a problem.
  void operator()(std::string_view name, int number, ResourceList& out);

  // Describes a nested message in place, if it is there; each message of a list; and a struct whose fields
  // are its parent's in JSON but a message of their own in protobuf.
  void in(std::string_view name, int number, FunctionRef<void(Fields&)> nested);
  void each(std::string_view name, int number, FunctionRef<void(Fields&)> nested);
  void inlined(int number, FunctionRef<void(Fields&)> nested);

  // Calls the visitor with the field's value, its items or its entries.
  [[gnu::always_inline]] void visit(std::string_view name, int number, Shape shape, Visitor visitor) {
    if (may_have(name, number)) look_for(name, number, shape, visitor);
  }

  // For a message in which a field of a later release may bear on placement. Notes one that is not among
  // these in Problems::unknown_field. They must be all of its fields, whose numbers then run from 1 to their
  // count.
  void note_any_but(std::span<const std::string_view> known) const;
  void note_any_but(std::initializer_list<std::string_view> known) const {
    note_any_but(std::span(known.begin(), known.size()));
  }

  // Notes a problem with a field, unless the condition holds.
  void require(bool condition, std::string_view name, std::string_view cause) const;
  const Field& self() const { return message_; }

 private:
  struct WireField {
    int number;
    Field::Wire wire;
    uint64_t varint;
    std::string_view bytes;
  };

  // Most fields are absent, and a bit that is known at compile time tells so without a search.
  static constexpr uint64_t bit_of(size_t number) { return uint64_t{1} << (number % 64); }
  static constexpr uint64_t bit_of(std::string_view name) {
    return bit_of(name.empty() ? 0 : (name.size() * 11) + static_cast<unsigned char>(name.front()));
  }
  [[gnu::always_inline]] bool may_have(std::string_view name, int number) const {
    return ((names_ & bit_of(name)) | (numbers_ & bit_of(number))) != 0;
  }

  void index_wire();
  void look_for(std::string_view name, int number, Shape shape, Visitor visitor);
  void visit_tree(Field& field, Shape shape, Visitor visitor) const;
  void visit_wire(Field& field, int number, Shape shape, Visitor visitor) const;

  // The fields of every message that this thread is reading, innermost last.
  static std::vector<WireField>& wire_stack();

  const Field& message_;
  uint64_t names_ = 0;    // the bits of a tree's keys
  uint64_t numbers_ = 0;  // and of a message's fields
  size_t wire_begin_ = 0;
  size_t wire_end_ = 0;
  std::vector<std::string_view> asked_;
};

// An enum is read through spellings(T), which lists its names in the order of its enumerators.
template <class T>
void read(const Field& field, T& out) {
  if constexpr (std::is_enum_v<T>) {
    if (const std::optional<size_t> index = field.choice(spellings(out))) out = static_cast<T>(*index);
  } else {
    Fields fields(field);
    describe(fields, out);
  }
}

template <class T>
void read(const Field& field, Interned<T>& out) {
  T value{};
  read(field, value);
  out = Interned<T>(std::move(value));
}

// The outermost Field of a tree, and of a protobuf message.
Field root_field(Value tree, Problems& problems);
Field root_field(std::string_view protobuf, Problems& problems);

}  // namespace berth::api
