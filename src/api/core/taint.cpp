#include "api/core/taint.h"

#include <array>

#include "api/decode/fields.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::api {

std::span<const std::string_view> spellings(TaintEffect /*effect*/) {
  static constexpr std::array<std::string_view, 4> kNames = {"", "NoSchedule", "PreferNoSchedule",
                                                             "NoExecute"};
  return kNames;
}

static std::span<const std::string_view> spellings(Toleration::Operator /*unused*/) {
  static constexpr std::array<std::string_view, 4> kNames = {"Equal", "Exists", "Gt", "Lt"};
  return kNames;
}

std::string Taint::text() const {
  return fmt::format("{}{}{}:{}", key, value.empty() ? "" : "=", value,
                     spellings(effect)[static_cast<size_t>(effect)]);
}

std::optional<int64_t> comparable_value(std::string_view text) {
  const std::optional<int64_t> number = parse_integer(text);
  return number && std::to_string(*number) == text ? number : std::nullopt;
}

static bool accepts_value(const Toleration& toleration, const Symbol& value) {
  if (!toleration.compares())
    return toleration.op == Toleration::Operator::Exists || toleration.value == value;
  const std::optional<int64_t> bound = comparable_value(toleration.value.view());
  const std::optional<int64_t> number = comparable_value(value.view());
  return bound && number && (toleration.op == Toleration::Operator::Gt ? *number > *bound : *number < *bound);
}

bool tolerates(const Tolerations& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) {
    return (each.effect == TaintEffect::Any || each.effect == taint.effect) &&
           (each.key.empty() || each.key == taint.key) && accepts_value(each, taint.value);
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
  f("operator", 2, toleration.op);
  f("value", 3, toleration.value);
  f("effect", 4, toleration.effect);
  f.note_any_but({"effect", "key", "operator", "tolerationSeconds", "value"});
}

}  // namespace berth::api
