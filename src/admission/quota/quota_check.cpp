#include "admission/quota/quota_check.h"

#include "admission/draft.h"
#include "admission/faults.h"
#include "admission/quota/quota_rules.h"
#include "admission/quota/quota_usage.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using Cause = Refusal::Cause;

// "limits.cpu" is about cpu.
Symbol bare_resource(const Symbol& key) {
  for (const std::string_view prefix : {"requests.", "limits."}) {
    if (key.view().starts_with(prefix)) return Symbol(key.view().substr(prefix.size()));
  }
  return key;
}

std::string title(const Quota& quota) { return fmt::format("{} {}", info(quota.kind).name, quota.meta.name); }

// A quota on cpu or memory obliges every container to state it.
std::optional<Refusal> check_stated(const Quota& quota, const PodSpec& spec, std::string_view name) {
  if (spec.resources != ResourceRequirements()) return std::nullopt;
  std::vector<std::string> gaps;
  std::vector<std::string> explanation;
  for (const auto& [key, hard] : quota.hard) {
    const Symbol resource = bare_resource(key);
    if (resource != resource::cpu() && resource != resource::memory()) continue;
    const bool is_limit = key.view().starts_with("limits.");
    std::vector<std::string> silent;
    for_each_container(spec, [&](const Container& container) {
      if (!(is_limit ? container.resources.limits : container.resources.requests).contains(resource))
        silent.push_back(container.name.str());
    });
    if (silent.empty()) continue;
    std::ranges::sort(silent);
    gaps.push_back(fmt::format("{} for: {}", key, join(silent, ",")));
    explanation.push_back(
        fmt::format("{} counts {}, so {} {} must have a {} {}; no LimitRange gives a default", title(quota),
                    key, silent.size() == 1 ? "container" : "containers", join(silent, ", "), resource,
                    is_limit ? "limit" : "request"));
  }
  if (gaps.empty()) return std::nullopt;
  Refusal refusal =
      forbidden(Cause::QuotaNeedsResources, Kind::Pod, name,
                fmt::format("failed quota: {}: must specify {}", quota.meta.name, join(gaps, "; ")));
  refusal.explanation = std::move(explanation);
  return refusal;
}

std::vector<QuotaShortfall> shortfalls_of(const Quota& quota, const ResourceList& charge) {
  std::vector<QuotaShortfall> shortfalls;
  for (const auto& [key, hard] : quota.hard) {
    const Quantity requested = charge.get(key);
    if (requested <= Quantity()) continue;
    Quantity total = quota.used.get(key);
    if ((total += requested) > hard)
      shortfalls.push_back({quota.kind, quota.meta.key(), key, requested, quota.used.get(key), hard});
  }
  return shortfalls;
}

std::string exceeded_text(std::span<const QuotaShortfall> shortfalls) {
  const auto column = [shortfalls](Quantity QuotaShortfall::* amount) {
    std::vector<std::string> pairs;
    for (const QuotaShortfall& each : shortfalls)
      pairs.push_back(fmt::format("{}={}", each.resource, (each.*amount).text()));
    return join(pairs, ",");
  };
  return fmt::format("exceeded quota: {}, requested: {}, used: {}, limited: {}",
                     shortfalls.front().quota.name, column(&QuotaShortfall::requested),
                     column(&QuotaShortfall::used), column(&QuotaShortfall::hard));
}

void explain(Faults& faults, const QuotaShortfall& shortfall, const Origins& origins) {
  Quantity left = shortfall.hard;
  left -= std::min(shortfall.used, shortfall.hard);
  faults.explain(fmt::format("it needs {} of {}; {} {} has {} of {} left", shortfall.requested.text(),
                             shortfall.resource, info(shortfall.kind).name, shortfall.quota.name, left.text(),
                             shortfall.hard.text()));
  const auto side = shortfall.resource.view().starts_with("limits.") ? ResourceField::Side::Limit
                                                                     : ResourceField::Side::Request;
  for (std::string& sentence : origins.explain_all(bare_resource(shortfall.resource), side))
    faults.explain(std::move(sentence));
}

// The message quotes the first quota that is exceeded. The rest tells of all, since all must be met.
std::optional<Refusal> check_room(std::span<const std::shared_ptr<const Quota>> quotas,
                                  const ResourceList& charge, const Object& object, std::string_view name,
                                  const Origins& origins) {
  Faults faults;
  std::vector<QuotaShortfall> all;
  for (const auto& quota : quotas) {
    const std::vector<QuotaShortfall> shortfalls = shortfalls_of(*quota, charge);
    if (!shortfalls.empty() && faults.empty()) faults.add(exceeded_text(shortfalls));
    all.insert(all.end(), shortfalls.begin(), shortfalls.end());
  }
  for (const QuotaShortfall& shortfall : all) explain(faults, shortfall, origins);
  const bool never =
      std::ranges::any_of(all, [](const QuotaShortfall& each) { return each.requested > each.hard; });
  std::optional<Refusal> refusal =
      faults.as_forbidden(never ? Cause::QuotaTooSmall : Cause::QuotaInUse, object, name);
  if (refusal) refusal->shortfalls = std::move(all);
  return refusal;
}

}  // namespace

std::optional<Refusal> check_quotas(const Cluster& cluster, const Object& object, const Object* stored,
                                    std::string_view shown_name, const Origins& origins) {
  std::vector<std::shared_ptr<const Quota>> quotas = quotas_over(cluster, object.meta.ns);
  std::erase_if(quotas, [&object](const auto& quota) { return !in_scope(*quota, object); });
  if (quotas.empty()) return std::nullopt;
  ResourceList charge = quota_charge(object);
  for (const auto& [key, amount] : stored != nullptr ? quota_charge(*stored) : ResourceList())
    charge[key] -= amount;
  std::optional<Refusal> no_room = check_room(quotas, charge, object, shown_name, origins);
  if (object.kind != Kind::Pod) return no_room;
  for (const auto& quota : quotas) {
    // ResourceQuota has had its whole say before ClusterResourceQuota starts.
    if (no_room && no_room->shortfalls.front().kind == Kind::ResourceQuota &&
        quota->kind != Kind::ResourceQuota)
      break;
    if (auto refusal = check_stated(*quota, *static_cast<const Pod&>(object).spec, shown_name))
      return refusal;
  }
  return no_room;
}

}  // namespace berth::admission
