// What a class's rules about other pods mean for the number and the zones of nodes.
#pragma once

#include "analysis/plan/inventory.h"

namespace berth::analysis {

// Fills in each class's zones, spread and exposure.
void add_class_rules(Inventory& inventory, Survive survive);

}  // namespace berth::analysis
