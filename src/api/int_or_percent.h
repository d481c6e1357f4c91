#pragma once

#include "api/room.h"

#include <cstdint>
#include <string>

namespace berth::api {

struct Field;

// A count, or a percentage of the replicas.
struct IntOrPercent {
  int32_t value = 0;
  bool percent = false;

  int32_t rounded_up(int32_t total) const;
  int32_t rounded_down(int32_t total) const;
  std::string text() const;
  bool operator==(const IntOrPercent&) const = default;
};

void read(const Field& field, IntOrPercent& out);

}  // namespace berth::api
