// Keeps a pod in the zones and regions that its bound volumes are labelled with.
#include <array>

#include "api/storage/csi_migration.h"
#include "base/format.h"
#include "cluster/volumes/known_claims.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/volumes/storage_words.h"

namespace berth::plugins {
namespace {

using enum ReasonCode::Preemption;

constexpr ReasonCode kWrongZone{"VolumeZoneConflict", "node(s) had no available volume zone", Useless,
                                wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kVolumeNotFound{"VolumeNotFound", "persistentvolume \"{}\" not found", Useless,
                                     wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kNoVolumeName{"UnboundClaim", "PersistentVolume had no name", Useless,
                                   wake_on(ClusterEvent::Storage)};

// A node that lacks a volume's key is judged by its successor.
struct ZoneKey {
  Symbol key;
  Symbol successor;
};

std::array<ZoneKey, 4> zone_keys() {
  const Symbol zone(kZoneLabel);
  const Symbol region(kRegionLabel);
  return {
      {{Symbol(kBetaZoneLabel), zone}, {Symbol(kBetaRegionLabel), region}, {zone, zone}, {region, region}}};
}

// A label with an empty part is ignored, which gives nothing.
std::vector<Symbol> zones_in(std::string_view label) {
  std::vector<Symbol> zones = split_zones(label);
  if (std::ranges::any_of(zones, &Symbol::empty)) zones.clear();
  return zones;
}

class VolumeZone : public Filter {
 public:
  explicit VolumeZone(const Cluster& cluster) : cluster_(cluster) {}

  bool is_about_volumes() const override { return true; }

  Prefilter prefilter(const PodInfo& pod) override {
    rules_.clear();
    for (const PodClaim& claim : known_claims_of(cluster_, *pod.pod)) {
      if (claim.ephemeral) continue;
      if (std::optional<Reason> rejection = add_rules(claim.key)) return {.rejection = std::move(rejection)};
    }
    return {.applies = !rules_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    const NodeIndex& index = cluster_.node_index();
    NodeSet zoned(cluster_.nodes().capacity());
    for (const ZoneKey& zone : keys_) zoned |= index.topology(zone.key)->labelled();
    for (const Rule& rule : rules_) {
      NodeSet by_successor =
          index.matching(Selector{{{rule.successor, Requirement::Operator::In, rule.zones.values}}});
      by_successor -= index.topology(rule.zones.key)->labelled();
      NodeSet elsewhere = zoned;
      elsewhere -= by_successor;
      elsewhere -= index.matching(Selector{{rule.zones}});
      verdicts.reject(elsewhere, {&kWrongZone});
    }
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return first_broken(node) != nullptr ? Reasons{{&kWrongZone}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    const Rule& rule = *first_broken(node);
    return {fmt::format("is outside the zone of claim {}: its volume {} is labelled {}",
                        rule.claim->meta.name, rule.claim->volume_name, rule.zones.text())};
  }

 private:
  struct Rule {
    const PersistentVolumeClaim* claim;
    Requirement zones;
    Symbol successor;
  };

  std::optional<Reason> add_rules(const ObjectKey& key) {
    const ObjectStore& objects = cluster_.objects();
    const auto* claim = objects.find<PersistentVolumeClaim>(key);
    if (claim == nullptr) return Reason{&kClaimNotFound, key.name};
    if (claim->volume_name.empty()) {
      const auto* storage = objects.find<StorageClass>({{}, claim->terms.storage_class});
      if (storage != nullptr && storage->waits_for_first_consumer) return std::nullopt;
      return Reason{&kNoVolumeName};
    }
    const auto* volume = objects.find<PersistentVolume>({{}, claim->volume_name});
    if (volume == nullptr) return Reason{&kVolumeNotFound, claim->volume_name};
    for (const auto& [label, successor] : keys_) {
      const Symbol* value = volume->meta.labels->find(label);
      std::vector<Symbol> zones = value != nullptr ? zones_in(value->view()) : std::vector<Symbol>();
      if (!zones.empty())
        rules_.push_back({claim, {label, Requirement::Operator::In, std::move(zones)}, successor});
    }
    return std::nullopt;
  }

  // A node with none of the keys is in a cluster of one zone.
  const Rule* first_broken(NodeId node) const {
    const Labels& labels = *cluster_.nodes()[node].meta.labels;
    if (std::ranges::none_of(keys_, [&](const ZoneKey& zone) { return labels.contains(zone.key); }))
      return nullptr;
    for (const Rule& rule : rules_) {
      const Symbol* value = labels.find(rule.zones.key);
      if (!rule.zones.accepts(value != nullptr ? value : labels.find(rule.successor))) return &rule;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  const std::array<ZoneKey, 4> keys_ = zone_keys();
  std::vector<Rule> rules_;
};

std::unique_ptr<Filter> volume_zone_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<VolumeZone>(cluster);
}

}  // namespace

PluginInfo volume_zone_plugin() {
  return {.name = "VolumeZone", .filter = volume_zone_filter, .also_at = points(Point::PreFilter)};
}

}  // namespace berth::plugins
