#pragma once

#include "analysis/what_if/what_if.h"
#include "report/simulate_report.h"

namespace berth::report {

// simulate's JSON, with more fields.
std::string what_if_json(const WhatIf& result, const Timing& timing);
std::string what_if_text(const WhatIf& result, Palette palette = Palette::Plain,
                         Breadth breadth = Breadth::Summary);

// Their parts, which a roll's report shares.
void write_what_if(JsonWriter& json, const WhatIf& result, const Timing& timing);
// by_workload sums the pods that were placed, instead of listing them.
void print_consequences(Page& page, const WhatIf& result, Breadth breadth, bool by_workload);
void print_drain_flags(Page& page, const WhatIf& result);

// "With node-a drained: 3 pods placed, 1 Pending, 1 lost."
std::string what_if_summary(const WhatIf& result);

}  // namespace berth::report
