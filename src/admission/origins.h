// Where each request and limit of an admitted pod came from.
#pragma once

#include <string>
#include <vector>

#include "admission/room.h"
#include "api/core/pod.h"
#include "base/map.h"

namespace berth::admission {

// One request or limit of a container.
struct ResourceField {
  enum class Side : uint8_t { Request, Limit };

  Symbol container;
  Symbol resource;
  Side side = Side::Request;

  bool operator==(const ResourceField&) const = default;
};

// How a field got a value that the user did not write.
struct Origin {
  enum class Rule : uint8_t {
    CopiedLimit,
    LimitRangeDefault,
    OverridePercent,
    OverrideFloor,
    OverrideCeiling
  };

  ResourceField field;
  Rule rule = Rule::CopiedLimit;
  Quantity value;
  Symbol limit_range;  // that gave the default, the floor or the ceiling
  // What it was worked out from, by CopiedLimit and the override: a field of the same container.
  std::optional<ResourceField> basis;
  Quantity basis_value;
  int64_t percent = 0;
};

class Origins {
 public:
  void record(Origin origin) { own().steps.push_back(std::move(origin)); }
  // A sentence on something else that admission added, such as a node selector.
  void note(std::string sentence);
  const std::vector<std::string>& notes() const { return all().notes; }

  // Such as "memory request 38Mi = 60% of your 64Mi limit (ClusterResourceOverride)", or "your cpu limit 2".
  std::string explain(const ResourceField& field, const Quantity& value) const;
  // A sentence, with the container's name, for each value of the resource that the user did not write. With
  // the empty Symbol, for all resources.
  std::vector<std::string> explain_all(const Symbol& resource = {},
                                       std::optional<ResourceField::Side> side = {}) const;

 private:
  // The last of the first `before` steps that set the field.
  std::optional<size_t> last_step(const ResourceField& field, size_t before) const;
  std::string derivation(size_t step) const;
  std::string basis_text(size_t step) const;

  void index() const;

  struct Record {
    std::vector<Origin> steps;
    // Made on first use: most pods are admitted, and never explained.
    mutable Map<ResourceField, std::vector<size_t>> by_field;
    mutable Map<Symbol, std::vector<size_t>> by_resource;
    mutable size_t indexed = 0;
    std::vector<std::string> notes;
    Set<std::string> said;  // a step may run twice
  };

  const Record& all() const;
  Record& own();

  std::shared_ptr<Record> record_;  // null while empty; copies share it until one changes
};

}  // namespace berth::admission
