// OpenShift's ClusterResourceOverride, with each release's arithmetic and bounds.
#include "admission/draft.h"
#include "admission/limit_ranger.h"
#include "admission/namespace_annotations.h"

namespace berth::admission {
namespace {

using Side = ResourceField::Side;

constexpr int64_t kMebibyte = 1 << 20;
constexpr int64_t kMegabyte = 1000000;
constexpr double kMillicoresPerByte = 1000.0 / (1 << 30);
constexpr OpenShiftVersion kFirstWithFloor{3, 9};
constexpr OpenShiftVersion kFirstWithCeiling{4, 0};

struct Clamp {
  Quantity value;
  Symbol limit_range;  // empty for the built-in floor
};

bool is_platform_namespace(std::string_view name) {
  const std::string_view first = name.substr(0, name.find('-'));
  return first == "openshift" || first == "kubernetes" || first == "kube";
}

// The plugin of OpenShift 3 acts unless a namespace opts out, and the operator of 4 only if one opts in.
std::optional<OverridePercents> percents_for(const PodDraft& draft) {
  static const ObjectMeta kUnknown;
  const ObjectMeta& ns = draft.ns != nullptr ? draft.ns->meta : kUnknown;
  if (draft.settings.override_percents) {
    const Symbol* enabled = ns.annotations->find(kOverrideAnnotation);
    const bool late_three =
        draft.settings.openshift >= kFirstWithFloor && draft.settings.openshift < kFirstWithCeiling;
    if ((enabled != nullptr && *enabled != "true") ||
        (late_three && is_platform_namespace(draft.meta().ns.view())))
      return std::nullopt;
    return draft.settings.override_percents;
  }
  const auto objects = draft.cluster.objects().in_namespace(Kind::ClusterResourceOverride, {});
  if (objects.empty() || !opts_into_override(ns)) return std::nullopt;
  return as<ClusterResourceOverride>(objects.front())->percents;
}

int64_t truncated(double amount) { return static_cast<int64_t>(std::min(amount, 0x1p62)); }

double ratio(int64_t percent) { return static_cast<double>(percent) / 100; }

Quantity memory_share(const Quantity& limit, int64_t percent) {
  const auto amount = static_cast<int64_t>(__int128_t{limit.units()} * truncated(ratio(percent) * 100) / 100);
  const int64_t step = limit.format() == Quantity::Format::Binary ? kMebibyte : kMegabyte;
  return Quantity::of_units(amount - amount % step, limit.format());
}

Quantity cpu_for_memory(const Quantity& limit, int64_t percent) {
  return Quantity::of_millis(
      truncated(static_cast<double>(limit.units()) * ratio(percent) * kMillicoresPerByte));
}

Quantity cpu_share(const Quantity& whole, int64_t percent) {
  return Quantity::of_millis(truncated(static_cast<double>(whole.millis()) * ratio(percent)));
}

class Override {
 public:
  Override(PodDraft& draft, const OverridePercents& percents) : draft_(draft), percents_(percents) {}

  void apply(Container& container) {
    const ResourceField memory_limit{container.name, resource::memory(), Side::Limit};
    const ResourceField memory_request{container.name, resource::memory(), Side::Request};
    const ResourceField cpu_limit{container.name, resource::cpu(), Side::Limit};
    const ResourceField cpu_request{container.name, resource::cpu(), Side::Request};
    ResourceRequirements& resources = container.resources;
    const ResourceRequirements before = resources;
    derive(resources, memory_request, resources, memory_limit, percents_.memory_request_to_limit,
           memory_share);
    derive(resources, cpu_limit, resources, memory_limit, percents_.cpu_limit_to_memory, cpu_for_memory);
    derive(resources, cpu_request, resources, cpu_limit, percents_.cpu_request_to_limit, cpu_share);
    derive(resources, cpu_request, before, cpu_request, percents_.cpu_request_to_request, cpu_share);
  }

 private:
  void derive(ResourceRequirements& into, const ResourceField& field, const ResourceRequirements& from,
              const ResourceField& basis, int64_t percent, Quantity (*formula)(const Quantity&, int64_t)) {
    const Quantity* given = (basis.side == Side::Limit ? from.limits : from.requests).find(basis.resource);
    if (given == nullptr || percent == 0) return;
    Origin origin{field, Origin::Rule::OverridePercent, formula(*given, percent), {}, basis, *given, percent};
    const auto clamp = [&origin](const Clamp& bound, Origin::Rule rule) {
      origin.value = bound.value;
      origin.limit_range = bound.limit_range;
      origin.rule = rule;
    };
    if (const Clamp least = floor(field.resource); origin.value < least.value)
      clamp(least, Origin::Rule::OverrideFloor);
    if (const auto most = ceiling(field.resource); most && origin.value > most->value)
      clamp(*most, Origin::Rule::OverrideCeiling);
    (field.side == Side::Limit ? into.limits : into.requests)[field.resource] = origin.value;
    draft_.origins.record(std::move(origin));
  }

  // The smallest minimum of the namespace's LimitRanges, or their largest maximum.
  std::optional<Clamp> loosest(const Symbol& name, bool of_min) const {
    std::optional<Clamp> found;
    for_each_limit(
        draft_.cluster, draft_.meta().ns, "Container",
        [&](const LimitRange& range, const LimitRangeItem& item) {
          const Quantity* bound = (of_min ? item.min : item.max).find(name);
          if (bound != nullptr && (!found || (of_min ? *bound < found->value : *bound > found->value)))
            found = Clamp{*bound, range.meta.name};
        });
    return found;
  }

  Clamp floor(const Symbol& name) const {
    Clamp built_in{name == resource::cpu() ? Quantity::of_millis(1)
                                           : Quantity::of_units(kMebibyte, Quantity::Format::Binary)};
    const OpenShiftVersion& version = draft_.settings.openshift;
    const std::optional<Clamp> least = version >= kFirstWithFloor ? loosest(name, true) : std::nullopt;
    return least && (version >= kFirstWithCeiling || least->value > built_in.value) ? *least : built_in;
  }

  std::optional<Clamp> ceiling(const Symbol& name) const {
    return draft_.settings.openshift >= kFirstWithCeiling ? loosest(name, false) : std::nullopt;
  }

  PodDraft& draft_;
  OverridePercents percents_;
};

}  // namespace

bool opts_into_override(const ObjectMeta& ns) {
  if (ns.labels->get("clusterresourceoverrides.admission.autoscaling.openshift.io/enabled") != "true")
    return false;
  const Symbol run_level = ns.labels->get("openshift.io/run-level");
  return run_level != "0" && run_level != "1";
}

void apply_resource_override(PodDraft& draft) {
  const std::optional<OverridePercents> percents = percents_for(draft);
  if (!percents) return;
  Override rules(draft, *percents);
  edit_containers(draft.spec, [&rules](Container& container) { rules.apply(container); });
  // The operator is a webhook, and the API server gives what a webhook returns its defaults again.
  if (draft.settings.openshift >= kFirstWithCeiling) apply_defaults(draft);
}

}  // namespace berth::admission
