// A pod of a scenario: only what sets it apart. Every one runs a pause container within the restricted Pod
// Security level, and selects the nodes of its attempt.
#pragma once

#include "verify/room.h"

#include <cstdint>
#include <string>
#include <vector>

namespace berth::verify {

struct PodSize {
  int64_t cpu = 0;     // millicores
  int64_t memory = 0;  // bytes

  bool operator==(const PodSize&) const = default;
};

// The larger of each amount.
PodSize at_least(PodSize size, PodSize least);

// A preemptor ranks with the ordinary pods, and is the only one that may preempt. A victim ranks below both.
enum class PodRank : uint8_t { Victim, Ordinary, Preemptor };

struct TestPod {
  enum class Resources : uint8_t { RequestsAndLimits, LimitsOnly, None };

  struct InitContainer {
    int64_t cpu = 0;
    bool sidecar = false;
  };

  std::string role;  // a part of its name
  std::string on;    // the side that it selects, if not all
  // These are raised to the least that the namespace allows; the limits also to the requests.
  int64_t cpu = 0;
  int64_t memory = 0;
  PodSize limits;
  Resources resources = Resources::RequestsAndLimits;
  std::vector<InitContainer> init;
  PodRank rank = PodRank::Ordinary;
  std::string group;  // the value of its label "group"
  // More fields, as YAML. Unless it has tolerations here, it tolerates every PreferNoSchedule taint.
  std::string metadata;
  std::string spec;
  std::string container;
};

// What the run decides for a pod.
struct PodSetting {
  std::string name;
  std::string arena;  // empty lets it go anywhere
  std::string scheduler_name;
  std::string image;
  std::string priority_class;
  int32_t priority = 0;
  PodSize least;
};

std::string pod_manifest(const TestPod& pod, const PodSetting& setting);

// The text with the value in place of each $.
std::string filled(std::string_view text, std::string_view value);

}  // namespace berth::verify
