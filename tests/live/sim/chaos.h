// One run of the simulation: a minute of random work and faults, a calm to recover in, and then the verdict.
#pragma once

#include "live/sim/world.h"

namespace berth::sim {

void run_chaos(World& world);

// What is wrong with a world that has had time to settle.
std::vector<std::string> audit(World& world);

}  // namespace berth::sim
