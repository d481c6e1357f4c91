#include "admission/faults.h"

#include <fmt/format.h>

#include <array>

#include "api/other_object.h"
#include "base/text.h"

namespace berth::admission {

std::string_view name_of(Refusal::Cause cause) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"Invalid", "NamespaceTerminating", "NamespaceMissing", "ClaimTerminating", "QuotaMissing",
       "NodeSelector", "LimitRange", "ServiceAccount", "Priority", "RuntimeClass", "PodSecurity", "Policy",
       "Webhook", "ServerDryRun", "Conflict", "QuotaNeedsResources", "QuotaTooSmall", "QuotaInUse"});
  static_assert(kNames.size() == static_cast<size_t>(Refusal::Cause::QuotaInUse) + 1);
  return kNames[static_cast<size_t>(cause)];
}

std::string in_quotes(std::string_view text) { return fmt::format("{:?}", text); }

std::string resource_name(Kind kind) { return resource_name_of(Object{kind}); }

Refusal forbidden(Refusal::Cause cause, Kind kind, std::string_view name, std::string_view reason) {
  return forbidden(cause, Object{kind}, name, reason);
}

Refusal forbidden(Refusal::Cause cause, const Object& object, std::string_view name,
                  std::string_view reason) {
  return {cause, fmt::format("{} {} is forbidden: {}", resource_name_of(object), in_quotes(name), reason)};
}

void Faults::Lines::add(std::string line) {
  if (seen.insert(line).second) list.push_back(std::move(line));
}

void Faults::add(std::string fault) { faults_.add(std::move(fault)); }

void Faults::invalid(const FieldPath& path, std::string_view value, std::string_view detail) {
  add(fmt::format("{}: Invalid value: {}: {}", path.text(), value, detail));
}

void Faults::required(const FieldPath& path, std::string_view detail) {
  add(fmt::format("{}: Required value{}{}", path.text(), detail.empty() ? "" : ": ", detail));
}

void Faults::explain(std::string sentence) { explanation_.add(std::move(sentence)); }

std::string Faults::text() const {
  return faults_.list.size() == 1 ? faults_.list.front() : "[" + join(faults_.list, ", ") + "]";
}

std::optional<Refusal> Faults::as_invalid(Kind kind, std::string_view name) const {
  return empty() ? std::nullopt : as_invalid(info(kind).name, info(kind).group(), name);
}

std::optional<Refusal> Faults::as_invalid(std::string_view kind, std::string_view group,
                                          std::string_view name) const {
  if (empty()) return std::nullopt;
  return Refusal{
      Refusal::Cause::Invalid,
      fmt::format("{}{}{} {} is invalid: {}", kind, group.empty() ? "" : ".", group, in_quotes(name), text()),
      explanation_.list,
      {},
      containers_};
}

std::optional<Refusal> Faults::as_forbidden(Refusal::Cause cause, Kind kind, std::string_view name) const {
  return empty() ? std::nullopt : as_forbidden(cause, Object{kind}, name);
}

std::optional<Refusal> Faults::as_forbidden(Refusal::Cause cause, const Object& object,
                                            std::string_view name) const {
  if (empty()) return std::nullopt;
  Refusal refusal = forbidden(cause, object, name, text());
  refusal.explanation = explanation_.list;
  refusal.containers = containers_;
  return refusal;
}

}  // namespace berth::admission
