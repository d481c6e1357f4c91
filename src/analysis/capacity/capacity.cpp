#include "analysis/capacity/capacity.h"

#include "analysis/apply_limits.h"
#include "analysis/capacity/copier.h"
#include "analysis/capacity/node_filling.h"
#include "base/format.h"
#include "simulation/admitted_pods.h"
#include "simulation/gangs.h"
#include "simulation/input_gaps.h"
#include "simulation/placing.h"
#include "simulation/pools/scale_up.h"

namespace berth::analysis {
namespace {

// Counting one by one stops here, or at kMostMadeObjects pods. Each new claim costs a look at all volumes.
constexpr int64_t kMostCountedClaims = 20'000;
// Other seeds are tried until either of these is reached.
constexpr int kMostSeeds = 5;
constexpr int64_t kMostPodsOverSeeds = 200'000;

bool is_copied(const Manifest& manifest) {
  return manifest.makes_pods() && controller_type(manifest.object->kind) != ControllerType::DaemonSet;
}

std::vector<Profile> without_preemption(std::span<const Profile> profiles) {
  std::vector<Profile> gentle(profiles.begin(), profiles.end());
  for (Profile& profile : gentle) profile.preempts = false;
  return gentle;
}

NotJudged takes_no_room(const Pod& pod, std::string_view why) {
  const OwnerReference& owner = *pod.meta.controller;
  return {fmt::format("{}/{}/{}", owner.kind, pod.meta.ns, owner.name),
          fmt::format("the count leaves no room for a pod of it, since {}", why)};
}

// One count, under one seed. It leaves the cluster as it was.
class CopyCount {
 public:
  CopyCount(const Setup& setup, std::span<const PodPtr> waiting)
      : cluster_(setup.snapshot.cluster()),
        transaction_(cluster_),
        profiles_(setup.profiles),
        meter_(setup.meter),
        api_server_(setup.snapshot, waiting),
        schedulers_(cluster_, setup.profiles, setup.seed),
        gentle_(cluster_, without_preemption(setup.profiles), setup.seed),
        autoscaler_(setup.snapshot, gentle_, {.expects_more = true}) {
    Autoscaler for_backlog(setup.snapshot, schedulers_);
    do {
      schedule_waiting(api_server_, schedulers_);
    } while (scale_up(api_server_, for_backlog));
    backlog_nodes_ = for_backlog.added();
    result_.pending_first = std::ranges::count_if(
        waiting, [&](const PodPtr& pod) { return cluster_.pods().find(pod->meta.key()) != nullptr; });
    for (const PodPtr& pod : waiting) {
      if (controller_type(pod->meta.controller->kind.view()) == ControllerType::DaemonSet &&
          cluster_.pods().find(pod->meta.key()) == nullptr)
        add_new(result_.not_judged, {takes_no_room(*pod, "it finds none")});
    }
  }

  Headroom run(std::span<const Manifest> manifests, const std::vector<CopyPart>& parts) {
    result_.parts = parts;
    for (const Manifest& manifest : manifests)
      add_new(result_.not_judged, copiers_.emplace_back(api_server_, manifest).caveats());
    add_new(result_.not_judged, api_server_.not_judged());
    const int64_t claims = std::ranges::max_element(copiers_, {}, &Copier::claims_per_pod)->claims_per_pod();
    const int64_t most = claims > 0 ? kMostCountedClaims / claims : kMostMadeObjects;
    for (std::vector<PodPtr> pods = admit_copy(); !pods.empty(); pods = admit_copy()) {
      if (result_.copies == 0 && divide(pods)) break;
      meter_("Placing copies", result_.copies, 0);
      if (!place(pods)) break;
      if (autoscaler_.added().empty()) result_.copies_on_present = result_.copies;
      if (placed_ < most && !grows_without_end()) continue;
      result_.limit = Headroom::Limit::None;
      break;
    }
    result_.least = result_.most = result_.copies;
    note_pools();
    return std::move(result_);
  }

  // The pods that were placed one by one.
  int64_t placed() const { return placed_; }

 private:
  bool grows_without_end() const {
    constexpr size_t kEnoughNodes = 100;
    const std::vector<AddedNode>& added = autoscaler_.added();
    if (added.size() < kEnoughNodes) return false;
    const NodePool& pool = *api_server_.snapshot().pools().find(added.back().pool);
    return (!pool.max && pool.limits.empty()) || std::ssize(added) >= kMostAutoscaledNodes;
  }

