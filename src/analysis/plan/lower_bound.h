#pragma once

#include "analysis/plan/inventory.h"

namespace berth::analysis {

// Gives the plan, which has its cost, its lower bound and the factors in that.
void add_lower_bound(Plan& plan, const Inventory& inventory);

}  // namespace berth::analysis
