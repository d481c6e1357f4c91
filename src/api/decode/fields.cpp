#include "api/decode/fields.h"

#include <fmt/core.h>

#include <protozero/pbf_reader.hpp>

#include "base/text.h"

namespace berth::api {
namespace {

bool is_tree(const Field& field) { return field.wire == Field::Wire::None; }

bool has_kind(const Field& field, Value::Kind kind) {
  if (field.tree.kind() == kind) return true;
  if (!field.tree.is_null())
    field.refuse_malformed(fmt::format("expected {}, found {}", describe(kind), describe(field.tree.kind())));
  return false;
}

// In any other order, filling a Dictionary takes quadratic time.
std::vector<Value> in_key_order(Value map) {
  std::vector<Value> entries;
  for (const Value entry : map) entries.push_back(entry);
  std::ranges::stable_sort(entries, {}, &Value::key);
  return entries;
}

}  // namespace

Field root_field(Value tree, Problems& problems) { return {.problems = &problems, .tree = tree}; }

Field root_field(std::string_view protobuf, Problems& problems) {
  return {.problems = &problems, .wire = Field::Wire::Bytes, .bytes = protobuf};
}

std::vector<Fields::WireField>& Fields::wire_stack() {
  thread_local std::vector<WireField> stack;
  return stack;
}

Fields::Fields(const Field& message) : message_(message) {
  // A strict reading notes every name that is asked for.
  if (message.problems->strict) names_ = ~uint64_t{0};
  if (!is_tree(message)) {
    index_wire();
  } else if (has_kind(message, Value::Kind::Map)) {
    for (const Value member : message.tree) names_ |= bit_of(member.key());
  }
}

void Fields::index_wire() {
  std::vector<WireField>& stack = wire_stack();
  wire_begin_ = stack.size();
  if (message_.wire != Field::Wire::Bytes) message_.refuse_malformed("expected a protobuf message");
  try {
    for (protozero::pbf_reader reader(message_.bytes.data(), message_.bytes.size()); reader.next();) {
      const auto number = static_cast<int>(reader.tag());
      numbers_ |= bit_of(number);
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        stack.push_back({number, Field::Wire::Varint, reader.get_uint64(), {}});
      } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
        const protozero::data_view bytes = reader.get_view();
        stack.push_back({number, Field::Wire::Bytes, 0, {bytes.data(), bytes.size()}});
      } else {
        reader.skip();
      }
    }
  } catch (const protozero::exception& error) {
    message_.refuse_malformed(fmt::format("malformed protobuf: {}", error.what()));
  }
  wire_end_ = stack.size();
}

Fields::~Fields() {
  if (!is_tree(message_)) wire_stack().resize(wire_begin_);
  if (!message_.problems->strict || !message_.tree.is_map()) return;
  std::vector<std::string_view> seen;
  for (const Value member : message_.tree) {
    const Field field{
        .problems = message_.problems, .parent = &message_, .name = member.key(), .tree = member};
    if (std::ranges::find(asked_, member.key()) == asked_.end()) {
      field.refuse("unknown field" + did_you_mean(member.key(), asked_));
    } else if (std::ranges::find(seen, member.key()) != seen.end()) {
      field.refuse("duplicate field");
    } else {
      seen.push_back(member.key());
    }
  }
}

void Fields::look_for(std::string_view name, int number, Shape shape, Visitor visitor) {
  if (message_.problems->strict) asked_.push_back(name);
  Field field{.problems = message_.problems, .parent = &message_, .name = name};
  if (is_tree(message_)) {
    visit_tree(field, shape, visitor);
  } else {
    visit_wire(field, number, shape, visitor);
  }
}

