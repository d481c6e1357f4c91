// What is wrong with a configuration. Readers note each fault and go on, so that the user sees all at once.
#pragma once

#include <vector>

#include "base/error.h"
#include "config/room.h"

namespace berth::config {

struct ConfigFindings {
  std::vector<Error> errors;
  std::vector<Error> warnings;

  void refuse(std::string cause, Source source) { errors.push_back({std::move(cause), std::move(source)}); }
  void warn(std::string cause, Source source) { warnings.push_back({std::move(cause), std::move(source)}); }
};

}  // namespace berth::config
