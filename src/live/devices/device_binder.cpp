#include "live/devices/device_binder.h"

#include "base/format.h"
#include "base/log.h"

namespace berth::live {
namespace {

// For deadlines, and to try again what failed with no pod to back off.
constexpr Duration kDeviceTick = std::chrono::seconds(2);

// Null if the pod needs none.
const ResourceClaim* extended_claim_in(std::span<const DeviceChoice> choices) {
  const auto found = std::ranges::find(choices, Symbol(), &DeviceChoice::entry);
  return found != choices.end() ? found->claim.get() : nullptr;
}

bool names_extended_claim(const Pod& pod, std::span<const DeviceChoice> choices) {
  const ResourceClaim* claim = extended_claim_in(choices);
  return pod.status.extended_claim == (claim != nullptr ? claim->meta.name : Symbol());
}

bool is_to_be_created(const DeviceChoice& choice) { return choice.claim->meta.uid.empty(); }

}  // namespace

DeviceBinder::DeviceBinder(Loop& loop, Dispatcher& dispatcher, LiveCluster& cache, OnDone on_done,
                           std::function<void()> on_released)
    : loop_(loop),
      dispatcher_(dispatcher),
      cluster_(cache.cluster()),
      on_done_(std::move(on_done)),
      writer_(loop, dispatcher, cache,
              {[this](const ObjectKey& claim, const Reply& reply) { write_failed(claim, reply); },
               std::move(on_released)}) {}

void DeviceBinder::start(const Placement& placement) {
  const ObjectKey pod = placement.pod->meta.key();
  assert(!jobs_.contains(pod));
  jobs_[pod] = {placement.pod, placement.devices, loop_.now() + kDeviceBindingTimeout};
  for (const DeviceChoice& choice : placement.devices) edits_[choice.claim->meta.key()].pods.push_back(pod);
  pod_changed(placement.pod);
  tick_.set_by(loop_.now() + kDeviceTick);
}

void DeviceBinder::cancel(const ObjectKey& pod) {
  const Job* job = lookup(jobs_, pod);
  if (job == nullptr) return;
  for (const DeviceChoice& choice : job->choices) {
    std::erase(edits_.at(choice.claim->meta.key()).pods, pod);
    touch(choice.claim->meta.key());
  }
  jobs_.erase(pod);
}

void DeviceBinder::unreserve(const ObjectMeta& pod, const ObjectKey& claim, bool may_deallocate) {
  if (paused_) return;
  std::vector<Leaver>& leavers = edits_[claim].leavers;
  auto known = std::ranges::find_if(leavers, [&](const Leaver& each) { return each.pod.uid == pod.uid; });
  if (known == leavers.end()) known = leavers.insert(known, {pod});
  known->may_deallocate = known->may_deallocate || may_deallocate;
  touch(claim);
}

void DeviceBinder::pod_changed(const PodPtr& pod) {
  Job* job = lookup(jobs_, pod->meta.key());
  if (job == nullptr) return;
  job->pod = pod;
  touched_pods_.push_back(pod->meta.key());
  for (const DeviceChoice& choice : job->choices) touch(choice.claim->meta.key());
  check_.set_soon();
}

void DeviceBinder::claim_changed(const ObjectKey& claim) {
  writer_.claim_changed(claim);
  if (edits_.contains(claim)) touch(claim);
}

void DeviceBinder::set_paused(bool paused) {
  paused_ = paused;
  for (auto& [claim, edits] : edits_) {
    edits.leavers.clear();
    touch(claim);
  }
}

void DeviceBinder::touch(const ObjectKey& claim) {
  touched_claims_.push_back(claim);
  check_.set_soon();
}

void DeviceBinder::tick() {
  for (const auto& [pod, job] : jobs_) touched_pods_.push_back(pod);
  for (const auto& [claim, edits] : edits_) touched_claims_.push_back(claim);
  check();
  if (!jobs_.empty() || !edits_.empty()) tick_.set_after(kDeviceTick);
}

// Jobs end before anything is written for them.
void DeviceBinder::check() {
  const auto take = [](std::vector<ObjectKey>& touched) {
    std::ranges::sort(touched);
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    return std::exchange(touched, {});
  };
  const std::vector<ObjectKey> claims = take(touched_claims_);
  for (const ObjectKey& claim : claims) {
    if (const ClaimEdits* edits = lookup(edits_, claim))
      std::ranges::copy(edits->pods, std::back_inserter(touched_pods_));
  }
  for (const ObjectKey& pod : take(touched_pods_)) advance(pod);
  for (const ObjectKey& claim : claims) {
    if (!edits_.contains(claim) || writer_.is_writing(claim)) continue;
    const auto stored = as<ResourceClaim>(cluster_.objects().find(Kind::ResourceClaim, claim));
    if (write_for_pods(claim, stored) || write_for_leavers(claim, stored)) continue;
    edits_.at(claim).leavers.clear();
    if (edits_.at(claim).pods.empty()) edits_.erase(claim);
  }
}

void DeviceBinder::advance(const ObjectKey& pod) {
  Job* job = lookup(jobs_, pod);
  if (job == nullptr) return;
  const Result<bool> is_complete = progress(*job);
  if (!is_complete) return end(pod, fail(is_complete.error()));
  if (*is_complete) return end(pod, {});
  if (!names_extended_claim(*job->pod, job->choices)) name_extended_claim(*job);
}

void DeviceBinder::end(const ObjectKey& pod, const Result<>& outcome) {
  cancel(pod);
  on_done_(pod,
           outcome ? outcome : fail("running PreBind plugin \"DynamicResources\": " + outcome.error().cause));
}

void DeviceBinder::write_failed(const ObjectKey& claim, const Reply& reply) {
  ClaimEdits* edits = lookup(edits_, claim);
  if (edits == nullptr) return;
  if (edits->pods.empty() && !paused_)
    log_warning("Could not release a claim", {{"claim", claim.text()}, {"err", reply.message()}});
  if (!reply.is_transient()) edits->leavers.clear();
  tick_.set_by(loop_.now() + kDeviceTick);
  for (const ObjectKey& pod : std::vector(edits->pods))
    end(pod, fail(fmt::format("write claim {}: {}", claim.text(), reply.message())));
}

Result<bool> DeviceBinder::progress(const Job& job) const {
  bool is_complete = names_extended_claim(*job.pod, job.choices);
  for (const DeviceChoice& choice : job.choices) {
    Result<bool> done = progress(job, choice);
    if (!done) return done;
    is_complete = is_complete && *done;
  }
  if (!is_complete && loop_.now() >= job.deadline) return fail("device binding timeout");
  return is_complete;
}

// A write that is under way may be one that takes the devices away.
Result<bool> DeviceBinder::progress(const Job& job, const DeviceChoice& choice) const {
  const ObjectKey key = choice.claim->meta.key();
  const auto* stored = cluster_.objects().find<ResourceClaim>(key);
  const auto got = [&](std::string_view what) {
    return fail(fmt::format("claim {} got {} in the meantime", key.text(), what));
  };
  if (stored == nullptr && is_to_be_created(choice)) return false;
  if (stored == nullptr || stored->meta.terminating) return got("deleted");
  if (is_to_be_created(choice) ? !stored->is_owned_by(job.pod->meta)
                               : stored->meta.uid != choice.claim->meta.uid)
    return got("replaced");
  if (!stored->allocation) return choice.is_new ? Result<bool>(false) : got("deallocated");
  if (!stored->allocation->has_same_devices(*choice.allocation)) return got("allocated elsewhere");
  if (writer_.is_writing(key) || !stored->is_reserved_for(job.pod->meta)) return false;
  const ResourceClaim::Binding binding = stored->binding(loop_.wall_time());
  if (binding == ResourceClaim::Binding::Failed)
    return fail(fmt::format("claim {} failed to bind", key.name));
  if (binding == ResourceClaim::Binding::TimedOut) return fail("device binding timeout");
  return binding == ResourceClaim::Binding::Ready;
}

// It comes before the claim is allocated, so that whoever leads next can find the claim.
void DeviceBinder::name_extended_claim(Job& job) {
  const PackedText& version = job.pod->meta.resource_version;
  if (std::exchange(job.patched_version, version) == version) return;
  const auto is_current = [this, pod = job.pod] {
    const Job* same = lookup(jobs_, pod->meta.key());
    return same != nullptr && same->pod == pod;
  };
  dispatcher_.submit(
      Urgency::Binding,
      [is_current, request = extended_claim_status_request(*job.pod, extended_claim_in(job.choices))] {
        return is_current() ? std::optional(request) : std::nullopt;
      },
      [this, is_current, pod = job.pod->meta.key()](const Reply& reply) {
        if (is_current() && !reply.ok() && reply.status != kStatusConflict)
          end(pod, fail("name the claim in the pod's status: " + reply.message()));
      });
}

bool DeviceBinder::write_for_pods(const ObjectKey& key, const ResourceClaimPtr& stored) {
  const DeviceChoice* choice = nullptr;
  std::vector<PodPtr> pods;
  for (const ObjectKey& pod : edits_.at(key).pods) {
    const Job& job = jobs_.at(pod);
    const DeviceChoice& its = *std::ranges::find(
        job.choices, key.name, [](const DeviceChoice& each) { return each.claim->meta.name; });
    if (!names_extended_claim(*job.pod, job.choices) || (stored && stored->is_reserved_for(job.pod->meta)))
      continue;
    // Only pods that were decided with the same devices may be reserved together.
    if (choice == nullptr) choice = &its;
    if (its.allocation->has_same_devices(*choice->allocation)) pods.push_back(job.pod);
  }
  if (choice == nullptr) return false;
  if (!stored) {
    writer_.send(choice->claim, creation_write(*choice->claim));
  } else if (stored->allocation) {
    writer_.send(stored, reservation_write(*stored, pods));
  } else if (!stored->has_finalizer) {
    writer_.send(stored, finalizer_write(*stored));
  } else if (stored->devices->requests.size() != choice->claim->devices->requests.size() ||
             std::ranges::any_of(choice->allocation->results, [&](const AllocatedDevice& each) {
               return stored->devices->find(each.request) == nullptr;
             })) {
    write_failed(key, {.failure = "it has other requests than were allocated"});
  } else if (Result<ClaimWrite> write =
                 allocation_write(cluster_.objects(), *stored, *choice->allocation, pods)) {
    writer_.send(stored, std::move(*write), choice->allocation);
  } else {
    write_failed(key, {.failure = write.error().cause});
  }
  return true;
}

// A pod that has a node again keeps its reservation.
bool DeviceBinder::write_for_leavers(const ObjectKey& key, const ResourceClaimPtr& stored) {
  if (!stored || !stored->allocation) return false;
  std::vector<std::string> uids;
  bool may_deallocate = false;
  for (const Leaver& leaver : edits_.at(key).leavers) {
    const PodInfo* placed = cluster_.pods().find(leaver.pod.key());
    if (placed != nullptr && placed->meta().uid == leaver.pod.uid) continue;
    may_deallocate = may_deallocate || leaver.may_deallocate;
    if (stored->is_reserved_for(leaver.pod)) uids.push_back(leaver.pod.uid.str());
  }
  const bool are_last = uids.size() == stored->reserved_for.size();
  if (are_last ? !may_deallocate || !cluster_.devices().assumed_users(key).empty() : uids.empty())
    return false;
  writer_.send(stored, are_last ? deallocation_write(*stored) : unreservation_write(*stored, uids));
  return true;
}

}  // namespace berth::live
