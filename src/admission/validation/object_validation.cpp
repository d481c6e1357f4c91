#include "admission/validation/object_validation.h"

#include "admission/faults.h"
#include "api/core/classes.h"
#include "api/policy/limit_range.h"
#include "api/storage/storage.h"
#include "base/format.h"

namespace berth::admission {
namespace {

void check_bounds(Faults& faults, const LimitRange& range) {
  for (size_t index = 0; index < range.items.size(); ++index) {
    for (const auto& [name, least] : range.items[index].min) {
      const Quantity* most = range.items[index].max.find(name);
      if (most == nullptr || least <= *most) continue;
      faults.invalid(fmt::format("spec.limits[{}].min[{}]", index, name), in_quotes(least.text()),
                     fmt::format("min value {} is greater than max value {}", least.text(), most->text()));
    }
  }
}

// A request may fall, to undo an expansion that failed.
bool shrinks(const PersistentVolumeClaim& claim, const PersistentVolumeClaim& stored) {
  return claim.terms.size < stored.terms.size &&
         claim.terms.size <= stored.capacity.value_or(stored.terms.size);
}

void check_update(Faults& faults, const Object& object, const Object& stored) {
  if (object.kind == Kind::PriorityClass &&
      static_cast<const PriorityClass&>(object).value != static_cast<const PriorityClass&>(stored).value)
    faults.add("value: Forbidden: may not be changed in an update.");
  if (object.kind == Kind::StorageClass && static_cast<const StorageClass&>(object).provisioner !=
                                               static_cast<const StorageClass&>(stored).provisioner)
    faults.add("provisioner: Forbidden: updates to provisioner are forbidden.");
  if (object.kind == Kind::PersistentVolumeClaim &&
      shrinks(static_cast<const PersistentVolumeClaim&>(object),
              static_cast<const PersistentVolumeClaim&>(stored)))
    faults.add("spec.resources.requests.storage: Forbidden: field can not be less than status.capacity");
}

}  // namespace

void check_new_object(Faults& faults, const Object& object) {
  if (object.kind == Kind::LimitRange) check_bounds(faults, static_cast<const LimitRange&>(object));
}

std::optional<Refusal> validate_object(const Object& object, const Object* stored) {
  Faults faults;
  check_new_object(faults, object);
  if (stored != nullptr) check_update(faults, object, *stored);
  return faults.as_invalid(object.kind, object.meta.name.view());
}

}  // namespace berth::admission
