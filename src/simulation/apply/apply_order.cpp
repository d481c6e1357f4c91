#include "simulation/apply/apply_order.h"

#include <tuple>

#include "api/other_object.h"
#include "base/text.h"

namespace berth::simulation {
namespace {

constexpr std::string_view kArgoHook = "argocd.argoproj.io/hook";
constexpr std::string_view kArgoWave = "argocd.argoproj.io/sync-wave";

enum class Phase : int8_t { Before = 1, Main, After };

// Helm's order, which Argo CD follows too. Other kinds come last, by name.
constexpr auto kInstallOrder = std::to_array<std::string_view>({"PriorityClass",
                                                                "Namespace",
                                                                "NetworkPolicy",
                                                                "ResourceQuota",
                                                                "LimitRange",
                                                                "PodSecurityPolicy",
                                                                "PodDisruptionBudget",
                                                                "ServiceAccount",
                                                                "Secret",
                                                                "ConfigMap",
                                                                "StorageClass",
                                                                "PersistentVolume",
                                                                "PersistentVolumeClaim",
                                                                "CustomResourceDefinition",
                                                                "ClusterRole",
                                                                "ClusterRoleBinding",
                                                                "Role",
                                                                "RoleBinding",
                                                                "Service",
                                                                "DaemonSet",
                                                                "Pod",
                                                                "ReplicationController",
                                                                "ReplicaSet",
                                                                "Deployment",
                                                                "HorizontalPodAutoscaler",
                                                                "StatefulSet",
                                                                "Job",
                                                                "CronJob",
                                                                "IngressClass",
                                                                "Ingress",
                                                                "APIService",
                                                                "MutatingWebhookConfiguration",
                                                                "ValidatingWebhookConfiguration"});

std::string_view annotation_of(Value tree, std::string_view key) {
  return tree["metadata"]["annotations"][key].text();
}

bool lists_word(Value tree, std::string_view key, std::string_view word) {
  const std::string text = lower_case(annotation_of(tree, key));
  return std::ranges::any_of(split(text, ','), [&](std::string_view each) { return trim(each) == word; });
}

std::vector<Phase> phases_of(ApplyTool tool, Value tree) {
  std::vector<Phase> phases;
  const auto add = [&](Phase phase, bool runs) {
    if (runs) phases.push_back(phase);
  };
  if (tool == ApplyTool::ArgoCd && !annotation_of(tree, kArgoHook).empty()) {
    add(Phase::Before, lists_word(tree, kArgoHook, "presync"));
    add(Phase::Main, lists_word(tree, kArgoHook, "sync"));
    add(Phase::After, lists_word(tree, kArgoHook, "postsync"));
    return phases;
  }
  // Argo CD does not tell an install from an upgrade.
  const auto runs = [&](const std::string& when) {
    return (tool != ApplyTool::HelmUpgrade && lists_word(tree, kHelmHookAnnotation, when + "-install")) ||
           (tool != ApplyTool::HelmInstall && lists_word(tree, kHelmHookAnnotation, when + "-upgrade"));
  };
  add(Phase::Before, runs("pre"));
  add(Phase::Main, annotation_of(tree, kHelmHookAnnotation).empty());
  add(Phase::After, runs("post"));
  return phases;
}

struct OrderedManifest {
  Phase phase;
  int64_t wave;  // or a hook's weight
  const Manifest* manifest;
  Turn::Role role;
};

int64_t wave_of(ApplyTool tool, Value tree, Phase phase) {
  const std::optional<int64_t> wave =
      tool == ApplyTool::ArgoCd ? parse_integer(annotation_of(tree, kArgoWave)) : std::nullopt;
  if (wave || (tool != ApplyTool::ArgoCd && phase == Phase::Main)) return wave.value_or(0);
  return parse_integer(annotation_of(tree, "helm.sh/hook-weight")).value_or(0);
}

// Helm runs the hooks of one weight by name, and deletes last. Argo CD takes a wave by kind and name, and
// prunes first.
auto rank_of(ApplyTool tool, const OrderedManifest& each) {
  const std::string_view kind = kind_name(*each.manifest->object);
  const std::string name = shown_key(*each.manifest->object).name.str();
  const bool is_argo = tool == ApplyTool::ArgoCd;
  const auto* known =
      is_argo && kind == "PriorityClass" ? kInstallOrder.end() : std::ranges::find(kInstallOrder, kind);
  return std::tuple(each.phase, each.wave, (each.role == Turn::Role::Deletion) != is_argo,
                    !is_argo && each.role == Turn::Role::Hook ? name : "", known, kind, is_argo ? name : "");
}

bool shares_stage(ApplyTool tool, const OrderedManifest& a, const OrderedManifest& b) {
  if (a.phase != b.phase || a.wave != b.wave) return false;
  return tool == ApplyTool::ArgoCd || (a.role == b.role && a.role != Turn::Role::Hook);
}

}  // namespace

std::string_view tool_name(ApplyTool tool) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"kubectl apply", "helm install", "helm upgrade", "argocd app sync"});
  return kNames[static_cast<size_t>(tool)];
}

