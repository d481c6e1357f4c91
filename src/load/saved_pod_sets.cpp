#include "load/saved_pod_sets.h"

#include "api/json_fields.h"
#include "api/other_object.h"

namespace berth::load {
namespace {

// Empty if a set cannot be saved, since a part would pass for the whole.
std::string saved_item(const StoredResource& resource) {
  const ResourcePlan plan = resource.plan();
  if (plan.sets.empty()) return {};
  const auto& object = static_cast<const OtherObject&>(*resource.object);
  JsonWriter json;
  json.open_map().field("apiVersion", kSavedPodSetsVersion).field("kind", kSavedPodSetsKind);
  write_identity(json.key("metadata").open_map(), shown_key(object));
  json.close_map().key("resource").open_map();
  json.field("apiVersion", object.api_version).field("kind", object.kind_name).close_map();
  json.key("podSets").open_list();
  for (const PodSetPlan& set : plan.sets) {
    const Result<std::string> cut = SnapshotItems().add(set.workload->kind, set.document->root());
    if (!cut) return {};
    json.raw(saved_pod_set(set, *cut));
  }
  return json.close_list().close_map().take();
}

}  // namespace

std::vector<std::string> saved_pod_sets(const CustomResources& resources) {
  std::vector<std::string> items;
  for (const auto& [key, each] : resources.all()) {
    if (std::string item = saved_item(*resources.find(*each.object)); !item.empty())
      items.push_back(std::move(item));
  }
  return items;
}

}  // namespace berth::load
