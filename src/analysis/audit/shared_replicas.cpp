// Workloads that one failure would take down whole.
#include "analysis/audit/safe_eviction.h"
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

// The one node that all the bound pods are on, or the one zone. Empty if there are several, or one pod.
template <class Place>
Symbol only_place(std::span<const PodPtr> bound, Place place_of) {
  if (bound.size() < 2) return {};
  const Symbol first = place_of(bound.front());
  const bool shared = std::ranges::all_of(bound, [&](const PodPtr& pod) { return place_of(pod) == first; });
  return shared ? first : Symbol();
}

Symbol only_node(std::span<const PodPtr> bound) {
  return only_place(bound, [](const PodPtr& pod) { return pod->node_name; });
}

// By name. None for the kinds whose pods do not stand in for each other.
std::vector<PodPtr> bound_replicas(const Owner& owner, const std::vector<PodPtr>& pods) {
  std::vector<PodPtr> bound;
  if (owner.kind == "Job" || owner.kind == "DaemonSet") return bound;
  std::ranges::copy_if(pods, std::back_inserter(bound),
                       [](const PodPtr& pod) { return !pod->node_name.empty(); });
  std::ranges::sort(bound, {}, [](const PodPtr& pod) { return pod->meta.name.view(); });
  return bound;
}

// A change to the template restarts the pods by itself, so a warning about their data comes first.
std::string spread_remedy(const Cluster& cluster, std::span<const PodPtr> bound, std::string_view key) {
  const bool loses_data =
      std::ranges::any_of(bound, [&](const PodPtr& pod) { return has_local_data(cluster, *pod); });
  return fmt::format(
      "{}Add a topology spread constraint over {} to the pods' template, and check that their selector and "
      "volumes allow another place.",
      loses_data
          ? "These pods have data on their node, which a new pod elsewhere would not get: save it first. "
          : "",
      key);
}

Finding sharing(const Cluster& cluster, const Owner& owner, std::span<const PodPtr> bound,
                std::string_view place, std::string_view key) {
  constexpr size_t kMostNames = 4;
  std::vector<std::string> names;
  for (const PodPtr& pod : bound.first(std::min(kMostNames, bound.size())))
    names.push_back(fmt::format("{} on {}", pod->meta.name, pod->node_name));
  if (bound.size() > kMostNames) names.push_back(fmt::format("and {} more", bound.size() - kMostNames));
  return {.subject = owner.subject(),
          .message = fmt::format("all {} replicas that have a node are {}", bound.size(), place),
          .evidence = {join(names, ", ")},
          .remedy = spread_remedy(cluster, bound, key),
          .ns = owner.key.ns,
          .weight = static_cast<double>(bound.size())};
}

}  // namespace

std::vector<Finding> find_replicas_on_one_node(const Survey& survey) {
  std::vector<Finding> findings;
  if (survey.census.nodes.size() < 2) return findings;
  for (const auto& [owner, pods] : survey.owners.all()) {
    const std::vector<PodPtr> bound = bound_replicas(owner, pods);
    if (const Symbol node = only_node(bound); !node.empty())
      findings.push_back(sharing(survey.cluster, owner, bound, fmt::format("on {}", node), kHostnameLabel));
  }
  return findings;
}

std::vector<Finding> find_replicas_in_one_zone(const Survey& survey) {
  std::vector<Finding> findings;
  if (survey.census.named_zones() < 2) return findings;
  Map<Symbol, Symbol> zones;
  for (const Footprint& node : survey.census.nodes) zones.emplace(node.name, node.zone);
  for (const auto& [owner, pods] : survey.owners.all()) {
    const std::vector<PodPtr> bound = bound_replicas(owner, pods);
    const Symbol zone = only_place(bound, [&](const PodPtr& pod) { return zones[pod->node_name]; });
    if (!zone.empty() && only_node(bound).empty())
      findings.push_back(sharing(survey.cluster, owner, bound, fmt::format("in zone {}", zone), kZoneLabel));
  }
  return findings;
}

}  // namespace berth::analysis
