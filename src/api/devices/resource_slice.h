// What drivers publish: devices in slices of pools. And what administrators say of them: classes and taints.
#pragma once

#include "api/core/taint.h"
#include "api/object.h"
#include "api/quantity.h"
#include "api/selector.h"

namespace berth::api {

struct DeviceId {
  Symbol driver;
  Symbol pool;
  Symbol name;

  // "driver/pool/name".
  std::string text() const;
  bool operator==(const DeviceId&) const = default;
};

// Versions are equal only if their text is.
struct DeviceAttribute {
  enum class Type : uint8_t { Int, Bool, String, Version };

  Type type = Type::Int;
  int64_t number = 0;
  Symbol text;

  bool operator==(const DeviceAttribute&) const = default;
};

struct DeviceCapacity {
  Quantity value;
  // Its requestPolicy.
  std::optional<Quantity> by_default;
  std::vector<Quantity> valid_values;
  std::optional<Quantity> min;
  std::optional<Quantity> max;
  std::optional<Quantity> step;

  // What a request for this amount takes, once rounded up; with none, the default or all. Nothing if the
  // policy forbids it.
  std::optional<Quantity> consumed_by(const Quantity* asked) const;
  bool operator==(const DeviceCapacity&) const = default;
};

// All that a selector can see of a device. Devices that are alike share one, and so share their verdicts.
struct DeviceTraits {
  Symbol driver;
  Dictionary<DeviceAttribute> attributes;  // each name has its domain
  Dictionary<DeviceCapacity> capacity;     // as they are spelt, since requests must spell them so
  bool allows_multiple = false;

  bool operator==(const DeviceTraits&) const = default;
};

// The nodes that reach a device. With nothing set, none does.
struct DeviceReach {
  Symbol node;
  std::optional<NodeSelector> selector;
  bool all_nodes = false;

  bool includes(const ObjectMeta& meta) const;
};

struct CounterSet {
  Symbol name;
  Dictionary<Quantity> counters;
};

// The types of the conditions that a driver reports once it has attached a device, or has failed to.
struct BindingConditions {
  std::vector<Symbol> ready;
  std::vector<Symbol> failed;

  bool operator==(const BindingConditions&) const = default;
};

struct Device {
  Symbol name;
  Interned<DeviceTraits> traits;
  std::vector<Taint> taints;  // only those that keep requests out
  std::vector<CounterSet> consumes;
  DeviceReach reach;  // if its slice leaves that to it
  bool binds_to_node = false;
  Interned<BindingConditions> binding_conditions;
};

struct ResourceSlice : Object {
  static constexpr Kind kKind = Kind::ResourceSlice;

  Symbol driver;
  Symbol pool;
  int64_t generation = 0;
  int64_t slice_count = 0;
  DeviceReach reach;
  bool per_device_reach = false;
  std::vector<Device> devices;
  std::vector<CounterSet> shared_counters;

  const DeviceReach& reach_of(const Device& device) const { return per_device_reach ? device.reach : reach; }
};

// Settings for a driver, which only it understands.
struct DeviceConfig {
  std::vector<Symbol> requests;  // of a claim's; none means all
  Symbol driver;
  std::string parameters;  // JSON

  bool operator==(const DeviceConfig&) const = default;
};

struct DeviceClass : Object {
  static constexpr Kind kKind = Kind::DeviceClass;

  std::vector<Symbol> selectors;  // CEL expressions
  std::vector<DeviceConfig> config;
  Symbol extended_resource;
};

struct DeviceTaintRule : Object {
  static constexpr Kind kKind = Kind::DeviceTaintRule;

  std::vector<Taint> taints;  // one; or none if it selects no device, or keeps no request out
  DeviceId devices;           // an empty part stands for any
  Symbol device_class;
  std::vector<Symbol> selectors;
};

// The field "selectors", and a map of plain quantities.
void read_selectors(Fields& f, std::vector<Symbol>& expressions);
void read_quantities(Fields& f, std::string_view name, Dictionary<Quantity>& amounts);

void describe(Fields& f, DeviceConfig& config);
void describe(Fields& f, ResourceSlice& slice);
void describe(Fields& f, DeviceClass& device_class);
void describe(Fields& f, DeviceTaintRule& rule);

}  // namespace berth::api
