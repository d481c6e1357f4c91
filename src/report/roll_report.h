#pragma once

#include <string>

#include "analysis/roll/roll.h"
#include "report/what_if_report.h"

namespace berth::report {

// A what-if's JSON, with the field "roll".
std::string roll_json(const Roll& roll, const Timing& timing);
std::string roll_text(const Roll& roll, Palette palette = Palette::Plain, Breadth breadth = Breadth::Summary);
// "The roll sticks at node-b, in step 2, with 1 of 3 nodes replaced: ..."
std::string roll_summary(const Roll& roll);

}  // namespace berth::report
