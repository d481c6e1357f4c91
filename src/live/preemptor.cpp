#include "live/preemptor.h"

#include "live/writes.h"

namespace berth::live {

void Preemptor::start(const PodPtr& pod, std::vector<PodPtr> victims, OnDone on_done) {
  const Job& job = jobs_[pod->meta.key()] = {++last_job_, pod, std::move(victims), std::move(on_done)};
  for (const PodPtr& victim : job.victims) {
    if (!is_leaving(victim)) evict(job, victim);
  }
  check_soon();
}

std::vector<ObjectKey> Preemptor::cancel_all() {
  std::vector<ObjectKey> pods;
  for (const auto& [pod, job] : std::exchange(jobs_, {})) pods.push_back(pod);
  return pods;
}

// on_success gets null if the job has ended meanwhile.
void Preemptor::call(const Job& job, Request request, std::function<void(const Job*)> on_success) {
  const auto current = [this, pod = job.pod->meta.key(), id = job.id]() -> Job* {
    Job* found = lookup(jobs_, pod);
    return found != nullptr && found->id == id ? found : nullptr;
  };
  dispatcher_.submit(
      Urgency::Binding,
      [current, kept = std::move(request)] {
        return current() == nullptr ? std::nullopt : std::optional(kept);
      },
      [this, current, then = std::move(on_success)](const Reply& reply) {
        if (reply.ok()) return then(current());
        if (current() == nullptr || reply.status == kStatusNotFound) return;
        current()->error = Error{reply.message()};
        check_soon();
      });
}

void Preemptor::evict(const Job& job, const PodPtr& victim) {
  call(job, disruption_request(*victim, job.pod->spec->scheduler_name, loop_.wall_time()),
       [this, victim](const Job* same) {
         if (same == nullptr) return;
         call(*same, delete_request(*victim),
              [this, victim, pod = same->pod](const Job*) { events_.preempted(victim, pod); });
       });
}

bool Preemptor::is_leaving(const PodPtr& victim) const {
  const PodInfo* present = cluster_.pods().find(victim->meta.key());
  return present == nullptr || present->meta().uid != victim->meta.uid || present->meta().terminating;
}

void Preemptor::check_soon() {
  if (!jobs_.empty()) check_.set_soon();
}

void Preemptor::check() {
  std::vector<Job> ended;
  for (const auto& [pod, job] : jobs_) {
    if (job.error ||
        std::ranges::all_of(job.victims, [this](const PodPtr& each) { return is_leaving(each); })) {
      ended.push_back(job);
    }
  }
  for (const Job& job : ended) {
    cancel(job.pod->meta.key());
    job.on_done(job.error ? fail(*job.error) : Result<>());
  }
}

}  // namespace berth::live
