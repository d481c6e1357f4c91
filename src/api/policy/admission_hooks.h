// Webhooks, admission policies and their bindings. Expressions are kept as text.
#pragma once

#include "api/object.h"
#include "api/selector.h"

namespace berth::api {

// Each list but the names may hold "*".
struct AdmissionRule {
  std::vector<Symbol> groups;
  std::vector<Symbol> versions;  // none in a snapshot that did not keep them
  std::vector<Symbol> operations;
  std::vector<Symbol> resources;  // each may have a subresource, as "pods/*" has
  std::vector<Symbol> names;      // none stands for all
  Symbol scope;
};

// Which requests a webhook, a policy or a binding sees.
struct MatchResources {
  std::vector<AdmissionRule> rules;  // a binding without any takes in all that its policy does
  std::vector<AdmissionRule> excluded;
  bool is_exact = false;  // in the version, by its matchPolicy
  Selector namespace_selector;
  Selector object_selector;
};

struct AdmissionWebhook {
  Symbol name;
  MatchResources match;
  std::vector<Symbol> conditions;
  bool ignores_failure = false;
};

struct WebhookConfiguration : Object {
  std::vector<AdmissionWebhook> webhooks;
};

struct PolicyVariable {
  Symbol name;
  Symbol expression;
};

struct PolicyValidation {
  Symbol expression;
  Symbol message;
  Symbol message_expression;
};

struct PolicyMutation {
  Symbol expression;
  bool is_json_patch = false;  // or else an apply configuration
};

struct ParamKind {
  std::string api_version;
  std::string kind;  // empty if the policy takes no parameters
};

// A validating or a mutating one.
struct AdmissionPolicy : Object {
  MatchResources match;
  std::vector<Symbol> conditions;
  bool ignores_failure = false;
  ParamKind param_kind;
  std::vector<PolicyVariable> variables;
  std::vector<PolicyValidation> validations;
  std::vector<Symbol> audit_annotations;
  std::vector<PolicyMutation> mutations;
  bool is_reinvoked = false;

  // A stored policy has some, so one without is from a snapshot that did not keep them.
  bool has_expressions() const {
    return !validations.empty() || !audit_annotations.empty() || !mutations.empty();
  }
};

struct ParamRef {
  Symbol name;
  Symbol ns;  // if empty, that of the request
  std::optional<Selector> selector;
  bool denies_if_missing = false;

  // Whether it names the object for some request. An object of no namespace is of a kind that has none.
  bool names(const ObjectKey& key, const Labels& labels) const;
};

struct PolicyBinding : Object {
  Symbol policy;
  MatchResources match;
  std::optional<ParamRef> param_ref;
  // By the validationActions of a validating one.
  bool denies = false;
  bool warns = false;
};

// The kind of a policy's bindings.
Kind binding_kind(Kind policy);

void describe(Fields& f, WebhookConfiguration& configuration);
void describe(Fields& f, AdmissionPolicy& policy);
void describe(Fields& f, PolicyBinding& binding);

}  // namespace berth::api
