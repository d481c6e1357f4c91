#pragma once

#include "analysis/capacity.h"

namespace berth {

std::string capacity_json(const Headroom& headroom);
std::string capacity_text(const Headroom& headroom);

// "52 more pods of Deployment/shop/web fit."
std::string capacity_summary(const Headroom& headroom);

}  // namespace berth
