// Each is in the file of its name.
#pragma once

#include "cli/command.h"

namespace berth {

Command config_command();
Command explain_command();
Command simulate_command();
Command version_command();

}  // namespace berth
