// Keeps a pod on nodes that reach its bound volumes, and on which its other claims can get one.
#include "base/format.h"
#include "cluster/volumes/bound_volume.h"
#include "cluster/volumes/known_claims.h"
#include "plugins/argument_fields.h"
#include "plugins/plugin_info.h"
#include "plugins/volumes/delayed_claims.h"
#include "plugins/volumes/storage_words.h"
#include "plugins/volumes/volume_binding_score.h"

namespace berth::plugins {
namespace {

using Obstacle = DelayedClaims::Obstacle;

using enum ReasonCode::Preemption;

constexpr ReasonCode kNotCreatedYet{
    "EphemeralClaimNotCreated",
    "waiting for ephemeral volume controller to create the persistentvolumeclaim \"{}\"", Useless,
    wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kLost{"ClaimLost", "persistentvolumeclaim {}", Useless, wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kBeingDeleted{"ClaimBeingDeleted", "persistentvolumeclaim \"{}\" is being deleted",
                                   Useless, wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kNotOwner{"ClaimNotOwned", "PVC {} (pod is not owner)", Useless,
                               wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kUnbound{"UnboundImmediateClaim", "pod has unbound immediate PersistentVolumeClaims",
                              Useless, wake_on(ClusterEvent::Storage)};

constexpr ReasonCode kOutOfReach{"VolumeNodeAffinity",
                                 "node(s) didn't match PersistentVolume's node affinity", Useless,
                                 wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kAffinityConflict{"VolumeNodeAffinity", "node(s) had volume node affinity conflict",
                                       Useless, wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kNoVolume{"NoVolumeToBind", "node(s) didn't find available persistent volumes to bind",
                               Useless, wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kNoCapacity{"InsufficientStorage", "node(s) did not have enough free storage", Useless,
                                 wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kVolumeGone{"VolumeNotFound",
                                 "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)",
                                 Useless, wake_on(ClusterEvent::Storage)};

std::optional<Reason> why_unusable(const PodClaim& used, const PersistentVolumeClaim* claim,
                                   const ObjectMeta& pod) {
  const Symbol& name = used.key.name;
  if (claim == nullptr) return Reason{used.ephemeral ? &kNotCreatedYet : &kClaimNotFound, name};
  if (claim->phase == "Lost") {
    return Reason{&kLost, Symbol(fmt::format(R"("{}" bound to non-existent persistentvolume "{}")", name,
                                             claim->volume_name))};
  }
  if (claim->meta.terminating) return Reason{&kBeingDeleted, name};
  if (used.ephemeral && (claim->meta.controller.is_default() || claim->meta.controller->uid != pod.uid)) {
    return Reason{&kNotOwner,
                  Symbol(fmt::format("{} was not created for pod {}", used.key.text(), pod.key().text()))};
  }
  return std::nullopt;
}

class VolumeBinding : public Filter {
 public:
  explicit VolumeBinding(const Cluster& cluster) : cluster_(cluster), delayed_(cluster) {}

  bool is_about_volumes() const override { return true; }

  Prefilter prefilter(const PodInfo& pod) override {
    bound_.clear();
    delayed_.clear();
    immediate_ = nullptr;
    for (const PodClaim& used : known_claims_of(cluster_, *pod.pod)) {
      const auto* claim = cluster_.objects().find<PersistentVolumeClaim>(used.key);
      if (std::optional<Reason> rejection = why_unusable(used, claim, pod.meta())) {
        immediate_ = nullptr;
        return {.rejection = std::move(rejection)};
      }
      classify(*claim, used.mentions);
    }
    if (immediate_ != nullptr) return {.rejection = Reason{&kUnbound}};
    return {.applies = !bound_.empty() || !delayed_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    for (const auto& [claim, volume] : bound_) {
      if (!volume) {
        verdicts.reject(cluster_.nodes().present(), {&kVolumeGone});
      } else if (volume->has_affinity()) {
        verdicts.reject_all_but(volume->nodes(), out_of_reach());
      }
    }
    if (delayed_.empty()) return;
    const DelayedClaims::Unserved unserved = delayed_.unserved();
    verdicts.reject_also(unserved.otherwise, {&kNoVolume});
    verdicts.reject_also(unserved.for_capacity, {&kNoCapacity});
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    Reasons reasons;
    const Bound* stuck = first_out_of_reach(node);
    if (stuck != nullptr && stuck->volume) reasons.push_back(out_of_reach());
    if (const Obstacle obstacle = delayed_.plan(node).obstacle; obstacle != Obstacle::None) {
      reasons.push_back({obstacle == Obstacle::NoCapacity ? &kNoCapacity : &kNoVolume});
    }
    if (stuck != nullptr && !stuck->volume) reasons.push_back({&kVolumeGone});
    return reasons;
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& reason) override {
    if (reason.code == &kNoVolume || reason.code == &kNoCapacity) return delayed_.detail(node);
    const auto& [claim, volume] = *first_out_of_reach(node);
    return {fmt::format("cannot reach volume {} of claim {}, which {}", claim->volume_name, claim->meta.name,
                        volume ? "needs " + either_term(*volume->affinity_on(node)) : "does not exist")};
  }

  Detail rejection_detail() override {
    if (immediate_ == nullptr) return {};
    return {fmt::format("claim {} must be bound before the pod can be placed: {}", immediate_->meta.name,
                        why_immediate(*immediate_))};
  }

  void reserve(NodeId node, const Overlay& /*overlay*/, Placement& placement) override {
    placement.volumes = delayed_.plan(node).choices;
  }

 private:
  struct Bound {
    const PersistentVolumeClaim* claim;
    std::optional<BoundVolume> volume;  // empty if it does not exist
  };

  Reason out_of_reach() const {
    return {cluster_.features().has(Feature::MessageNamesPersistentVolume) ? &kOutOfReach
                                                                           : &kAffinityConflict};
  }

  const StorageClass* class_of(const PersistentVolumeClaim& claim) const {
    return cluster_.objects().find<StorageClass>({{}, claim.terms.storage_class});
  }

  void classify(const PersistentVolumeClaim& claim, int mentions) {
    if (claim.is_bound()) {
      const auto* volume = cluster_.objects().find<PersistentVolume>({{}, claim.volume_name});
      bound_.push_back({&claim});
      if (volume != nullptr) bound_.back().volume = BoundVolume(cluster_, *volume);
      return;
    }
    const StorageClass* storage = class_of(claim);
    if (claim.volume_name.empty() && storage != nullptr && storage->waits_for_first_consumer) {
      delayed_.add(claim, *storage, mentions);
    } else if (immediate_ == nullptr) {
      immediate_ = &claim;
    }
  }

  std::string why_immediate(const PersistentVolumeClaim& claim) const {
    const Symbol& storage = claim.terms.storage_class;
    if (!claim.volume_name.empty()) {
      return fmt::format("it names volume {}, but lacks the annotation {}", claim.volume_name,
                         kBindCompletedAnnotation);
    }
    if (storage.empty()) return "it names no StorageClass, so it waits for a matching volume";
    if (class_of(claim) == nullptr) return fmt::format("its StorageClass {} does not exist", storage);
    return fmt::format("its StorageClass {} has volumeBindingMode Immediate", storage);
  }

  const Bound* first_out_of_reach(NodeId node) const {
    for (const Bound& bound : bound_) {
      if (!bound.volume || !bound.volume->is_reached_by(node)) return &bound;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  std::vector<Bound> bound_;
  DelayedClaims delayed_;
  const PersistentVolumeClaim* immediate_ = nullptr;  // the first that is neither bound nor delayed
};

std::unique_ptr<Filter> volume_binding_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<VolumeBinding>(cluster);
}

void read_volume_binding_args(Fields& f, PluginArgs& args, ArgumentWarner /*warn*/) {
  read_range(f, "bindTimeoutSeconds", args.of<VolumeBindingArgs>().bind_timeout_seconds, INT32_MAX);
  if (f.self().tree["shape"].is_null()) return f.visit("shape", 0, Fields::Shape::One, [](const Field&) {});
  args.of<VolumeBindingArgs>().shape = read_shape(f);
}

void write_volume_binding_args(JsonWriter& json, const PluginArgs& args, Point point) {
  if (point == Point::Score) return write_shape(json, args.of<VolumeBindingArgs>().shape);
  json.field("bindTimeoutSeconds", args.of<VolumeBindingArgs>().bind_timeout_seconds);
}

void set_bind_timeout(Profile& profile, const PluginArgs& args) {
  profile.bind_timeout = std::chrono::seconds(args.of<VolumeBindingArgs>().bind_timeout_seconds);
}

}  // namespace

PluginInfo volume_binding_plugin() {
  return {.name = "VolumeBinding",
          .filter = volume_binding_filter,
          .normalized_scorer = volume_binding_scorer,
          .scores_with = Feature::StorageCapacityScoring,
          .also_at = points(Point::PreFilter, Point::PreScore, Point::Reserve, Point::PreBind),
          .read_args = read_volume_binding_args,
          .write_args = write_volume_binding_args,
          .configure = set_bind_timeout};
}

}  // namespace berth::plugins
