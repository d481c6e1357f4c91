// Taints, and the tolerations that let a pod past them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/room.h"
#include "base/symbol.h"

namespace berth::api {

class Fields;

enum class TaintEffect : uint8_t { Any, NoSchedule, PreferNoSchedule, NoExecute };

struct Taint {
  Symbol key;
  Symbol value;
  TaintEffect effect = TaintEffect::Any;

  bool blocks_scheduling() const {
    return effect == TaintEffect::NoSchedule || effect == TaintEffect::NoExecute;
  }
  // "key=value:Effect", as kubectl taint takes it.
  std::string text() const;
  bool operator==(const Taint&) const = default;
};

struct Toleration {
  // Gt and Lt hold if the taint's value is the greater, or the less.
  enum class Operator : uint8_t { Equal, Exists, Gt, Lt };

  Symbol key;
  Operator op = Operator::Equal;
  Symbol value;
  TaintEffect effect = TaintEffect::Any;

  bool compares() const { return op == Operator::Gt || op == Operator::Lt; }
  bool operator==(const Toleration&) const = default;
};

using Tolerations = std::vector<Toleration>;

std::span<const std::string_view> spellings(TaintEffect effect);

// Nothing unless the text is a 64-bit integer as Go prints it.
std::optional<int64_t> comparable_value(std::string_view text);
bool tolerates(const Tolerations& tolerations, const Taint& taint);
// The first taint that keeps out a pod with these tolerations, or null.
const Taint* blocking_taint(const Tolerations& tolerations, const std::vector<Taint>& taints);

void describe(Fields& f, Taint& taint);
void describe(Fields& f, Toleration& toleration);

}  // namespace berth::api
