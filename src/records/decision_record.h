// What the live scheduler remembers of one decision. It is small whatever the cluster's size, and borrows
// nothing, so it outlives the engine and may be read on any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/object.h"
#include "records/room.h"

namespace berth::engine {
struct Decision;
class Engine;
}  // namespace berth::engine

namespace berth::api {
struct Pod;
}  // namespace berth::api

namespace berth::records {

struct DecisionRecord {
  // Placed means that a node was chosen. If the binding then fails, an Error follows.
  enum class Outcome : uint8_t { Placed, Unschedulable, Error };

  struct Rejected {
    Symbol plugin;
    Symbol code;
    Symbol pattern;
    std::optional<Symbol> subject;  // for the pattern's {}; without it, the pattern is the message
    int nodes = 0;

    std::string message() const;
  };

  struct Score {
    Symbol plugin;
    int64_t score = 0;  // before the weight
    int64_t weight = 1;

    bool operator==(const Score&) const = default;
  };

  struct Scored {
    Symbol node;
    Interned<std::vector<Score>> scores;  // since few differ

    int64_t total() const;
  };

  Time time;
  ObjectKey pod;
  PackedText uid;
  Symbol profile;
  Outcome outcome = Outcome::Error;
  Symbol node;
  Symbol message;  // unless it was placed
  int nodes = 0;   // in the cluster
  int feasible = 0;
  int tied = 0;
  bool by_nomination = false;
  bool with_extenders = false;
  std::vector<Rejected> rejections;  // the commonest first
  std::vector<Scored> best;          // the winner first
  Symbol preempted_node;
  int victim_count = 0;
  std::vector<ObjectKey> victims;  // the most important of them
};

// Call it right after the engine has decided, before the cluster changes. nodes is the cluster's count.
DecisionRecord record_decision(Time time, Engine& engine, const Decision& decision, int nodes);
// A gang's member, whose node the search for the whole gang chose. It has no scores.
DecisionRecord record_member(Time time, const Decision& decision, int nodes);
// An attempt that failed for another reason than a lack of nodes.
DecisionRecord record_error(Time time, const Pod& pod, std::string_view error);

}  // namespace berth::records
