// X.509 certificates, made and judged. Safe on any thread.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "server/room.h"

namespace berth::server {

// Both in PEM. Further certificates may follow the first.
struct KeyPair {
  std::string certificate;
  std::string key;

  bool operator==(const KeyPair&) const = default;
};

// For serving as localhost, for a year.
Result<KeyPair> make_self_signed();

struct Subject {
  std::string common_name;
  std::vector<std::string> organizations;
};

// Whom the first of a client's certificates names, if it is valid for a client today and leads, through the
// others, to one of the authorities (PEM).
Result<Subject> verify_client(std::span<const std::string> certificates, std::string_view authorities);

}  // namespace berth::server
