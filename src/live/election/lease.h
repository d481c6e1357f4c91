// The Lease through which replicas, berth's or kube-scheduler's, agree on a leader.
#pragma once

#include <string>

#include "base/error.h"
#include "base/time.h"
#include "live/room.h"

namespace berth::live {

struct Lease {
  // JSON, written back as it was read: it has the resourceVersion, and whatever others keep there.
  std::string metadata;
  std::string holder;
  int64_t duration_seconds = 0;
  std::optional<Time> acquired;
  std::optional<Time> renewed;
  int64_t transitions = 0;

  // One that does not exist yet.
  static Lease named(std::string_view ns, std::string_view name);
  static Result<Lease> decode(std::string_view json);
  std::string encode() const;
  // Whether nobody has renewed or taken it in between.
  bool has_record_of(const Lease& other) const;
};

}  // namespace berth::live
