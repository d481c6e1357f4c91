#pragma once

#include "live/room.h"
#include "records/shadow_findings.h"

namespace berth::live {

// In Prometheus' text format, with the process's own. They name no pod, node or namespace.
std::string shadow_metrics_text(const ShadowCounts& counts, bool watching);

}  // namespace berth::live
