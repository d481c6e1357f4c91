// Caps the cloud disks on a node at a fixed number for each type, as Kubernetes did before CSI drivers gave
// limits.
#include <set>

#include "api/storage/storage.h"
#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

using Type = VolumeSource::Type;
using Limit = InTreeVolumeLimitsArgs::Limit;
// A disk's ID with no namespace, or the key of a claim that has no disk yet.
using Disks = std::set<ObjectKey>;

constexpr ReasonCode kTooManyDisks{"TooManyVolumes", "node(s) exceed max volume count",
                                   ReasonCode::Preemption::MayHelp};

std::string_view provisioner_of(Type type) {
  if (type == Type::AwsEbs) return "kubernetes.io/aws-ebs";
  if (type == Type::GcePd) return "kubernetes.io/gce-pd";
  return type == Type::AzureDisk ? "kubernetes.io/azure-disk" : "kubernetes.io/cinder";
}

class InTreeVolumeLimits : public Filter {
 public:
  InTreeVolumeLimits(const Cluster& cluster, const InTreeVolumeLimitsArgs& args)
      : cluster_(cluster), limits_(args.limits) {}

  Prefilter prefilter(const PodInfo& pod) override {
    needs_.clear();
    for (const Limit& limit : limits_) {
      Need need{limit, {}};
      add_disks(pod, limit.type, need.disks);
      if (!need.disks.empty()) needs_.push_back(std::move(need));
    }
    return {.applies = !needs_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    full_.clear(cluster_.nodes().capacity());
    for (const NodeId node : verdicts.feasible()) full_.set(node, exceeded(node, {}) != nullptr);
    verdicts.reject(full_, {&kTooManyDisks});
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    return exceeded(node, overlay) != nullptr ? Reasons{{&kTooManyDisks}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& /*reason*/) override {
    const Need& need = *exceeded(node, overlay);
    return {fmt::format("would hold {} of {}, and may hold {}",
                        counted(with_pod(need, node, overlay), "disk"), provisioner_of(need.limit.type),
                        need.limit.volumes)};
  }

 private:
  struct Need {
    Limit limit;
    Disks disks;
  };

  // A claim that is not bound counts, unless its class is known to make another type.
  void add_claim(const ObjectKey& key, Type type, Disks& disks) const {
    const ObjectStore& objects = cluster_.objects();
    const auto* claim = objects.find<PersistentVolumeClaim>(key);
    const auto* volume =
        claim != nullptr ? objects.find<PersistentVolume>({{}, claim->volume_name}) : nullptr;
    if (volume != nullptr) {
      if (volume->source.type == type) disks.insert({{}, volume->source.id});
      return;
    }
    const auto* storage =
        claim != nullptr ? objects.find<StorageClass>({{}, claim->terms.storage_class}) : nullptr;
    if (storage == nullptr || storage->provisioner == provisioner_of(type)) disks.insert(key);
  }

  void add_disks(const PodInfo& pod, Type type, Disks& disks) const {
    for (const Volume& volume : pod.spec().volumes) {
      if (volume.source.type == type) disks.insert({{}, volume.source.id});
    }
    for (const PodClaim& claim : claims_of(*pod.pod)) add_claim(claim.key, type, disks);
  }

  int64_t with_pod(const Need& need, NodeId node, const Overlay& overlay) const {
    Disks disks = need.disks;
    for (const PodInfo* pod : cluster_.nodes().pods(node)) {
      const bool stays = overlay.count([pod](const PodInfo& other) { return &other == pod; }) == 0;
      if (stays) add_disks(*pod, need.limit.type, disks);
    }
    for (const auto& [pod, sign] : overlay.changes()) {
      if (sign > 0) add_disks(*pod, need.limit.type, disks);
    }
    cluster_.work().spend(16 * disks.size());
    return std::ssize(disks);
  }

  const Need* exceeded(NodeId node, const Overlay& overlay) const {
    const auto found = std::ranges::find_if(
        needs_, [&](const Need& need) { return with_pod(need, node, overlay) > need.limit.volumes; });
    return found == needs_.end() ? nullptr : &*found;
  }

  const Cluster& cluster_;
  std::vector<Limit> limits_;
  std::vector<Need> needs_;
  NodeSet full_;
};

std::unique_ptr<Filter> in_tree_volume_limits_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<InTreeVolumeLimits>(cluster, args.of<InTreeVolumeLimitsArgs>());
}

}  // namespace

PluginInfo in_tree_volume_limits_plugin() {
  return {.name = "InTreeVolumeLimits", .filter = in_tree_volume_limits_filter, .by_default = false};
}

}  // namespace berth::plugins