  void note_pools() {
    for (const std::vector<AddedNode>* nodes : {&std::as_const(backlog_nodes_), &autoscaler_.added()})
      std::ranges::copy_if(*nodes, std::back_inserter(result_.new_nodes), [&](const AddedNode& each) {
        return result_.nodes.contains(each.node->meta.name);
      });
    if (autoscaler_.added().empty()) result_.copies_on_present = result_.copies;
    result_.groups = sum_by_group(api_server_.snapshot(), result_.nodes, result_.new_nodes);
    add_new(result_.not_judged, autoscaler_.not_judged());
  }

  // Empty if a pod is refused.
  std::vector<PodPtr> admit_copy() {
    std::vector<PodPtr> pods;
    for (size_t part = 0; part < copiers_.size(); ++part) {
      for (int32_t count = 0; count < result_.parts[part].pods; ++count) {
        const Admission admission = copiers_[part].next();
        if (admission.refusal) {
          note_refusal(*admission.refusal, part);
          return {};
        }
        pods.push_back(in_own_gang(admission.pod));
      }
    }
    return pods;
  }

  // Each copy of a gang is a gang of its own, on the terms of the same PodGroup.
  PodPtr in_own_gang(const PodPtr& pod) const {
    GangName gang = pod->spec->gang;
    if (gang.empty()) return pod;
    gang.copy = static_cast<int32_t>(result_.copies) + 1;
    const auto copy = std::make_shared<Pod>(*pod);
    copy->spec = in_gang(pod->spec, gang);
    return copy;
  }

  // Returns whether that gave the answer. The one pod has been charged already.
  bool divide(const std::vector<PodPtr>& pods) {
    const PodPtr& pod = pods.front();
    const Profile& profile =
        *std::ranges::find(profiles_, pod->spec->scheduler_name.view(), &Profile::scheduler_name);
    const bool is_simple = pods.size() == 1 && pod->spec->gang.empty() && !autoscaler_.may_grow() &&
                           NodeByNodeTest(cluster_, profile).passes(pod);
    result_.exact = is_simple && result_.pending_first == 0;
    Engine& engine = *schedulers_.find(*pod);
    const auto copies = is_simple ? divide_room(cluster_, engine, pod) : std::nullopt;
    if (!copies) return false;
    int64_t total = 0;
    for (const auto& [node, count] : *copies) total += count;
    if (quota_room(cluster_, *pod) < total) return false;

    const Cluster::Transaction transaction(cluster_);
    take_room(cluster_, pod, *copies);
    // A profile may ignore a resource.
    const Decision next = engine.decide(pod);
    if (!next.failure) return false;
    result_.copies = total;
    result_.nodes = *copies;
    note_failure(next, 0);
    return true;
  }

  // Returns whether all of them fit.
  bool place(const std::vector<PodPtr>& pods) {
    const Simulation copy = simulate(cluster_, gentle_, autoscaler_, pods);
    if (!copy.not_judged.empty() && copy.pending() == 0) {
      add_new(result_.not_judged, copy.not_judged);
      result_.limit = Headroom::Limit::None;
      return false;
    }
    const auto failed = std::ranges::find(copy.pods, Symbol(), &Outcome::node);
    if (failed != copy.pods.end()) {
      const size_t part = part_at(std::ranges::find(pods, failed->pod) - pods.begin());
      if (failed->claim_refusal) {
        note_refusal(*failed->claim_refusal, part);
        return false;
      }
      result_.limited_part = result_.parts[part].object;
      result_.limited_by = failed->message;
      if (failed->pools) result_.pool_reasons = failed->pools->reasons;
      add_new(result_.not_judged, copy.not_judged);
      if (failed->waits_for_gang) {
        note_gang_failure(*failed, pods, part);
      } else if (failed->pod->node_name.empty()) {
        note_failure(schedulers_.find(*failed->pod)->decide(failed->pod), part);
      }
      return false;
    }
    for (const Outcome& outcome : copy.pods) ++result_.nodes[outcome.node];
    placed_ += std::ssize(pods);
    ++result_.copies;
    return true;
  }

  size_t part_at(int64_t position) const {
    size_t part = 0;
    while ((position -= result_.parts[part].pods) >= 0) ++part;
    return part;
  }

  void note_refusal(const Refusal& refusal, size_t part) {
    result_.limit = refusal.shortfalls.empty() ? Headroom::Limit::Admission : Headroom::Limit::Quota;
    result_.limited_part = result_.parts[part].object;
    result_.limited_by = refusal.message;
    for (const QuotaShortfall& each : refusal.shortfalls)
      result_.shortages.push_back({"Quota", each.resource.str() + " of quota " + each.quota.name.str()});
  }

