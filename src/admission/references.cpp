// The steps that look up what a pod names: its Namespace, ServiceAccount, PriorityClass and RuntimeClass.
#include "admission/chain.h"
#include "admission/draft.h"
#include "admission/faults.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using Cause = Refusal::Cause;

PriorityClass built_in_class(std::string_view name, int32_t value) {
  PriorityClass built_in;
  built_in.meta.name = Symbol(name);
  built_in.value = value;
  return built_in;
}

const PriorityClass* default_priority_class(const Cluster& cluster) {
  const PriorityClass* lowest = nullptr;
  for (const ObjectPtr& object : cluster.objects().in_namespace(Kind::PriorityClass, {})) {
    const auto& each = static_cast<const PriorityClass&>(*object);
    if (each.global_default && (lowest == nullptr || each.value < lowest->value)) lowest = &each;
  }
  return lowest;
}

// Says what the input does have, if one of them is spelt nearly alike.
Refusal refuse_missing(const PodDraft& draft, Cause cause, std::string_view reason, Kind kind,
                       const ObjectKey& key) {
  std::vector<std::string_view> names;
  for (const ObjectPtr& object : draft.cluster.objects().in_namespace(kind, key.ns))
    names.push_back(object->meta.name.view());
  Refusal refusal = draft.forbid(cause, reason);
  refusal.explanation.push_back(
      fmt::format("there is no {} {}{}", info(kind).name, key.text(), did_you_mean(key.name.view(), names)));
  return refusal;
}

std::string_view spelling(PreemptionPolicy policy) { return spellings(policy)[static_cast<size_t>(policy)]; }

bool same_amounts(const ResourceList& a, const ResourceList& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    return x.first == y.first && std::is_eq(x.second <=> y.second);
  });
}

const RuntimeClass* runtime_class_of(const PodDraft& draft) {
  return draft.cluster.objects().find<RuntimeClass>({{}, draft.spec.runtime_class_name});
}

