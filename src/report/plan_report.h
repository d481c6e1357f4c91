#pragma once

#include <string>

#include "analysis/plan/plan.h"
#include "report/text/page.h"

namespace berth::report {

std::string plan_json(const Plan& plan);
std::string plan_text(const Plan& plan, Palette palette = Palette::Plain, Breadth breadth = Breadth::Summary);
// "Keep 3 nodes, add 1 and remove 4. The price goes from 7.30 to 4.61."
std::string plan_summary(const Plan& plan);

}  // namespace berth::report
