// What a pod takes from a node, as the integers that scheduling uses. Replicas share one.
#pragma once

#include "api/core/pod.h"
#include "api/features.h"
#include "cluster/room.h"

namespace berth::cluster {

// Amounts are capped here, so that no sum of two overflows. A node offers at most one less, so a request that
// was capped never fits.
constexpr int64_t kLargestAmount = int64_t{1} << 61;

struct Amount {
  Symbol resource;
  int64_t value = 0;

  bool operator==(const Amount&) const = default;
};

// Positive amounts only.
using Amounts = std::vector<Amount>;

inline int64_t amount_of(const Amounts& amounts, const Symbol& resource) {
  for (const Amount& amount : amounts) {
    if (amount.resource == resource) return amount.value;
  }
  return 0;
}

// kube-scheduler adds up a pod's requests in a slightly different way for each of these.
struct Demand {
  // What it holds once placed, with one of the resource "pods".
  Amounts requested;
  // Most pods need none of these; see below.
  std::optional<Amounts> own_to_fit;
  std::optional<Amounts> own_non_zero;
  std::optional<Amounts> own_to_score;
  std::vector<ContainerPort> host_ports;

  // What must be free for it to be placed, with one of "pods".
  const Amounts& to_fit() const { return own_to_fit ? *own_to_fit : requested; }
  // What it holds for scoring other pods, where a container that names no cpu or memory counts a nominal
  // amount. Only those two count.
  const Amounts& non_zero() const { return own_non_zero ? *own_non_zero : requested; }
  // What NodeResourcesFit scores it by, which ignores "pods".
  const Amounts& to_score() const { return own_to_score ? *own_to_score : requested; }
  bool operator==(const Demand&) const = default;
};

Demand demand_of(const Pod& pod, const Features& features = {});

// "600m", "1536Mi", "2", for people.
std::string amount_text(const Symbol& resource, int64_t value);

}  // namespace berth::cluster
