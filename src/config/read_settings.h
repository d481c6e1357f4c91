// Reads and checks the live scheduler's settings.
#pragma once

#include "api/decode/fields.h"
#include "config/settings.h"

namespace berth::config {

void describe(Fields& f, ClientConnection& connection);
// All but resourceLock, whose choices depend on the version.
void describe(Fields& f, LeaderElectionSettings& election);
// From the top level of a KubeSchedulerConfiguration.
BackoffSettings read_backoff(Fields& f);

// A Policy gives httpTimeout in nanoseconds.
enum class TimeoutUnit : uint8_t { Text, Nanoseconds };
// The list under "extenders".
std::vector<ExtenderSettings> read_extenders(Fields& f, TimeoutUnit unit);

}  // namespace berth::config
