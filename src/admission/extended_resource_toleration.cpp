// ExtendedResourceToleration: a pod that asks for a device may go to nodes that are tainted with its name.
#include <set>

#include "admission/draft.h"
#include "base/format.h"

namespace berth::admission {

void tolerate_extended_resources(PodDraft& draft) {
  if (!draft.settings.plugins.has(kExtendedResourceToleration)) return;
  std::set<Symbol> names;
  for_each_container(draft.spec, [&names](const Container& container) {
    for (const auto& request : container.resources.requests) {
      if (resource::is_extended(request.first)) names.insert(request.first);
    }
  });
  if (names.empty()) return;
  draft.spec.tolerations = draft.spec.tolerations.edited([&](Tolerations& tolerations) {
    for (const Toleration& own : tolerations) {
      if (own == Toleration{own.key, Toleration::Operator::Exists, {}, TaintEffect::NoSchedule})
        names.erase(own.key);
    }
    for (const Symbol& name : names) {
      tolerations.push_back({name, Toleration::Operator::Exists, {}, TaintEffect::NoSchedule});
      draft.origins.note(
          fmt::format("the toleration of {}:NoSchedule comes from {}", name, kExtendedResourceToleration));
    }
  });
}

}  // namespace berth::admission
