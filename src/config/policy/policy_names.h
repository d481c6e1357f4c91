// The names that a Policy knows, and the plugins behind them.
#pragma once

#include <span>

#include "config/room.h"
#include "plugins/plugin_info.h"

namespace berth::config {

struct PolicyName {
  std::string_view name;
  std::string_view plugins;  // separated by spaces
  // Its weight in DefaultProvider, or 0 if it is not there. A predicate that is there has 1.
  int64_t default_weight = 0;
  void (*set_args)(PluginArgs&) = nullptr;
};

std::span<const PolicyName> policy_predicates();
std::span<const PolicyName> policy_priorities();

}  // namespace berth::config