bool is_hook(Value tree) {
  return !annotation_of(tree, kHelmHookAnnotation).empty() || !annotation_of(tree, kArgoHook).empty();
}

bool has_argo_order(Value tree) {
  return !annotation_of(tree, kArgoHook).empty() || !annotation_of(tree, kArgoWave).empty();
}

bool replaces_its_namesake(Value hook) {
  constexpr std::string_view kHelm = "helm.sh/hook-delete-policy";
  constexpr std::string_view kArgo = "argocd.argoproj.io/hook-delete-policy";
  return (annotation_of(hook, kHelm).empty() && annotation_of(hook, kArgo).empty()) ||
         lists_word(hook, kHelm, "before-hook-creation") || lists_word(hook, kArgo, "beforehookcreation");
}

std::vector<Manifest> in_apply_order(ApplyTool tool, std::vector<Manifest> before,
                                     std::span<const Manifest> release, std::span<const Manifest> dropped) {
  const bool is_argo = tool == ApplyTool::ArgoCd;
  std::vector<OrderedManifest> order;
  for (const Manifest& each : release) {
    const Value tree = each.document->root();
    const bool is_own_hook = is_argo ? is_hook(tree) : !annotation_of(tree, kHelmHookAnnotation).empty();
    for (const Phase phase : phases_of(tool, tree))
      order.push_back(
          {phase, wave_of(tool, tree, phase), &each, is_own_hook ? Turn::Role::Hook : Turn::Role::Object});
  }
  for (const Manifest& each : dropped)
    order.push_back(
        {Phase::Main, wave_of(tool, each.document->root(), Phase::Main), &each, Turn::Role::Deletion});
  std::ranges::stable_sort(order, {}, [&](const OrderedManifest& each) { return rank_of(tool, each); });

  std::vector<Manifest> manifests = std::move(before);
  int32_t stage = 0;
  for (size_t index = 0; index < order.size(); ++index) {
    const OrderedManifest& each = order[index];
    const Value tree = each.manifest->document->root();
    if (index == 0 || !shares_stage(tool, order[index - 1], each)) ++stage;
    const bool is_hook_role = each.role == Turn::Role::Hook;
    const Kind kind = each.manifest->object->kind;
    const bool goes = lists_word(tree, "helm.sh/hook-delete-policy", "hook-succeeded");
    // Argo CD deletes its hooks when the whole sync is over, which bears on nothing.
    manifests.emplace_back(*each.manifest).turn = {
        stage, static_cast<int8_t>(each.phase), each.role,
        is_argo || (is_hook_role && (kind == Kind::Job || kind == Kind::Pod)),
        is_hook_role && goes && !is_argo};
  }
  return manifests;
}

}  // namespace berth::simulation
