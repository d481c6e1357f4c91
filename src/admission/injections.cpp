#include "admission/injections.h"

#include "api/policy/injector_keys.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

bool turns_on(const Symbol& value) {
  return value == "true" || value == "enabled" || value == "on" || value == "yes";
}
bool turns_off(const Symbol& value) {
  return value == "false" || value == "disabled" || value == "off" || value == "no";
}

// How well a witness stands for a new pod. The greater is the better.
struct Likeness {
  bool is_own = false;
  size_t webhooks = 0;
  bool has_same_switches = false;
  bool has_same_namespace = false;

  auto operator<=>(const Likeness&) const = default;
};

class WitnessChoice {
 public:
  WitnessChoice(const PodDraft& draft, std::span<const MatchingWebhook> webhooks)
      : draft_(draft),
        injections_(*draft.settings.injections),
        webhooks_(webhooks),
        switches_(switches_of(draft.cluster, draft.meta().ns, *draft.request.source)) {
    if (const WorkloadResource* workload = draft.request.workload) own_ = subject_of(*workload);
    if (const std::vector<Witness>* near = lookup(injections_.by_namespace, draft.meta().ns))
      std::ranges::for_each(*near, [this](const Witness& each) { consider(each); });
    for (const Witness& each : injections_.samples) consider(each);
  }

  const Witness* best() const { return best_; }
  bool is_own() const { return likeness_.is_own; }

  // Whether the best witness answers for its webhooks. Of several, nothing tells which made the change, and
  // the others may do more to another workload.
  bool is_sure() const {
    const auto is_of_first = [this](const auto& each) { return each.first == best_->webhooks.front().first; };
    return is_unanimous_ && best_->is_explained && likeness_.has_same_switches &&
           likeness_.webhooks == best_->webhooks.size() &&
           best_->annotations == draft_.request.source->injector_annotations &&
           (is_own() || std::ranges::all_of(best_->webhooks, is_of_first));
  }

 private:
  // Nothing if it says nothing of the new pod.
  std::optional<Likeness> likeness_of(const Witness& witness) const {
    Likeness likeness{.is_own = std::ranges::count(witness.workloads, own_) > 0,
                      .has_same_switches = witness.switches == switches_,
                      .has_same_namespace = witness.pod->meta.ns == draft_.meta().ns};
    for (const auto& names : witness.webhooks) {
      const bool sees_both = std::ranges::any_of(webhooks_, [&](const MatchingWebhook& each) {
        return each.configuration->meta.name == names.first && each.webhook->name == names.second;
      });
      if (!sees_both && std::ranges::count(witness.conditional, names.second) == 0) return std::nullopt;
      likeness.webhooks += sees_both ? 1 : 0;
    }
    if (likeness.webhooks == 0 && (injections_.knows_webhooks || !likeness.is_own)) return std::nullopt;
    for (const auto& [key, value] : witness.switches) {
      if (switches_.get(key) != value) return std::nullopt;
    }
    for (const auto& [key, value] : switches_) {
      if (!witness.switches.contains(key) && turns_off(value)) return std::nullopt;
    }
    return likeness;
  }

  // A key that only one has counts for more than another value.
  int64_t distance_to(const Witness& witness) const {
    const Labels& own = *draft_.request.source->labels;
    int64_t distance = 2 * static_cast<int64_t>(own.size() + witness.labels->size());
    for (const auto& [key, value] : *witness.labels) {
      if (const Symbol* found = own.find(key)) distance -= *found == value ? 4 : 3;
    }
    return distance;
  }

  static bool agree(Injection a, Injection b) {
    for (Injection* each : {&a, &b}) {
      each->amounts.resize(std::min<size_t>(each->amounts.size(), 1));
      for (Container& container : each->amounts) container.name = {};
    }
    return a == b;
  }

  void consider(const Witness& witness) {
    const std::optional<Likeness> likeness = likeness_of(witness);
    if (!likeness || (best_ != nullptr && *likeness < likeness_)) return;
    const bool is_better = best_ == nullptr || *likeness > likeness_;
    // A workload's own older pods do not contradict its newest.
    is_unanimous_ = is_better || likeness->is_own || (is_unanimous_ && agree(witness.added, best_->added));
    const auto rank = [&](const Witness& each) {
      return std::tuple(likeness->is_own ? 0 : -distance_to(each), likeness->is_own || !each.added.empty(),
                        each.pod->meta.created);
    };
    if (is_better || rank(witness) > rank(*best_)) best_ = &witness;
    likeness_ = *likeness;
  }

  const PodDraft& draft_;
  const Injections& injections_;
  std::span<const MatchingWebhook> webhooks_;
  Labels switches_;
  std::string own_;
  const Witness* best_ = nullptr;
  Likeness likeness_;
  bool is_unanimous_ = true;
};

