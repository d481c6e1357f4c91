// An engine for each profile, over one cluster.
#pragma once

#include <span>

#include "admission/caveats.h"
#include "engine/engine.h"
#include "simulation/room.h"

namespace berth::simulation {

class Schedulers {
 public:
  // When it ends, ties fall as if no decision had been made since it began.
  class Trial {
   public:
    explicit Trial(Schedulers& schedulers);
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial();

   private:
    std::vector<std::pair<Engine*, Random>> before_;
  };

  Schedulers(const Cluster& cluster, std::span<const Profile> profiles, uint64_t seed);

  // Null if the pod's schedulerName is no profile's.
  Engine* find(const Pod& pod);

 private:
  std::vector<std::pair<Symbol, std::unique_ptr<Engine>>> engines_;
};

// For a pod that find() has no engine for.
NotJudged other_scheduler(const Pod& pod);

}  // namespace berth::simulation
