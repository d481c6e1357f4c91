// Whether a document can be decoded: the types of its fields, and fields that its kind lacks.
#pragma once

#include "admission/validation/document_validation.h"
#include "admission/validation/place.h"
#include "api/schema/schema.h"

namespace berth::admission {

struct UnknownFields {
  void add(const Place& place, std::span<const std::string_view> known);

  std::vector<std::string> paths;
  std::vector<FieldWarning> warnings;
};

// A wrong type is a fault of its place. No value is printed.
void check_structure(const Place& place, const Schema& schema, UnknownFields& unknown);

// Of the type that every object's metadata has.
const Schema& metadata_schema();

}  // namespace berth::admission
