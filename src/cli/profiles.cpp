#include "cli/profiles.h"

#include "plugins/registry.h"

namespace berth {

std::vector<Flag> ProfileFlags::describe() {
  return {{"--stock", &stock, "Leave out berth's own plugins, and score exactly as kube-scheduler does"}};
}

Result<std::vector<Profile>> load_profiles(const ProfileFlags& /*flags*/) {
  return std::vector{default_profile()};
}

}  // namespace berth
