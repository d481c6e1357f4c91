// What several commands' reports say of pools.
#pragma once

#include <span>
#include <string>

#include "base/json_writer.h"
#include "report/text/page.h"
#include "simulation/pools/autoscaler.h"

namespace berth::report {

// The fields "newNodes", "poolReasons", and "groupBy" with "groups". Each is left out if there are none.
void write_new_nodes(JsonWriter& json, std::span<const AddedNode> nodes);
void write_pool_reasons(JsonWriter& json, const std::vector<std::string>& reasons);
void write_groups(JsonWriter& json, const GroupSums& groups);
// The label, or else "pool".
inline std::string_view group_key(const Symbol& label) { return label.empty() ? "pool" : label.view(); }

// "general-new-1 (m6i.xlarge, zone a)".
std::string node_text(const AddedNode& added);
// These print nothing if there are none. The first says "WHO needs 2 new nodes of pool general", and which.
void print_new_nodes(Page& page, std::string_view who, std::span<const AddedNode> nodes);
void print_pool_reasons(Page& page, std::span<const std::string> reasons, size_t indent);
void print_groups(Page& page, const GroupSums& groups);

}  // namespace berth::report
