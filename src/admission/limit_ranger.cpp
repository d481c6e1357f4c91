#include "admission/limit_ranger.h"

#include "admission/draft.h"
#include "admission/faults.h"
#include "api/core/pod_requests.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using Side = ResourceField::Side;

// Holds a container, a pod or a claim against one item of a LimitRange.
class Bounds {
 public:
  // container is empty for a pod or a claim.
  Bounds(const LimitRange& range, const LimitRangeItem& item, const ResourceRequirements& resources,
         const Symbol& container, const Origins& origins, Faults& faults)
      : range_(range),
        item_(item),
        resources_(resources),
        container_(container),
        origins_(origins),
        faults_(faults) {}

  void check() {
    for (const auto& [name, least] : item_.min) check_min(name, least);
    for (const auto& [name, most] : item_.max) check_max(name, most);
    for (const auto& [name, ratio] : item_.max_ratio) check_ratio(name, ratio);
  }

 private:
  const Quantity* find(const Symbol& name, Side side) const {
    return (side == Side::Request ? resources_.requests : resources_.limits).find(name);
  }

  static std::string_view word(Side side) { return side == Side::Request ? "request" : "limit"; }

  std::string describe(const Symbol& name, Side side) const {
    const Quantity* value = find(name, side);
    if (value == nullptr) return fmt::format("no {} {}", name, word(side));
    if (container_.empty()) return fmt::format("{} {} {} in all", name, word(side), value->text());
    return origins_.explain({container_, name, side}, *value);
  }

  void explain(const Symbol& name, std::string_view found, std::string_view rule) {
    const std::string subject =
        container_.empty() ? "the " + lower_case(item_.type.view()) : "container " + container_.str();
    faults_.explain(fmt::format("{}: {}; LimitRange {} {}", subject, found, range_.meta.name, rule));
    if (!container_.empty()) return faults_.blame(container_);
    for (std::string& sentence : origins_.explain_all(name)) faults_.explain(std::move(sentence));
  }

  // The first side must be there; the other is checked if it is.
  void check_bound(const Symbol& name, const Quantity& bound, bool is_min, Side first) {
    for (const Side side : {first, first == Side::Request ? Side::Limit : Side::Request}) {
      const Quantity* value = find(name, side);
      if (value == nullptr ? side != first : (is_min ? *value >= bound : *value <= bound)) continue;
      const std::string found = value == nullptr ? fmt::format(".  No {} is specified", word(side))
                                                 : fmt::format(", but {} is {}", word(side), value->text());
      faults_.add(fmt::format("{} {} usage per {} is {}{}", is_min ? "minimum" : "maximum", name, item_.type,
                              bound.text(), found));
      return explain(name, describe(name, side), (is_min ? "needs " : "allows at most ") + bound.text());
    }
  }

  void check_min(const Symbol& name, const Quantity& least) { check_bound(name, least, true, Side::Request); }

  void check_max(const Symbol& name, const Quantity& most) {
    check_bound(name, most, false, item_.type == "PersistentVolumeClaim" ? Side::Request : Side::Limit);
  }

  // In floating point and in thousandths, as the API server works it out.
  std::optional<std::string> ratio_fault(const Symbol& name, const Quantity& most) const {
    for (const Side side : {Side::Request, Side::Limit}) {
      if (const Quantity* value = find(name, side); value == nullptr || value->is_zero())
        return fmt::format("no {0} is specified or {0} is 0", word(side));
    }
    const Quantity limit = resources_.limits.get(name);
    const Quantity request = resources_.requests.get(name);
    const bool huge = std::max(limit, request).millis() == INT64_MAX;
    const double ratio = huge ? static_cast<double>(limit.units()) / static_cast<double>(request.units())
                              : static_cast<double>(limit.millis()) / static_cast<double>(request.millis());
    if (ratio * 1000 <= static_cast<double>(most.millis())) return std::nullopt;
    return fmt::format("provided ratio is {:f}", ratio);
  }

