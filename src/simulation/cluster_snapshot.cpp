#include "simulation/cluster_snapshot.h"

#include "admission/quota/quota_usage.h"
#include "workloads/revision.h"
#include "workloads/witnesses.h"

namespace berth::simulation {

void ClusterSnapshot::note_time(Time time) {
  if (time > cluster_.now()) cluster_.advance(time);
}

void ClusterSnapshot::add(const ObjectPtr& object) {
  note_time(object->meta.created);
  mark_listed(object->kind);
  if (object->kind == Kind::ServiceAccount) settings_.lists_service_accounts = true;
  if (object->kind == Kind::Pod) return add_pod(as<Pod>(object));
  cluster_.put(object);
}

void ClusterSnapshot::mark_forbidden(Kind kind, bool own_namespaces_read) {
  mark_listed(kind);
  if (!own_namespaces_read) mark_unread(kind);
  if (kind == Kind::Node || kind == Kind::Pod) room_hidden_ = true;
}

void ClusterSnapshot::finish_loading() {
  std::vector<PodPtr> others = waiting();
  learn_from_pods(cluster_, others, knows_all(Kind::MutatingWebhookConfiguration), settings_);
  std::ranges::move(finished(), std::back_inserter(others));
  count_quota_usage(cluster_, others);
}

void ClusterSnapshot::add_pod(const PodPtr& pod) {
  note_time(std::max(pod->status.start_time, pod->status.scheduled_time).value_or(Time()));
  const ObjectKey key = pod->meta.key();
  if (const size_t* earlier = lookup(positions_, key)) {
    off_node_[*earlier] = nullptr;
    positions_.erase(key);
  }
  cluster_.erase(Kind::Pod, key);
  cluster_.set_succeeded(key, pod.get());
  if (is_waiting(*pod)) {
    cluster_.nominate(pod, pod->status.nominated_node);
  } else {
    cluster_.put(pod);
  }
  if (cluster_.pods().find(key) != nullptr) return;
  positions_.emplace(key, off_node_.size());
  off_node_.push_back(pod);
}

bool ClusterSnapshot::knows_namespace(const Symbol& ns) const {
  if (cluster_.objects().find(Kind::Namespace, {{}, ns})) return true;
  bool found = std::ranges::any_of(off_node_, [&](const PodPtr& pod) { return pod && pod->meta.ns == ns; });
  cluster_.pods().for_each([&](const PodInfo& placed) { found = found || placed.pod->meta.ns == ns; });
  for (const KindInfo& each : all_kinds()) {
    for (const auto& [key, object] : cluster_.objects().all(each.kind)) found = found || key.ns == ns;
  }
  return found;
}

std::vector<PodPtr> ClusterSnapshot::waiting() const {
  std::vector<PodPtr> pods;
  std::ranges::copy_if(off_node_, std::back_inserter(pods),
                       [](const PodPtr& pod) { return pod && is_waiting(*pod); });
  std::ranges::stable_sort(pods, {}, [](const PodPtr& pod) { return pod->meta.created; });
  return pods;
}

std::vector<PodPtr> ClusterSnapshot::finished() const {
  std::vector<PodPtr> pods;
  std::ranges::copy_if(off_node_, std::back_inserter(pods),
                       [](const PodPtr& pod) { return pod && pod->is_finished(); });
  return pods;
}

PodPtr ClusterSnapshot::find_pod(const ObjectKey& key) const {
  if (const size_t* position = lookup(positions_, key)) return off_node_[*position];
  const PodInfo* placed = cluster_.pods().find(key);
  return placed != nullptr ? placed->pod : nullptr;
}

ObjectPtr ClusterSnapshot::stored(const Object& object) const {
  return object.kind == Kind::Pod ? find_pod(object.meta.key())
                                  : cluster_.objects().find(object.kind, object.meta.key());
}

bool ClusterSnapshot::has_pods_of(const Object& object) const {
  return is_workload(object.kind) &&
         !placed_pods_of(cluster_, static_cast<const WorkloadResource&>(object)).empty();
}

}  // namespace berth::simulation
