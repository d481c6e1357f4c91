#pragma once

#include "analysis/simulate.h"

namespace berth {

struct Timing {
  double load_seconds = 0;
  double admit_seconds =
      0;  // the part of schedule_seconds that stands in for the API server and the controllers
  double schedule_seconds = 0;
};

std::string simulate_json(const Simulation& simulation, const Timing& timing);
std::string simulate_text(const Simulation& simulation);

}  // namespace berth
