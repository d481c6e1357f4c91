#include "live/watches.h"

namespace berth::live {

std::vector<WatchOptions> scheduler_watches(Random& seeds, bool reads_taint_rules) {
  std::vector<WatchOptions> watches;
  for (const KindInfo& each : all_kinds()) {
    if (each.reader != KindInfo::Reader::Scheduler ||
        (each.kind == Kind::DeviceTaintRule && !reads_taint_rules))
      continue;
    WatchOptions watch{
        .kind = each.kind, .optional = each.served == KindInfo::Served::Optional, .seed = seeds.next()};
    if (each.kind == Kind::Pod) watch.field_selector = "status.phase!=Succeeded,status.phase!=Failed";
    watches.push_back(std::move(watch));
  }
  return watches;
}

}  // namespace berth::live
