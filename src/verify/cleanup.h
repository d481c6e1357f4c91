// Removes what runs have added to a cluster. It goes by names and labels alone, so it needs no record of
// them.
#pragma once

#include "verify/api_session.h"

namespace berth::verify {

struct CleanedUp {
  std::vector<std::string> removed;  // "the namespace berth-verify-1a2b3c4d"
  // One failure does not stop the rest.
  std::vector<Error> errors;
};

// Of one run, which may have marked those nodes. Its lock goes last, and only if all else went.
CleanedUp clean_up_run(ApiSession& api, std::string_view run, std::span<const Symbol> nodes);
// Of all runs but the one that holds the lock and has done nothing else yet.
CleanedUp clean_up_before(ApiSession& api, std::string_view run, std::span<const Symbol> nodes);

// Of all runs. An error if one is under way.
Result<CleanedUp> clean_up_cluster(const Endpoint& endpoint);

}  // namespace berth::verify