  void check_ratio(const Symbol& name, const Quantity& most) {
    if (item_.type == "PersistentVolumeClaim") return;
    const std::optional<std::string> fault = ratio_fault(name, most);
    if (!fault) return;
    faults_.add(fmt::format("{} max limit to request ratio per {} is {}, but {}", name, item_.type,
                            most.text(), *fault));
    explain(name, describe(name, Side::Limit) + ", and " + describe(name, Side::Request),
            fmt::format("allows a limit of at most {:g} times the request",
                        static_cast<double>(most.millis()) / 1000));
  }

  const LimitRange& range_;
  const LimitRangeItem& item_;
  const ResourceRequirements& resources_;
  Symbol container_;
  const Origins& origins_;
  Faults& faults_;
};

// Without the overhead.
ResourceList pod_total(const PodSpec& spec, ResourceList ResourceRequirements::* side) {
  ResourceList total = aggregate(spec, [side](const Container& each) { return each.resources.*side; });
  for (const auto& [name, amount] : spec.resources.*side) {
    if (name == resource::cpu() || name == resource::memory()) total[name] = amount;
  }
  return total;
}

void check_pod(const PodDraft& draft, const LimitRange& range, const LimitRangeItem& item, Faults& faults) {
  if (item.type == "Container") {
    for_each_container(draft.spec, [&](const Container& container) {
      Bounds(range, item, container.resources, container.name, draft.origins, faults).check();
    });
  } else if (item.type == "Pod") {
    const ResourceRequirements total{pod_total(draft.spec, &ResourceRequirements::limits),
                                     pod_total(draft.spec, &ResourceRequirements::requests)};
    Bounds(range, item, total, {}, draft.origins, faults).check();
  }
}

void fill_gaps(PodDraft& draft, const LimitRange& range, const LimitRangeItem& item) {
  edit_containers(draft.spec, [&](Container& container) {
    const auto fill = [&](ResourceList& list, const ResourceList& defaults, Side side) {
      for (const auto& [name, value] : defaults) {
        if (list.contains(name)) continue;
        list[name] = value;
        draft.origins.record(
            {{container.name, name, side}, Origin::Rule::LimitRangeDefault, value, range.meta.name});
      }
    };
    fill(container.resources.limits, item.default_limits, Side::Limit);
    fill(container.resources.requests, item.default_requests, Side::Request);
  });
}

}  // namespace

void for_each_limit(const Cluster& cluster, const Symbol& ns, std::string_view type,
                    FunctionRef<void(const LimitRange&, const LimitRangeItem&)> visit) {
  for (const ObjectPtr& object : cluster.objects().in_namespace(Kind::LimitRange, ns)) {
    const auto& range = static_cast<const LimitRange&>(*object);
    for (const LimitRangeItem& item : range.items) {
      if (item.type == type) visit(range, item);
    }
  }
}

// The API server allows a LimitRange one item of each type.
void apply_limit_range_defaults(PodDraft& draft) {
  for_each_limit(
      draft.cluster, draft.meta().ns, "Container",
      [&draft](const LimitRange& range, const LimitRangeItem& item) { fill_gaps(draft, range, item); });
}

// Only the first LimitRange that objects is quoted.
std::optional<Refusal> check_limit_ranges(const PodDraft& draft) {
  Faults faults;
  for (const ObjectPtr& object : draft.cluster.objects().in_namespace(Kind::LimitRange, draft.meta().ns)) {
    const auto& range = static_cast<const LimitRange&>(*object);
    for (const LimitRangeItem& item : range.items) check_pod(draft, range, item, faults);
    if (!faults.empty()) break;
  }
  return faults.as_forbidden(Refusal::Cause::LimitRange, Kind::Pod, draft.request.shown_name);
}

std::optional<Refusal> check_limit_ranges(const Cluster& cluster, const PersistentVolumeClaim& claim) {
  ResourceRequirements resources;
  resources.requests[Symbol("storage")] = claim.terms.size;
  Faults faults;
  for_each_limit(cluster, claim.meta.ns, "PersistentVolumeClaim",
                 [&](const LimitRange& range, const LimitRangeItem& item) {
                   if (faults.empty()) Bounds(range, item, resources, {}, Origins(), faults).check();
                 });
  return faults.as_forbidden(Refusal::Cause::LimitRange, claim.kind, claim.meta.name.view());
}

}  // namespace berth::admission
