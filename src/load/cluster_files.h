// Reads the cluster from the paths of -c.
#pragma once

#include "load/loaded_input.h"
#include "load/provenance.h"

namespace berth::load {

Result<Provenance> read_cluster_files(std::span<const std::string> paths, const Needs& needs,
                                      LoadedInput& loaded);
// Notes what they lack. -f must have been loaded.
Result<> heed(const Provenance& provenance, const Needs& needs, LoadedInput& loaded);

}  // namespace berth::load
