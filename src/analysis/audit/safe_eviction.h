// Whether an eviction can be advised: only if the pod is known to come back, with its data.
#pragma once

#include <set>

#include "analysis/audit/survey.h"

namespace berth::analysis {

// The order in which they are tested.
enum class EvictionRisk : uint8_t {
  NoController,
  UnknownController,
  JobRestarts,
  GangMember,
  LocalData,
  UnknownVolume,
  SharedVolume,
  Budget,
  NotRecreated,
};

// To follow "3 pods: ".
std::string_view text_of(EvictionRisk risk);

// Whether it has a volume that ends with it, or that stays on its node.
bool has_local_data(const Cluster& cluster, const Pod& pod);

struct SafeEviction {
  PodPtr replacement;  // as admission would leave it
  std::string caveat;
};

class EvictionJudge {
 public:
  explicit EvictionJudge(const Survey& survey);

  // The pod must be on its node, and neither be bound to it nor be leaving. The cluster ends as it began.
  tl::expected<SafeEviction, EvictionRisk> judge(const PodPtr& pod) const;

 private:
  std::optional<EvictionRisk> controller_risk(const Pod& pod) const;
  bool shares_attached_volume(const Pod& pod) const;
  tl::expected<SafeEviction, EvictionRisk> try_replacing(const PodPtr& pod) const;

  const Survey& survey_;
  const Cluster& cluster_;
  std::set<Owner> stalled_;
};

}  // namespace berth::analysis
