// Each is in the file of its name on the command line.
#pragma once

#include "cli/command.h"

namespace berth::cli {

Command audit_command();
Command capacity_command();
Command check_command();
Command completion_command();
Command config_command();
Command explain_command();
Command help_command(const Command& root);
Command plan_command();
Command run_scheduler_command();
Command shadow_command();
Command simulate_command();
Command snapshot_command();
Command verify_command();
Command version_command();
Command webhook_command();

// What kube-scheduler's --version=raw prints: the Kubernetes release that berth follows, with berth's as its
// build.
std::string raw_version();

}  // namespace berth::cli
