#include "workloads/operators/operated_workload.h"

#include <cassert>

#include "admission/new_pod.h"
#include "api/decode/decode.h"
#include "api/other_object.h"
#include "base/format.h"
#include "workloads/ownership.h"

namespace berth::workloads {
namespace {

std::vector<Symbol> symbols_in(const Traced& list) {
  std::vector<Symbol> symbols;
  for (const Traced& each : list.items()) symbols.emplace_back(each.text());
  return symbols;
}

std::optional<int32_t> count_in(const Traced& value) {
  const std::optional<int64_t> number = value.integer();
  if (!number) return std::nullopt;
  return static_cast<int32_t>(std::clamp<int64_t>(*number, 0, INT32_MAX));
}

int32_t count_written(const PodSetPlan& plan, int32_t otherwise) {
  return plan.fields["suspended"].holds() ? 0 : count_in(plan.fields["replicas"]).value_or(otherwise);
}

// By the name that the row gives. Pods that exist show better than the row whether the operator makes a gang,
// and what it calls that.
Map<std::string, PodGroupPtr> implied_groups(const Object& resource, const ResourcePlan& plan,
                                             std::span<const PresentSet> present) {
  std::map<std::string, PodGroup> groups;
  for (size_t index = 0; index < present.size(); ++index) {
    const Traced gang = plan.sets[index].fields["gang"];
    if (!gang["name"].holds() || !plan.sets[index].workload->pod.spec->gang.empty()) continue;
    const auto [entry, is_new] = groups.try_emplace(std::string(gang["name"].text()));
    PodGroup& group = entry->second;
    if (is_new) {
      group.kind = gang["volcano"].holds() ? Kind::VolcanoPodGroup : Kind::CoschedulingPodGroup;
      group.meta = {.ns = resource.meta.ns, .name = Symbol(entry->first)};
    }
    const int32_t share =
        count_in(gang["members"]).value_or(count_in(plan.sets[index].fields["replicas"]).value_or(1));
    group.minimum =
        count_in(gang["minMember"]).value_or(std::min<int64_t>(int64_t{group.minimum} + share, INT32_MAX));
    if (present[index].pods.empty()) continue;
    const GangName& shown = present[index].pods.front().pod->spec->gang;
    group.kind = shown.kind;
    group.meta.name = shown.name;
  }
  Map<std::string, PodGroupPtr> made;
  for (auto& [name, group] : groups) {
    if (!group.meta.name.empty()) made[name] = std::make_shared<PodGroup>(std::move(group));
  }
  return made;
}

class OperatedMaker {
 public:
  OperatedMaker(const ObjectPtr& resource, const PodSetPlan& plan, const PresentSet& present)
      : plan_(plan),
        fields_(plan.fields),
        present_(present),
        update_(fields_["update"].text()),
        is_finished_(present.stored && present.stored->fields["finished"].holds()),
        workload_(std::make_shared<WorkloadResource>(*plan.workload)),
        set_(std::make_shared<OperatedSet>(OperatedSet{.resource = resource, .name = plan.name})) {
    set_->changes_template = present.stored && present.stored->workload->pod.digest != workload_->pod.digest;
    set_->is_suspended = fields_["suspended"].holds();
    set_->completes_first = fields_["completesFirst"].holds();
    sort_pods();
    count_pods();
    if (!fields_["numbers"].is_null()) number_pods();
    choose_strategy();
    name_claims();
    make_owner();
  }

  bool wants_pods() const { return workload_->replicas > 0; }

  OperatedWorkload take(const ResourcePlan& plan, bool resource_wants_pods, PodGroupPtr implied_group) {
    workload_->implied_group = std::move(implied_group);
    set_->is_spare = resource_wants_pods && !wants_pods();
    set_->leaves_out = plan.leaves_out;
    workload_->meta.name = set_->owner.uid;
    workload_->selector = selector_of(fields_["selector"]);
    workload_->operated = set_;
    const bool surges = workload_->kind == Kind::Deployment &&
                        (!set_->steps.empty() || workload_->strategy.max_surge.value != 0);
    return {workload_, is_guessed_ && surges && first_current_ != nullptr};
  }

 private:
  // The controllers that have the new revision's template. Nothing if theirs cannot be compared with it.
  std::optional<std::set<const WorkloadResource*>> controllers_of_revision() const {
    const Traced revision = fields_["revision"];
    if (!fields_["ownerCopiesRevision"].holds() ||
        !revision["metadata"]["annotations"][kTemplateDigestAnnotation].is_null())
      return std::nullopt;
    const std::string label(fields_["revisionLabel"].text());
    std::set<const WorkloadResource*> all;
    for (const auto& [pod, controller] : present_.pods) {
      if (!controller || controller->pod.spec->containers.empty()) return std::nullopt;
      all.insert(controller.get());
    }
    std::erase_if(all, [&](const WorkloadResource* controller) {
      const Traced labels =
          Traced::of_map({{label, Traced::of_text(controller->pod.labels->get(label).view())}});
      const Traced copy =
          revision.merged(Traced::of_map({{"metadata", Traced::of_map({{"labels", labels}})}}));
      return controller->pod.digest != workload_->pod.digest &&
             controller->pod.digest != template_digest(copy.document()->root());
    });
    return all;
  }

