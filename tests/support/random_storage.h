// Seeded random storage for the nodes of RandomObjects, from so few names that objects keep meeting.
#pragma once

#include "api/core/pod.h"
#include "support/random_objects.h"

namespace berth {

class RandomStorage {
 public:
  explicit RandomStorage(RandomObjects& random) : random_(random) {}

  // A claim, a volume, a class, a limit, an attachment, a capacity or a driver, as YAML.
  std::string object();
  // A copy that is in the claims' namespace and has some volumes.
  PodPtr with_volumes(const Pod& pod);

 private:
  std::string name(std::string_view prefix, size_t count);
  std::string storage_class() { return name("class", 2); }
  std::string size() { return random_.pick({"1Gi", "2Gi", "3Gi"}); }
  std::string zone_label();
  std::string any_claim();
  std::string any_volume();
  std::string any_limit();
  std::string any_class();
  std::string any_capacity();

  RandomObjects& random_;
};

}  // namespace berth
