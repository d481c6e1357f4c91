#pragma once

#include "analysis/census.h"
#include "base/json_writer.h"
#include "report/text/page.h"

namespace berth::report {

// A list, as a value.
void write_nodes(JsonWriter& json, const Census& census);
// The fields "total", "zones", "nodes" and "namespaces".
void write_census(JsonWriter& json, const Census& census);
// Of the nodes and the namespaces, only so many of the fullest.
void print_census(Page& page, const Census& census, size_t most_rows);

}  // namespace berth::report
