#include "verify/mirror.h"

#include "base/format.h"
#include "base/text.h"
#include "verify/halt.h"
#include "verify/names.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestListing = 10min;
constexpr Duration kLongestWatchLag = 30s;

bool is_at_least(std::string_view version, std::string_view wanted) {
  return version == wanted || (parse_integer(wanted) && parse_integer(version) >= parse_integer(wanted));
}

Symbol arena_of(const ObjectPtr& node) { return node ? node->meta.labels->get(kArenaLabel) : Symbol(); }

}  // namespace

ClusterMirror::ClusterMirror(ApiSession& api, Symbol own_namespace)
    : api_(api), own_namespace_(std::move(own_namespace)) {
  cluster_.advance(api_.loop().wall_time());
  WatchSink& sink = *this;
  for (const Kind kind : {Kind::Namespace, Kind::Node, Kind::Pod}) {
    watchers_.push_back(std::make_unique<Watcher>(api.loop(), api.connection(), WatchOptions{kind}, sink));
    watchers_.back()->catch_up();
  }
  if (!api_.wait([this] { return std::ranges::all_of(watchers_, &Watcher::is_caught_up); }, kLongestListing))
    throw Halt{Halt::Kind::Aborted, "cannot list the cluster's namespaces, nodes and pods"};
}

bool ClusterMirror::has_own_pods() const {
  return std::ranges::any_of(own_pods_, [](const auto& entry) { return !entry.second.gone; });
}

PodPtr ClusterMirror::lowest_ranking_pod() const {
  PodPtr lowest;
  for (const auto& [key, pod] : others_pods_) {
    if (!pod->is_finished() && (!lowest || pod->priority() < lowest->priority())) lowest = pod;
  }
  return lowest;
}

void ClusterMirror::catch_up_with(const Symbol& node) {
  const Reply reply = api_.call({.path = object_path(Kind::Node, {{}, node})});
  if (!reply.ok()) throw Halt{Halt::Kind::Disturbed, cannot("read " + node.str(), reply).value().cause};
  const std::string version(tree_of(reply)["metadata"]["resourceVersion"].text());
  const auto is_current = [&] {
    const NodePtr seen = find_node(node);
    return seen && is_at_least(seen->meta.resource_version.str(), version);
  };
  if (!api_.wait(is_current, kLongestWatchLag))
    throw Halt{Halt::Kind::Disturbed, "the watch on nodes fell behind"};
}

ClusterMirror::Mark ClusterMirror::start_journal() {
  cluster_.advance(api_.loop().wall_time());
  journal_.clear();
  keeps_journal_ = true;
  std::erase_if(own_pods_, [](const auto& entry) { return entry.second.gone; });
  return next_mark_;
}

Complaint ClusterMirror::check_since(Mark mark, const Symbol& without, FunctionRef<Complaint()> check) {
  const Cluster::Transaction transaction(cluster_);
  cluster_.erase(Kind::Pod, {own_namespace_, without});
  Complaint complaint = check();
  for (auto change = journal_.rbegin(); !complaint && change != journal_.rend() && change->mark >= mark;
       ++change) {
    apply(change->kind, change->key, change->before);
    complaint = check();
  }
  return complaint;
}

void ClusterMirror::changed(const Decoded& decoded) {
  replace(decoded.object->kind, decoded.object->meta.key(), decoded.object);
}

void ClusterMirror::deleted(Kind kind, const ObjectKey& key) { replace(kind, key, nullptr); }

void ClusterMirror::replace(Kind kind, const ObjectKey& key, const ObjectPtr& object) {
  if (kind == Kind::Pod && key.ns == own_namespace_) {
    follow_own(key.name, as<Pod>(object));
  } else if (kind == Kind::Pod) {
    const PodPtr before = std::exchange(others_pods_[key], as<Pod>(object));
    if (!object) others_pods_.erase(key);
    if (keeps_journal_) journal_.push_back({next_mark_++, kind, key, before});
  } else if (kind == Kind::Node && keeps_journal_) {
    const NodePtr before = find_node(key.name);
    journal_.push_back({next_mark_++, kind, key, before});
    // The scheduler is made to see a node's new marks, and so cannot go by any older version of it.
    if (!arena_of(object).empty() && arena_of(object) != arena_of(before))
      std::erase_if(journal_, [&](const Change& each) { return each.kind == kind && each.key == key; });
  }
  apply(kind, key, object);
}

PodPtr ClusterMirror::pod_awaiting_volumes() const {
  const auto is_claim = [](const Volume& volume) {
    return volume.source.type == VolumeSource::Type::Claim ||
           volume.source.type == VolumeSource::Type::Ephemeral;
  };
  for (const auto& [key, pod] : others_pods_) {
    if (pod->node_name.empty() && !pod->is_finished() && pod->status.scheduled.is_default() &&
        std::ranges::any_of(pod->spec->volumes, is_claim))
      return pod;
  }
  return nullptr;
}

void ClusterMirror::follow_own(const Symbol& name, const PodPtr& pod) {
  OwnPod& own = own_pods_[name];
  own.gone = !pod;
  if (!pod) return;
  own.pod = pod;
  own.was_nominated |= !pod->status.nominated_node.empty();
  // The API server itself marks a gated pod.
  const PodCondition& scheduled = *pod->status.scheduled;
  if (scheduled.status == "False" && scheduled.reason != "SchedulingGated") own.refusal = scheduled.message;
}

void ClusterMirror::apply(Kind kind, const ObjectKey& key, const ObjectPtr& object) {
  if (!object) return cluster_.erase(kind, key);
  cluster_.put(object);
  if (kind != Kind::Pod) return;
  if (const PodPtr pod = as<Pod>(object); pod->node_name.empty() && !pod->is_finished())
    cluster_.nominate(pod, pod->status.nominated_node);
}

NodePtr ClusterMirror::find_node(const Symbol& name) const {
  const NodeId id = cluster_.nodes().find(name);
  return id == kNoNode ? nullptr : cluster_.nodes().object(id);
}

}  // namespace berth::verify
