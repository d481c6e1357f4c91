#include "verify/plan.h"

#include <limits>
#include <random>

#include "api/core/classes.h"
#include "base/format.h"
#include "base/text.h"
#include "client/blocking_client.h"
#include "client/wire.h"
#include "verify/names.h"
#include "verify/node_room.h"

namespace berth::verify {
namespace {

constexpr size_t kMostNodesUsed = 16;
// Well below -10, under which cluster autoscalers add no node for a pod.
constexpr int64_t kHighestPriorityUsed = -1000;

Result<std::vector<Symbol>> selected_nodes(const VerifyOptions& options) {
  const std::string query = "&labelSelector=" + url_escape(options.node_selector);
  const Reply reply = BlockingClient(options.endpoint).call(list_request(Kind::Node, query, {}, false));
  if (!reply.ok())
    return fail(fmt::format("cannot list nodes at {}: {}", options.endpoint.server, reply.message()));
  const Result<ListPage> page = decode_page(Kind::Node, reply);
  if (!page) return fail(page.error());
  std::vector<Symbol> names;
  for (const Decoded& item : page->items) names.push_back(item.object->meta.name);
  if (!names.empty()) return names;
  return fail(options.node_selector.empty() ? "the cluster has no nodes"
                                            : "no node matches --node-selector " + options.node_selector);
}

// Classes count too, since their pods may come at any time. Another run's will have gone before this one
// starts.
int32_t priority_below(std::span<const ObjectPtr> objects) {
  int64_t priority = kHighestPriorityUsed;
  for (const ObjectPtr& object : objects) {
    if (object->meta.labels->contains(kRunLabel) || object->meta.ns.view().starts_with(kVerifyPrefix))
      continue;
    if (object->kind == Kind::Pod) priority = std::min(priority, int64_t{as<Pod>(object)->priority()} - 1);
    if (object->kind == Kind::PriorityClass)
      priority = std::min(priority, int64_t{as<PriorityClass>(object)->value} - 1);
  }
  return static_cast<int32_t>(std::max<int64_t>(priority, std::numeric_limits<int32_t>::min() + 1));
}

// The usable ones with the most room, and among them one of another size if there is any.
std::vector<Symbol> best_nodes(const Cluster& cluster, std::vector<Symbol> names) {
  std::erase_if(names, [&](const Symbol& name) { return cluster.nodes().find(name) == kNoNode; });
  const auto badness = [&](const Symbol& name) {
    const NodeRoom room(cluster, name);
    return std::pair(room.obstacle(kLeastPodSize).has_value(),
                     std::max(room.load(resource::cpu()), room.load(resource::memory())));
  };
  std::ranges::stable_sort(names, {}, badness);
  if (names.size() <= kMostNodesUsed) return names;
  const auto odd = std::ranges::find_if(names, [&](const Symbol& name) {
    return !badness(name).first && NodeRoom(cluster, name).size() != NodeRoom(cluster, names.front()).size();
  });
  if (odd != names.end() && odd - names.begin() >= std::ptrdiff_t{kMostNodesUsed})
    names[kMostNodesUsed - 1] = *odd;
  names.resize(kMostNodesUsed);
  return names;
}

}  // namespace

bool VerifyPlan::needs(VerifyScenario::Needs what) const {
  return std::ranges::any_of(scenarios, [what](const PlannedScenario& each) {
    return each.skipped.empty() && each.scenario->needs == what;
  });
}

Result<std::vector<PlannedScenario>> choose_scenarios(std::span<const std::string> only,
                                                      const ProfilePlan& profile) {
  std::vector<std::string_view> names;
  std::vector<PlannedScenario> chosen;
  for (const VerifyScenario& scenario : all_scenarios()) {
    names.push_back(scenario.name);
    const bool is_named = std::ranges::count(only, scenario.name) > 0;
    if (!only.empty() && !is_named) continue;
    chosen.push_back({&scenario});
    if (!is_named && !scenario.is_default() && find_use(profile.scorers, scenario.plugin) == nullptr) {
      chosen.back().skipped = fmt::format(
          "stock kube-scheduler lacks {}; name it with --only, or give a configuration that has it",
          scenario.plugin);
    }
  }
  for (const std::string& name : only) {
    if (std::ranges::count(names, name) > 0) continue;
    const std::string hint = did_you_mean(name, names);
    return fail(fmt::format("there is no scenario \"{}\"{}", name, hint.empty() ? "; see --list" : hint));
  }
  return chosen;
}

Result<VerifyPlan> plan_verification(VerifyOptions options, std::vector<PlannedScenario> scenarios) {
  const Result<std::vector<Symbol>> selected = selected_nodes(options);
  if (!selected) return fail(selected.error());
  const Result<ClusterContents> contents =
      read_cluster(options.endpoint, std::array{Kind::Namespace, Kind::Node, Kind::Pod, Kind::PriorityClass});
  if (!contents) return fail(contents.error());
  if (!contents->undecodable.empty()) return fail(contents->undecodable.front());
  if (!contents->forbidden.empty())
    return fail(fmt::format("you may not list all {}", info(contents->forbidden.front()).plural));
  Cluster cluster;
  for (const ObjectPtr& object : contents->objects) cluster.put(object);

  const std::string run = fmt::format("{:08x}", std::random_device()());
  return VerifyPlan{.options = std::move(options),
                    .scenarios = std::move(scenarios),
                    .run = run,
                    .ns = Symbol(fmt::format("{}-{}", kVerifyPrefix, run)),
                    .nodes = best_nodes(cluster, *selected),
                    .selected = selected->size(),
                    .priority = priority_below(contents->objects)};
}

}  // namespace berth::verify
