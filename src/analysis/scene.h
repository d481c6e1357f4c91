// What an offline command works on: the cluster as it is, its waiting pods, and what is about to be applied.
#pragma once

#include "base/error.h"
#include "cluster/cluster.h"

namespace berth {

class Scene {
 public:
  // An object of the cluster. One that is given twice counts once, as it was given last.
  void add(const ObjectPtr& object);
  // An object of -f, which replaces its old self. All of the cluster must have been added before.
  void apply(const ObjectPtr& object);

  Cluster& cluster() { return cluster_; }
  const Cluster& cluster() const { return cluster_; }
  // The pods with no node: the cluster's by age, then the applied ones in order.
  std::vector<PodPtr> waiting() const;
  // The pods of -f, in order.
  std::vector<PodPtr> applied() const;
  // Waiting, bound or finished; null if there is none.
  PodPtr find_pod(const ObjectKey& key) const;

 private:
  struct Entry {
    PodPtr pod;  // null once replaced
    bool applied = false;

    bool needs_node() const;
  };

  void put_pod(const Entry& entry);

  Cluster cluster_;
  // Every pod but the cluster's running ones, which are in cluster_ alone.
  std::vector<Entry> entries_;
  Map<ObjectKey, size_t> positions_;
};

}  // namespace berth
