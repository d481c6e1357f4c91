#include "load/stored_documents.h"

#include "input/objects.h"

namespace berth::load {

void StoredDocuments::want(const ObjectPtr& object) {
  if (by_key_.try_emplace({object->kind, object->meta.key()}).second) wanted_.push_back(object);
  if (object->kind == Kind::Other) other_kinds_.emplace(kind_name(*object));
}

void StoredDocuments::note(const InputObject& input, ClusterSnapshot& snapshot) {
  if (!input.object) snapshot.custom_resources().note(input.api_version, input.kind, input.tree);
  if (wanted_.empty()) return;
  ObjectPtr object = input.object;
  if (!object) {
    if (input.kind == "CustomResourceDefinition" &&
        other_kinds_.contains(input.tree["spec"]["names"]["kind"].text()))
      define(input.tree);
    if (!other_kinds_.contains(input.kind)) return;
    object = other_object(input.tree, input.api_version, input.kind, "default");
    snapshot.add(object);
  }
  if (StoredDocument* stored = lookup(by_key_, std::pair(object->kind, object->meta.key())))
    *stored = {copy_document(input.tree), std::string(input.api_version)};
}

void StoredDocuments::define(Value definition) {
  const Value spec = definition["spec"];
  definitions_[{std::string(spec["group"].text()), std::string(spec["names"]["kind"].text())}] =
      copy_document(definition);
}

const StoredDocument& StoredDocuments::of(const Object& object) const {
  static const StoredDocument unknown;
  const StoredDocument* found = lookup(by_key_, std::pair(object.kind, object.meta.key()));
  return found != nullptr ? *found : unknown;
}

DocumentPtr StoredDocuments::definition_of(const OtherObject& object) const {
  const DocumentPtr* found =
      lookup(definitions_, std::pair(std::string(group_of(object.api_version)), object.kind_name));
  return found != nullptr ? *found : nullptr;
}

std::optional<CustomNames> names_in(const DocumentPtr& definition) {
  if (!definition) return std::nullopt;
  const Value spec = definition->root()["spec"];
  return CustomNames{std::string(spec["names"]["plural"].text()), spec["scope"].text() != "Cluster"};
}

}  // namespace berth::load
