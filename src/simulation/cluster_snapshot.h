// What an offline command starts from: the cluster as it is, and its pods that hold no node.
#pragma once

#include <bitset>

#include "admission/settings.h"
#include "cluster/cluster.h"
#include "simulation/operators/custom_resources.h"
#include "simulation/pools/node_pools.h"
#include "simulation/room.h"

namespace berth::simulation {

class ClusterSnapshot {
 public:
  explicit ClusterSnapshot(AdmissionSettings settings = {}) : settings_(std::move(settings)) {
    cluster_.set_features(settings_.features);
  }

  // An object as the API server stores it. One that is given twice counts once, as it was given last.
  void add(const ObjectPtr& object);
  // The cluster's now is the latest of the objects' times and these, such as when they were read.
  void note_time(Time time);
  // All objects of the kind were asked for, so that having none means that there are none.
  void mark_listed(Kind kind) { listed_.set(static_cast<size_t>(kind)); }
  // The caller may not list the kind, or not in all namespaces.
  void mark_forbidden(Kind kind, bool own_namespaces_read = false);
  // The input may lack objects of the kind, so a pod that names a missing one is not refused for that.
  void mark_unread(Kind kind) { settings_.unread.push_back(kind); }
  void mark_lacking_apply_fields() { settings_.has_apply_fields = false; }
  // They were listed from a live cluster just now. A file may be older than a namespace.
  void mark_namespaces_complete() { settings_.knows_all_namespaces = true; }
  void mark_lacking_param_refs() { settings_.has_param_refs = false; }
  void mark_lacking_namespace_annotations() { settings_.has_namespace_annotations = false; }
  void set_known_parameters(std::set<std::string> keys) { settings_.known_parameters = std::move(keys); }
  void set_external(std::shared_ptr<ExternalAdmission> external) { settings_.external = std::move(external); }
  // Not while an engine or a transaction is at work.
  void set_features(const Features& features) {
    settings_.features = features;
    cluster_.set_features(features);
  }
  void set_pools(NodePools pools) { pools_ = std::move(pools); }
  // Call it once, after the cluster's last object.
  void finish_loading();

  Cluster& cluster() { return cluster_; }
  const Cluster& cluster() const { return cluster_; }
  CustomResources& custom_resources() { return custom_resources_; }
  const CustomResources& custom_resources() const { return custom_resources_; }
  const NodePools& pools() const { return pools_; }
  const AdmissionSettings& settings() const { return settings_; }
  const Features& features() const { return settings_.features; }
  // Whether the input has an object of the kind, or says that there is none, or that it is forbidden.
  bool accounts_for(Kind kind) const { return listed_.test(static_cast<size_t>(kind)); }
  // Whether an object of the kind that the input lacks does not exist.
  bool knows_all(Kind kind) const { return accounts_for(kind) && !settings_.is_unread(kind); }
  // Whether the nodes, and what runs on them, are known. A cluster that can grow may have none yet.
  bool shows_room() const {
    return !room_hidden_ && (cluster_.nodes().count() > 0 || (accounts_for(Kind::Node) && pools_.may_grow()));
  }

  // Whether the input has the Namespace, or anything in it.
  bool knows_namespace(const Symbol& ns) const;

  // The pods that wait for a node, by age.
  std::vector<PodPtr> waiting() const;
  std::vector<PodPtr> finished() const;
  // Waiting, bound or finished; null if there is none.
  PodPtr find_pod(const ObjectKey& key) const;
  // The cluster's own object of that kind and name, or null.
  ObjectPtr stored(const Object& object) const;
  // Whether it is a workload with a pod on a node. A dump may have the pods and not the workload.
  bool has_pods_of(const Object& object) const;

 private:
  void add_pod(const PodPtr& pod);

  Cluster cluster_;
  AdmissionSettings settings_;
  CustomResources custom_resources_;
  NodePools pools_;
  std::bitset<kKindCount> listed_;
  bool room_hidden_ = false;
  // The pods that are not in cluster_; null once replaced.
  std::vector<PodPtr> off_node_;
  Map<ObjectKey, size_t> positions_;
};

inline bool is_waiting(const Pod& pod) {
  return pod.node_name.empty() && !pod.is_finished() && !pod.meta.terminating;
}

}  // namespace berth::simulation
