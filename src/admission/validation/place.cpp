#include "admission/validation/place.h"

#include <cmath>
#include <cstdlib>

#include "base/format.h"
#include "base/members.h"
#include "base/text.h"

namespace berth::admission {

Place Inspection::root(Value tree) {
  constexpr size_t kUsualSteps = 256;
  steps_.reserve(kUsualSteps);
  return {this, {.value = tree, .parent = static_cast<uint32_t>(steps_.size())}};
}

Place::Place(Inspection* inspection, const Inspection::Step& step)
    : inspection_(inspection), value_(step.value), step_(static_cast<uint32_t>(inspection->steps_.size())) {
  inspection->steps_.push_back(step);
}

Place Place::field(std::string_view key, Value value) const { return {inspection_, {value, key, step_}}; }

Place Place::entry(std::string_view key, Value value) const {
  return {inspection_, {value, key, step_, 0, Inspection::Step::Form::Entry}};
}

Place Place::item(size_t index, Value value) const {
  return {inspection_, {value, {}, step_, static_cast<uint32_t>(index), Inspection::Step::Form::Item}};
}

std::vector<Place> Place::entries() const {
  std::vector<Place> all;
  for (const Value each : value_) all.push_back(entry(each.key(), each));
  return all;
}

std::vector<Place> Place::items() const {
  std::vector<Place> all;
  for (const Value each : value_) all.push_back(item(all.size(), each));
  return all;
}

Place Place::holding(Value value) const {
  Place other = *this;
  other.value_ = value;
  return other;
}

Place Place::parent() const {
  Place above = *this;
  above.step_ = inspection_->steps_[step_].parent;
  above.value_ = inspection_->steps_[above.step_].value;
  return above;
}

int64_t Place::number(int64_t fallback) const { return whole_number(value_).value_or(fallback); }

size_t Place::size() const {
  size_t count = 0;
  for (auto each = value_.begin(); each != value_.end(); ++each) ++count;
  return count;
}

std::string Place::path() const {
  const Inspection::Step& step = inspection_->steps_[step_];
  if (step.parent == step_) return {};
  const std::string above = parent().path();
  if (step.form == Inspection::Step::Form::Item) return fmt::format("{}[{}]", above, step.index);
  if (step.form == Inspection::Step::Form::Entry) return fmt::format("{}[{}]", above, step.key);
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", step.key);
}

bool Place::has_room() const {
  constexpr size_t kMostFaults = 100;
  return inspection_->faults_.size() < kMostFaults;
}

void Place::fault(std::string_view type, std::string_view detail) const {
  if (has_room())
    inspection_->faults_.push_back(
        fmt::format("{}: {}{}{}", path(), type, detail.empty() ? "" : ": ", detail));
}

void Place::invalid(std::string_view shown, std::string_view detail) const {
  if (has_room()) fault(fmt::format("Invalid value: {}", shown), detail);
}

void Place::invalid(std::string_view detail) const {
  if (has_room()) invalid(shown_value(value_), detail);
}

void Place::duplicate() const { fault("Duplicate value", shown_value(value_)); }

void Place::not_found(std::string_view detail) const { fault("Not found: " + shown_value(value_), detail); }

void Place::unsupported(std::span<const std::string_view> choices) const {
  if (has_room())
    fault("Unsupported value: " + shown_value(value_),
          fmt::format("supported values: \"{}\"", fmt::join(choices, "\", \"")));
}

void Place::check(void (*rule)(Faults&, const FieldPath&, std::string_view), std::string_view text) const {
  Faults found;
  rule(found, "", text);
  for (const std::string& each : found.list()) {
    if (has_room()) inspection_->faults_.push_back(path() + each);
  }
}

double real_number(Value value) { return std::strtod(std::string(value.text()).c_str(), nullptr); }

std::optional<int64_t> whole_number(Value value) {
  if (value.kind() != Value::Kind::Number) return std::nullopt;
  if (const std::optional<int64_t> plain = value.integer()) return plain;
  const double real = real_number(value);
  return std::abs(real) < 0x1p63 && real == std::trunc(real) ? std::optional(static_cast<int64_t>(real))
                                                             : std::nullopt;
}

std::string shown_value(Value value) {
  std::vector<std::string> parts;
  if (value.is_list()) {
    for (const Value each : value) parts.push_back(shown_value(each));
    return "[" + join(parts, ",") + "]";
  }
  if (value.is_map()) {
    for (const Value each : Members(value))
      parts.insert(each.key() == "matchLabels" ? parts.begin() : parts.end(),
                   in_quotes(each.key()) + ":" + shown_value(each));
    return "{" + join(parts, ",") + "}";
  }
  return value.is_null() || value.kind() == Value::Kind::String ? in_quotes(value.text())
                                                                : std::string(value.text());
}

}  // namespace berth::admission
