// The scheduling cycle's half that follows the cluster. Its decisions are in scheduling_cycle_decisions.cpp.
#include "live/scheduling_cycle.h"

#include "base/log.h"
#include "base/text.h"

namespace berth::live {

namespace {

// Before the cluster has this version of it.
void warn_of_ignored_fields(const Cluster& cluster, const PodGroup& group) {
  const PodGroup* before = cluster.gangs().group({group.meta.ns, group.name()});
  if (group.ignored.empty() || (before != nullptr && before->ignored == group.ignored)) return;
  log_warning("Ignoring fields of a PodGroup",
              {{"podGroup", group.meta.key().text()}, {"fields", join(group.ignored, ", ")}});
}

}  // namespace

SchedulingCycle::SchedulingCycle(Loop& loop, Dispatcher& dispatcher, Extenders& extenders, Metrics& metrics,
                                 const SchedulingCycleOptions& options)
    : loop_(loop),
      dispatcher_(dispatcher),
      extenders_(extenders),
      metrics_(metrics),
      on_record_(options.on_record),
      seeds_(options.seed),
      queue_(options.queue, metrics),
      events_(loop, dispatcher, options.hostname),
      status_(loop, dispatcher),
      binder_(loop, dispatcher, cache_, extenders,
              {[this](const Placement& placement) { bound(placement); },
               [this](const ObjectKey& key, const std::string& error) { released(key, error); },
               [this] { run_.set_soon(); }}),
      preemptor_(loop, dispatcher, cache_.cluster(), events_),
      hold_time_(options.gang_hold_time) {
  dispatcher_.on_progress([this] {
    if (may_decide()) run_.set_by(next_due());
  });
}

void SchedulingCycle::set_profiles(std::vector<LiveProfile> profiles, const Features& features) {
  abandon_consultation();
  engines_.clear();
  cache_.set_features(features);
  profiles_ = std::move(profiles);
  for (const LiveProfile& each : profiles_) {
    engines_.push_back(std::make_unique<Engine>(cluster(), each.profile, seeds_.next()));
  }
  for (const PodPtr& pod : queue_.pods()) pod_changed(pod);
  for (const auto& [key, pod] : std::exchange(foreign_, {})) pod_changed(pod);
  queue_.wake_all();
  gangs_.wake_all(loop_.now());
  run_.set_soon();
}

size_t SchedulingCycle::profile_of(const Pod& pod) const {
  const auto serves = [&pod](const LiveProfile& each) {
    return pod.spec->scheduler_name == each.profile.scheduler_name;
  };
  return static_cast<size_t>(std::ranges::find_if(profiles_, serves) - profiles_.begin());
}

Engine* SchedulingCycle::engine_for(const Pod& pod) {
  const size_t index = profile_of(pod);
  return index < engines_.size() ? engines_[index].get() : nullptr;
}

void SchedulingCycle::resume() {
  if (!std::exchange(paused_, false)) return;
  binder_.devices().set_paused(false);
  volcano_.set_paused(false);
  // Another leader may have been at work, so our own nominations and verdicts no longer count.
  for (const PodPtr& pod : queue_.pods()) {
    if (!binder_.holds(pod->meta.key())) cache_.nominate(pod, pod->status.nominated_node);
  }
  queue_.wake_all();
  gangs_.wake_all(loop_.now());
  run_.set_soon();
}

void SchedulingCycle::pause() {
  paused_ = true;
  binder_.devices().set_paused(true);
  volcano_.set_paused(true);
  if (cluster().gang_hold()) set_hold(nullptr);
  abandon_consultation();
  dispatcher_.withdraw();
  binder_.recall_all();
  for (const ObjectKey& key : preemptor_.cancel_all()) queue_.retry(key);
  status_.forget_all();
}

void SchedulingCycle::changed(const Decoded& decoded) {
  run_.set_soon();
  cache_.advance(loop_.wall_time());
  if (decoded.problem) return unreadable(decoded);
  if (decoded.unread) {
    log_warning("Could not read all of a pod's status",
                {{"pod", decoded.object->meta.key().text()}, {"err", decoded.unread->cause}});
  }
  if (is_pod_group(decoded.object->kind)) warn_of_ignored_fields(cluster(), *as<PodGroup>(decoded.object));
  if (decoded.object->kind == Kind::Pod) return pod_changed(as<Pod>(decoded.object));
  cache_.put(decoded.object);
  object_changed(decoded.object->kind, decoded.object->meta.key());
}

void SchedulingCycle::object_changed(Kind kind, const ObjectKey& key) {
  if (is_pod_group(kind)) return group_changed(kind, key);
  kind == Kind::ResourceClaim ? binder_.devices().claim_changed(key) : binder_.storage_changed();
}

void SchedulingCycle::deleted(Kind kind, const ObjectKey& key) {
  run_.set_soon();
  cache_.erase(kind, key);
  if (kind != Kind::Pod) return object_changed(kind, key);
  drop(key);
  preemptor_.check_soon();
}

void SchedulingCycle::pod_changed(const PodPtr& pod) {
  const ObjectKey key = pod->meta.key();
  if (const QueuedPod* queued = queue_.find(key);
      queued != nullptr && queued->pod->meta.uid != pod->meta.uid) {
    deleted(Kind::Pod, key);
  }
  preemptor_.check_soon();
  cache_.put(pod);
  if (!pod->node_name.empty() || pod->is_finished()) {
    binder_.pod_changed(pod);
    return drop(key);
  }
  // The server binds no pod that is being deleted.
  if (pod->meta.terminating) {
    if (!paused_ && queue_.find(key) != nullptr)
      events_.failed(pod, "skip schedule deleting pod: " + key.text());
    return deleted(Kind::Pod, key);
  }
  if (Engine* engine = engine_for(*pod)) return pending_pod_changed(pod, *engine);
  // A binding may be under way from a profile that has since been removed.
  if (binder_.holds(key)) {
    queue_.put(pod, false, loop_.now());
    gangs_.put(*pod, loop_.now());
    return binder_.pod_changed(pod);
  }
  deleted(Kind::Pod, key);
  foreign_[key] = pod;
}

void SchedulingCycle::pending_pod_changed(const PodPtr& pod, Engine& engine) {
  const ObjectKey key = pod->meta.key();
  const QueuedPod* queued = queue_.find(key);
  // Until our own patch shows, the status is behind us.
  const bool renominated =
      queued == nullptr ||
      (queued->pod->status.nominated_node != pod->status.nominated_node && !status_.is_writing(key));
  foreign_.erase(key);
  queue_.put(pod, engine.is_gated(*pod), loop_.now());
  gangs_.put(*pod, loop_.now());
  status_.pod_changed(pod);
  if (binder_.holds(key)) return binder_.pod_changed(pod);
  cache_.forget(key);  // it may have kept its room while it could not be read
  cache_.nominate(pod, renominated ? pod->status.nominated_node : cache_.nomination(key));
}

void SchedulingCycle::unreadable(const Decoded& decoded) {
  const ObjectKey key = decoded.object->meta.key();
  log_error(
      "Could not decode an object",
      {{"kind", info(decoded.object->kind).name}, {"name", key.text()}, {"err", decoded.problem->cause}});
  cache_.put_unreadable(decoded.object);
  if (decoded.object->kind != Kind::Pod) return object_changed(decoded.object->kind, key);
  const PodPtr pod = as<Pod>(decoded.object);
  drop(key);
  cache_.nominate(pod, {});
  if (!paused_ && pod->node_name.empty() && engine_for(*pod) != nullptr) {
    events_.failed(pod, "the scheduler cannot read this pod: " + decoded.problem->cause);
  }
}

void SchedulingCycle::drop(const ObjectKey& key) {
  if (consultation_ && consultation_->pod().meta.key() == key) consultation_.reset();
  binder_.drop(key);
  preemptor_.cancel(key);
  status_.forget(key);
  queue_.remove(key);
  gangs_.remove(key, loop_.now());
  foreign_.erase(key);
}

}  // namespace berth::live
