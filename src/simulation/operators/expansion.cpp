#include "simulation/operators/expansion.h"

#include "api/decode/decode.h"
#include "base/format.h"
#include "simulation/apply/apply_target.h"

namespace berth::simulation {
namespace {

DocumentPtr merged_with_stored(const Manifest& given) {
  const DocumentPtr merged =
      given.target && given.target->stored ? merge_manifest(given).manifest.merged : nullptr;
  return merged ? merged : given.document;
}

// What the API server says of the set's pods as documents. A CustomResourceDefinition checks little of that.
DocumentVerdict validate_pods(const PodSetPlan& plan) {
  if (plan.problem)
    return {Refusal{Refusal::Cause::Invalid, "no pod can be made from it: " + plan.problem->cause}};
  const Value annotations =
      template_in(plan.document->root(), plan.workload->kind)["metadata"]["annotations"];
  if (!annotations[kTemplateDigestAnnotation].is_null()) return {};  // cut down for a snapshot
  const DocumentPtr document = sample_pod_document(plan);
  const ObjectPtr pod = decode_object(Kind::Pod, document->root(), plan.workload->meta.ns.view()).object;
  return validate_document({.object = *pod,
                            .api_version = "v1",
                            .given = document->root(),
                            .merged = document->root(),
                            .field_validation = FieldValidation::Warn});
}

std::vector<Manifest> manifests_of(const std::shared_ptr<const Expansion>& expansion) {
  std::vector<Manifest> sets = expansion->sets;
  for (Manifest& each : sets) each.expansion = expansion;
  return sets;
}

ExpandedResource make_sets(Expansion expansion) {
  ExpandedResource result;
  const Manifest& given = expansion.given;
  const auto leave_unjudged = [&](const std::vector<std::string>& reasons) {
    for (const std::string& reason : reasons)
      add_new(result.not_judged, {{subject_of(*given.object), reason}});
  };
  leave_unjudged(expansion.plan.not_judged);
  expansion.sets.clear();
  for (const auto& [workload, may_surge] :
       operated_workloads(given.object, expansion.plan, expansion.present)) {
    const PodSetPlan& plan = expansion.plan.sets[expansion.sets.size()];
    DocumentVerdict verdict = validate_pods(plan);
    Manifest set{.object = workload,
                 .source = given.source,
                 .document = plan.document,
                 .refusal = given.refusal,
                 .turn = given.turn};
    if (verdict.refusal && !set.refusal && (workload->replicas > 0 || plan.problem)) {
      set.refusal = std::make_shared<Refusal>(std::move(*verdict.refusal));
    } else if (verdict.refusal && !set.refusal) {
      verdict.warnings.push_back(
          {"NextPodRefused", "its next pod would be refused: " + verdict.refusal->message});
    }
    std::ranges::move(verdict.warnings, std::back_inserter(result.warnings));
    if (!workload->operated->old_pods.empty()) leave_unjudged(expansion.plan.not_judged_in_update);
    if (may_surge)
      leave_unjudged(
          {"the input has its pods but not its stored self, so berth cannot tell whether the apply "
           "starts a rollout, and played none"});
    expansion.sets.push_back(std::move(set));
  }
  result.sets = manifests_of(std::make_shared<Expansion>(std::move(expansion)));
  return result;
}

// An operator deletes the pods of a set that the resource no longer has, unless it never deletes any.
void add_dropped_sets(ResourcePlan& plan, const ResourcePlan& stored) {
  if (!plan.not_judged.empty()) return;
  Set<std::string> names;
  for (const PodSetPlan& each : plan.sets) names.insert(each.name);
  for (const PodSetPlan& each : stored.sets) {
    if (names.contains(each.name) || each.fields["update"].text() == "OnDelete") continue;
    plan.sets.emplace_back(each).fields =
        each.fields.merged(Traced::of_map({{"replicas", Traced::of_number(0)}}));
    plan.sets.back().tree = Traced::of_document(each.document->root());  // nothing of it can be patched
  }
}

}  // namespace

Expander::Expander(const ClusterSnapshot& snapshot, int64_t most_steps)
    : cluster_(snapshot.cluster()), most_steps_(most_steps), off_node_(snapshot.waiting()) {
  std::ranges::move(snapshot.finished(), std::back_inserter(off_node_));
}

ExpandedResource Expander::expand(const Manifest& given, Value row, DocumentPtr related,
                                  const ResourcePlan& stored) {
  Expansion expansion{given, {given.object, row, merged_with_stored(given), std::move(related)}};
  expansion.plan = plan_resource(expansion.resource, most_steps_);
  if (given.turn.role != Turn::Role::Hook) return finish(std::move(expansion), stored);
  expansion.present.resize(expansion.plan.sets.size());  // a hook is made anew
  return make_sets(std::move(expansion));
}

ExpandedResource Expander::expand(const StoredResource& stored) {
  const ResourcePlan plan = stored.plan();
  return finish({{.object = stored.object, .document = stored.document}, stored, plan}, plan);
}

ExpandedResource Expander::finish(Expansion expansion, const ResourcePlan& stored) {
  const Object& resource = *expansion.given.object;
  add_dropped_sets(expansion.plan, stored);
  expansion.present = find_present_pods(cluster_, off_node_, resource, expansion.plan.sets);
  Map<std::string, const PodSetPlan*> stored_by_name;
  for (const PodSetPlan& each : stored.sets) stored_by_name[each.name] = &each;
  std::vector<std::string> sharing;
  for (const PodSetPlan& plan : expansion.plan.sets) {
    PresentSet& present = expansion.present[sharing.size()];
    if (const auto* before = lookup(stored_by_name, plan.name)) present.stored = **before;
    const Selector shared = selector_of(plan.fields["numbers"]["sharedWith"]);
    sharing.push_back(shared.empty() ? "" : fmt::format("{}/{}", resource.meta.ns, shared.text()));
    if (const std::set<int32_t>* taken = lookup(taken_ordinals_, sharing.back()))
      present.taken_ordinals.insert(taken->begin(), taken->end());
  }
  ExpandedResource result = make_sets(std::move(expansion));
  for (size_t index = 0; index < sharing.size(); ++index) {
    const std::vector<int32_t>& ordinals = operated_set(*result.sets[index].object)->ordinals;
    if (!sharing[index].empty()) taken_ordinals_[sharing[index]].insert(ordinals.begin(), ordinals.end());
  }
  return result;
}

Result<Manifest> with_resource_document(const Manifest& set, DocumentPtr document) {
  Expansion expansion = *set.expansion;
  expansion.given.document = std::move(document);
  expansion.resource.document = expansion.given.document;
  if (expansion.given.target) {
    expansion.given.refusal = nullptr;
    MergedManifest merged = merge_manifest(expansion.given);
    expansion.given = std::move(merged.manifest);
    if (merged.manifest.merged) expansion.resource.document = merged.manifest.merged;
  }
  // Those that were dropped come last, and stay as they are.
  const std::vector<PodSetPlan> changed = plan_resource(expansion.resource).sets;
  std::vector<PodSetPlan>& plans = expansion.plan.sets;
  const auto own = std::ranges::find(changed, operated_set(*set.object)->name, &PodSetPlan::name);
  if (own == changed.end() || changed.size() > plans.size() ||
      !std::ranges::equal(changed, std::span(plans).first(changed.size()), {}, &PodSetPlan::name,
                          &PodSetPlan::name))
    return fail("the patch changes which pod sets it has");
  std::ranges::copy(changed, plans.begin());
  return make_sets(std::move(expansion)).sets[own - changed.begin()];
}

std::vector<Manifest> with_other_sets(const Manifest& manifest) {
  return manifest.expansion ? manifests_of(manifest.expansion) : std::vector{manifest};
}

bool are_of_one_resource(const Object& a, const Object& b) {
  const OperatedSet* first = operated_set(a);
  const OperatedSet* second = operated_set(b);
  return first != nullptr && second != nullptr && first->resource == second->resource;
}

bool is_later_set(std::span<const Manifest> manifests, size_t index) {
  return index > 0 && are_of_one_resource(*manifests[index - 1].object, *manifests[index].object);
}

}  // namespace berth::simulation
