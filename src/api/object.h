// What every object has. Objects are immutable once shared, so any thread may read them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/dictionary.h"
#include "api/kind.h"
#include "base/interned.h"
#include "base/packed_text.h"
#include "base/time.h"

namespace berth::api {

constexpr std::string_view kHelmHookAnnotation = "helm.sh/hook";

class Fields;

// An object's identity within its kind. ns is empty for kinds that have no namespace.
struct ObjectKey {
  Symbol ns;
  Symbol name;

  // "namespace/name", or the name alone.
  std::string text() const;
  uint64_t hash() const { return hash(ns, name); }
  static uint64_t hash(const Symbol& space, const Symbol& own) {
    return mix(mix(0, space.hash()), own.hash());
  }
  auto operator<=>(const ObjectKey&) const = default;
};

struct OwnerReference {
  Symbol api_version;
  Symbol kind;
  Symbol name;
  Symbol uid;

  bool operator==(const OwnerReference&) const = default;
};

struct ObjectMeta {
  Symbol ns;
  Symbol name;
  PackedText uid;
  PackedText resource_version;
  int64_t generation = 0;
  Time created;
  bool terminating = false;
  Interned<Labels> labels;
  Interned<Labels> annotations;         // only those that berth reads
  Interned<OwnerReference> controller;  // the default value if there is none

  ObjectKey key() const { return {ns, name}; }
  uint64_t key_hash() const { return ObjectKey::hash(ns, name); }
};

struct Object {
  Kind kind{};
  ObjectMeta meta;
};

using ObjectPtr = std::shared_ptr<const Object>;

// object's kind must be one that is decoded to T.
template <class T>
std::shared_ptr<const T> as(ObjectPtr object) {
  return std::static_pointer_cast<const T>(std::move(object));
}

inline OwnerReference reference_to(std::string_view api_version, std::string_view kind,
                                   const ObjectMeta& owner) {
  return {Symbol(api_version), Symbol(kind), owner.name, Symbol(owner.uid.str())};
}

void describe(Fields& f, ObjectMeta& meta);

}  // namespace berth::api
