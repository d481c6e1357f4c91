#include "load/applied.h"

#include "base/format.h"
#include "base/text.h"
#include "input/objects.h"
#include "load/unjudged.h"
#include "load/unknown_fields.h"

namespace berth::load {
namespace {

// `helm template` prints them, but `helm install` does not apply them.
bool is_helm_test(Value tree) {
  const std::vector<std::string_view> hooks =
      split(tree["metadata"]["annotations"]["helm.sh/hook"].text(), ',');
  return !hooks.empty() &&
         std::ranges::all_of(hooks, [](std::string_view hook) { return trim(hook).starts_with("test"); });
}

template <class T>
ObjectPtr renamed(const ObjectPtr& object, size_t number) {
  auto copy = std::make_shared<T>(*as<T>(object));
  copy->meta.name = Symbol(object->meta.name.str() + std::to_string(number));
  return copy;
}

// Objects that share a generateName are different objects.
InputObject with_own_name(InputObject input, size_t number) {
  if (input.object->kind == Kind::Pod) input.object = renamed<Pod>(input.object, number);
  if (is_workload(input.object->kind)) input.object = renamed<WorkloadResource>(input.object, number);
  return input;
}

// The kind must be one that berth decodes.
Manifest manifest_from(const InputObject& input) {
  Manifest manifest{input.object, input.source};
  if (input.object->kind == Kind::Pod && input.object->meta.uid.empty())
    manifest.new_pod = std::make_shared<NewPod>(new_pod(*as<Pod>(input.object), input.tree));
  return manifest;
}

}  // namespace

void Applied::add(const InputObject& input, std::string_view default_namespace) {
  if (is_helm_test(input.tree)) return;
  rendered_from_.note(input);
  const auto document = [&] { return documents_ == Documents::Keep ? copy_document(input.tree) : nullptr; };
  if (!input.object) {
    if (!is_first_of_its_name(input, default_namespace)) return;
    undecoded_.push_back(request_for(input.tree, input.api_version, input.kind, default_namespace));
    undecoded_.back().document = document();
    std::optional<NotJudged> unknown = unknown_kind(input, default_namespace);
    if (unknown) return not_judged_.push_back(std::move(*unknown));
    ++other_objects_;
    return;
  }
  std::ranges::move(unjudged_parts(input), std::back_inserter(not_judged_));
  const bool shares_prefix =
      input.name.empty() && positions_.contains({input.object->kind, input.object->meta.key()});
  Manifest manifest = manifest_from(shares_prefix ? with_own_name(input, manifests_.size()) : input);
  manifest.document = document();
  if (!manifest.makes_pods()) {
    if (is_first_of_its_name(input, default_namespace)) ++other_objects_;
    return manifests_.push_back(std::move(manifest));
  }
  std::ranges::move(unknown_fields(manifest, input.tree), std::back_inserter(warnings_));
  const auto [entry, is_new] =
      positions_.try_emplace({input.object->kind, manifest.object->meta.key()}, manifests_.size());
  if (is_new) return manifests_.push_back(std::move(manifest));
  Manifest& earlier = manifests_[entry->second];
  warnings_.push_back({"Duplicate", subject_of(*input.object),
                       "it replaces the one at " + earlier.source.text(), input.source});
  earlier = std::move(manifest);
}

bool Applied::is_first_of_its_name(const InputObject& input, std::string_view default_namespace) {
  const std::string_view ns = input.ns.empty() ? default_namespace : input.ns;
  return input.name.empty() ||
         other_names_.insert(fmt::format("{} {} {} {}", input.api_version, input.kind, ns, input.name))
             .second;
}

std::vector<Manifest> Applied::take_manifests() {
  positions_ = decltype(positions_)();
  return std::exchange(manifests_, {});
}

}  // namespace berth::load
