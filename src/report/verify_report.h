#pragma once

#include "report/ci/ci_formats.h"
#include "report/text/page.h"
#include "verify/cleanup.h"
#include "verify/plan.h"

namespace berth::report {

std::string scenario_list_text(std::span<const PlannedScenario> scenarios);
std::string scenario_list_json(std::span<const PlannedScenario> scenarios);
// What the run will change, for someone to allow.
std::string verify_plan_text(const VerifyPlan& plan);

std::string verify_text(const Verification& verification, Palette palette = Palette::Plain);
std::string verify_json(const Verification& verification);
std::vector<Remark> verify_remarks(const Verification& verification);

std::string cleanup_text(const CleanedUp& done);
std::string cleanup_json(const CleanedUp& done);

}  // namespace berth::report
