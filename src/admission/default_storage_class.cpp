#include "admission/default_storage_class.h"

namespace berth::admission {

Symbol default_storage_class(const Cluster& cluster) {
  // One that an apply has just created has no time yet.
  const auto age = [](const ObjectMeta& meta) { return std::pair(meta.created == Time(), meta.created); };
  const ObjectMeta* best = nullptr;
  for (const auto& [key, object] : cluster.objects().all(Kind::StorageClass)) {
    const ObjectMeta& meta = object->meta;
    if (meta.annotations->get("storageclass.kubernetes.io/is-default-class") != "true" &&
        meta.annotations->get("storageclass.beta.kubernetes.io/is-default-class") != "true")
      continue;
    if (best == nullptr || std::pair(age(*best), meta.name) < std::pair(age(meta), best->name)) best = &meta;
  }
  return best != nullptr ? best->name : Symbol();
}

}  // namespace berth::admission
