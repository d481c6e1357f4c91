// The objects in which autoscalers keep their pools: Karpenter's NodePools and NodeClaims, the status of
// cluster-autoscaler, and the machine groups of Cluster API and OpenShift.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/document.h"
#include "base/error.h"
#include "client/endpoint.h"
#include "load/room.h"

namespace berth::load {

class PoolObjects {
 public:
  enum class Role : uint8_t { KarpenterPool, KarpenterClaim, AutoscalerStatus, MachineGroup };

  struct Entry {
    Role role;
    DocumentPtr document;  // only what is read, since the rest may hold secrets
    Source source;
  };

  // Any object that berth does not decode. Those of other kinds are passed over.
  void note(std::string_view api_version, std::string_view kind, Value tree, const Source& source = {});
  // A kind that the server does not have is none. One that it does not give is noted as unread.
  void fetch(const Endpoint& endpoint);

  const std::map<std::string, Entry>& all() const { return entries_; }
  // For a snapshot, as JSON.
  std::vector<std::string> items() const;

  std::vector<std::string> unread;   // such as "nodepools.karpenter.sh"
  bool are_of_old_snapshot = false;  // which saved none of these, nor the annotations that autoscalers heed

 private:
  std::map<std::string, Entry> entries_;  // by kind, namespace and name
};

}  // namespace berth::load
