#include "plugins/devices/device_selectors.h"

#include <array>

#include "base/format.h"

namespace berth::plugins {
namespace {

using ValMembers = std::vector<std::pair<std::string, cel::Val>>;

cel::Val val_of(const DeviceAttribute& attribute) {
  using Type = DeviceAttribute::Type;
  if (attribute.type == Type::Int) return cel::Val::of_int(attribute.number);
  if (attribute.type == Type::Bool) return cel::Val::of_bool(attribute.number != 0);
  if (attribute.type == Type::String) return cel::Val::of_string(attribute.text.str());
  return cel::Val::of_semver(attribute.text.view());
}

cel::Val val_of(const DeviceCapacity& capacity) { return cel::Val::of_quantity(capacity.value); }

// A domain that the device lacks is there, and empty.
template <class Mapped>
cel::Val by_domain(const Dictionary<Mapped>& entries, const Symbol& driver) {
  std::vector<std::pair<std::string_view, ValMembers>> domains;
  for (const auto& [name, value] : entries) {
    const size_t slash = name.view().find('/');
    const std::string_view domain =
        slash == std::string_view::npos ? driver.view() : name.view().substr(0, slash);
    auto found = std::ranges::find_if(domains, [&](const auto& each) { return each.first == domain; });
    if (found == domains.end()) found = domains.insert(found, {domain, {}});
    found->second.emplace_back(name.view().substr(slash + 1), val_of(value));
  }
  ValMembers members;
  for (auto& [domain, values] : domains) members.emplace_back(domain, cel::Val::of_map(std::move(values)));
  return cel::Val::of_map(std::move(members), cel::Val::of_map({}));
}

cel::Val val_of(const DeviceTraits& device) {
  return cel::Val::of_map({{"driver", cel::Val::of_string(device.driver.str())},
                           {"attributes", by_domain(device.attributes, device.driver)},
                           {"capacity", by_domain(device.capacity, device.driver)},
                           {"allowMultipleAllocations", cel::Val::of_bool(device.allows_multiple)}});
}

}  // namespace

void DeviceSelectors::append(List& list, const std::vector<Symbol>& expressions) {
  static constexpr std::array<std::string_view, 1> kVariables = {"device"};
  for (const Symbol& expression : expressions) {
    list.push_back(compiled_.get(expression, [&] {
      work_.spend(expression.view().size());
      return Compiled{expression, cel::Program::compile(expression.view(), {kVariables, true})};
    }));
  }
}

DeviceSelectors::Outcome DeviceSelectors::test(const List& list, const Interned<DeviceTraits>& device) {
  const size_t number = number_of(device);
  for (size_t position = 0; position < list.size(); ++position) {
    Compiled& selector = *list[position];
    if (number >= selector.verdicts.size()) selector.verdicts.resize(numbers_.size());
    Verdict& verdict = selector.verdicts[number];
    if (verdict == Verdict::NotAsked) {
      const std::optional<bool> matches =
          selector.program ? evaluate(*selector.program, device).as_bool() : std::nullopt;
      verdict = !matches ? Verdict::Error : *matches ? Verdict::Yes : Verdict::No;
    }
    if (verdict != Verdict::Yes) return {verdict, position};
  }
  return {};
}

std::string DeviceSelectors::error_of(const Compiled& selector, const Interned<DeviceTraits>& device) {
  if (!selector.program) return "CEL compile error: " + selector.program.error().cause;
  const cel::Val result = evaluate(*selector.program, device);
  if (result.is_unknown()) return fmt::format("berth cannot evaluate {}", result.cause());
  return fmt::format("CEL runtime error: {}",
                     result.is_error() ? result.cause() : "the result could not be converted to bool");
}

uint64_t DeviceSelectors::trim(size_t published_devices) {
  constexpr size_t kSpare = 4096;
  if (numbers_.size() <= (2 * published_devices) + kSpare) return trims_;
  numbers_.clear();
  compiled_.expire(++trims_);
  return trims_;
}

size_t DeviceSelectors::number_of(const Interned<DeviceTraits>& device) {
  return numbers_.try_emplace(device, numbers_.size()).first->second;
}

// It is paid for afterwards, which the cost limit of one evaluation bounds.
cel::Val DeviceSelectors::evaluate(const cel::Program& program, const Interned<DeviceTraits>& device) {
  constexpr uint64_t kStepsPerEvaluation = 10;
  constexpr uint64_t kStepsPerCost = 3;
  work_.spend(kStepsPerEvaluation);
  const std::shared_ptr<const cel::Val> variable = variables_.get(device, [&] { return val_of(*device); });
  cel::Evaluation evaluation = program.evaluate({variable.get(), 1});
  work_.count(kStepsPerCost * static_cast<uint64_t>(evaluation.cost));
  return std::move(evaluation.result);
}

}  // namespace berth::plugins
