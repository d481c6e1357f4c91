#include "api/workloads/pod_template.h"

#include "api/decode/fields.h"
#include "api/policy/injector_keys.h"

namespace berth::api {
namespace {

void read_ephemeral_claims(Fields& spec, PodTemplate& pod) {
  spec.each("volumes", 0, [&](Fields& volume) {
    volume.in("ephemeral", 0, [&](Fields& ephemeral) {
      ephemeral.in("volumeClaimTemplate", 0, [&](Fields& claim) {
        volume("name", pod.ephemeral_claims.emplace_back(read_claim_template(claim)).meta.name);
      });
    });
  });
}

// 1024 and 1Ki are one amount.
PodSpec plainly_spelt(PodSpec spec) {
  const auto respell = [](ResourceRequirements& resources) {
    for (ResourceList* list : {&resources.requests, &resources.limits}) {
      for (const auto& [name, quantity] : *list) (*list)[name] = Quantity::of_millis(quantity.millis());
    }
  };
  spec.unknown_field = {};
  spec.gang = {};
  respell(spec.resources);
  edit_containers(spec, [&respell](Container& container) { respell(container.resources); });
  return spec;
}

}  // namespace

PersistentVolumeClaim read_claim_template(Fields& f) {
  PersistentVolumeClaim claim;
  claim.kind = Kind::PersistentVolumeClaim;
  f("metadata", claim.meta);
  describe(f, claim);
  return claim;
}

// The specs are compared too, so that an edit to a manifest that was taken from a snapshot is seen.
bool same_template(const PodTemplate& applied, const PodTemplate& stored) {
  return applied.digest == stored.digest && plainly_spelt(*applied.spec) == plainly_spelt(*stored.spec) &&
         (applied.restarted_at.empty() || applied.restarted_at == stored.restarted_at);
}

void describe(Fields& f, PodTemplate& pod) {
  Symbol volcano_group;
  f.in("metadata", 0, [&](Fields& meta) {
    meta("labels", pod.labels);
    meta.in("annotations", 0, [&](Fields& annotations) {
      annotations(kTemplateDigestAnnotation, pod.digest);
      annotations(kVolcanoGroupAnnotation, volcano_group);
      annotations("kubectl.kubernetes.io/restartedAt", pod.restarted_at);
    });
    Labels for_injectors;
    meta.visit("annotations", 0, Fields::Shape::Map, [&](const Field& entry) {
      if (const std::string_view key = entry.key.value_or(""); is_for_injector(key))
        read(entry, for_injectors[Symbol(key)]);
    });
    pod.injector_annotations = Interned<Labels>(std::move(for_injectors));
  });
  f("spec", pod.spec);
  if (const GangName gang = gang_named_by(*pod.labels, volcano_group);
      !gang.empty() && pod.spec->gang.empty())
    pod.spec = in_gang(pod.spec, gang);
  f.in("spec", 0, [&](Fields& spec) {
    spec("nodeName", pod.node_name);
    spec("serviceAccountName", pod.service_account);
    if (pod.service_account.empty()) spec("serviceAccount", pod.service_account);
    spec("restartPolicy", pod.restart_policy);
    read_ephemeral_claims(spec, pod);
  });
  if (pod.restart_policy.empty()) pod.restart_policy = Symbol("Always");
  PodSecurity security;
  describe(f, security);
  pod.security = Interned<PodSecurity>(std::move(security));
  if (pod.digest.empty()) pod.digest = template_digest(f.self().tree);
}

}  // namespace berth::api