std::string amounts_text(const ResourceList& amounts) {
  std::vector<std::string> parts;
  for (const auto& [name, amount] : amounts) parts.push_back(fmt::format("{} {}", name, amount.text()));
  return join(parts, ", ");
}

void add_amounts(std::vector<std::string>& added, Container& container, const ResourceRequirements& more) {
  ResourceRequirements& own = container.resources;
  const ResourceRequirements before = own;
  fill_in(own.requests, more.requests);
  for (const auto& [name, limit] : more.limits) {
    if (!own.limits.contains(name) && limit >= own.requests.get(name)) own.limits[name] = limit;
  }
  if (own.requests != before.requests)
    added.push_back(
        fmt::format("the requests {} of container {}", amounts_text(own.requests), container.name));
  if (own.limits != before.limits)
    added.push_back(fmt::format("the limits {} of container {}", amounts_text(own.limits), container.name));
}

// Returns what was new to the spec, in words.
std::vector<std::string> inject(PodSpec& spec, const Injection& injection, bool is_own) {
  std::vector<std::string> added;
  Set<Symbol> names;
  edit_containers(spec, [&](Container& container) {
    names.insert(container.name);
    const auto same = is_own ? std::ranges::find(injection.amounts, container.name, &Container::name)
                             : injection.amounts.begin();
    if (same != injection.amounts.end()) add_amounts(added, container, same->resources);
  });
  const auto add_missing = [&](InternedList<Container>& to, const std::vector<Container>& from) {
    to.edit([&](std::vector<Container>& containers) {
      for (const Container& each : from) {
        if (!names.contains(each.name)) added.push_back(container_text(containers.emplace_back(each)));
      }
    });
  };
  add_missing(spec.containers, injection.containers);
  add_missing(spec.init_containers, injection.init_containers);
  spec.tolerations = spec.tolerations.edited([&](Tolerations& own) {
    for (const Toleration& each : injection.tolerations) {
      if (std::ranges::count(own, each) > 0) continue;
      own.push_back(each);
      added.push_back(fmt::format("a toleration of {}", each.key.empty() ? "every taint" : each.key.view()));
    }
  });
  spec.node_selector = spec.node_selector.edited([&](Labels& own) {
    for (const auto& [key, value] : injection.node_selector) {
      if (!own.contains(key)) added.push_back(fmt::format("the nodeSelector {}={}", key, own[key] = value));
    }
  });
  if (spec.node_affinity.is_default() && !injection.node_affinity.is_default()) {
    spec.node_affinity = injection.node_affinity;
    added.emplace_back("a node affinity");
  }
  return added;
}

}  // namespace

std::string container_text(const Container& container) {
  const std::string requests = amounts_text(container.resources.requests);
  return fmt::format("container {}{}", container.name, requests.empty() ? "" : " (" + requests + ")");
}

Labels switches_of(const Cluster& cluster, const Symbol& ns, const PodTemplate& source) {
  Labels switches;
  const auto take = [&switches](const Labels& annotations) {
    for (const auto& [key, value] : annotations) {
      if (is_injector_switch(key.view())) switches[key] = value;
    }
  };
  if (const auto* object = cluster.objects().find<Namespace>({{}, ns})) take(*object->meta.annotations);
  take(*source.injector_annotations);
  for (const auto& [key, value] : *source.labels) {
    if (is_injector_switch(key.view()) || turns_on(value) || turns_off(value)) switches[key] = value;
  }
  return switches;
}

const Witness* add_injection(PodDraft& draft, std::vector<MatchingWebhook>& webhooks,
                             std::vector<NotJudged>& listed) {
  const WitnessChoice choice(draft, webhooks);
  const Witness* witness = choice.best();
  const std::vector<std::string> added =
      witness != nullptr ? inject(draft.spec, witness->added, choice.is_own()) : std::vector<std::string>();
  if (added.empty()) return witness != nullptr && !witness->added_labels.empty() ? witness : nullptr;
  const std::string sentence = fmt::format("admission adds {}, as inferred from the running pod {}",
                                           join(added, " and "), witness->pod->meta.key().text());
  draft.origins.note(sentence);
  const WorkloadResource* workload = draft.request.workload;
  listed.push_back(
      {.subject = workload != nullptr ? subject_of(*workload) : subject_of(Kind::Pod, draft.meta().key()),
       .reason = sentence,
       .is_inferred = true});
  if (!choice.is_sure()) return witness;
  std::erase_if(webhooks, [&](const MatchingWebhook& each) {
    return std::ranges::count(witness->webhooks,
                              std::pair(each.configuration->meta.name, each.webhook->name)) > 0;
  });
  return witness;
}

void put_in_order(PodSpec& spec, const Injection& added) {
  if (!added.goes_first) return;
  spec.init_containers.edit([&added](std::vector<Container>& containers) {
    std::ranges::stable_partition(containers, [&added](const Container& each) {
      return std::ranges::count(added.init_containers, each.name, &Container::name) > 0;
    });
  });
}

}  // namespace berth::admission
