#include "analysis/what_if/replacer.h"

#include "base/format.h"
#include "base/text.h"
#include "simulation/displacement.h"
#include "simulation/input_gaps.h"

namespace berth::analysis {
namespace {

// Whether admission added something that berth would not add again: a container, or a request that only a
// LimitRange which the input lacks can have given.
bool tells_more(const PodSpec& pod, const PodSpec& source, bool knows_limit_ranges) {
  if (pod.containers.size() != source.containers.size() ||
      pod.init_containers.size() != source.init_containers.size())
    return true;
  const auto asks_no_more = [](const Container& running, const Container& written) {
    return std::ranges::all_of(running.resources.requests, [&](const auto& request) {
      return written.resources.requests.contains(request.first) ||
             written.resources.limits.contains(request.first);
    });
  };
  return !knows_limit_ranges && !std::ranges::equal(pod.containers, source.containers, asks_no_more);
}

// The old pod has what such a class gave it.
bool names_unknown_class(const PodSpec& spec, const ClusterSnapshot& snapshot) {
  const auto is_unknown = [&](Kind kind, const Symbol& name) {
    return !name.empty() && !snapshot.knows_all(kind) && !snapshot.cluster().objects().find(kind, {{}, name});
  };
  return is_unknown(Kind::PriorityClass, spec.priority_class_name) ||
         is_unknown(Kind::RuntimeClass, spec.runtime_class_name);
}

}  // namespace

void Replacer::take_off(const PodPtr& pod, RemovalCause cause) {
  RemovedPod removed = api_server_.disrupt(*api_server_.find(pod->meta.key()), cause);
  if (const std::optional<LostPod> lost = as_lost(api_server_.cluster(), removed))
    lost_pods_.push_back(*lost);
  if (!is_replaced(api_server_.cluster(), removed)) return;
  vacancies_.push_back({std::move(removed), controller_of(api_server_.cluster(), *pod), {pod}});
  vacant_.insert(pod->meta.key());
}

Replicas Replacer::create() {
  Replicas created;
  first_unavailable_.clear();
  for (Vacancy& vacancy : std::exchange(vacancies_, {})) {
    Outcome& outcome = vacancy.outcome;
    if (const std::optional<LostPod> lost = as_lost(api_server_.cluster(), vacancy.removed)) {
      lost_pods_.push_back(*lost);
      continue;
    }
    if (const Symbol other = awaited(vacancy); !other.empty()) {
      outcome.message = fmt::format("its StatefulSet does not create it until {} is ready", other);
    } else if (const tl::expected<ReplicaPtr, Refusal> replica = fill(vacancy); !replica) {
      outcome.message = replica.error().message;
      outcome.rejected = true;
    } else {
      created.push_back(*replica);
      vacant_.erase(outcome.pod->meta.key());
      continue;
    }
    vacancies_.push_back(std::move(vacancy));
  }
  return created;
}

std::vector<Outcome> Replacer::missing() const {
  std::vector<Outcome> outcomes;
  outcomes.reserve(vacancies_.size());
  for (const Vacancy& vacancy : vacancies_) outcomes.push_back(vacancy.outcome);
  return outcomes;
}

Symbol Replacer::awaited(const Vacancy& vacancy) {
  const WorkloadPtr& set = vacancy.controller;
  if (!set || !set->ordered) return {};
  if (!first_unavailable_.contains(set->meta.key()))
    first_unavailable_[set->meta.key()] = first_unavailable(*set);
  const Symbol first = first_unavailable_[set->meta.key()];
  return ordinal_in(first) < ordinal_in(vacancy.outcome.pod->meta.name) ? first : Symbol();
}

Symbol Replacer::first_unavailable(const WorkloadResource& set) {
  for (int64_t index = 0; index < std::min(set.replicas.value_or(1), kMostReplicas); ++index) {
    const ObjectKey key{set.meta.ns, Symbol(fmt::format("{}-{}", set.meta.name, set.first_ordinal + index))};
    const ReplicaPtr replica = api_server_.find(key);
    if (vacant_.contains(key) || (replica && !replica->is_available())) return key.name;
  }
  return {};
}

std::optional<NewPod> Replacer::from_template(const Vacancy& vacancy) {
  const Pod& old = *vacancy.outcome.pod;
  const WorkloadPtr& controller = vacancy.controller;
  if (!controller || names_unknown_class(*controller->pod.spec, api_server_.snapshot()) ||
      tells_more(*old.spec, *controller->pod.spec, api_server_.snapshot().accounts_for(Kind::LimitRange)))
    return std::nullopt;
  const Revision revision(api_server_.cluster(), controller);
  const int64_t index = controller_type(controller->kind) == ControllerType::StatefulSet
                            ? ordinal_in(old.meta.name) - controller->first_ordinal
                            : 0;
  const bool keeps_old_template = index < controller->strategy.partition && !revision.includes(old);
  if (index < 0 || index > kMostReplicas || keeps_old_template) return std::nullopt;

  NewPod made = revision.pod(static_cast<int32_t>(index));
  const auto pod = std::make_shared<Pod>(*made.pod);
  pod->meta.name = old.meta.name;
  pod->meta.uid = old.meta.uid;
  pod->spec = in_gang(pod->spec, old.spec->gang);  // which a controller may have named
  if (controller_type(controller->kind) != ControllerType::StatefulSet) {
    pod->meta.labels = old.meta.labels;
    made.claims = ephemeral_claims(*pod, controller->pod);
  }
  pod->status.resource_claims = old.status.resource_claims;
  made.pod = pod;
  return made;
}

tl::expected<ReplicaPtr, Refusal> Replacer::fill(const Vacancy& vacancy) {
  if (const std::optional<NewPod> pod = from_template(vacancy)) {
    const std::vector<NotJudged> caveats = api_server_.caveats(*pod).not_judged;
    add_new(not_judged_, caveats);
    // What a webhook did to the pod, it will probably do again.
    if (std::ranges::none_of(caveats, &NotJudged::may_mutate)) return api_server_.create(*pod);
  }
  return api_server_.create_copy(successor_copy(api_server_.cluster(), *vacancy.outcome.pod));
}

}  // namespace berth::analysis
