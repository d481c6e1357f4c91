#include "simulation/operators/custom_resources.h"

#include "base/map.h"

namespace berth::simulation {

ResourcePlan StoredResource::plan() const {
  return is_saved ? plan_of_saved(*object, document->root()["podSets"]) : plan_resource(*this);
}

void CustomResources::note(std::string_view api_version, std::string_view kind, Value tree) {
  const bool is_saved = kind == kSavedPodSetsKind && api_version == kSavedPodSetsVersion;
  if (is_saved) {
    api_version = tree["resource"]["apiVersion"].text();
    kind = tree["resource"]["kind"].text();
  }
  const Value row = kinds.find(api_version, kind);
  if (row.is_null()) return;
  const ObjectPtr object = custom_object(row, tree, api_version, "default");
  stored_[object->meta.key()] = {{object, row, copy_document(tree)}, is_saved};
}

std::optional<StoredResource> CustomResources::find(const Object& object) const {
  const StoredResource* stored = lookup(stored_, object.meta.key());
  if (stored == nullptr) return std::nullopt;
  StoredResource found = *stored;
  if (const ObjectPtr related = found.is_saved ? nullptr : related_object(found))
    found.related = whole(*related);
  return found;
}

DocumentPtr CustomResources::whole(const Object& object) const {
  const StoredResource* stored = lookup(stored_, object.meta.key());
  return stored != nullptr && !stored->is_saved ? stored->document : nullptr;
}

}  // namespace berth::simulation
