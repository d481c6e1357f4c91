#include "simulation/schedulers.h"

#include "base/format.h"

namespace berth::simulation {

Schedulers::Schedulers(const Cluster& cluster, std::span<const Profile> profiles, uint64_t seed) {
  for (const Profile& profile : profiles) {
    engines_.emplace_back(Symbol(profile.scheduler_name), std::make_unique<Engine>(cluster, profile, seed));
  }
}

Schedulers::Trial::Trial(Schedulers& schedulers) {
  for (const auto& [name, engine] : schedulers.engines_) before_.emplace_back(engine.get(), engine->random());
}

Schedulers::Trial::~Trial() {
  for (const auto& [engine, random] : before_) engine->random() = random;
}

Engine* Schedulers::find(const Pod& pod) {
  for (const auto& [name, engine] : engines_) {
    if (name == pod.spec->scheduler_name) return engine.get();
  }
  return nullptr;
}

NotJudged other_scheduler(const Pod& pod) {
  return {"Pod/" + pod.meta.key().text(),
          fmt::format("its schedulerName is {}, and the configuration has no profile of that name",
                      pod.spec->scheduler_name)};
}

}  // namespace berth::simulation
