#include "admission/resized_spec.h"

#include "admission/faults.h"
#include "admission/policies/review.h"
#include "admission/validation/validation.h"

namespace berth::admission {
namespace {

template <class T>
[[gnu::flatten]] bool is_equal_but_for(const T& a, const T& b, const void* skipped) {
  const auto ours = boost::pfr::structure_tie(a);
  const auto theirs = boost::pfr::structure_tie(b);
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return ((&std::get<kIndex>(ours) == skipped || std::get<kIndex>(ours) == std::get<kIndex>(theirs)) &&
            ...);
  }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
}

bool has_same_names(const ResourceList& a, const ResourceList& b) {
  return std::ranges::equal(a, b, {}, &ResourceList::Entry::first, &ResourceList::Entry::first);
}

bool differs_only_in_amounts(const PodSpec& a, const PodSpec& b) {
  const auto is_alike = [](const Container& one, const Container& other) {
    return is_equal_but_for(one, other, &one.resources) &&
           has_same_names(one.resources.requests, other.resources.requests) &&
           has_same_names(one.resources.limits, other.resources.limits);
  };
  return std::ranges::equal(a.containers, b.containers, is_alike) && is_equal_but_for(a, b, &a.containers);
}

bool any_step_reads_amounts(const Cluster& cluster, const AdmissionSettings& settings, const Pod& pod) {
  return !cluster.objects().in_namespace(Kind::LimitRange, pod.meta.ns).empty() ||
         settings.override_percents || !cluster.objects().all(Kind::ClusterResourceOverride).empty() ||
         has_hooks(cluster, settings) || pod.spec->resources != ResourceRequirements();
}

}  // namespace

std::optional<SpecAdmission> admit_resized(const Cluster& cluster, const AdmissionSettings& settings,
                                           const NewPod& pod, const PodSpec& other,
                                           const SpecAdmission& of_other) {
  const PodSpec& given = *pod.pod->spec;
  if (!differs_only_in_amounts(given, other) || any_step_reads_amounts(cluster, settings, *pod.pod) ||
      of_other.stored != of_other.judged || of_other.judged->containers != other.containers)
    return std::nullopt;
  PodSpec spec = *of_other.judged;
  spec.containers = given.containers;
  Faults faults;
  check_resources(faults, "spec", spec, of_other.origins);
  if (!faults.empty()) return std::nullopt;
  const Interned<PodSpec> admitted(std::move(spec));
  return SpecAdmission{admitted, admitted, std::nullopt, of_other.origins, of_other.stored_origins};
}

}  // namespace berth::admission
