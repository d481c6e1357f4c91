#include "analysis/stored_pod_sets.h"

#include "api/other_object.h"
#include "base/format.h"

namespace berth::analysis {

bool is_set_of(const ClusterSnapshot& snapshot, const Object& object, std::string_view word,
               const Symbol& name) {
  const OperatedSet* set = operated_set(object);
  return set != nullptr && shown_key(object).name == name &&
         is_word_for(snapshot.custom_resources().kinds.find(*set->resource), word);
}

Result<std::vector<Manifest>> find_stored_sets(const ClusterSnapshot& snapshot, std::string_view word,
                                               const ObjectKey& key, bool only_in_namespace) {
  const CustomResources& resources = snapshot.custom_resources();
  std::vector<ObjectPtr> namesakes;
  for (const auto& [other, each] : resources.all()) {
    if (shown_key(*each.object).name == key.name && is_word_for(each.row, word))
      namesakes.push_back(each.object);
  }
  const auto is_elsewhere = [&](const ObjectPtr& each) { return each->meta.ns != key.ns; };
  if (only_in_namespace || !std::ranges::all_of(namesakes, is_elsewhere))
    std::erase_if(namesakes, is_elsewhere);
  if (namesakes.empty()) return {};
  const Object& object = *namesakes.front();
  if (namesakes.size() > 1)
    return fail(fmt::format("there is no {} {}; name its namespace with -n", kind_name(object), key.text()));

  StoredResource resource = *resources.find(object);
  const ObjectPtr related = resource.is_saved ? nullptr : related_object(resource);
  if (related && related->kind != Kind::Other && resources.document_of)
    resource.related = resources.document_of(related->kind, related->meta.key());
  ExpandedResource expanded = Expander(snapshot).expand(resource);
  if (!expanded.sets.empty()) return std::move(expanded.sets);
  return fail(
      fmt::format("{} cannot be judged: {}", subject_of(object),
                  expanded.not_judged.empty() ? "it makes no pods" : expanded.not_judged.front().reason));
}

std::vector<Manifest> PodOperators::sets_beside(const Pod& pod) {
  const CustomResources& resources = snapshot_.custom_resources();
  const Symbol& ns = pod.meta.ns;
  if (!resources.all().empty() && namespaces_.insert(ns).second) {
    Expander expander(snapshot_);
    for (const auto& [key, each] : resources.all()) {
      if (key.ns != ns || each.is_saved || is_made_by_operator(each)) continue;
      for (const Manifest& set : expander.expand(*resources.find(*each.object)).sets) {
        for (const Symbol& name : operated_set(*set.object)->current_pods) by_pod_[{ns, name}] = set;
      }
    }
  }
  const Manifest* own = lookup(by_pod_, pod.meta.key());
  return own != nullptr ? with_other_sets(*own) : std::vector<Manifest>();
}

}  // namespace berth::analysis
