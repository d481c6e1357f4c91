// What a ResourceClaim or its template asks for.
#include "admission/validation/type_rules.h"
#include "base/format.h"
#include "base/map.h"

namespace berth::admission {
namespace {

constexpr size_t kMostInDeviceList = 32;
constexpr size_t kMostSubrequests = 8;

void expect_short_list(const Place& list, size_t most) {
  if (list.size() > most)
    list.fault("Too many", fmt::format("{}: must have at most {} items", list.size(), most));
}

void device_claim_rules(const Place& claim, Value /*stored*/) {
  Set<std::string> names;
  for (const Value request : claim.value()["requests"]) {
    names.emplace(request["name"].text());
    for (const Value subrequest : request["firstAvailable"])
      names.insert(fmt::format("{}/{}", request["name"].text(), subrequest["name"].text()));
  }
  expect_short_list(claim["requests"], kMostInDeviceList);
  for (const Place& list : {claim["constraints"], claim["config"]}) {
    expect_short_list(list, kMostInDeviceList);
    for (const Place& entry : list.items()) {
      for (const Place& name : entry["requests"].items()) {
        if (names.contains(std::string(name.text()))) continue;
        name.invalid(
            "must be the name of a request in the claim or the name of a request and a subrequest separated "
            "by '/'");
      }
    }
  }
}

void device_request_rules(const Place& request, Value /*stored*/) {
  constexpr std::string_view kOneForm = "exactly one of `exactly` or `firstAvailable` is required";
  const Place subrequests = request["firstAvailable"];
  const bool is_exact = request["exactly"].is_set();
  if (!is_exact && subrequests.empty()) request.required(kOneForm);
  if (is_exact && !subrequests.empty())
    request.invalid("null", fmt::format("{}, but multiple fields are set", kOneForm));
  expect_short_list(subrequests, kMostSubrequests);
}

void device_count_rules(const Place& request, Value /*stored*/) {
  const Place count = request["count"];
  if (request["allocationMode"].text() == "All" && count.number() != 0)
    count.invalid(std::to_string(count.number()), "must not be specified when allocationMode is 'All'");
}

void device_constraint_rules(const Place& constraint, Value /*stored*/) {
  const Place match = constraint["matchAttribute"];
  const Place attribute =
      match.is_set() || !constraint["distinctAttribute"].is_set() ? match : constraint["distinctAttribute"];
  if (attribute.empty()) return attribute.required();
  if (attribute.text().find('/') == std::string_view::npos) attribute.invalid("must include a domain");
}

void device_config_rules(const Place& config, Value /*stored*/) {
  if (!config["opaque"].is_set()) config["opaque"].required();
}

void device_selector_form_rules(const Place& selector, Value /*stored*/) {
  if (!selector["cel"].is_set()) selector["cel"].required();
}

}  // namespace

std::span<const TypeRule> device_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"resource.v1.DeviceClaim", device_claim_rules},
      {"resource.v1.DeviceClaimConfiguration", device_config_rules},
      {"resource.v1.DeviceClassConfiguration", device_config_rules},
      {"resource.v1.DeviceConstraint", device_constraint_rules},
      {"resource.v1.DeviceRequest", device_request_rules},
      {"resource.v1.DeviceSelector", device_selector_form_rules},
      {"resource.v1.DeviceSubRequest", device_count_rules},
      {"resource.v1.ExactDeviceRequest", device_count_rules},
  });
  return kRules;
}

}  // namespace berth::admission
