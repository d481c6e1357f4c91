#include "api/devices/resource_slice.h"

#include "api/decode/fields.h"
#include "base/format.h"
#include "base/json_writer.h"

namespace berth::api {
namespace {

void each_entry(Fields& f, std::string_view name, FunctionRef<void(std::string_view, Fields&)> take) {
  f.visit(name, 0, Fields::Shape::Map, [take](const Field& entry) {
    Fields fields(entry);
    take(entry.key.value_or(""), fields);
  });
}

// Nothing for a type of a later release.
std::optional<DeviceAttribute> read_attribute(Fields& f) {
  std::optional<int64_t> number;
  std::optional<bool> flag;
  std::optional<Symbol> text;
  std::optional<Symbol> version;
  f("int", number);
  f("bool", flag);
  f("string", text);
  f("version", version);
  using Type = DeviceAttribute::Type;
  if (number) return DeviceAttribute{Type::Int, *number};
  if (flag) return DeviceAttribute{Type::Bool, *flag ? 1 : 0};
  if (text) return DeviceAttribute{Type::String, 0, *text};
  if (version) return DeviceAttribute{Type::Version, 0, *version};
  return std::nullopt;
}

void read_device_capacity(Fields& f, DeviceCapacity& capacity) {
  f("value", capacity.value);
  f.in("requestPolicy", 0, [&](Fields& policy) {
    policy("default", capacity.by_default);
    policy("validValues", capacity.valid_values);
    policy.in("validRange", 0, [&](Fields& range) {
      range("min", capacity.min);
      range("max", capacity.max);
      range("step", capacity.step);
    });
  });
}

Interned<DeviceTraits> read_traits(Fields& f, const Symbol& driver) {
  DeviceTraits traits{driver};
  each_entry(f, "attributes", [&](std::string_view name, Fields& entry) {
    const bool has_domain = name.find('/') != std::string_view::npos;
    if (const std::optional<DeviceAttribute> attribute = read_attribute(entry))
      traits.attributes[has_domain ? Symbol(name) : Symbol(fmt::format("{}/{}", driver, name))] = *attribute;
  });
  each_entry(f, "capacity", [&](std::string_view name, Fields& entry) {
    read_device_capacity(entry, traits.capacity[Symbol(name)]);
  });
  f("allowMultipleAllocations", traits.allows_multiple);
  return Interned<DeviceTraits>(std::move(traits));
}

void read_reach(Fields& f, DeviceReach& reach) {
  f("nodeName", reach.node);
  f("nodeSelector", reach.selector);
  f("allNodes", reach.all_nodes);
}

void read_counter_set(Fields& f, std::string_view name_field, CounterSet& set) {
  f(name_field, set.name);
  each_entry(f, "counters",
             [&](std::string_view name, Fields& entry) { entry("value", set.counters[Symbol(name)]); });
}

// An effect that is not known must be taken as None.
void read_device_taint(Fields& f, std::vector<Taint>& taints) {
  Taint taint;
  std::string effect;
  f("key", taint.key);
  f("value", taint.value);
  f("effect", effect);
  taint.effect = effect == "NoExecute" ? TaintEffect::NoExecute : TaintEffect::NoSchedule;
  if (effect == "NoExecute" || effect == "NoSchedule") taints.push_back(std::move(taint));
}

void read_device(Fields& f, const Symbol& driver, Device& device) {
  device.traits = read_traits(f, driver);
  f.each("taints", 0, [&](Fields& item) { read_device_taint(item, device.taints); });
  f.each("consumesCounters", 0,
         [&](Fields& item) { read_counter_set(item, "counterSet", device.consumes.emplace_back()); });
  read_reach(f, device.reach);
  f("bindsToNode", device.binds_to_node);
  BindingConditions conditions;
  f("bindingConditions", conditions.ready);
  f("bindingFailureConditions", conditions.failed);
  device.binding_conditions = Interned<BindingConditions>(std::move(conditions));
}

}  // namespace

std::string DeviceId::text() const { return fmt::format("{}/{}/{}", driver, pool, name); }

std::optional<Quantity> DeviceCapacity::consumed_by(const Quantity* asked) const {
  if (asked == nullptr) return by_default.value_or(value);
  if (!valid_values.empty()) {
    const auto next =
        std::ranges::find_if(valid_values, [&](const Quantity& each) { return each >= *asked; });
    return next != valid_values.end() ? std::optional(*next) : std::nullopt;
  }
  if (!min) return *asked;
  Quantity amount = std::max(*asked, *min);
  if (const int64_t stride = step ? step->units() : 0; stride > 0) {
    const __int128_t steps = (__int128_t{amount.units()} - min->units() + stride - 1) / stride;
    const __int128_t rounded = min->units() + (steps * stride);
    if (rounded > INT64_MAX) return std::nullopt;
    amount = Quantity::of_units(static_cast<int64_t>(rounded), step->format());
  }
  return max && amount > *max ? std::nullopt : std::optional(amount);
}

bool DeviceReach::includes(const ObjectMeta& meta) const {
  if (!node.empty()) return node == meta.name;
  return all_nodes || (selector && selector->matches(meta.name, *meta.labels));
}

void read_selectors(Fields& f, std::vector<Symbol>& expressions) {
  f.each("selectors", 0, [&](Fields& selector) {
    Symbol& expression = expressions.emplace_back();
    selector.in("cel", 0, [&](Fields& cel) { cel("expression", expression); });
  });
}

void read_quantities(Fields& f, std::string_view name, Dictionary<Quantity>& amounts) {
  f.visit(name, 0, Fields::Shape::Map,
          [&](const Field& entry) { read(entry, amounts[Symbol(entry.key.value_or(""))]); });
}

void describe(Fields& f, DeviceConfig& config) {
  f("requests", config.requests);
  f.in("opaque", 0, [&](Fields& opaque) {
    opaque("driver", config.driver);
    // Its members are not asked for, so a snapshot keeps none of them.
    opaque.visit("parameters", 0, Fields::Shape::One,
                 [&](const Field& field) { config.parameters = JsonWriter().value(field.tree).take(); });
  });
}

void describe(Fields& f, ResourceSlice& slice) {
  f.in("spec", 0, [&](Fields& spec) {
    spec("driver", slice.driver);
    spec.in("pool", 0, [&](Fields& pool) {
      pool("name", slice.pool);
      pool("generation", slice.generation);
      pool("resourceSliceCount", slice.slice_count);
    });
    read_reach(spec, slice.reach);
    spec("perDeviceNodeSelection", slice.per_device_reach);
    spec.each("sharedCounters", 0,
              [&](Fields& item) { read_counter_set(item, "name", slice.shared_counters.emplace_back()); });
    spec.each("devices", 0, [&](Fields& item) {
      Device& device = slice.devices.emplace_back();
      item("name", device.name);
      read_device(item, slice.driver, device);
      item.in("basic", 0, [&](Fields& basic) { read_device(basic, slice.driver, device); });  // v1beta1
    });
  });
}

void describe(Fields& f, DeviceClass& device_class) {
  f.in("spec", 0, [&](Fields& spec) {
    read_selectors(spec, device_class.selectors);
    spec("config", device_class.config);
    spec("extendedResourceName", device_class.extended_resource);
  });
}

void describe(Fields& f, DeviceTaintRule& rule) {
  f.in("spec", 0, [&](Fields& spec) {
    spec.in("deviceSelector", 0, [&](Fields& selector) {
      selector("driver", rule.devices.driver);
      selector("pool", rule.devices.pool);
      selector("device", rule.devices.name);
      selector("deviceClassName", rule.device_class);
      read_selectors(selector, rule.selectors);
      spec.in("taint", 0, [&](Fields& taint) { read_device_taint(taint, rule.taints); });
    });
  });
}

}  // namespace berth::api
