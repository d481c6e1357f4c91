#include "live/watches.h"

namespace berth::live {
namespace {

// kube-scheduler has no right to read a kind until it counts.
bool is_needed(const KindInfo& kind, const Features& features) {
  if (kind.kind == Kind::VolumeAttachment) return features.has(Feature::AttachmentsCountAsVolumes);
  if (kind.kind == Kind::DeviceTaintRule) return features.has(Feature::DRADeviceTaints);
  return kind.reader == KindInfo::Reader::Scheduler;
}

}  // namespace

std::vector<WatchOptions> scheduler_watches(Random& seeds, const Features& features) {
  std::vector<WatchOptions> watches;
  for (const KindInfo& each : all_kinds()) {
    if (!is_needed(each, features)) continue;
    WatchOptions watch{
        .kind = each.kind, .optional = each.served == KindInfo::Served::Optional, .seed = seeds.next()};
    if (each.kind == Kind::Pod) watch.field_selector = "status.phase!=Succeeded,status.phase!=Failed";
    watches.push_back(std::move(watch));
  }
  return watches;
}

std::vector<WatchOptions> pod_group_watches(Random& seeds, const std::function<bool(Kind)>& is_awaited) {
  std::vector<WatchOptions> watches;
  for (const KindInfo& each : all_kinds()) {
    if (each.reader == KindInfo::Reader::Gangs)
      watches.push_back({each.kind, {}, true, seeds.next(), std::bind_front(is_awaited, each.kind)});
  }
  return watches;
}

}  // namespace berth::live
