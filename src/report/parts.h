// Parts that several commands' reports share.
#pragma once

#include "analysis/fixes/fixes.h"
#include "api/json_fields.h"
#include "report/ci/ci_formats.h"
#include "report/text/page.h"
#include "simulation/schedulers.h"

namespace berth::report {

std::string patch_json(const Fix& fix);
// One item of a list: why the node does not fit, or its scores.
void write_node_verdict(JsonWriter& json, const NodeVerdict& node);
// The fields "victims", "fixes", "preemption", and "notJudged" with "trustEntries".
void write_victims(JsonWriter& json, const std::vector<Victim>& victims);
void write_fixes(JsonWriter& json, const std::vector<Fix>& fixes);
void write_preemption(JsonWriter& json, const Symbol& node, const std::vector<Victim>& victims);
// The field "devices", unless there are none.
void write_devices(JsonWriter& json, const std::vector<DeviceChoice>& choices);
void write_not_judged(JsonWriter& json, const std::vector<NotJudged>& items);

// "lab/batch-7 (priority -10, breaks the disruption budget keep)".
std::string victim_text(const Victim& victim);
// "gpu-0, gpu-1 (gpu.example.com); card-2 (fpga.example.com, pool shelf-b)".
std::string devices_text(const std::vector<DeviceChoice>& choices, const Symbol& node);
// "fix: ..." or "or: ...", and then "patch: ..." and "run: ...", for each.
std::vector<std::string> fix_lines(const std::vector<Fix>& fixes);
// For each subject, the line of YAML that would silence it under trust in the settings.
std::vector<std::string> trust_entries(std::span<const NotJudged> items);
// For the CI formats, with that entry. level is that of one that was not inferred.
Remark remark_of(const NotJudged& item, Remark::Level level, const Source& source);
void print_not_judged(Page& page, const std::vector<NotJudged>& items);

}  // namespace berth::report
