// Why a filter turned a node down. A code, so that text is made only when someone reads it.
#pragma once

#include <string>
#include <vector>

#include "base/map.h"
#include "base/symbol.h"

namespace berth {

// Each plugin defines its own, as constants.
struct ReasonCode {
  // Whether taking pods off the node could help.
  enum class Preemption : uint8_t { MayHelp, Useless };

  std::string_view name;
  std::string_view message;  // kube-scheduler's, with {} where the subject goes
  Preemption preemption = Preemption::Useless;
};

struct Reason {
  const ReasonCode* code = nullptr;
  Symbol subject;

  bool preemption_may_help() const { return code->preemption == ReasonCode::Preemption::MayHelp; }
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
  // "1 Insufficient cpu, 2 node(s) had untolerated taint(s)", in kube-scheduler's order.
  std::string text() const;

 private:
  // Codes that differ only in whether preemption helps are one reason to the reader.
  using Wording = std::pair<std::string_view, Symbol>;

  std::vector<Entry> entries_;
  Map<Wording, size_t> positions_;  // only of the entries past the first few
};

}  // namespace berth
