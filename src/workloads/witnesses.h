// Learns what admission adds to pods, by holding each controller's newest pod against its template.
#pragma once

#include "admission/settings.h"
#include "cluster/cluster.h"
#include "workloads/room.h"

namespace berth::workloads {

// Gives the settings their injections, if there are any, and ExtendedResourceToleration if pods show it. The
// cluster is as it is before any apply. knows_webhooks tells whether its input would show mutating webhooks.
void learn_from_pods(const Cluster& cluster, std::span<const PodPtr> waiting, bool knows_webhooks,
                     AdmissionSettings& settings);

}  // namespace berth::workloads
