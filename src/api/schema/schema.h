// The structure of every built-in kind, as the API server's OpenAPI gives it. The table is read on first use,
// which the scheduler never makes. Safe on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/features.h"

namespace berth::api {

struct ObjectType;

// What may stand at one place of an object.
struct Schema {
  enum class Type : uint8_t {
    Any,
    Object,  // with named fields
    Map,     // with keys of the user's own
    List,
    String,
    Boolean,
    Int32,
    Int64,
    Number,
    IntOrString,
    Quantity,
    Time,
    Bytes,
  };
  enum class ListType : uint8_t { Atomic, Set, Map };

  Type type = Type::Any;
  const ObjectType* object = nullptr;
  const Schema* items = nullptr;  // of a List or a Map
  std::vector<std::string_view> choices;
  bool required = false;

  // How the API server writes a field that is empty. Most are left out.
  enum class Zero : uint8_t { Omitted, KeptIfGiven, Always, Null };
  Zero zero = Zero::Omitted;

  // Of a field: the releases that have it, and the feature without which it is dropped.
  ReleaseSpan releases;
  std::optional<Feature> gate;
  // Further choices, and the feature that allows them.
  std::vector<std::string_view> gated_choices;
  std::optional<Feature> choices_gate;

  // For server-side apply.
  ListType list_type = ListType::Atomic;
  std::vector<std::string_view> list_keys;
  std::optional<bool> atomic;  // overrules the ObjectType

  // For a strategic merge patch.
  bool patch_merges = false;
  std::string_view patch_key;  // empty for a list of scalars
  bool patch_replaces = false;
  bool patch_retains_keys = false;  // of the object, or of each item

  // Of a member of an Object or a Map. Null if there is no such field.
  const Schema* member(std::string_view name) const;
  // Whether server-side apply replaces an Object, a Map or an Any as a whole.
  bool is_atomic_map() const;
};

struct ObjectType {
  struct Field {
    std::string_view name;
    Schema schema;
  };

  std::string_view name;      // such as "core.v1.Container"
  std::vector<Field> fields;  // by name
  bool is_atomic = false;
};

struct BuiltInKind {
  std::string_view api_version;
  std::string_view name;
  std::string_view plural;
  bool is_namespaced = false;
  Schema schema;  // its releases are those that serve this version
};

// Of any release. Also those of alpha and beta versions, which a cluster serves only if it is told to.
const std::vector<BuiltInKind>& built_in_kinds();
const BuiltInKind* find_built_in(std::string_view api_version, std::string_view name);

enum class ApiService : uint8_t {
  Served,
  NotServed,
  Unknown,  // a custom kind, or an alpha or beta version that the tables lack
};

ApiService service_of(std::string_view api_version, std::string_view name, const KubernetesRelease& release);
// Whether the API group is one of Kubernetes' own, other than the core group.
bool is_built_in_group(std::string_view group);

// The text of the files of these names.
std::string_view openapi_table();
std::string_view release_changes();
std::string_view zero_values();

}  // namespace berth::api
