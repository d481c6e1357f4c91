#include "load/applied.h"

#include <map>
#include "admission/policies/review.h"
#include "api/other_object.h"
#include "base/format.h"
#include "base/text.h"
#include "input/objects.h"
#include "load/unjudged.h"

namespace berth::load {
namespace {

// `helm template` prints them, but `helm install` does not apply them.
bool is_helm_test(Value tree) {
  const std::vector<std::string_view> hooks =
      split(tree["metadata"]["annotations"][kHelmHookAnnotation].text(), ',');
  return !hooks.empty() &&
         std::ranges::all_of(hooks, [](std::string_view hook) { return trim(hook).starts_with("test"); });
}

// A workload's name shows in its pods' labels, so it is made up as the API server would. A Pod keeps its
// prefix, unless another has the same.
ObjectPtr with_own_name(const ObjectPtr& object, size_t number, bool is_taken) {
  const std::string prefix = object->meta.name.str();
  if (is_workload(object->kind)) return renamed(object, Symbol(generated_name(prefix, number)));
  return object->kind == Kind::Pod && is_taken ? renamed(object, Symbol(prefix + std::to_string(number)))
                                               : object;
}

}  // namespace

void Applied::add(const InputObject& input, std::string_view default_namespace) {
  if (is_helm_test(input.tree)) return;
  rendered_from_.note(input);
  const Value row = input.object ? Value() : kinds_.find(input.api_version, input.kind);
  ObjectPtr object = input.object ? input.object
                     : !row.is_null()
                         ? custom_object(row, input.tree, input.api_version, default_namespace)
                         : other_object(input.tree, input.api_version, input.kind, default_namespace);
  if (input.name.empty())
    object =
        with_own_name(object, manifests_.size(), positions_.contains({object->kind, object->meta.key()}));
  Manifest manifest{object, input.source};
  if (object->kind == Kind::Pod && object->meta.uid.empty())
    manifest.new_pod = std::make_shared<NewPod>(new_pod(*as<Pod>(object), input.tree));
  if (object->kind != Kind::Pod || documents_ == Documents::Keep || !validate_at_once(manifest, input)) {
    manifest.document = copy_document(input.tree);
    if (manifest.new_pod)
      manifest.new_pod = std::make_shared<NewPod>(with_whole_document(*manifest.new_pod, manifest.document));
    if (!manifest.is_stored_pod())
      manifest.target =
          std::make_shared<ApplyTarget>(ApplyTarget{.api_version = std::string(input.api_version)});
  }

  const auto [entry, is_new] = positions_.try_emplace({object->kind, object->meta.key()},
                                                      Position{static_cast<uint32_t>(manifests_.size())});
  const std::optional<NotJudged> unknown =
      input.object || !row.is_null() ? std::nullopt : unknown_kind(input, default_namespace);
  if (input.object) std::ranges::move(unjudged_parts(input), std::back_inserter(not_judged_));
  if (unknown && is_new) not_judged_.push_back(*unknown);
  const bool may_make_pods = manifest.makes_pods() || !row.is_null();
  if (!may_make_pods && !unknown && (is_new || input.name.empty())) ++other_objects_;
  if (is_new || !may_make_pods) return manifests_.push_back(std::move(manifest));
  replace(entry->second, std::move(manifest));
}

void Applied::replace(Position& position, Manifest manifest) {
  Manifest& earlier = manifests_[position.manifest];
  FurtherPod* follower = position.follower < 0 ? nullptr : &(*earlier.followers)[position.follower];
  const Source place{earlier.source.file, follower != nullptr ? follower->line : earlier.source.line};
  warnings_.push_back(
      {"Duplicate", subject_of(*manifest.object), "it replaces the one at " + place.text(), manifest.source});
  if (follower == nullptr) {
    manifest.followers = std::move(earlier.followers);
    earlier = std::move(manifest);
    return;
  }
  follower->model = nullptr;
  position = {static_cast<uint32_t>(manifests_.size())};
  manifests_.push_back(std::move(manifest));
}

// Policies may yet want the documents of the first Pods.
bool Applied::add_follower(Value tree, const Source& source) {
  if (held_pods_.size() < kMostHeldPods) return false;
  Manifest& last = manifests_.back();
  std::shared_ptr<const NewPod> model = last.new_pod && !last.target ? models_.find(tree) : nullptr;
  if (!model || last.source.file != source.file) return false;
  const Symbol name(tree["metadata"]["name"].text());
  if (!last.followers) last.followers = std::make_shared<std::vector<FurtherPod>>();
  const Position position{static_cast<uint32_t>(manifests_.size() - 1),
                          static_cast<int32_t>(last.followers->size())};
  if (!positions_.try_emplace({Kind::Pod, {model->pod->meta.ns, name}}, position).second) return false;
  last.followers->push_back({std::move(model), name, source.line});
  return true;
}

void Applied::give_pods_their_documents(const ClusterSnapshot& snapshot) {
  const auto held = std::exchange(held_pods_, {});
  const auto is_hook_kind = [](const Manifest& each) {
    return info(each.object->kind).group() == info(Kind::ValidatingAdmissionPolicy).group();
  };
  if (held.empty() ||
      (!has_hooks(snapshot.cluster(), snapshot.settings()) && std::ranges::none_of(manifests_, is_hook_kind)))
    return;
  std::map<const NewPod*, DocumentPtr> documents;
  for (const auto& [pod, document] : held) documents[pod.get()] = document;
  for (Manifest& each : manifests_) {
    if (const DocumentPtr* document = lookup(documents, each.new_pod.get()))
      each.new_pod = std::make_shared<NewPod>(with_whole_document(*each.new_pod, *document));
  }
}

bool Applied::validate_at_once(Manifest& pod, const InputObject& input) {
  if (!pod.new_pod) return true;
  const DocumentVerdict verdict = validate_document({.object = *pod.object,
                                                     .api_version = input.api_version,
                                                     .given = input.tree,
                                                     .merged = input.tree,
                                                     .field_validation = FieldValidation::Warn});
  if (verdict.depends_on_release) return false;
  if (held_pods_.size() < kMostHeldPods) held_pods_.emplace_back(pod.new_pod, copy_document(input.tree));
  if (verdict.refusal) pod.refusal = std::make_shared<Refusal>(*verdict.refusal);
  note_warnings(pod, verdict.warnings);
  if (!verdict.refusal && verdict.warnings.empty() && !input.name.empty() && !input.unread &&
      unjudged_parts(input).empty())
    models_.offer(input.tree, pod.new_pod);
  return true;
}

void Applied::note_warnings(const Manifest& manifest, const std::vector<FieldWarning>& warnings) {
  for (const FieldWarning& each : warnings) {
    warnings_.push_back({each.code,
                         subject_of(*manifest.object),
                         each.message,
                         {manifest.source.file, each.line > 0 ? each.line : manifest.source.line}});
  }
}

std::vector<Manifest> Applied::take_manifests() {
  positions_ = decltype(positions_)();
  return std::exchange(manifests_, {});
}

}  // namespace berth::load
