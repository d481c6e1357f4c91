#include "admission/node_selector.h"

#include "admission/draft.h"
#include "admission/namespace_annotations.h"
#include "base/format.h"

namespace berth::admission {

// A namespace that has PodNodeSelector's annotation is taken to be in a cluster that runs that plugin.
NamespaceNodeSelector namespace_node_selector(const Cluster& cluster, const AdmissionSettings& settings,
                                              const Symbol& ns) {
  if (const auto* object = cluster.objects().find<Namespace>({{}, ns})) {
    if (const Symbol* text = object->meta.annotations->find(kPodNodeSelectorAnnotation))
      return {parse_node_selector(text->view()), false,
              "the namespace's annotation scheduler.alpha.kubernetes.io/node-selector"};
    if (const Symbol* text = object->meta.annotations->find(kProjectSelectorAnnotation))
      return {parse_node_selector(text->view()), true, "the project's annotation openshift.io/node-selector"};
  }
  static const Symbol kCluster("cluster");
  const auto* scheduler = cluster.objects().find<OpenShiftScheduler>({{}, kCluster});
  if (scheduler != nullptr && settings.default_node_selector.empty())
    return {parse_node_selector(scheduler->default_node_selector.view()), true,
            "the defaultNodeSelector of Scheduler cluster"};
  return {settings.default_node_selector, true, "projectConfig.defaultNodeSelector"};
}

std::optional<Refusal> merge_namespace_node_selector(PodDraft& draft) {
  const auto [labels, of_project, source] =
      namespace_node_selector(draft.cluster, draft.settings, draft.meta().ns);
  if (!labels)
    return draft.forbid(Refusal::Cause::NodeSelector, fmt::format("{} is not a valid selector", source));
  if (labels->empty()) return std::nullopt;
  Labels merged = *draft.spec.node_selector;
  for (const auto& [key, value] : *labels) {
    const Symbol* own = merged.find(key);
    if (own == nullptr) {
      merged[key] = value;
      draft.origins.note(fmt::format("nodeSelector {}={} comes from {}", key, value, source));
    } else if (*own != value) {
      Refusal refusal =
          draft.forbid(Refusal::Cause::NodeSelector,
                       fmt::format("pod node label selector conflicts with its {} node label selector",
                                   of_project ? "project" : "namespace"));
      refusal.explanation.push_back(
          fmt::format("your nodeSelector has {0}={1}; {2} needs {0}={3}", key, *own, source, value));
      return refusal;
    }
  }
  draft.spec.node_selector = Interned<Labels>(std::move(merged));
  return std::nullopt;
}

}  // namespace berth::admission