std::optional<Refusal> merge_scheduling(PodDraft& draft, const RuntimeClass& runtime) {
  Labels selector = *draft.spec.node_selector;
  for (const auto& [key, value] : runtime.node_selector) {
    if (const Symbol* own = selector.find(key); own != nullptr && *own != value) {
      return draft.forbid(Cause::RuntimeClass,
                          fmt::format("conflict: runtimeClass.scheduling.nodeSelector[{0}] = {1}; "
                                      "pod.spec.nodeSelector[{0}] = {2}",
                                      key, value, *own));
    }
    selector[key] = value;
    draft.origins.note(
        fmt::format("nodeSelector {}={} comes from RuntimeClass {}", key, value, runtime.meta.name));
  }
  draft.spec.node_selector = Interned<Labels>(std::move(selector));
  draft.spec.tolerations = draft.spec.tolerations.edited([&runtime](Tolerations& all) {
    for (const Toleration& toleration : runtime.tolerations) {
      if (std::ranges::find(all, toleration) == all.end()) all.push_back(toleration);
    }
  });
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> check_namespace_exists(const Cluster& cluster, const AdmissionSettings& settings,
                                              const Symbol& ns) {
  if (!settings.knows_all_namespaces || settings.plugins.has("NamespaceAutoProvision") || ns.empty() ||
      cluster.objects().find(Kind::Namespace, {{}, ns}))
    return std::nullopt;
  std::vector<std::string_view> names;
  for (const auto& [key, object] : cluster.objects().all(Kind::Namespace)) names.push_back(key.name.view());
  std::ranges::sort(names);
  return Refusal{Cause::NamespaceMissing,
                 fmt::format("namespaces {} not found", in_quotes(ns.view())),
                 {fmt::format("neither the cluster nor the apply has the namespace {}{}", ns,
                              did_you_mean(ns.view(), names))}};
}

std::optional<bool> has_service_account(const PodRequest& sent) {
  static const Symbol kDefault("default");
  const auto exists = [&sent](const Symbol& name) {
    return sent.cluster.objects().find(Kind::ServiceAccount, {sent.meta().ns, name}) != nullptr;
  };
  const Symbol& name = sent.request.source->service_account;
  if (name.empty() || name == kDefault || exists(name)) return true;
  const bool listed = exists(kDefault) || (sent.settings.lists_service_accounts && sent.ns != nullptr);
  if (!listed || sent.settings.is_unread(Kind::ServiceAccount)) return std::nullopt;
  return false;
}

std::optional<Refusal> check_service_account(const PodDraft& draft) {
  if (has_service_account(draft).value_or(true)) return std::nullopt;
  const ObjectKey key{draft.meta().ns, draft.request.source->service_account};
  return refuse_missing(draft, Cause::ServiceAccount,
                        fmt::format("error looking up service account {}: serviceaccount {} not found",
                                    key.text(), in_quotes(key.name.view())),
                        Kind::ServiceAccount, key);
}

const PriorityClass* find_priority_class(const Cluster& cluster, const Symbol& name) {
  static const std::array kBuiltIn = {built_in_class("system-cluster-critical", 2000000000),
                                      built_in_class("system-node-critical", 2000001000)};
  for (const PriorityClass& each : kBuiltIn) {
    if (each.meta.name == name) return &each;
  }
  return cluster.objects().find<PriorityClass>({{}, name});
}

std::optional<Refusal> resolve_priority(PodDraft& draft) {
  static const PriorityClass kNone;
  PodSpec& spec = draft.spec;
  const Symbol name = spec.priority_class_name;
  const PriorityClass* found =
      name.empty() ? default_priority_class(draft.cluster) : find_priority_class(draft.cluster, name);
  if (found == nullptr && draft.may_lack(Kind::PriorityClass, name)) return std::nullopt;
  if (found == nullptr && !name.empty()) {
    return refuse_missing(draft, Cause::Priority,
                          fmt::format("no PriorityClass with name {} was found", name), Kind::PriorityClass,
                          {{}, name});
  }
  const PriorityClass& chosen = found != nullptr ? *found : kNone;
  const auto conflict = [&draft](std::string_view what, const auto& given, const auto& computed) {
    return draft.forbid(
        Cause::Invalid,
        fmt::format("the {} ({}) must not be provided in pod spec; priority admission controller "
                    "computed {} from the given PriorityClass name",
                    what, given, computed));
  };
  if (spec.priority && *spec.priority != chosen.value)
    return conflict("integer value of priority", *spec.priority, chosen.value);
  if (spec.preemption_policy && *spec.preemption_policy != chosen.preemption_policy)
    return conflict("string value of PreemptionPolicy", spelling(*spec.preemption_policy),
                    spelling(chosen.preemption_policy));
  if (name.empty() && found != nullptr)
    draft.origins.note(
        fmt::format("priority {} comes from the default PriorityClass {}", chosen.value, chosen.meta.name));
  spec.priority_class_name = chosen.meta.name;
  spec.priority = chosen.value;
  spec.preemption_policy = chosen.preemption_policy;
  return std::nullopt;
}

std::optional<Refusal> apply_runtime_class(PodDraft& draft) {
  const Symbol name = draft.spec.runtime_class_name;
  if (name.empty()) return std::nullopt;
  const RuntimeClass* runtime = runtime_class_of(draft);
  if (runtime == nullptr) {
    if (draft.may_lack(Kind::RuntimeClass, name)) return std::nullopt;
    return refuse_missing(draft, Cause::RuntimeClass,
                          fmt::format("pod rejected: RuntimeClass {} not found", in_quotes(name.view())),
                          Kind::RuntimeClass, {{}, name});
  }
  if (!runtime->overhead.empty()) {
    if (!draft.spec.overhead.empty() && !same_amounts(draft.spec.overhead, runtime->overhead))
      return draft.forbid(Cause::RuntimeClass,
                          "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead");
    draft.spec.overhead = runtime->overhead;
  }
  for (const auto& [resource, amount] : runtime->overhead)
    draft.origins.note(
        fmt::format("{} overhead {} comes from RuntimeClass {}", resource, amount.text(), name));
  return merge_scheduling(draft, *runtime);
}

std::optional<Refusal> check_overhead(const PodDraft& draft) {
  const RuntimeClass* runtime = runtime_class_of(draft);
  const bool unread = runtime == nullptr && !draft.spec.runtime_class_name.empty();
  if (draft.spec.overhead.empty() || unread || (runtime != nullptr && !runtime->overhead.empty()))
    return std::nullopt;
  return draft.forbid(Cause::RuntimeClass,
                      "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead");
}

}  // namespace berth::admission
