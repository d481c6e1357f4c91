#include "api/core/volume.h"

#include <array>

#include "api/decode/fields.h"

namespace berth::api {
namespace {

struct Disk {
  VolumeSource::Type type;
  std::string_view field;
  int number;
  std::string_view id_field;
  int id_number;
  int read_only_number;
};

constexpr std::array<Disk, 7> kDisks = {{
    {VolumeSource::Type::GcePd, "gcePersistentDisk", 3, "pdName", 1, 4},
    {VolumeSource::Type::AwsEbs, "awsElasticBlockStore", 4, "volumeID", 1, 4},
    {VolumeSource::Type::Iscsi, "iscsi", 8, "iqn", 2, 6},
    {VolumeSource::Type::Rbd, "rbd", 11, "image", 2, 8},
    {VolumeSource::Type::Cinder, "cinder", 13, "volumeID", 1, 3},
    {VolumeSource::Type::AzureDisk, "azureDisk", 22, "diskName", 1, 5},
    {VolumeSource::Type::Portworx, "portworxVolume", 24, "volumeID", 1, 3},
}};

}  // namespace

void describe_disks(Fields& f, VolumeSource& source) {
  for (const Disk& disk : kDisks) {
    f.in(disk.field, disk.number, [&](Fields& fields) {
      source.type = disk.type;
      fields(disk.id_field, disk.id_number, source.id);
      fields("readOnly", disk.read_only_number, source.read_only);
      if (disk.type != VolumeSource::Type::Rbd) return;
      fields("monitors", 1, source.monitors);
      fields("pool", 4, source.pool);
      if (source.pool.empty()) source.pool = Symbol("rbd");
    });
  }
}

void describe(Fields& f, Volume& volume) {
  VolumeSource& source = volume.source;
  f.inlined(2, [&](Fields& fields) {
    describe_disks(fields, source);
    fields.in("persistentVolumeClaim", 10, [&](Fields& claim) {
      source.type = VolumeSource::Type::Claim;
      claim("claimName", 1, source.id);
    });
    fields.in("hostPath", 1, [&](Fields& /*unused*/) { source.type = VolumeSource::Type::HostPath; });
    fields.in("emptyDir", 2, [&](Fields& dir) {
      source.type = VolumeSource::Type::EmptyDir;
      dir("medium", 1, source.id);
    });
    fields.in("ephemeral", 29, [&](Fields& /*unused*/) { source.type = VolumeSource::Type::Ephemeral; });
    fields.in("image", 30, [&](Fields& image) {
      source.type = VolumeSource::Type::Image;
      image("reference", 1, source.id);
    });
  });
  if (source.type != VolumeSource::Type::Other) f("name", 1, volume.name);
}

}  // namespace berth::api
