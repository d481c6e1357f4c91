// Keeps a pod from sharing an inline disk with a pod on its node, or a ReadWriteOncePod claim with any pod.
#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/factories.h"
#include "plugins/storage_words.h"

namespace berth {
namespace {

using Type = VolumeSource::Type;

constexpr ReasonCode kDiskInUse{"DiskInUse", "node(s) had no available disk",
                                ReasonCode::Preemption::MayHelp};
constexpr ReasonCode kClaimInUse{
    "ClaimInUse",
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access "
    "mode already in-use by another pod",
    ReasonCode::Preemption::MayHelp};

bool is_exclusive_disk(const VolumeSource& disk) {
  return disk.type == Type::AwsEbs || disk.type == Type::GcePd || disk.type == Type::Iscsi ||
         disk.type == Type::Rbd;
}

bool conflict(const VolumeSource& a, const VolumeSource& b) {
  if (a.type != b.type || a.id != b.id) return false;
  if (a.type != Type::AwsEbs && a.read_only && b.read_only) return false;
  return a.type != Type::Rbd ||
         (a.pool == b.pool && std::ranges::find_first_of(a.monitors, b.monitors) != a.monitors.end());
}

bool holds(const PodInfo& other, const VolumeSource& disk) {
  return std::ranges::any_of(other.spec().volumes,
                             [&](const Volume& held) { return conflict(held.source, disk); });
}

bool holds(const PodInfo& other, const ObjectKey& claim) {
  return other.meta().ns == claim.ns && std::ranges::count(claims_of(*other.pod), claim, &PodClaim::key) != 0;
}

class VolumeRestrictions : public Filter {
 public:
  explicit VolumeRestrictions(const Cluster& cluster)
      : cluster_(cluster), users_(cluster.volumes().users()) {}

  Prefilter prefilter(const PodInfo& pod) override {
    disks_.clear();
    sole_claims_.clear();
    if (pod.spec().volumes.empty()) return {.applies = false};
    for (const PodClaim& used : claims_of(*pod.pod)) {
      if (used.ephemeral) continue;
      const auto* claim = cluster_.objects().find<PersistentVolumeClaim>(used.key);
      if (claim == nullptr) return {.rejection = Reason{&kClaimNotFound, used.key.name}};
      if (std::ranges::count(claim->terms.access_modes, "ReadWriteOncePod", &Symbol::view) == 0) continue;
      sole_claims_.push_back({used.key, users_of(used.key)});
    }
    for (const Volume& volume : pod.spec().volumes) {
      if (is_exclusive_disk(volume.source)) disks_.push_back(&volume.source);
    }
    return {.applies = !disks_.empty() || taken_claim({}) != nullptr};
  }

  void filter(Verdicts& verdicts) override {
    for (const VolumeSource* disk : disks_) {
      for (const auto& [node, pods] : users_.of_disk(disk->id)) {
        if (verdicts.feasible().contains(node) && holders(*disk, node) > 0)
          verdicts.reject(node, {{&kDiskInUse}});
      }
    }
    if (taken_claim({}) != nullptr) verdicts.reject(cluster_.nodes().present(), {&kClaimInUse});
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    if (taken_disk(node, overlay) != nullptr) return {{&kDiskInUse}};
    return taken_claim(overlay) != nullptr ? Reasons{{&kClaimInUse}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    if (reason.code == &kDiskInUse) {
      const VolumeSource& disk = *taken_disk(node, overlay);
      return {
          fmt::format("has disk {} in use by {}", disk.id, holder_on(node, disk).value_or("another pod"))};
    }
    const ObjectKey& claim = taken_claim(overlay)->key;
    std::optional<std::string> user;
    for (const auto& [other, pods] : users_.of_claim(claim)) {
      const std::string text =
          fmt::format("{} on {}", *holder_on(other, claim), cluster_.nodes().name(other));
      user = std::min(user.value_or(text), text);
    }
    return {fmt::format("cannot mount claim {}, which is ReadWriteOncePod and in use by {}", claim.name,
                        user.value_or("another pod"))};
  }

 private:
  struct SoleClaim {
    ObjectKey key;
    int users = 0;
  };

  int users_of(const ObjectKey& claim) const {
    int users = 0;
    for (const auto& [node, pods] : users_.of_claim(claim))
      users += cluster_.nodes().present().contains(node) ? pods : 0;
    return users;
  }

  int64_t holders(const VolumeSource& disk, NodeId node) const {
    if (!users_.of_disk(disk.id).contains(node)) return 0;
    return std::ranges::count_if(cluster_.nodes().pods(node),
                                 [&](const PodInfo* other) { return holds(*other, disk); });
  }

  // The first by name.
  template <class Held>
  std::optional<std::string> holder_on(NodeId node, const Held& held) const {
    std::optional<ObjectKey> first;
    for (const PodInfo* other : cluster_.nodes().pods(node)) {
      if (holds(*other, held) && (!first || other->meta().key() < *first)) first = other->meta().key();
    }
    return first ? std::optional(first->text()) : std::nullopt;
  }

  const VolumeSource* taken_disk(NodeId node, const Overlay& overlay) const {
    for (const VolumeSource* disk : disks_) {
      const int imagined = overlay.count([disk](const PodInfo& other) { return holds(other, *disk); });
      if (holders(*disk, node) + imagined > 0) return disk;
    }
    return nullptr;
  }

  const SoleClaim* taken_claim(const Overlay& overlay) const {
    for (const SoleClaim& claim : sole_claims_) {
      const int imagined = overlay.count([&claim](const PodInfo& other) { return holds(other, claim.key); });
      if (claim.users + imagined > 0) return &claim;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  const VolumeUsers& users_;
  std::vector<const VolumeSource*> disks_;
  std::vector<SoleClaim> sole_claims_;
};

}  // namespace

std::unique_ptr<Filter> volume_restrictions_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<VolumeRestrictions>(cluster);
}

}  // namespace berth
