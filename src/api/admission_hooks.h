// Webhooks and admission policies. berth cannot run them, so it reads only which pods they would see.
#pragma once

#include "api/object.h"
#include "api/selector.h"

namespace berth {

struct AdmissionHook {
  Symbol name;  // a webhook's own; for a policy or a binding, the policy's
  // Whether its rules take in the creation of a pod. A binding without rules takes in all that its policy
  // does.
  bool sees_pods = false;
  Selector namespace_selector;
  Selector object_selector;
};

// A webhook configuration, with a hook for each webhook; or a policy or a binding, with one.
struct AdmissionHooks : Object {
  std::vector<AdmissionHook> hooks;
};

void describe(Fields& f, AdmissionHooks& object);

}  // namespace berth