  // By the best evidence that the input has: the pods' controllers, the stored resource, or the pods alone.
  void sort_pods() {
    const auto controllers = controllers_of_revision();
    const bool stay = is_finished_ || update_ == "OnDelete";
    const bool by_controllers = controllers && (!controllers->empty() || !present_.stored);
    is_guessed_ = !stay && !by_controllers && !present_.stored;
    for (const PresentPod& each : present_.pods) {
      const bool is_current = stay             ? true
                              : by_controllers ? controllers->contains(each.controller.get())
                              : is_guessed_    ? resembles(*each.pod, plan_)
                                               : !set_->changes_template;
      const int32_t alive = each.pod->meta.terminating ? 0 : 1;
      running_ += alive;
      if (is_current) {
        set_->current_pods.insert(each.pod->meta.name);
        running_current_ += alive;
        if (first_current_ == nullptr) first_current_ = &each;
      } else if (update_ != "KeepOld") {
        set_->old_pods.insert(each.pod->meta.name);
      }
    }
  }

  void count_pods() {
    const bool exists = present_.stored || present_.owner || running_ > 0 || !present_.succeeded.empty();
    const int32_t by_pods = running_ > 0 ? running_ : 1;
    const int32_t before = present_.stored ? count_written(*present_.stored, by_pods) : running_;
    int32_t count = count_written(
        plan_, present_.stored ? count_in(present_.stored->fields["replicas"]).value_or(by_pods) : by_pods);
    if (exists) set_->replicas_before = before;

    const bool is_settled = first_current_ != nullptr || (present_.stored && !set_->changes_template);
    const std::optional<int32_t> least = count_in(fields_["minReplicas"]);
    const JobTerms job = present_.owner ? present_.owner->job : JobTerms();
    if (is_finished_ || job.finished) {
      set_->replicas_before = count = running_current_;
    } else if (least && is_settled && !set_->is_suspended) {
      set_->replicas_before = running_current_;
      count = std::max(*least, running_current_);
    } else if (workload_->job.completions) {
      count = static_cast<int32_t>(
          std::clamp<int64_t>(int64_t{*workload_->job.completions} - job.succeeded, 0, count));
      if (exists) set_->replicas_before = std::min(before, count);
    }
    workload_->replicas = count;
  }

  void number_pods() {
    // More pods than this are refused later.
    constexpr int32_t kMostListed = 200'000;
    const Traced numbers = fields_["numbers"];
    workload_->first_ordinal = count_in(numbers["from"]).value_or(0);
    set_->ordinal_step = std::max(count_in(numbers["step"]).value_or(1), 1);
    set_->name_labels = symbols_in(numbers["nameLabels"]);
    set_->ordinal_labels = symbols_in(numbers["labels"]);
    const auto count = static_cast<size_t>(std::min(*workload_->replicas, kMostListed));
    const bool skips_succeeded = fields_["runsOnce"].holds() && !present_.succeeded.empty() && !is_finished_;
    if (!numbers["keepsGaps"].holds() && !is_finished_ && !skips_succeeded) return;

    std::set<int32_t> chosen = skips_succeeded ? std::set<int32_t>() : held_ordinals();
    for (int32_t next = workload_->first_ordinal; chosen.size() < count && next < INT32_MAX; ++next) {
      if (!present_.taken_ordinals.contains(next)) chosen.insert(next);
    }
    while (chosen.size() > count) chosen.erase(std::prev(chosen.end()));
    for (const PodPtr& pod : skips_succeeded ? std::span(present_.succeeded) : std::span<const PodPtr>())
      *workload_->replicas -=
          static_cast<int32_t>(chosen.erase(static_cast<int32_t>(ordinal_in(pod->meta.name))));
    if (skips_succeeded) set_->replicas_before = workload_->replicas;
    set_->ordinals.assign(chosen.begin(), chosen.end());
  }

  std::set<int32_t> held_ordinals() const {
    std::set<int32_t> held;
    for (const Traced& each :
         present_.stored ? present_.stored->fields["numbers"]["held"].items() : std::vector<Traced>())
      held.insert(count_in(each).value_or(0));
    for (const PresentPod& each : present_.pods) {
      if (const int64_t ordinal = ordinal_in(each.pod->meta.name); ordinal >= 0 && ordinal < INT32_MAX)
        held.insert(static_cast<int32_t>(ordinal));
    }
    return held;
  }

  void choose_strategy() {
    using enum UpdateStrategy::Type;
    constexpr int32_t kAll = 100;
    if (update_ == "Recreate") workload_->strategy.type = Recreate;
    if (update_ == "OnDelete") workload_->strategy.type = OnDelete;
    if (update_ != "InSteps") return;
    workload_->strategy.type = Custom;
    std::set<int32_t> steps = {kAll};
    for (const Traced& each : fields_["steps"].items())
      steps.insert(std::min(count_in(each).value_or(0), kAll));
    set_->steps.assign(steps.begin(), steps.end());
  }

