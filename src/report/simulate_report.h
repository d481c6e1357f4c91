#pragma once

#include <functional>
#include "base/json_writer.h"
#include "report/text/page.h"
#include "simulation/simulate.h"

namespace berth::report {

struct Timing {
  double load_seconds = 0;
  // The part of schedule_seconds that stands in for the API server and the controllers.
  double admit_seconds = 0;
  double schedule_seconds = 0;
};

// Takes the parts of a long report as they are written. Only the rest is then returned.
using PartPrinter = std::function<void(std::string_view)>;

std::string simulate_json(const Simulation& simulation, const Timing& timing,
                          const PartPrinter& print_part = {});
std::string simulate_text(const Simulation& simulation, Palette palette = Palette::Plain);

// Their parts, which a what-if's report shares. FormerNodes has the node of each pod that was replaced.
using FormerNodes = Map<ObjectKey, Symbol>;
void write_simulation(JsonWriter& json, const Simulation& simulation, const Timing& timing,
                      const FormerNodes& former, const PartPrinter& print_part = {});
void print_outcomes(Page& page, const Simulation& simulation, const FormerNodes& former,
                    bool lists_placed = true);
// "3 pods placed, 1 Pending".
std::string outcome_counts(const Simulation& simulation);

}  // namespace berth::report
