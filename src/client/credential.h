// The secrets that go with one request.
#pragma once

#include <string>

#include "base/error.h"
#include "client/room.h"

namespace berth::client {

struct Credential {
  // The value of the Authorization header.
  std::string authorization;
  // PEM, both or neither.
  std::string certificate;
  std::string key;

  // Whether it can be sent.
  Result<> check() const;
  bool operator==(const Credential&) const = default;
};

// Whether text stays on its line in a request's header.
bool fits_header(std::string_view text);

}  // namespace berth::client
