#pragma once

#include "analysis/check/check.h"
#include "report/ci/ci_formats.h"
#include "report/text/page.h"

namespace berth::report {

std::string check_json(const Checked& checked, const Strictness& strictness);
std::string check_text(const Checked& checked, const Strictness& strictness,
                       Palette palette = Palette::Plain);
// A remark on each workload and each refused object, failures first.
std::vector<Remark> verdict_remarks(const Checked& checked, const Strictness& strictness);
// Those, the warnings and what was not judged, for the formats of CI systems.
std::vector<Remark> check_remarks(const Checked& checked, const Strictness& strictness);

}  // namespace berth::report
