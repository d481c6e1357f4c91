// The value of --feature-gates. It is parsed before anything asks which plugins there are.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/findings.h"

namespace berth {

class FeatureGates {
 public:
  // Each flag is "A=true,B=false". The last setting of a gate counts.
  static FeatureGates parse(std::span<const std::string> flags, ConfigFindings& findings);

  bool is_on(std::string_view gate) const;
  // Those that were turned on and change what berth does.
  const std::vector<std::string>& switched_on() const { return on_; }

 private:
  std::vector<std::string> on_;
};

}  // namespace berth
