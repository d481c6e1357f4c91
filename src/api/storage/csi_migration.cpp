#include "api/storage/csi_migration.h"

#include <array>

#include "api/core/node.h"
#include "base/text.h"

namespace berth::api {
namespace {

using Type = VolumeSource::Type;

struct Migration {
  Type type;
  std::string_view plugin;
  CsiDriverName driver;
  Symbol zone_key;  // empty if Kubernetes leaves the volumes' topology as it is
};

const std::array<Migration, 5>& migrations() {
  constexpr std::string_view kPortworx = "kubernetes.io/portworx-volume";
  static const std::array<Migration, 5> table = {{
      {Type::AwsEbs,
       "kubernetes.io/aws-ebs",
       {Symbol("ebs.csi.aws.com")},
       Symbol("topology.ebs.csi.aws.com/zone")},
      {Type::GcePd,
       "kubernetes.io/gce-pd",
       {Symbol("pd.csi.storage.gke.io")},
       Symbol("topology.gke.io/zone")},
      {Type::AzureDisk, "kubernetes.io/azure-disk", {Symbol("disk.csi.azure.com")}},
      {Type::Cinder,
       "kubernetes.io/cinder",
       {Symbol("cinder.csi.openstack.org")},
       Symbol("topology.cinder.csi.openstack.org/zone")},
      {Type::Portworx, kPortworx, {Symbol("pxd.portworx.com"), Symbol(kPortworx)}},
  }};
  return table;
}

const Migration* migration_of(const VolumeSource& source) {
  const auto* const found = std::ranges::find(migrations(), source.type, &Migration::type);
  return found != migrations().end() ? found : nullptr;
}

bool lists_as_migrated(const CSINode& node, std::string_view plugin) {
  const Symbol migrated = node.meta.annotations->get("storage.alpha.kubernetes.io/migrated-plugins");
  return std::ranges::count(split(migrated.view(), ','), plugin) != 0;
}

std::vector<Requirement*> requirements_on(NodeSelector& affinity, std::string_view key) {
  std::vector<Requirement*> found;
  for (NodeSelectorTerm& term : affinity.terms) {
    for (Requirement& requirement : term.expressions) {
      if (requirement.key == key) found.push_back(&requirement);
    }
  }
  return found;
}

// Only if some requirement on the key has a value. Returns whether one has.
bool replace_key(NodeSelector& affinity, std::string_view key, const Symbol& replacement) {
  const std::vector<Requirement*> found = requirements_on(affinity, key);
  if (std::ranges::all_of(found, [](const Requirement* each) { return each->values.empty(); })) return false;
  for (Requirement* requirement : found) requirement->key = replacement;
  return true;
}

// Of the two generations of keys, a volume is read by one: its affinity's, or else its labels'.
bool uses_beta_keys(NodeSelector& affinity, const Labels& labels) {
  if (!requirements_on(affinity, kZoneLabel).empty()) return false;
  if (!requirements_on(affinity, kBetaZoneLabel).empty()) return true;
  return !labels.contains(kZoneLabel) && labels.contains(kBetaZoneLabel);
}

}  // namespace

bool CsiDriverName::serves(const CSINode& node) const {
  return optional_for.empty() || lists_as_migrated(node, optional_for.view());
}

CsiDriverName csi_driver_of(const VolumeSource& source) {
  if (source.type == Type::Csi) return {source.driver};
  const Migration* migration = migration_of(source);
  return migration != nullptr ? migration->driver : CsiDriverName();
}

CsiDriverName csi_driver_of(const StorageClass& storage) {
  const auto* const found = std::ranges::find(migrations(), storage.provisioner.view(), &Migration::plugin);
  return found != migrations().end() ? found->driver : CsiDriverName{storage.provisioner};
}

Symbol csi_handle_of(const VolumeSource& source) {
  // "aws://us-east-1a/vol-123" and "vol-123" are one disk.
  const std::string_view id = source.id.view();
  const bool is_url = source.type == Type::AwsEbs && id.starts_with("aws://");
  return is_url ? Symbol(id.substr(id.rfind('/') + 1)) : source.id;
}

bool has_migrated(const CSINode& node, const VolumeSource& source) {
  const Migration* migration = migration_of(source);
  return migration != nullptr && lists_as_migrated(node, migration->plugin);
}

std::optional<NodeSelector> csi_node_affinity(const PersistentVolume& volume) {
  const Migration* migration = migration_of(volume.source);
  if (migration == nullptr || migration->zone_key.empty()) return std::nullopt;
  NodeSelector affinity = volume.node_affinity.value_or(NodeSelector());
  const bool beta = uses_beta_keys(affinity, *volume.meta.labels);
  const std::string_view zone_key = beta ? kBetaZoneLabel : kZoneLabel;
  if (!replace_key(affinity, zone_key, migration->zone_key)) {
    std::vector<Symbol> zones = split_zones(volume.meta.labels->get(zone_key).view());
    std::erase(zones, Symbol());
    if (!zones.empty()) {
      if (affinity.terms.empty()) affinity.terms.emplace_back();
      for (NodeSelectorTerm& term : affinity.terms)
        term.expressions.push_back({migration->zone_key, Requirement::Operator::In, zones});
    }
  }
  if (beta) replace_key(affinity, kBetaRegionLabel, Symbol(kRegionLabel));
  return affinity.terms.empty() ? std::nullopt : std::optional(std::move(affinity));
}

std::vector<Symbol> split_zones(std::string_view label) {
  constexpr std::string_view kSeparator = "__";
  std::vector<Symbol> zones;
  for (size_t start = 0; start <= label.size();) {
    const size_t end = std::min(label.find(kSeparator, start), label.size());
    zones.emplace_back(trim(label.substr(start, end - start)));
    start = end + kSeparator.size();
  }
  return zones;
}

}  // namespace berth::api
