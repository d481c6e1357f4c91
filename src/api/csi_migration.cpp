#include "api/csi_migration.h"

#include <array>

#include "base/text.h"

namespace berth {
namespace {

using Type = VolumeSource::Type;

struct Migration {
  Type type;
  std::string_view plugin;
  CsiDriverName driver;
};

const std::array<Migration, 5>& migrations() {
  constexpr std::string_view kPortworx = "kubernetes.io/portworx-volume";
  static const std::array<Migration, 5> table = {{
      {Type::AwsEbs, "kubernetes.io/aws-ebs", {Symbol("ebs.csi.aws.com")}},
      {Type::GcePd, "kubernetes.io/gce-pd", {Symbol("pd.csi.storage.gke.io")}},
      {Type::AzureDisk, "kubernetes.io/azure-disk", {Symbol("disk.csi.azure.com")}},
      {Type::Cinder, "kubernetes.io/cinder", {Symbol("cinder.csi.openstack.org")}},
      {Type::Portworx, kPortworx, {Symbol("pxd.portworx.com"), Symbol(kPortworx)}},
  }};
  return table;
}

}  // namespace

bool CsiDriverName::serves(const CSINode& node) const {
  if (optional_for.empty()) return true;
  const Symbol migrated = node.meta.annotations->get("storage.alpha.kubernetes.io/migrated-plugins");
  return std::ranges::count(split(migrated.view(), ','), optional_for.view()) != 0;
}

CsiDriverName csi_driver_of(const VolumeSource& source) {
  if (source.type == Type::Csi) return {source.driver};
  const auto* const found = std::ranges::find(migrations(), source.type, &Migration::type);
  return found != migrations().end() ? found->driver : CsiDriverName();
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

}  // namespace berth
