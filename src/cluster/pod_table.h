// The pods that occupy a node, bound or assumed, by name and by label.
#pragma once

#include <map>

#include "base/function_ref.h"
#include "base/hash_table.h"
#include "base/map.h"
#include "cluster/pod_info.h"
#include "cluster/work_meter.h"

namespace berth::cluster {

class PodTable {
 public:
  using Visitor = FunctionRef<void(const PodInfo&)>;

  explicit PodTable(WorkMeter& work) : work_(work) {}

  size_t size() const { return pods_.size(); }
  // Null if there is none. A PodInfo stays where it is until its pod is removed.
  const PodInfo* find(const ObjectKey& key) const;
  bool has_priority_below(int32_t priority) const {
    return !priorities_.empty() && priorities_.begin()->first < priority;
  }

  // Both visit in no particular order. The second visits once each pod that is in one of the namespaces (or
  // any, if there are none) and matches the selector, and maybe others.
  void for_each(Visitor visit) const;
  void for_each_candidate(std::span<const Symbol> namespaces, const Selector& selector, Visitor visit) const;
  // Those that a Job or a CronJob controls, whose name is that one, or goes on from it with a dash.
  void for_each_of_job(const ObjectKey& job, Visitor visit) const;
  // Frees the indexes of label keys that were not asked about since the last call.
  void drop_idle_indexes() const;

  void reserve(size_t pods) { pods_.reserve(pods); }
  void prefetch(const ObjectMeta& pod) const { pods_.prefetch(pod.key_hash()); }
  // The name must be free.
  const PodInfo& insert(PodInfo pod);
  std::unique_ptr<PodInfo> extract(const ObjectKey& key);
  // For a change that no index or column reads.
  void touch_up(PodInfo pod);

 private:
  using Pods = Map<uintptr_t, const PodInfo*>;
  struct Index {
    Map<Symbol, Pods> by_value;
    bool idle = false;
  };

  const std::unique_ptr<PodInfo>* slot_of(const ObjectKey& key) const;
  // The index of one label key, built on first use. The empty key stands for the namespace.
  const Index& index(const Symbol& key) const;
  std::vector<const Pods*> with_any(const Symbol& key, std::span<const Symbol> values) const;
  // Null if no pod has the label.
  const Pods* with_key(const Symbol& key) const;

  void count_by_job(const PodInfo& pod, int sign) const;
  // Visits each index that the pod belongs in, with its value.
  void for_each_index(const PodInfo& pod, FunctionRef<void(Index&, const Symbol&)> visit);

  WorkMeter& work_;
  HashTable<std::unique_ptr<PodInfo>> pods_;
  std::map<int32_t, int> priorities_;
  mutable Map<Symbol, std::unique_ptr<Index>> indexes_;
  // Of all label keys at once, as its values. Built when a selector asks only for a key, or for very many.
  mutable std::unique_ptr<Index> keys_;
  mutable std::optional<std::map<ObjectKey, Pods>> by_job_;  // from its first use
};

}  // namespace berth::cluster
