// Keeps a pod from sharing an inline disk with a pod on its node, or a ReadWriteOncePod claim with any pod.
#include <set>

#include "base/format.h"
#include "cluster/volumes/known_claims.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/volumes/storage_words.h"

namespace berth::plugins {
namespace {

using Type = VolumeSource::Type;

constexpr ReasonCode kDiskInUse{"DiskInUse", "node(s) had no available disk", ReasonCode::Preemption::MayHelp,
                                kWakeOnRelease | wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kClaimInUse{
    "ClaimInUse",
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access "
    "mode already in-use by another pod",
    ReasonCode::Preemption::MayHelp, kWakeOnRelease | wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kClaimInUseOnNode{
    "ClaimInUse",
    "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode",
    kClaimInUse.preemption, kClaimInUse.wake};

const ReasonCode* claim_in_use(const Cluster& cluster) {
  return cluster.features().has(Feature::MessageSaysClaimInUse) ? &kClaimInUse : &kClaimInUseOnNode;
}

bool is_exclusive_disk(const VolumeSource& disk) {
  return disk.type == Type::AwsEbs || disk.type == Type::GcePd || disk.type == Type::Iscsi ||
         disk.type == Type::Rbd;
}

// Two volumes are one disk if they share a key. An RBD image has one for each of its monitors.
struct DiskKey {
  Type type;
  Symbol id;
  Symbol pool;
  Symbol monitor;

  bool operator==(const DiskKey&) const = default;
};

void for_each_key(const VolumeSource& disk, FunctionRef<void(const DiskKey&)> visit) {
  if (!is_exclusive_disk(disk)) return;
  if (disk.type != Type::Rbd) return visit({disk.type, disk.id});
  for (const Symbol& monitor : disk.monitors) visit({disk.type, disk.id, disk.pool, monitor});
}

bool can_be_shared(const VolumeSource& disk) { return disk.read_only && disk.type != Type::AwsEbs; }

class VolumeRestrictions : public Filter {
 public:
  explicit VolumeRestrictions(const Cluster& cluster)
      : cluster_(cluster), users_(cluster.volumes().users()) {}

  bool is_about_volumes() const override { return true; }

  bool add_grounds(std::vector<NodeCountsPtr>& counts) const override {
    counts.push_back(cluster_.volumes().pods());
    return true;
  }

  Prefilter prefilter(const PodInfo& pod) override {
    disks_ = {};
    holders_ = {};
    sole_claims_ = {};
    first_taken_.reset();
    claim_users_ = 0;
    imagined_.restart({});
    for (const PodClaim& used : known_claims_of(cluster_, *pod.pod)) {
      if (used.ephemeral) continue;
      const auto* claim = cluster_.objects().find<PersistentVolumeClaim>(used.key);
      if (claim == nullptr) return {.rejection = Reason{&kClaimNotFound, used.key.name}};
      if (std::ranges::count(claim->terms.access_modes, "ReadWriteOncePod", &Symbol::view) == 0) continue;
      sole_claims_.insert(used.key);
      claim_users_ += users_of(used.key);
      if (claim_users_ > 0 && !first_taken_) first_taken_ = used.key;
    }
    for (const Volume& volume : pod.spec().volumes) {
      for_each_key(volume.source, [&](const DiskKey& key) {
        const VolumeSource*& wanted = disks_[key];
        if (wanted == nullptr || (can_be_shared(*wanted) && !can_be_shared(volume.source)))
          wanted = &volume.source;
      });
    }
    count_holders();
    return {.applies = !disks_.empty() || claim_users_ > 0};
  }

  void filter(Verdicts& verdicts) override {
    for (const auto& [node, pods] : holders_) {
      if (pods > 0 && verdicts.feasible().contains(node)) verdicts.reject(node, {{&kDiskInUse}});
    }
    if (claim_users_ > 0) verdicts.reject(cluster_.nodes().present(), {claim_in_use(cluster_)});
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    const Users& more = imagined_.of(overlay, [this](Users& sum, const PodInfo& other, int sign) {
      sum.of_disks += taken_disk(other) != nullptr ? sign : 0;
      if (sole_claims_.empty()) return;
      for (const PodClaim& claim : claims_of(*other.pod))
        sum.of_claims += sole_claims_.contains(claim.key) ? sign : 0;
    });
    const int* holders = lookup(holders_, node);
    if ((holders != nullptr ? *holders : 0) + more.of_disks > 0) return {{&kDiskInUse}};
    return claim_users_ + more.of_claims > 0 ? Reasons{{claim_in_use(cluster_)}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    return reason.code == &kDiskInUse ? disk_detail(node, overlay) : claim_detail();
  }

 private:
  struct Users {
    int of_disks = 0;
    int of_claims = 0;
  };

  int users_of(const ObjectKey& claim) const {
    int users = 0;
    for (const auto& [node, pods] : users_.of_claim(claim))
      users += cluster_.nodes().present().contains(node) ? pods : 0;
    return users;
  }

  // The first of the pod's disks that the other keeps from it, or null.
  const VolumeSource* taken_disk(const PodInfo& other) const {
    const VolumeSource* first = nullptr;
    for (const Volume& held : other.spec().volumes) {
      for_each_key(held.source, [&](const DiskKey& key) {
        const auto* wanted = lookup(disks_, key);
        if (wanted == nullptr || (can_be_shared(**wanted) && can_be_shared(held.source))) return;
        if (first == nullptr || *wanted < first) first = *wanted;
      });
    }
    return first;
  }

  void count_holders() {
    Set<Symbol> seen;
    for (const auto& [key, disk] : disks_) {
      if (!seen.insert(key.id).second) continue;
      for (const auto& [node, pods] : users_.of_disk(key.id)) {
        if (holders_.contains(node)) continue;
        holders_[node] =
            static_cast<int>(std::ranges::count_if(cluster_.nodes().pods(node), [this](const PodInfo* other) {
              return taken_disk(*other) != nullptr;
            }));
      }
    }
  }

  // Of the first disk that is taken, and its first holder by name.
  Detail disk_detail(NodeId node, const Overlay& overlay) const {
    std::set<std::pair<const VolumeSource*, std::string>> taken;
    for (const PodInfo* other : cluster_.nodes().pods(node)) {
      if (const VolumeSource* disk = taken_disk(*other)) taken.emplace(disk, other->meta().key().text());
    }
    for (const Overlay::Change& change : overlay.changes()) {
      const VolumeSource* disk = taken_disk(*change.pod);
      if (disk != nullptr && taken.empty()) taken.emplace(disk, "another pod");
    }
    return {fmt::format("has disk {} in use by {}", taken.begin()->first->id, taken.begin()->second)};
  }

  Detail claim_detail() const {
    if (!first_taken_) return {"cannot mount a claim that is ReadWriteOncePod and in use by another pod"};
    std::set<std::string> users;
    for (const auto& [node, pods] : users_.of_claim(*first_taken_)) {
      for (const PodInfo* other : cluster_.nodes().pods(node)) {
        if (std::ranges::count(claims_of(*other->pod), *first_taken_, &PodClaim::key) != 0)
          users.insert(fmt::format("{} on {}", other->meta().key().text(), cluster_.nodes().name(node)));
      }
    }
    return {fmt::format("cannot mount claim {}, which is ReadWriteOncePod and in use by {}",
                        first_taken_->name, *users.begin())};
  }

  const Cluster& cluster_;
  const VolumeUsers& users_;
  Map<DiskKey, const VolumeSource*>
      disks_;                 // with the pod's first volume, or the first that cannot be shared
  Map<NodeId, int> holders_;  // the pods that keep one of them from it
  Set<ObjectKey> sole_claims_;
  std::optional<ObjectKey> first_taken_;
  int claim_users_ = 0;
  OverlaySum<Users> imagined_;
};

std::unique_ptr<Filter> volume_restrictions_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<VolumeRestrictions>(cluster);
}

}  // namespace

PluginInfo volume_restrictions_plugin() {
  return {.name = "VolumeRestrictions",
          .filter = volume_restrictions_filter,
          .also_at = points(Point::PreFilter)};
}

}  // namespace berth::plugins
