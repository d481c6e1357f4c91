// A place in a document, which may be empty, and the faults that the API server finds there.
#pragma once

#include <span>

#include "admission/faults.h"
#include "api/features.h"
#include "base/document.h"
#include "base/text.h"

namespace berth::admission {

class Place;

// One pass over one document. It outlives its places.
class Inspection {
 public:
  Inspection() = default;
  // asked is set once a rule looks at the features. It must outlive this.
  Inspection(const Features& features, bool& asked) : features_(features), asked_(&asked) {}

  Place root(Value tree);
  // "path: what is wrong", as far as the first hundred.
  const std::vector<std::string>& faults() const { return faults_; }

 private:
  friend class Place;
  struct Step {
    enum class Form : uint8_t { Field, Item, Entry };
    Value value;
    std::string_view key;
    uint32_t parent = 0;
    uint32_t index = 0;
    Form form = Form::Field;
  };

  Features features_;
  bool* asked_ = nullptr;
  std::vector<Step> steps_;
  std::vector<std::string> faults_;
};

// Keys are borrowed. Reading gives Go's zero value where nothing is set.
class Place {
 public:
  Place operator[](std::string_view key) const { return field(key, value_[key]); }
  Place field(std::string_view key, Value value) const;
  // "path[key]" and "path[index]".
  Place entry(std::string_view key, Value value) const;
  Place item(size_t index, Value value) const;
  std::vector<Place> entries() const;
  std::vector<Place> items() const;
  // The same path with another value, since the API server often blames a neighbour.
  Place holding(Value value) const;
  Place parent() const;

  Value value() const { return value_; }
  std::string_view key() const { return inspection_->steps_[step_].key; }
  std::string_view text() const { return value_.text(); }
  std::string_view text_or(std::string_view fallback) const { return text().empty() ? fallback : text(); }
  int64_t number(int64_t fallback = 0) const;
  bool is_set() const { return !value_.is_null(); }
  bool is_true() const { return value_.is_true(); }
  bool is_false() const { return text() == "false"; }
  bool empty() const { return text().empty() && value_.begin() == value_.end(); }
  size_t size() const;
  std::string path() const;
  // Ask only where the answer matters: a document for which no rule asks is judged alike in every release.
  const Features& features() const {
    if (inspection_->asked_ != nullptr) *inspection_->asked_ = true;
    return inspection_->features_;
  }
  bool has(Feature feature) const { return features().has(feature); }
  // Of the whole document, so far.
  size_t fault_count() const { return inspection_->faults_.size(); }

  // These print the value, so they are not for what may be secret.
  void invalid(std::string_view detail) const;
  void duplicate() const;
  void not_found(std::string_view detail = {}) const;
  void unsupported(std::span<const std::string_view> choices) const;

  void invalid(std::string_view shown, std::string_view detail) const;
  void required(std::string_view detail = {}) const { fault("Required value", detail); }
  void forbidden(std::string_view detail) const { fault("Forbidden", detail); }
  void fault(std::string_view type, std::string_view detail) const;
  // Runs a rule of syntax.h.
  void check(void (*rule)(Faults&, const FieldPath&, std::string_view), std::string_view text) const;

 private:
  friend class Inspection;
  Place(Inspection* inspection, const Inspection::Step& step);
  bool has_room() const;

  Inspection* inspection_;
  Value value_;
  uint32_t step_;
};

// Nothing for a fraction, or past 64 bits. kubectl sends 1.0 and 1e3 as integers.
std::optional<int64_t> whole_number(Value value);
double real_number(Value value);
// Compact JSON, with null as an empty string.
std::string shown_value(Value value);

}  // namespace berth::admission
