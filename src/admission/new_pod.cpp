#include "admission/new_pod.h"

#include "admission/policies/parameters.h"
#include "admission/policies/served_form.h"
#include "api/decode/fields.h"
#include "api/other_object.h"
#include "base/format.h"

namespace berth::admission {

std::vector<ClaimPtr> ephemeral_claims(const Pod& pod, const PodTemplate& source) {
  std::vector<ClaimPtr> claims;
  for (PersistentVolumeClaim claim : source.ephemeral_claims) {
    claim.meta.ns = pod.meta.ns;
    claim.meta.name = Symbol(fmt::format("{}-{}", pod.meta.name, claim.meta.name));
    claim.meta.controller = Interned<OwnerReference>(reference_to("v1", "Pod", pod.meta));
    claims.push_back(std::make_shared<PersistentVolumeClaim>(std::move(claim)));
  }
  return claims;
}

NewPod new_pod(const Pod& pod, Value tree) {
  // The pod was decoded from this tree, so only fields that it does not keep can be bad. They stay unset.
  Problems problems;
  const auto source = std::make_shared<PodTemplate>();
  const bool is_named = !tree["metadata"]["name"].text().empty();
  // Only a made-up name needs the digest, which is slow to work out.
  if (is_named) source->digest = "unused";
  read(root_field(tree, problems), *source);
  const auto fresh = std::make_shared<Pod>(pod);
  fresh->spec = source->spec;
  fresh->status = {};
  if (!is_named)
    fresh->meta.name = Symbol(pod.meta.name.str() + name_suffix(hash_of(source->digest) + tree.line()));
  fresh->meta.uid = made_up_uid(fresh->meta.key());
  return {fresh, source, pod.meta.name.str(), ephemeral_claims(*fresh, *source)};
}

PodPtr with_name(const Pod& pod, const Symbol& name) {
  auto named = std::make_shared<Pod>(pod);
  named->meta.name = name;
  named->meta.uid = made_up_uid(named->meta.key());
  return named;
}

NewPod with_name(const NewPod& pod, const Symbol& name) {
  PodPtr named = with_name(*pod.pod, name);
  std::vector<ClaimPtr> claims = ephemeral_claims(*named, *pod.source);
  return {std::move(named), pod.source, name.str(), std::move(claims)};
}

NewPod with_whole_document(NewPod pod, DocumentPtr document) {
  const auto source = std::make_shared<PodTemplate>(*pod.source);
  source->tree = document->root();
  source->document = std::move(document);
  pod.source = source;
  return pod;
}

ObjectPtr with_whole_document(const ObjectPtr& object, const DocumentPtr& document, Value definition) {
  if (is_workload(object->kind)) {
    const auto workload = std::make_shared<WorkloadResource>(*as<WorkloadResource>(object));
    workload->pod.tree = template_in(document->root(), object->kind);
    workload->pod.document = document;
    return workload;
  }
  if (object->kind != Kind::Other) return object;
  const auto other = std::make_shared<OtherObject>(*as<OtherObject>(object));
  if (!may_be_parameter(other->api_version, other->kind_name)) return object;
  Editable whole(document->root());
  if (!other->meta.ns.empty()) whole.at("metadata").set("namespace", other->meta.ns);
  other->document =
      served_form(std::move(whole), other->api_version, other->kind_name, definition).document();
  return other;
}

PackedText made_up_uid(const ObjectKey& key) {
  std::array<char, PackedText::kMostBytes> uid{};
  uint64_t bits = key.hash();
#pragma GCC unroll 15
  for (char& digit : uid) digit = "0123456789abcdef"[std::exchange(bits, bits >> 4U) % 16];
  return std::string_view(uid.data(), uid.size());
}

std::string name_suffix(uint64_t number) {
  constexpr std::string_view kAlphabet = "bcdfghjklmnpqrstvwxz2456789";
  constexpr int kLength = 5;
  std::string suffix;
  for (int i = 0; i < kLength; ++i, number /= kAlphabet.size())
    suffix += kAlphabet[number % kAlphabet.size()];
  return suffix;
}

std::string generated_name(std::string_view prefix, uint64_t number) {
  constexpr size_t kLongestPrefix = 58;
  return std::string(prefix.substr(0, kLongestPrefix)) + name_suffix(number);
}

}  // namespace berth::admission
