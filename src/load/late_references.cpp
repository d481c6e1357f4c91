#include "load/late_references.h"

#include <set>

#include "api/other_object.h"
#include "base/format.h"

namespace berth::load {
namespace {

// The subjects of the objects that a pod's spec names and cannot do without.
void gather_references(Value tree, const Symbol& ns, std::set<std::string>& found) {
  constexpr auto kKinds = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"configMap", "ConfigMap"},
       {"configMapKeyRef", "ConfigMap"},
       {"configMapRef", "ConfigMap"},
       {"persistentVolumeClaim", "PersistentVolumeClaim"},
       {"secret", "Secret"},
       {"secretKeyRef", "Secret"},
       {"secretRef", "Secret"}});
  for (const Value member : tree) {
    if (member.key() == "serviceAccountName")
      found.insert(fmt::format("ServiceAccount/{}/{}", ns, member.text()));
    for (const auto& [key, kind] : kKinds) {
      if (member.key() != key || member["optional"].is_true()) continue;
      found.insert(fmt::format("{}/{}/{}{}{}", kind, ns, member["name"].text(), member["secretName"].text(),
                               member["claimName"].text()));
    }
    gather_references(member, ns, found);
  }
}

}  // namespace

std::vector<NotJudged> late_references(std::span<const Manifest> manifests, const ClusterSnapshot& snapshot) {
  Map<std::string, const Manifest*> first;
  for (const Manifest& each : manifests) first.try_emplace(subject_of(*each.object), &each);
  std::vector<NotJudged> found;
  for (const Manifest& each : manifests) {
    if (!each.makes_pods()) continue;
    std::set<std::string> needed;
    gather_references(template_in(each.document->root(), each.object->kind)["spec"], each.object->meta.ns,
                      needed);
    for (const std::string& subject : needed) {
      const Manifest* const* other = lookup(first, subject);
      if (other == nullptr) continue;
      const Object& object = *(*other)->object;
      if ((*other)->is_deletion() && each.turn.phase >= (*other)->turn.phase) {
        found.push_back(
            {subject_of(*each.object),
             fmt::format("its pods need {}, which the release deletes, so no later pod may start", subject)});
      } else if (each.turn.is_awaited && (*other)->turn.stage > each.turn.stage &&
                 !snapshot.cluster().objects().find(object.kind, object.meta.key())) {
        found.push_back(
            {subject_of(*each.object), fmt::format("its pods need {}, which is applied only after them; "
                                                   "unless that exists already, they never start",
                                                   subject)});
      }
    }
  }
  return found;
}

}  // namespace berth::load
