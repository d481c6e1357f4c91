// The one definition of "these pods are alike". Pods with equal signatures get the same answer from whatever
// reads only those parts, so a signature is the key of every cache and queue that treats replicas as one.
#pragma once

#include "api/core/pod.h"

namespace berth::api {

struct PodSignature {
  // The namespace always counts.
  struct Parts {
    bool spec = false;
    bool labels = false;
    bool controller = false;
  };
  // All that filters and scorers read, but for a nomination.
  static constexpr Parts kAll{true, true, true};

  // A part that was not asked for is empty.
  Symbol ns;
  Interned<PodSpec> spec;
  Interned<Labels> labels;
  Interned<OwnerReference> controller;
  // With the spec, if that has claims which are made for each pod. Such a pod is like no other.
  Symbol name;

  static PodSignature of(const Pod& pod, Parts parts = kAll);
  // Whether of() would give this, without the cost of making another.
  bool is_of(const Pod& pod, Parts parts = kAll) const {
    return ns == pod.meta.ns && (!parts.spec || spec == pod.spec) &&
           (!parts.labels || labels == pod.meta.labels) &&
           (!parts.controller || controller == pod.meta.controller) &&
           (name.empty() || name == pod.meta.name);
  }
  bool operator==(const PodSignature&) const = default;
};

}  // namespace berth::api
