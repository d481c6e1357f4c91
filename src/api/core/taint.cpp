#include "api/core/taint.h"

#include <array>

#include "api/decode/fields.h"
#include "base/format.h"

namespace berth::api {

std::span<const std::string_view> spellings(TaintEffect /*effect*/) {
  static constexpr std::array<std::string_view, 4> kNames = {"", "NoSchedule", "PreferNoSchedule",
                                                             "NoExecute"};
  return kNames;
}

std::string Taint::text() const {
  return fmt::format("{}{}{}:{}", key, value.empty() ? "" : "=", value,
                     spellings(effect)[static_cast<size_t>(effect)]);
}

bool tolerates(const Tolerations& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) {
    return (each.effect == TaintEffect::Any || each.effect == taint.effect) &&
           (each.key.empty() || each.key == taint.key) &&
           (each.op == Toleration::Operator::Exists ||
            (each.op == Toleration::Operator::Equal && each.value == taint.value));
  });
}

const Taint* blocking_taint(const Tolerations& tolerations, const std::vector<Taint>& taints) {
  for (const Taint& taint : taints) {
    if (taint.blocks_scheduling() && !tolerates(tolerations, taint)) return &taint;
  }
  return nullptr;
}

void describe(Fields& f, Taint& taint) {
  f("key", 1, taint.key);
  f("value", 2, taint.value);
  f("effect", 3, taint.effect);
  f.require(taint.effect != TaintEffect::Any, "effect", "required");
}

void describe(Fields& f, Toleration& toleration) {
  f("key", 1, toleration.key);
  f.visit("operator", 2, Fields::Shape::One, [&](const Field& field) {
    static constexpr std::array<std::string_view, 4> kNames = {"Equal", "Exists", "Gt", "Lt"};
    constexpr auto kOther = static_cast<size_t>(Toleration::Operator::Other);
    toleration.op = static_cast<Toleration::Operator>(std::min(field.choice(kNames).value_or(0), kOther));
  });
  f("value", 3, toleration.value);
  f("effect", 4, toleration.effect);
}

}  // namespace berth::api
