// The admission plugins that an API server runs besides its default ones. No object shows them.
#pragma once

#include "admission/not_judged.h"
#include "base/error.h"

namespace berth::admission {

constexpr std::string_view kExtendedResourceToleration = "ExtendedResourceToleration";
constexpr std::string_view kPodNodeSelector = "PodNodeSelector";

class EnabledPlugins {
 public:
  // An error unless kube-apiserver has a plugin of that name.
  Result<> add(std::string_view name);

  bool has(std::string_view name) const;
  // Those that bear on an apply in a way that berth does not play.
  std::vector<NotJudged> not_judged() const;

 private:
  std::vector<std::string_view> names_;  // of static text
};

}  // namespace berth::admission
