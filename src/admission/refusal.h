// Why the API server would not take an object.
#pragma once

#include <string>
#include <vector>

#include "admission/room.h"
#include "api/object.h"
#include "api/quantity.h"

namespace berth::admission {

// A resource for which a quota has too little left.
struct QuotaShortfall {
  Kind kind;  // ResourceQuota or ClusterResourceQuota
  ObjectKey quota;
  Symbol resource;  // as the quota spells it
  Quantity requested;
  Quantity used;
  Quantity hard;
};

struct Refusal {
  enum class Cause : uint8_t {
    Invalid,
    NamespaceTerminating,
    NamespaceMissing,
    ClaimTerminating,  // a StatefulSet makes no pod for it
    QuotaMissing,      // the pod's priority class is admitted only under a quota
    NodeSelector,
    LimitRange,
    ServiceAccount,
    Priority,
    RuntimeClass,
    PodSecurity,
    Policy,
    Webhook,
    ServerDryRun,         // for a cause that only the API server knows
    Conflict,             // another field manager owns a field
    QuotaNeedsResources,  // a container does not state what a quota counts
    QuotaTooSmall,        // the object is larger than the whole quota
    QuotaInUse,
  };

  Cause cause = Cause::Invalid;
  // The API server's, to the letter.
  std::string message;
  // Plain sentences that say where each value came from. Empty if the message says all.
  std::vector<std::string> explanation;
  std::vector<QuotaShortfall> shortfalls;
  // Those whose own resources are refused, whatever the rest of the pod is like.
  std::vector<Symbol> containers;
  bool of_deployer = false;  // and not of one of the workload's own pods
  Symbol claim;              // for ClaimTerminating

  // Whether the same object may be taken later with no change to the namespace's rules: once quota is free,
  // or an object that it names has been created.
  bool may_pass() const {
    return cause == Cause::QuotaInUse || cause == Cause::ServiceAccount || cause == Cause::Priority ||
           cause == Cause::RuntimeClass || cause == Cause::ClaimTerminating || cause == Cause::QuotaMissing;
  }
};

// The enumerator's name, for reports.
std::string_view name_of(Refusal::Cause cause);

}  // namespace berth::admission
