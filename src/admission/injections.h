// What webhooks were seen to add to running pods, and so are taken to add to new ones that are like them.
#pragma once

#include "admission/draft.h"
#include "admission/policies/review.h"

namespace berth::admission {

// What a pod has beyond its template and the built-in steps.
struct Injection {
  std::vector<Container> containers;
  std::vector<Container> init_containers;
  bool goes_first = false;         // its init containers run before the pod's own
  std::vector<Container> amounts;  // for the pod's own containers: the requests and limits that they lacked
  Tolerations tolerations;
  Labels node_selector;
  Interned<NodeAffinityRules> node_affinity;

  bool operator==(const Injection&) const = default;
  bool empty() const { return *this == Injection(); }
};

// The newest pod of one controller.
struct Witness {
  PodPtr pod;
  std::vector<std::string> workloads;  // the subjects of its controller, and of that one's
  Interned<Labels> labels;             // of the template
  Labels switches;                     // see switches_of()
  Interned<Labels> annotations;
  std::vector<std::pair<Symbol, Symbol>>
      webhooks;                     // that match it, by their configurations' names and their own
  std::vector<Symbol> conditional;  // those of them that have matchConditions
  Injection added;
  Labels added_labels;       // others than a webhook may have added these, so only policies see them
  bool is_explained = true;  // added is all by which it differs, as far as placement reads

  bool is_older_than(const Object& policy) const {
    return policy.meta.created > pod->meta.created || (policy.meta.uid.empty() && !pod->meta.uid.empty());
  }
};

struct Injections {
  Map<Symbol, std::vector<Witness>> by_namespace;
  std::vector<Witness> samples;  // one of each sort, for the pods of other namespaces
  bool knows_webhooks = true;    // the input would show them
  PodPtr tolerating_pod;         // from which ExtendedResourceToleration was inferred
};

// The labels and annotations, also the namespace's, that may turn an injector on or off.
Labels switches_of(const Cluster& cluster, const Symbol& ns, const PodTemplate& source);

// Adds to the draft what the witness that is most like it got, and says so in `listed`. Takes the webhooks
// for which that answers out of the list. Returns null if nothing was added.
const Witness* add_injection(PodDraft& draft, std::vector<MatchingWebhook>& webhooks,
                             std::vector<NotJudged>& listed);
// add_injection() appends init containers. This moves them to where the witness has them.
void put_in_order(PodSpec& spec, const Injection& added);

// "container proxy (cpu 250m)".
std::string container_text(const Container& container);

}  // namespace berth::admission
