// How many more copies of some workloads fit, under nodes and quota, with no pod evicted.
#pragma once

#include <map>

#include "analysis/room.h"
#include "simulation/apply_simulation.h"

namespace berth::analysis {

// A workload's share of one copy: one pod if it is alone and no gang, and else its replicas.
struct CopyPart {
  ObjectPtr object;
  int32_t pods = 1;
};

// One reason that keeps the next pod off some nodes.
struct Shortage {
  std::string code;     // such as "InsufficientResource"
  std::string message;  // such as "Insufficient cpu"
  int nodes = 0;
};

struct Headroom {
  enum class Limit : uint8_t {
    Nodes,
    Quota,
    Admission,  // any other refusal
    None,       // berth stopped counting, so there is room for at least this many
  };

  std::vector<CopyPart> parts;
  int64_t copies = 0;
  std::map<Symbol, int64_t> nodes;  // the pods of those copies

  Limit limit = Limit::Nodes;
  ObjectPtr limited_part;           // whose pod was the first to fail
  std::string limited_by;           // kube-scheduler's or the API server's message for that pod
  std::vector<Shortage> shortages;  // the most common first
  bool more_by_preemption = false;

  // Whether every order of placing gives this number. If not, the least and the most over a few seeds.
  bool exact = true;
  int seeds = 1;
  int64_t least = 0;
  int64_t most = 0;

  int64_t pending_first = 0;  // the cluster's Pending pods that took room before the copies
  std::vector<NotJudged> not_judged;

  std::vector<AddedNode> new_nodes;       // that pools add for the copies
  int64_t copies_on_present = 0;          // that fit before the first of those
  std::vector<std::string> pool_reasons;  // why none adds another
  GroupSums groups;
};

// What else the manifests hold, DaemonSets too, is applied once and for good. The copies are taken back.
Result<Headroom> capacity(const Setup& setup, std::span<const Manifest> manifests);

int64_t pods_in_a_copy(const Headroom& headroom);

}  // namespace berth::analysis
