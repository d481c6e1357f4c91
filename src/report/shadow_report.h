#pragma once

#include "records/shadow_findings.h"
#include "report/text/page.h"

namespace berth::report {

std::string shadow_json(const ShadowFindings& findings);
std::string shadow_text(const ShadowFindings& findings, Palette palette = Palette::Plain);

// Each is one line.
std::string shadow_summary(const ShadowFindings& findings);
std::string shadow_counts_text(const ShadowCounts& counts);
std::string shadow_difference_text(const ShadowDifference& difference);

// What could not be known, for people.
std::string_view shadow_doubt_text(ShadowDoubt doubt);

}  // namespace berth::report
