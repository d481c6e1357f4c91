// The order in which Helm and Argo CD apply a release: hooks, waves, and what the release drops.
#pragma once

#include <span>

#include "simulation/manifest.h"

namespace berth::simulation {

enum class ApplyTool : uint8_t { Kubectl, HelmInstall, HelmUpgrade, ArgoCd };

// "helm upgrade".
std::string_view tool_name(ApplyTool tool);

// Each is of a manifest's tree.
bool is_hook(Value tree);
bool has_argo_order(Value tree);
// Whether an earlier object of a hook's name is deleted first.
bool replaces_its_namesake(Value hook);

// Gives each manifest its turn, and sorts them by that. Hooks that do not run are left out, and one that runs
// twice is there twice. All must have their documents. Those of `before` are no part of the release, and go
// first.
std::vector<Manifest> in_apply_order(ApplyTool tool, std::vector<Manifest> before,
                                     std::span<const Manifest> release, std::span<const Manifest> dropped);

}  // namespace berth::simulation
