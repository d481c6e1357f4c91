// Webhooks and admission policies. berth cannot run them, so it reads only which requests they would see.
#pragma once

#include "api/object.h"
#include "api/selector.h"

namespace berth::api {

// Each list may hold "*".
struct AdmissionRule {
  std::vector<Symbol> groups;
  std::vector<Symbol> operations;
  std::vector<Symbol> resources;  // each may have a subresource, as "pods/*" has
  Symbol scope;
};

struct AdmissionHook {
  Symbol name;  // a webhook's own; for a policy or a binding, the policy's
  // A binding without rules takes in all that its policy does.
  std::vector<AdmissionRule> rules;
  bool only_reports = false;  // a binding whose actions are Warn or Audit
  Selector namespace_selector;
  Selector object_selector;
};

// A webhook configuration, with a hook for each webhook; or a policy or a binding, with one.
struct AdmissionHooks : Object {
  std::vector<AdmissionHook> hooks;
};

void describe(Fields& f, AdmissionHooks& object);

}  // namespace berth::api
