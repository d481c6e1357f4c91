// The two rules that gangs add to every profile: a gang's topology, and the room that is held for one.
#pragma once

#include <memory>

#include "cluster/cluster.h"
#include "engine/plugin.h"

namespace berth::engine {

// In place of a plugin's.
constexpr std::string_view kGangsName = "GangScheduling";

// Keeps a member in the domain of those that are placed. While *only is not null, it keeps any pod to those
// nodes as well.
std::unique_ptr<Filter> gang_topology_filter(const Cluster& cluster, const NodeSet* const* only);
std::unique_ptr<Filter> gang_hold_filter(const Cluster& cluster);

// The value of the gang's topology key on its members' nodes. Empty if none of those has one.
Symbol domain_of_gang(const Cluster& cluster, const GangKey& gang, const Symbol& topology_key);

}  // namespace berth::engine
