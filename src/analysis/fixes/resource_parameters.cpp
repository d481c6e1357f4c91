#include <cmath>

#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"

namespace berth::analysis {
namespace {

using StepCount = std::optional<double>;

// One resource of one container, with the bounds that LimitRanges set.
struct Target {
  Path path;  // of its `resources`
  std::string owner;
  Symbol resource;
  Step step;
  StepCount request;
  StepCount limit;
  StepCount min;
  StepCount max;
  StepCount default_request;
  StepCount default_limit;

  // What to write where nothing else suggests a value.
  double nominal() const { return resource == resource::cpu() ? 100 : 128; }
  double within_bounds(double steps) const {
    return std::min(std::max(steps, min.value_or(1)), max.value_or(steps + min.value_or(1)));
  }
  double effective_request() const {
    return request.value_or(limit.value_or(default_request.value_or(within_bounds(nominal()))));
  }
  double effective_limit() const { return limit.value_or(default_limit.value_or(effective_request())); }
};

int64_t up(double steps) { return static_cast<int64_t>(std::ceil(steps)); }
int64_t down(double steps) { return static_cast<int64_t>(steps); }

StepCount written(const Step& step, Value value) {
  const Result<Quantity> amount = Quantity::parse(value.text());
  return amount ? StepCount(step.count(*amount)) : std::nullopt;
}

void read_bounds(Target& target, const std::vector<LimitRangeItem>& items) {
  for (const LimitRangeItem& item : items) {
    if (item.type != "Container") continue;
    const auto in = [&](const ResourceList& list) {
      const Quantity* amount = list.find(target.resource);
      return amount != nullptr ? StepCount(target.step.count(*amount)) : std::nullopt;
    };
    target.min = std::max(target.min, in(item.min));
    if (const StepCount max = in(item.max)) target.max = std::min(*max, target.max.value_or(*max));
    if (!target.default_request) target.default_request = in(item.default_requests);
    if (!target.default_limit) target.default_limit = in(item.default_limits);
  }
}

// What passes is mostly one range of values, which ends at a bound or at the other of request and limit.
// Only admission can want more of a resource.
std::vector<int64_t> probes_of(const Target& target, double origin, const ApplyFailure& failure) {
  std::vector<int64_t> probes;
  for (const StepCount& mark : {target.min, target.max, target.default_request, target.default_limit,
                                target.request, target.limit, StepCount(origin), StepCount(1)}) {
    if (mark) probes.insert(probes.end(), {down(*mark), up(*mark)});
  }
  for (const double factor : {1.5, 2.0, 4.0, 8.0, 32.0})
    probes.insert(probes.end(), {up(origin / factor), up(origin * factor)});
  std::erase_if(probes, [&](int64_t probe) {
    const auto steps = static_cast<double>(probe);
    return probe < 1 || steps != target.within_bounds(steps) || (steps > origin && !failure.refusal);
  });
  return probes;
}

// sides are "requests", "limits" or both.
FixParameter parameter_of(const Target& target, const std::vector<std::string_view>& sides,
                          const ApplyFailure& failure) {
  const bool is_request = sides.front() == "requests";
  const bool is_written = (is_request ? target.request : target.limit).has_value();
  const double effective = is_request ? target.effective_request() : target.effective_limit();
  const double origin = is_written ? effective : std::ceil(effective);
  const std::string_view what = sides.size() > 1 ? "request and limit" : is_request ? "request" : "limit";
  const auto edits = [=](int64_t steps) {
    std::vector<Edit> all;
    for (const std::string_view side : sides)
      all.push_back(
          {target.path / side / target.resource.view(), json_string(target.step.times(steps).text())});
    return all;
  };
  const auto sentence = [=](int64_t steps) {
    const std::string_view verb = !is_written                           ? "set"
                                  : static_cast<double>(steps) < origin ? "lower"
                                                                        : "raise";
    return fmt::format("{} the {} {} of {} to {}", verb, target.resource, what, target.owner,
                       target.step.times(steps).text());
  };
  return {origin, is_written, probes_of(target, origin, failure), {}, edits, sentence};
}

void add_parameters(FixParameters& parameters, const Target& target, const ApplyFailure& failure) {
  const int64_t least = up(target.within_bounds(1));
  const int64_t near = up(target.within_bounds(target.effective_request()));
  const int64_t usual = down(target.default_limit.value_or(target.max.value_or(static_cast<double>(near))));
  FixParameter limit = parameter_of(target, {"limits"}, failure);
  FixParameter request = parameter_of(target, {"requests"}, failure);
  limit.starts = {near, up(target.within_bounds(target.effective_limit())), least, usual};
  request.starts = {near, least, least, usual};
  if (!failure.refusal && !target.limit) limit.starts = {};
  if (!failure.refusal && target.request) limit.probes = {};
  parameters.push_back(std::move(limit));
  parameters.push_back(std::move(request));
  // A request that equals its limit must come down with it, to keep the pod's class of service or to be
  // valid.
  if (target.request && target.request == target.limit)
    parameters.push_back(parameter_of(target, {"requests", "limits"}, failure));
}

// The override works cpu out from memory, so either may be the cure for the other.
std::vector<Symbol> resources_to_try(Value resources, const ApplyFailure& failure) {
  const std::string words = failure.pending_message + (failure.refusal ? failure.refusal->message : "");
  const auto is_named = [&](std::string_view name) { return words.find(name) != std::string::npos; };
  std::vector<Symbol> names = {resource::memory(), resource::cpu()};
  for (const Value side : {resources["requests"], resources["limits"]}) {
    for (const Value entry : side) {
      if (is_named(entry.key()) && std::ranges::count(names, Symbol(entry.key())) == 0)
        names.emplace_back(entry.key());
    }
  }
  return names;
}

}  // namespace

FixParameters resource_parameters(const Manifest& manifest, const Path& spec, const ApplyFailure& failure) {
  const Value root = manifest.document->root();
  FixParameters parameters;
  const auto add = [&](const Path& path, const std::string& owner,
                       const std::vector<LimitRangeItem>& bounds) {
    const Value resources = value_at(root, path);
    for (const Symbol& name : resources_to_try(resources, failure)) {
      Target target{path, owner, name, Step(name.view())};
      target.request = written(target.step, resources["requests"][name.view()]);
      target.limit = written(target.step, resources["limits"][name.view()]);
      read_bounds(target, bounds);
      const bool takes_room = target.request || target.limit || target.default_request;
      if (takes_room || failure.refusal) add_parameters(parameters, target, failure);
    }
  };
  for (const std::string_view list : {"containers", "initContainers"}) {
    int index = 0;
    for (const Value container : value_at(root, spec / list)) {
      add(spec / list / std::to_string(index++) / "resources",
          fmt::format("{} {}", list == "containers" ? "container" : "init container",
                      container["name"].text()),
          failure.limits);
    }
  }
  if (!value_at(root, spec / "resources").is_null()) add(spec / "resources", "the pod", {});
  if (failure.refusal && failure.refusal->of_deployer) {
    add({"spec", "strategy", "resources"}, "the deployer pod", failure.limits);
  }
  return parameters;
}

}  // namespace berth::analysis
