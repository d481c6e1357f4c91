#include "cluster/pod_query.h"

#include "base/text.h"

namespace berth::cluster {

PodTerm PodTerm::of(const PodAffinityTerm& term, const Symbol& owner_namespace) {
  PodTerm resolved{term.namespaces, term.namespace_selector, term.selector};
  if (term.namespaces.empty() && !term.namespace_selector) resolved.namespaces = {owner_namespace};
  return resolved;
}

bool PodTerm::matches(const ObjectMeta& pod, const ObjectStore& objects) const {
  if (!selector || !selector->matches(*pod.labels)) return false;
  return namespaces.contains(pod.ns) ||
         (namespace_selector && objects.namespace_matches(pod.ns, *namespace_selector));
}

uint64_t PodTerm::steps() const {
  const auto length = [](const std::optional<Selector>& each) {
    return each ? each->requirements.size() : 0;
  };
  return 2 + length(selector) + length(namespace_selector);
}

std::span<const Symbol> PodTerm::fixed_namespaces() const {
  return namespace_selector ? std::span<const Symbol>() : std::span(namespaces);
}

std::optional<std::pair<PodTerm, PodTerm>> PodTerm::split_at_exemption() const {
  if (!selector) return std::nullopt;
  const std::vector<Requirement>& all = selector->requirements;
  const auto index = std::ranges::find(all, Requirement::Operator::NotIn, &Requirement::op) - all.begin();
  if (index == std::ssize(all)) return std::nullopt;
  std::pair parts(*this, *this);
  parts.first.selector->requirements.erase(parts.first.selector->requirements.begin() + index);
  parts.second.selector->requirements[index].op = Requirement::Operator::In;
  return parts;
}

bool PodQuery::matches(const ObjectMeta& pod, const ObjectStore& objects) const {
  if (terms.empty() || (pod.terminating && terminating == Terminating::Skip)) return false;
  const auto holds = [&](const PodTerm& term) { return term.matches(pod, objects); };
  return match == Match::All ? std::ranges::all_of(terms, holds) : std::ranges::any_of(terms, holds);
}

uint64_t PodQuery::steps() const {
  uint64_t sum = 0;
  for (const PodTerm& term : terms) sum += term.steps();
  return sum;
}

std::string PodQuery::text() const {
  std::vector<std::string> selectors;
  selectors.reserve(terms.size());
  for (const PodTerm& term : terms)
    selectors.push_back(term.selector ? term.selector->text() : "a null selector");
  return join(selectors, match == Match::All ? " and " : " or ");
}

}  // namespace berth::cluster
