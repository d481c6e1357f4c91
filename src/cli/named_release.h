// How a report names the release whose rules it followed.
#pragma once

#include <string>

#include "api/release.h"
#include "cli/room.h"

namespace berth::cli {

struct NamedRelease {
  // The report's map, with the field kubernetesVersion.
  std::string in_json(std::string report) const;
  // With a last line, unless nothing told the release.
  std::string in_text(std::string report) const;

  ClusterRelease release;
};

}  // namespace berth::cli
