// Why a filter turned a node down. A code, so that text is made only when someone reads it.
#pragma once

#include <string>
#include <vector>

#include "base/map.h"
#include "base/symbol.h"
#include "engine/wake_events.h"

namespace berth::api {
struct Node;
struct Pod;
}  // namespace berth::api

namespace berth::engine {

// Each plugin defines its own, as constants. They hold all that other rooms know of a plugin's refusals.
struct ReasonCode {
  // Whether taking pods off the node could help, and if so whether that may break a disruption budget.
  enum class Preemption : uint8_t { MayHelp, Useless, WithinBudgets };
  enum class Effect : uint8_t {
    Refusal,
    Wait,   // of a prefilter: the pod is not tried yet, as behind a scheduling gate
    Error,  // on any node that gets this far, it ends the attempt
  };

  std::string_view name;
  std::string_view message;  // kube-scheduler's, with {} where the subject goes
  Preemption preemption = Preemption::Useless;
  WakeEvents wake = kWakeOnAnything;
  // Whether the node's kubelet would refuse the pod for this too. Null if it never does.
  bool (*kubelet_refuses)(const Pod&, const Node&) = nullptr;
  // Whether the node is short of a resource: the subject, or with none, of places for pods.
  bool is_shortage = false;
  Effect effect = Effect::Refusal;
  // Whether a pod's message leaves it out.
  bool is_unlisted = false;
};

inline bool kubelet_refuses_too(const Pod& /*pod*/, const Node& /*node*/) { return true; }

struct Reason {
  const ReasonCode* code = nullptr;
  Symbol subject;

  bool preemption_may_help() const { return code->preemption != ReasonCode::Preemption::Useless; }
  std::string message() const;
  bool operator==(const Reason&) const = default;
};

using Reasons = std::vector<Reason>;

// How many nodes were turned down for each reason.
class Tally {
 public:
  struct Entry {
    std::string_view plugin;
    Reason reason;
    int nodes = 0;
  };

  void add(std::string_view plugin, const Reason& reason, int nodes);
  const std::vector<Entry>& entries() const { return entries_; }
  // The resources that nodes were short of, in the entries' order.
  std::vector<Symbol> shortages() const;
  // "1 Insufficient cpu, 2 node(s) had untolerated taint(s)", in kube-scheduler's order.
  std::string text() const;

 private:
  // Codes that differ only in whether preemption helps are one reason to the reader.
  using Wording = std::pair<std::string_view, Symbol>;

  std::vector<Entry> entries_;
  Map<Wording, size_t> positions_;  // only of the entries past the first few
};

}  // namespace berth::engine