void Fields::visit_tree(Field& field, Shape shape, Visitor visitor) const {
  const Value whole = field.tree = message_.tree[field.name];
  if (whole.is_null()) return;
  std::vector<Value>* const asked = field.problems->asked;
  if (asked != nullptr) asked->push_back(whole);
  if (shape == Shape::One) return visitor(field);
  if (!has_kind(field, shape == Shape::List ? Value::Kind::List : Value::Kind::Map)) return;
  const auto take = [&](Value child) {
    // kubectl apply leaves out an entry that has no value.
    if (shape == Shape::Map && child.is_null()) return;
    field.tree = child;
    if (asked != nullptr && field.name != "annotations") asked->push_back(child);
    if (shape == Shape::List) ++field.index;
    if (shape == Shape::Map) field.key = child.key();
    visitor(field);
  };
  constexpr uint32_t kLargeMap = 1000;
  if (shape == Shape::Map && whole.slot()->extent > kLargeMap) {
    std::ranges::for_each(in_key_order(whole), take);
  } else {
    for (const Value child : whole) take(child);
  }
}

void Fields::visit_wire(Field& field, int number, Shape shape, Visitor visitor) const {
  const std::vector<WireField>& stack = wire_stack();
  for (size_t i = wire_begin_; i < wire_end_; ++i) {
    if (stack[i].number != number) continue;
    field.wire = stack[i].wire;
    field.varint = stack[i].varint;
    field.bytes = stack[i].bytes;
    if (shape == Shape::List) ++field.index;
    if (shape != Shape::Map) {
      visitor(field);
      continue;
    }
    Fields entry(field);
    Field value{.problems = field.problems,
                .parent = &message_,
                .name = field.name,
                .key = "",
                .wire = Field::Wire::Bytes};
    entry.visit("key", 1, Shape::One, [&value](const Field& key) { value.key = key.bytes; });
    entry.visit("value", 2, Shape::One, [&value](const Field& content) { value.bytes = content.bytes; });
    visitor(value);
  }
}

void Fields::operator()(std::string_view name, int number, Labels& out) {
  visit(name, number, Shape::Map,
        [&out](const Field& entry) { read(entry, out[Symbol(entry.key.value_or(""))]); });
}

void Fields::operator()(std::string_view name, int number, ResourceList& out) {
  visit(name, number, Shape::Map, [&out](const Field& entry) {
    Quantity quantity;
    read(entry, quantity);
    if (quantity.is_negative()) return entry.refuse("must be greater than or equal to 0");
    out[Symbol(entry.key.value_or(""))] = quantity.rounded_to_millis();
  });
}

void Fields::in(std::string_view name, int number, FunctionRef<void(Fields&)> nested) {
  visit(name, number, Shape::One, [nested](const Field& field) {
    Fields fields(field);
    nested(fields);
  });
}

void Fields::each(std::string_view name, int number, FunctionRef<void(Fields&)> nested) {
  visit(name, number, Shape::List, [nested](const Field& field) {
    Fields fields(field);
    nested(fields);
  });
}

void Fields::inlined(int number, FunctionRef<void(Fields&)> nested) {
  if (is_tree(message_)) return nested(*this);
  in({}, number, nested);
}

void Fields::note_any_but(std::span<const std::string_view> known) const {
  Problems& problems = *message_.problems;
  if (message_.tree.is_map()) {
    for (const Value member : message_.tree) {
      if (std::ranges::find(known, member.key()) != known.end() || member.is_null()) continue;
      if (problems.asked != nullptr) problems.asked->push_back(member);
      problems.unknown_field = Symbol(fmt::format("{}.{}", message_.name, member.key()));
    }
  }
  if (wire_begin_ == wire_end_) return;
  // Go also writes the fields that are not set, unless they are pointers.
  for (const WireField& each : std::span(wire_stack()).subspan(wire_begin_, wire_end_ - wire_begin_)) {
    if (each.number > std::ssize(known) && (each.varint != 0 || !each.bytes.empty()))
      problems.unknown_field = Symbol(fmt::format("{} of {}", each.number, message_.name));
  }
}

void Fields::require(bool condition, std::string_view name, std::string_view cause) const {
  if (condition) return;
  Field{.problems = message_.problems, .parent = &message_, .name = name, .tree = message_.tree[name]}.refuse(
      cause);
}

}  // namespace berth::api