  void note_gang_failure(const Outcome& failed, std::vector<PodPtr> members, size_t part) {
    const GangKey gang = gang_of(*failed.pod);
    std::erase_if(members, [&](const PodPtr& pod) { return gang_of(*pod) != gang; });
    const GangDecision decision = decide_gang(cluster_, schedulers_, gang, members);
    note_failure(decision.refusal, part);
    result_.limited_by = failed.message;
    result_.more_by_preemption = decision.outcome == GangDecision::Outcome::Preempts;
  }

  void note_failure(const Decision& decision, size_t part) {
    if (!decision.failure) return;
    result_.limited_part = result_.parts[part].object;
    result_.limited_by = decision.message();
    result_.more_by_preemption = decision.failure->preemption.outcome == Preemption::Outcome::Planned;
    for (const Tally::Entry& entry : decision.failure->rejections.entries())
      result_.shortages.push_back(
          {std::string(entry.reason.code->name), entry.reason.message(), entry.nodes});
    std::ranges::sort(result_.shortages, {}, [](const Shortage& each) {
      return std::pair(-each.nodes, std::string_view(each.message));
    });
  }

  Cluster& cluster_;
  Cluster::Transaction transaction_;
  std::span<const Profile> profiles_;
  Meter meter_;
  SimulatedApiServer api_server_;
  Schedulers schedulers_;
  Schedulers gentle_;
  Autoscaler autoscaler_;
  std::vector<AddedNode> backlog_nodes_;
  std::vector<Copier> copiers_;
  Headroom result_;
  int64_t placed_ = 0;
};

Result<std::vector<CopyPart>> parts_of(const Setup& setup, std::span<const Manifest> manifests) {
  std::vector<CopyPart> parts;
  int64_t pods = 0;
  for (const Manifest& manifest : manifests) {
    const ObjectPtr& object = manifest.object;
    const bool is_pod = object->kind == Kind::Pod;
    const Symbol& scheduler =
        (is_pod ? as<Pod>(object)->spec : as<WorkloadResource>(object)->pod.spec)->scheduler_name;
    if (std::ranges::count(setup.profiles, scheduler.view(), &Profile::scheduler_name) == 0)
      return fail(subject_of(*object) + " cannot be judged: the configuration has no profile named " +
                      scheduler.str(),
                  manifest.source);
    const bool counts_one = is_pod || (manifests.size() == 1 && gang_made_by(manifest).gang.empty());
    parts.push_back(
        {object,
         counts_one ? 1 : Revision(setup.snapshot.cluster(), as<WorkloadResource>(object)).replicas()});
    pods += parts.back().pods;
  }
  if (pods == 0) return fail("-f holds no pods to copy; a DaemonSet has one for each node, and no more");
  if (pods > kMostReplicas) return fail("one copy has more pods than a cluster may have");
  return parts;
}

}  // namespace

Result<Headroom> capacity(const Setup& setup, std::span<const Manifest> manifests) {
  std::vector<Manifest> copied;
  std::vector<Manifest> applied_once;
  std::ranges::partition_copy(manifests, std::back_inserter(copied), std::back_inserter(applied_once),
                              is_copied);
  const Result<std::vector<CopyPart>> parts = parts_of(setup, copied);
  if (!parts) return fail(parts.error());
  const AdmittedPods admitted = take_in_pods(setup.snapshot, applied_once);
  if (!setup.snapshot.shows_room()) return fail("the cluster's input has no nodes");

  int64_t work = 0;
  const auto count = [&](uint64_t seed) {
    CopyCount trial({setup.snapshot, setup.profiles, seed}, admitted.waiting);
    Headroom counted = trial.run(copied, *parts);
    work += trial.placed() + std::ssize(admitted.waiting);
    return counted;
  };
  Headroom headroom = count(setup.seed);
  for (; !headroom.exact && headroom.limit != Headroom::Limit::None && headroom.seeds < kMostSeeds &&
         work < kMostPodsOverSeeds;
       ++headroom.seeds) {
    const int64_t copies = count(setup.seed + headroom.seeds).copies;
    headroom.least = std::min(headroom.least, copies);
    headroom.most = std::max(headroom.most, copies);
  }
  for (const std::vector<NotJudged>& more : {admitted.not_judged, missing_kinds(setup.snapshot)})
    add_new(headroom.not_judged, more);
  for (const Outcome& each : admitted.rejected)
    add_new(headroom.not_judged, {takes_no_room(*each.pod, each.message)});
  return headroom;
}

int64_t pods_in_a_copy(const Headroom& headroom) {
  int64_t pods = 0;
  for (const CopyPart& part : headroom.parts) pods += part.pods;
  return pods;
}

}  // namespace berth::analysis