  void name_claims() {
    const std::vector<Traced> claims = fields_["claims"].items();
    for (size_t index = 0; index < std::min(claims.size(), workload_->claim_templates.size()); ++index) {
      if (const Traced suffix = claims[index]["suffix"]; !suffix.is_null())
        set_->claim_suffixes[workload_->claim_templates[index].meta.name] = suffix.text();
    }
    for (const Traced& claim : fields_["sharedClaims"].items()) {
      set_->shared_claims.push_back(as<PersistentVolumeClaim>(
          decode_object(Kind::PersistentVolumeClaim, claim.document()->root(), workload_->meta.ns.view())
              .object));
    }
  }

  // With the value that the current pods have, if there are any.
  Symbol add_label(std::string_view key, const std::string& value) {
    const Symbol running = first_current_ != nullptr ? first_current_->pod->meta.labels->get(key) : Symbol();
    Symbol chosen = running.empty() ? Symbol(value) : running;
    workload_->pod.labels =
        workload_->pod.labels.edited([&](Labels& labels) { labels[Symbol(key)] = chosen; });
    return chosen;
  }

  void make_owner() {
    const auto& resource = static_cast<const OtherObject&>(*set_->resource);
    const OwnerReference of_resource{Symbol(resource.api_version), Symbol(resource.kind_name), resource.name};
    const Traced written = fields_["owner"];
    const uint64_t number = mix(hash_of(workload_->pod.digest), resource.meta.name.hash());
    const std::string hash = name_suffix(number) + name_suffix(number >> 32);
    OwnerReference& owner = set_->owner;
    owner = written["name"].is_null()
                ? of_resource
                : OwnerReference{Symbol(written["apiVersion"].text()), Symbol(written["kind"].text()),
                                 Symbol(written["name"].text())};
    if (written["suffixed"].holds()) {
      owner.name = first_current_ != nullptr ? first_current_->pod->meta.controller->name
                                             : Symbol(fmt::format("{}-{}", owner.name, hash));
    }
    owner.uid = Symbol(fmt::format("{}/{}", resource.meta.name, plan_.name));
    set_->pod_name = fields_["podName"].is_null() ? owner.name.view() : fields_["podName"].text();

    if (const Traced label = fields_["revisionLabel"]; !label.is_null()) {
      const Symbol value = add_label(label.text(), hash);
      if (workload_->selector)
        workload_->selector->require({Symbol(label.text()), Requirement::Operator::In, {value}});
    }
    const std::optional<Kind> kind = find_kind(owner.api_version.view(), owner.kind.view());
    if (kind == Kind::StatefulSet)
      add_label("controller-revision-hash", fmt::format("{}-{}", owner.name, hash));
    for (const std::string prefix : {"", "batch.kubernetes.io/"}) {
      if (kind != Kind::Job) break;
      add_label(prefix + "job-name", owner.name.str());
      add_label(prefix + "controller-uid", made_up_uid({resource.meta.ns, owner.name}).str());
    }
    if (!kind || !is_workload(*kind)) return;
    const auto controller = std::make_shared<WorkloadResource>(*workload_);
    controller->kind = *kind;
    controller->meta = {.ns = resource.meta.ns,
                        .name = owner.name,
                        .labels = workload_->pod.labels,
                        .controller = Interned<OwnerReference>(of_resource)};
    controller->strategy = {};
    set_->controller = controller;
  }

  const PodSetPlan& plan_;
  const Traced& fields_;
  const PresentSet& present_;
  const std::string update_;
  const bool is_finished_;
  std::shared_ptr<WorkloadResource> workload_;
  std::shared_ptr<OperatedSet> set_;
  const PresentPod* first_current_ = nullptr;
  int32_t running_ = 0;  // the pods that are not being deleted
  int32_t running_current_ = 0;
  bool is_guessed_ = false;
};

}  // namespace

std::vector<OperatedWorkload> operated_workloads(const ObjectPtr& resource, const ResourcePlan& plan,
                                                 std::span<const PresentSet> present) {
  assert(present.size() == plan.sets.size());
  std::vector<OperatedMaker> makers;
  makers.reserve(present.size());
  for (size_t index = 0; index < present.size(); ++index)
    makers.emplace_back(resource, plan.sets[index], present[index]);
  const bool wants_pods = std::ranges::any_of(makers, &OperatedMaker::wants_pods);
  std::vector<OperatedWorkload> workloads;
  workloads.reserve(makers.size());
  const Map<std::string, PodGroupPtr> groups = implied_groups(*resource, plan, present);
  for (OperatedMaker& maker : makers) {
    const PodGroupPtr* group =
        lookup(groups, std::string(plan.sets[workloads.size()].fields["gang"]["name"].text()));
    workloads.push_back(maker.take(plan, wants_pods, group != nullptr ? *group : nullptr));
  }
  return workloads;
}

}  // namespace berth::workloads
