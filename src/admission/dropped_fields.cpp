#include "admission/draft.h"

namespace berth::admission {

void drop_disabled_fields(PodSpec& spec, const Features& features) {
  // A release that berth does not know may well have the field, and 1.35 has this one behind a gate.
  const bool may_have_gangs = spec.unknown_field == "spec.workloadRef" &&
                              ReleaseSpan{{35, 0}, {36, 0}}.includes(features.release().followed());
  if (!features.release().is_newer_than_known() && !may_have_gangs) spec.unknown_field = {};
  if (!features.has(Feature::PodLevelResources)) spec.resources = {};
  if (!features.has(Feature::DynamicResourceAllocation)) spec.resource_claims.clear();
  if (!features.has(Feature::ImageVolume)) spec.volume_images.clear();
  if (any_container(
          spec, [](const Container& each) { return each.may_restart_all || each.has_bind_mount_options; })) {
    edit_containers(spec, [&features](Container& container) {
      container.may_restart_all &= features.has(Feature::ContainerRestartRules);
      container.has_bind_mount_options &= features.has(Feature::VolumeBindMountOptions);
    });
  }
  if (features.has(Feature::MatchLabelKeysInPodAffinity)) return;
  const auto drop_keys = [](PodAffinityTerm& term) { term.match_label_keys = term.mismatch_label_keys = {}; };
  for (Interned<PodAffinity>* affinity : {&spec.pod_affinity, &spec.pod_anti_affinity}) {
    *affinity = affinity->edited([&](PodAffinity& terms) {
      for (PodAffinityTerm& term : terms.required) drop_keys(term);
      for (WeightedPodAffinityTerm& weighted : terms.preferred) drop_keys(weighted.term);
    });
  }
}

}  // namespace berth::admission
