// Everything that a decision reads, and the only way to change it. For one thread: even reading fills caches.
// Pods that wait for a node are not here; whoever queues them holds them.
#pragma once

#include <functional>

#include "cluster/affinity_index.h"
#include "cluster/arrivals.h"
#include "cluster/devices/device_index.h"
#include "cluster/domain_counts.h"
#include "cluster/gang_index.h"
#include "cluster/image_index.h"
#include "cluster/node_index.h"
#include "cluster/pod_counts.h"
#include "cluster/port_index.h"
#include "cluster/unknown_objects.h"
#include "cluster/usage.h"
#include "cluster/volumes/volume_index.h"

namespace berth::cluster {

// A waiting pod for which a node is being cleared. It counts against pods of no higher priority there.
struct Nomination {
  PodInfo pod;
  Symbol node;
};

class Cluster {
 public:
  // Undoes, when it ends, every change made since it began, but for the time; unless it was committed.
  // Transactions may nest, and end in the reverse order.
  class Transaction {
   public:
    explicit Transaction(Cluster& cluster);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    // Keeps the changes when it ends. A transaction further out can still undo them.
    void commit() { committed_ = true; }

   private:
    Cluster& cluster_;
    size_t start_;
    bool committed_ = false;
  };

  Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  // Adds the object, or replaces the one of its name. A pod that is finished or unbound occupies no node, but
  // an unbound one leaves its own assumption in place.
  void put(const ObjectPtr& object);
  void erase(Kind kind, const ObjectKey& key);
  // Counts the pod on its node before it is seen bound there, with any labels that its binding will give it,
  // and drops its nomination.
  void assume(const Placement& placement);
  // Takes back an assumption. A pod that was seen bound stays.
  void forget(const ObjectKey& pod);
  // Holds (1) or frees (-1) the devices of a write whose outcome is not known yet. Not within a transaction.
  void count_write(const ObjectKey& claim, const Allocation& allocation, int sign);
  // An empty node drops the nomination.
  void nominate(const PodPtr& pod, const Symbol& node);
  // Counts a gang's member that has succeeded, until it is given as null. Any other pod is as null.
  void set_succeeded(const ObjectKey& key, const Pod* pod);
  // Null ends the hold.
  void set_gang_hold(GangHoldPtr hold);
  // Spares the tables from growing step by step.
  void expect_pods(size_t more);
  // The only way that time enters. It dates assumptions, and ages the arrivals.
  void advance(Time now) { arrivals_.advance(now); }

  // Counts each pod anew if the rules differ. Not within a transaction. Engines must then be made anew.
  void set_features(const Features& features);
  // Before the first decision.
  void set_unknown(UnknownObjects unknown) { unknown_ = std::move(unknown); }

  Time now() const { return arrivals_.now(); }
  const Features& features() const { return features_; }
  const NodeTable& nodes() const { return nodes_; }
  const NodeIndex& node_index() const { return node_index_; }
  const ImageIndex& images() const { return images_; }
  const Usage& usage() const { return usage_; }
  const Arrivals& arrivals() const { return arrivals_; }
  const ObjectStore& objects() const { return objects_; }
  const UnknownObjects& unknown() const { return unknown_; }
  const PodTable& pods() const { return pods_; }
  const PodCounts& pod_counts() const { return pod_counts_; }
  const AffinityIndex& held_terms() const { return held_terms_; }
  const PortIndex& ports() const { return ports_; }
  const VolumeIndex& volumes() const { return volumes_; }
  const DeviceIndex& devices() const { return devices_; }
  const Map<ObjectKey, Nomination>& nominations() const { return nominations_; }
  // Rises with each change to them.
  uint64_t nominations_version() const { return nominations_version_; }
  const GangIndex& gangs() const { return gangs_; }
  const GangHoldPtr& gang_hold() const { return gang_hold_; }
  WorkMeter& work() const { return work_; }

  // Readies the CPU's cache for assuming the pod there. Those misses then overlap.
  void prefetch(const PodInfo& pod, NodeId node) const;
  // The same for what does not depend on the node, which can be asked for sooner.
  void prefetch(const Pod& pod) const;
  // Only a hint: this pod's turn comes after the next decision. It is described while those misses are
  // served.
  void expect_next(PodPtr pod) { next_pod_ = std::move(pod); }
  // The pod, on no node.
  PodInfo describe(const PodPtr& pod) const;
  // The counts summed by a label's domains, or with the empty key by node. Cached, and up to date when
  // returned.
  std::shared_ptr<DomainCounts> by_domain(const NodeCountsPtr& counts, const Symbol& topology_key) const;

 private:
  class Demands;
  struct DomainKey;

  // The changes that all others come down to. Each notes its own inverse.
  void replace_node(const Symbol& name, const NodePtr& node);
  void replace_pod(const ObjectKey& key, std::optional<PodInfo> pod, const Symbol& node);
  void replace_nomination(const ObjectKey& key, std::optional<Nomination> nomination);
  void replace_object(Kind kind, const ObjectKey& key, const ObjectPtr& object);
  void replace_succeeded(const ObjectKey& key, const std::optional<GangIndex::Succeeded>& member);
  void add_arrival(Arrivals::Id id, const Symbol& node, Time when);
  void remove_arrival(Arrivals::Id id, const Symbol& node);

  void put_pod(const PodPtr& pod);
  void count_in_indexes(const PodInfo& pod, int sign);
  bool in_transaction() const { return transactions_ > 0; }

  Features features_;
  mutable WorkMeter work_;
  NodeTable nodes_;
  NodeIndex node_index_{nodes_, work_};
  ImageIndex images_{nodes_};
  Usage usage_{nodes_};
  Arrivals arrivals_{nodes_, usage_};
  ObjectStore objects_;
  UnknownObjects unknown_;
  PodTable pods_{work_};
  PodCounts pod_counts_{pods_, objects_, work_};
  AffinityIndex held_terms_{objects_, nodes_, node_index_, work_};
  PortIndex ports_;
  VolumeIndex volumes_{nodes_, node_index_, objects_};
  DeviceIndex devices_{nodes_, objects_, pods_};
  GangIndex gangs_{objects_};
  GangHoldPtr gang_hold_;
  Map<ObjectKey, Nomination> nominations_;
  uint64_t nominations_version_ = 0;

  std::unique_ptr<Demands> demands_;
  mutable PodPtr next_pod_;
  std::unique_ptr<Cache<DomainKey, DomainCounts>> domain_counts_;
  std::vector<std::function<void()>> undo_;
  int transactions_ = 0;
};

}  // namespace berth::cluster
