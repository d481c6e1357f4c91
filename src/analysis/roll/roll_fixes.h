// The smallest changes that let a roll finish with no pod Pending.
#pragma once

#include "analysis/roll/roller.h"

namespace berth::analysis {

// For a roll that failed under those terms. Nothing if the search would take too long.
std::optional<std::vector<RollFix>> roll_fixes(const RollStart& start, const RollTerms& terms,
                                               const Roll& failed);

}  // namespace berth::analysis
