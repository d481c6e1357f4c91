#include "api/core/pod_signature.h"

namespace berth::api {
namespace {

bool has_claims_of_its_own(const PodSpec& spec) {
  const auto is_ephemeral = [](const Volume& volume) {
    return volume.source.type == VolumeSource::Type::Ephemeral;
  };
  return !spec.resource_claims.empty() || std::ranges::any_of(spec.volumes, is_ephemeral);
}

}  // namespace

PodSignature PodSignature::of(const Pod& pod, Parts parts) {
  PodSignature signature{pod.meta.ns};
  if (parts.spec) signature.spec = pod.spec;
  if (parts.labels) signature.labels = pod.meta.labels;
  if (parts.controller) signature.controller = pod.meta.controller;
  if (parts.spec && has_claims_of_its_own(*pod.spec)) signature.name = pod.meta.name;
  return signature;
}

}  // namespace berth::api
