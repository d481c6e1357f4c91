// The flags that choose how pods are scheduled, for every command.
#pragma once

#include "cli/command.h"
#include "engine/profile.h"

namespace berth {

struct ProfileFlags {
  bool stock = false;

  std::vector<Flag> describe();
};

// Prints its warnings.
Result<std::vector<Profile>> load_profiles(const ProfileFlags& flags);

}  // namespace berth
