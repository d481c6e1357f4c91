#include "cel/val.h"

#include <array>
#include <cassert>
#include <cmath>
#include <limits>

#include "cel/containers.h"
#include "cel/go_text.h"

namespace berth::cel {
namespace {

std::optional<Editable> json_of(const Val& value, Meter& meter);

std::optional<Editable> container_json(const Val& container, Meter& meter) {
  const Val whole = built(container, meter);
  if (whole.is_failure()) return std::nullopt;
  if (whole.type() == Type::List) {
    Editable list = Editable::list();
    for (const Val& item : items_of(whole)) {
      std::optional<Editable> json = json_of(item, meter);
      if (!json) return std::nullopt;
      list.append(std::move(*json));
    }
    return list;
  }
  Editable map = Editable::map();
  for (const auto& [key, member] : entries_of(whole)) {
    std::optional<Editable> json = json_of(member, meter);
    if (key.type() != Type::String || !json) return std::nullopt;
    meter.work(key.text().size());
    map.set(key.text(), std::move(*json));
  }
  return map;
}

std::optional<Editable> json_of(const Val& value, Meter& meter) {
  meter.work(4 * kStepsPerVisit);
  switch (value.type()) {
    case Type::Null:
      return Editable();
    case Type::Bool:
      return Editable(value.integer() != 0);
    case Type::Int:
      return Editable(value.integer());
    case Type::Uint:
      return Editable(value.natural());
    case Type::Double:
      return std::isfinite(value.real()) ? std::optional(Editable(value.real())) : std::nullopt;
    case Type::String:
      meter.work(value.text().size());
      return Editable(value.text());
    case Type::List:
    case Type::Map:
      return container_json(value, meter);
    default:
      return std::nullopt;
  }
}

}  // namespace

Val Val::of_text(Type type, std::string text) {
  Val made = holding(type, std::move(text));
  return made.part(made.held<std::string>(), type);
}

Val Val::of_borrowed(Type type, std::string_view text) { return Val().part(text, type); }

Val Val::part(std::string_view piece, Type type) const {
  Val made(type, std::ssize(piece));
  made.data_ = piece.empty() ? "" : piece.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  made.owner_ = owner_;
  return made;
}

Val Val::of_optional(std::optional<Val> content) {
  if (!content) return {Type::Optional, 0};
  // Looking inside one is not counted as work.
  constexpr uint8_t kMostOptionals = 8;
  if (content->optionals_ == kMostOptionals) return unknown("a value that is nested too deeply");
  if (!content->is_failure()) ++content->optionals_;
  return std::move(*content);
}

Val Val::value() const {
  assert(has_value());
  Val content = *this;
  --content.optionals_;
  return content;
}

Val Val::of_lazy_map(std::shared_ptr<const LazyMap> map) {
  Val made(Type::Map, 0);
  made.form_ = Form::Lazy;
  made.data_ = map.get();
  made.owner_ = std::move(map);
  return made;
}

Val Val::of_tree(Value tree) {
  switch (tree.kind()) {
    case Value::Kind::Null:
      return {};
    case Value::Kind::Bool:
      return of_bool(tree.is_true());
    case Value::Kind::Number:
      if (const std::optional<int64_t> whole = tree.integer()) return of_int(*whole);
      return of_double(parse_double(tree.text()).value_or(std::numeric_limits<double>::infinity()));
    case Value::Kind::String:
      return of_borrowed(Type::String, tree.text());
    default:
      Val made(tree.is_list() ? Type::List : Type::Map, 0);
      made.form_ = Form::Tree;
      made.data_ = tree.slot();
      return made;
  }
}

std::string_view Val::cause() const { return is_failure() ? text() : std::string_view(); }

std::optional<bool> Val::as_bool() const {
  return type() == Type::Bool ? std::optional(bits_ != 0) : std::nullopt;
}

std::optional<std::string_view> Val::as_string() const {
  return type() == Type::String ? std::optional(text()) : std::nullopt;
}

std::string_view Val::type_name() const {
  static constexpr auto kNames = std::to_array<std::string_view>({"null_type",
                                                                  "bool",
                                                                  "int",
                                                                  "uint",
                                                                  "double",
                                                                  "string",
                                                                  "bytes",
                                                                  "google.protobuf.Duration",
                                                                  "google.protobuf.Timestamp",
                                                                  "list",
                                                                  "map",
                                                                  "optional_type",
                                                                  "type",
                                                                  "kubernetes.Quantity",
                                                                  "kubernetes.Semver",
                                                                  "kubernetes.URL",
                                                                  "net.IP",
                                                                  "net.CIDR",
                                                                  "kubernetes.NamedFormat",
                                                                  "error",
                                                                  "unknown"});
  static_assert(kNames.size() == static_cast<size_t>(Type::Any));
  return kNames[static_cast<size_t>(type())];
}

std::optional<Editable> Val::to_json() const {
  // A value that shares its parts can be far larger as text than any object may be.
  constexpr int64_t kLargest = 125'000;
  Meter meter(kLargest);
  try {
    return json_of(*this, meter);
  } catch (const Meter::Exhausted&) {
    return std::nullopt;
  }
}

}  // namespace berth::cel
