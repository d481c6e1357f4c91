// The rules that a schema cannot state, by the OpenAPI's types, wherever in an object such a type stands.
#pragma once

#include "admission/validation/place.h"
#include "api/schema/schema.h"

namespace berth::admission {

// For the rules that look at several fields. stored is the object that the whole document replaces, or null.
struct TypeRule {
  std::string_view type;  // such as "core.v1.Container"
  void (*check)(const Place& place, Value stored);
};

std::span<const TypeRule> pod_rules();
std::span<const TypeRule> workload_rules();
std::span<const TypeRule> network_rules();
std::span<const TypeRule> policy_rules();
std::span<const TypeRule> storage_rules();
std::span<const TypeRule> device_rules();
std::span<const TypeRule> expression_rules();

// The document must have passed check_structure().
void check_types(const Place& place, const Schema& schema, Value stored);

// What the API server puts in a field that is not set. Empty if nothing.
std::string_view default_of(const ObjectType& type, std::string_view field);

// What the API server refuses of the claims or the Job that the controller of a valid workload makes. Returns
// their kind.
Kind check_what_is_made(const Place& workload, Kind kind);

// The text of field_rules.txt.
std::string_view field_rules();

}  // namespace berth::admission
