// The documents that --config takes.
#pragma once

#include "config/configuration.h"
#include "config/context.h"

namespace berth::config {

// A KubeSchedulerConfiguration. The result has at least one plan, but no profiles yet.
Configuration read_scheduler_configuration(Value root, const ConfigContext& context);
// OpenShift's Scheduler, likewise.
Configuration read_openshift_scheduler(Value root, const ConfigContext& context);

}  // namespace berth::config
