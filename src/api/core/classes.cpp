#include "api/core/classes.h"

#include "api/decode/fields.h"

namespace berth::api {

void describe(Fields& f, ServiceAccount& account) {
  f("automountServiceAccountToken", account.mounts_token);
  f.each("imagePullSecrets", 0,
         [&](Fields& item) { item("name", account.image_pull_secrets.emplace_back()); });
}

void describe(Fields& f, PriorityClass& priority) {
  f("value", priority.value);
  f("globalDefault", priority.global_default);
  f("preemptionPolicy", priority.preemption_policy);
}

void describe(Fields& f, RuntimeClass& runtime) {
  f.in("overhead", 0, [&](Fields& overhead) { overhead("podFixed", runtime.overhead); });
  f.in("scheduling", 0, [&](Fields& scheduling) {
    scheduling("nodeSelector", runtime.node_selector);
    scheduling("tolerations", runtime.tolerations);
  });
}

}  // namespace berth::api
