#pragma once

#include "analysis/capacity/capacity.h"
#include "report/text/page.h"

namespace berth::report {

std::string capacity_json(const Headroom& headroom);
std::string capacity_text(const Headroom& headroom, Palette palette = Palette::Plain);

// "52 more pods of Deployment/shop/web fit."
std::string capacity_summary(const Headroom& headroom);

}  // namespace berth::report
