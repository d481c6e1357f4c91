#pragma once

#include "analysis/audit/audit.h"
#include "report/ci/ci_formats.h"
#include "report/text/page.h"

namespace berth::report {

std::string audit_json(const Audit& audit);
// A Summary has the fullest rows of each table, and the worst findings of each code.
std::string audit_text(const Audit& audit, Breadth breadth, Palette palette = Palette::Plain);
// The source stands for the whole cluster, since code scanning drops a remark that has no place.
std::vector<Remark> audit_remarks(const Audit& audit, const Source& source);

}  // namespace berth::report
