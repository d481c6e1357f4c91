// Keeps a pod from sharing an inline disk with a pod on its node, or a ReadWriteOncePod claim with any pod.
#include "base/format.h"
#include "base/function_ref.h"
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

// A way to a disk. Two volumes are one disk if they have one in common: an RBD image has one for each
// monitor.
struct DiskAddress {
  Type type;
  Symbol id;
  Symbol pool;
  Symbol monitor;

  bool operator==(const DiskAddress&) const = default;
};

std::vector<DiskAddress> addresses_of(const VolumeSource& disk) {
  if (!is_exclusive_disk(disk)) return {};
  if (disk.type != Type::Rbd) return {{disk.type, disk.id}};
  std::vector<DiskAddress> addresses;
  for (const Symbol& monitor : disk.monitors) addresses.push_back({disk.type, disk.id, disk.pool, monitor});
  return addresses;
}

bool excludes_readers(const VolumeSource& disk) { return disk.type == Type::AwsEbs || !disk.read_only; }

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
    note_disks(pod.spec());
    return {.applies = !disks_.empty() || taken_claim({}) != nullptr};
  }

  void filter(Verdicts& verdicts) override {
    for (const NodeId node : sharing_) {
      if (verdicts.feasible().contains(node) && has_rival(node, {})) verdicts.reject(node, {{&kDiskInUse}});
    }
    if (taken_claim({}) != nullptr) verdicts.reject(cluster_.nodes().present(), {&kClaimInUse});
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    if (has_rival(node, overlay)) return {{&kDiskInUse}};
    return taken_claim(overlay) != nullptr ? Reasons{{&kClaimInUse}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    if (reason.code == &kDiskInUse) return disk_detail(node, overlay);
    const ObjectKey& claim = taken_claim(overlay)->key;
    std::optional<std::string> user;
    for (const auto& [other, pods] : users_.of_claim(claim)) {
      const std::string text = fmt::format(
          "{} on {}",
          first_on(other, [&](const PodInfo& pod) { return holds(pod, claim); })->meta().key().text(),
          cluster_.nodes().name(other));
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

  void note_disks(const PodSpec& spec) {
    sharing_.clear(cluster_.nodes().capacity());
    for (const Volume& volume : spec.volumes) {
      const size_t known = disks_.size();
      for (const DiskAddress& address : addresses_of(volume.source))
        disks_[address] |= excludes_readers(volume.source);
      if (disks_.size() == known) continue;
      for (const auto& [node, pods] : users_.of_disk(volume.source.id)) sharing_.insert(node);
    }
  }

  // The other pod's first disk that it cannot share with ours, or null.
  const VolumeSource* contested_disk(const PodInfo& other) const {
    for (const Volume& held : other.spec().volumes) {
      for (const DiskAddress& address : addresses_of(held.source)) {
        const bool* exclusive = lookup(disks_, address);
        if (exclusive != nullptr && (*exclusive || excludes_readers(held.source))) return &held.source;
      }
    }
    return nullptr;
  }

  bool has_rival(NodeId node, const Overlay& overlay) const {
    if (disks_.empty()) return false;
    const auto is_rival = [this](const PodInfo& other) { return contested_disk(other) != nullptr; };
    int rivals = overlay.count(is_rival);
    if (sharing_.contains(node)) {
      for (const PodInfo* other : cluster_.nodes().pods(node)) rivals += is_rival(*other) ? 1 : 0;
    }
    return rivals > 0;
  }

  // The first by name of the node's pods that pass the test, or null.
  const PodInfo* first_on(NodeId node, FunctionRef<bool(const PodInfo&)> test) const {
    const PodInfo* first = nullptr;
    for (const PodInfo* other : cluster_.nodes().pods(node)) {
      if ((first == nullptr || other->meta().key() < first->meta().key()) && test(*other)) first = other;
    }
    return first;
  }

  Detail disk_detail(NodeId node, const Overlay& overlay) const {
    const auto is_rival = [this](const PodInfo& other) { return contested_disk(other) != nullptr; };
    if (const PodInfo* rival = first_on(node, is_rival))
      return {
          fmt::format("has disk {} in use by {}", contested_disk(*rival)->id, rival->meta().key().text())};
    const auto imagined = std::ranges::find_if(
        overlay.changes(), [&](const Overlay::Change& each) { return is_rival(*each.pod); });
    return {fmt::format("has disk {} in use by another pod", contested_disk(*imagined->pod)->id)};
  }

  const SoleClaim* taken_claim(const Overlay& overlay) const {
    if (sole_claims_.empty()) return nullptr;
    Map<ObjectKey, int> imagined;
    for (const auto& [pod, sign] : overlay.changes()) {
      for (const PodClaim& used : claims_of(*pod->pod)) imagined[used.key] += sign;
    }
    for (const SoleClaim& claim : sole_claims_) {
      const int* change = lookup(imagined, claim.key);
      if (claim.users + (change != nullptr ? *change : 0) > 0) return &claim;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  const VolumeUsers& users_;
  // The pod's inline disks, each with whether the pod excludes even readers.
  Map<DiskAddress, bool> disks_;
  // The nodes whose pods have a disk of the same name as one of those.
  NodeSet sharing_;
  std::vector<SoleClaim> sole_claims_;
};

}  // namespace

std::unique_ptr<Filter> volume_restrictions_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<VolumeRestrictions>(cluster);
}

}  // namespace berth
