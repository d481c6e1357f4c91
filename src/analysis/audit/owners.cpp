#include "analysis/audit/owners.h"

#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

// For an input that has a Deployment and its pods, but not the ReplicaSet between them.
Owner deployment_by_name(const Cluster& cluster, const Object& pod, const Owner& set) {
  const std::string suffix = "-" + pod.meta.labels->get("pod-template-hash").str();
  const std::string_view name = set.key.name.view();
  if (!name.ends_with(suffix)) return set;
  const ObjectKey key{set.key.ns, Symbol(name.substr(0, name.size() - suffix.size()))};
  return cluster.objects().find(Kind::Deployment, key) ? Owner{Symbol("Deployment"), key} : set;
}

}  // namespace

std::string Owner::subject() const { return fmt::format("{}/{}", kind, key.text()); }

Owner owner_of(const Cluster& cluster, const Object& object) {
  const OwnerReference& controller = *object.meta.controller;
  if (controller.kind.empty() || controller.kind == "Node" || object.kind == Kind::Job)
    return {Symbol(info(object.kind).name), object.meta.key()};
  Owner direct{controller.kind, {object.meta.ns, controller.name}};
  const bool is_set = controller.kind == "ReplicaSet";
  if (!is_set && controller.kind != "ReplicationController") return direct;
  const ObjectPtr set =
      cluster.objects().find(is_set ? Kind::ReplicaSet : Kind::ReplicationController, direct.key);
  if (!set) return is_set ? deployment_by_name(cluster, object, direct) : direct;
  const OwnerReference& above = *set->meta.controller;
  return above.kind.empty() ? direct : Owner{above.kind, {object.meta.ns, above.name}};
}

WorkloadPtr workload_of(const Cluster& cluster, const Owner& owner) {
  for (const KindInfo& each : all_kinds()) {
    if (is_workload(each.kind) && owner.kind == each.name)
      return as<Workload>(cluster.objects().find(each.kind, owner.key));
  }
  return nullptr;
}

std::string owners_text(const Cluster& cluster, std::span<const PodPtr> pods) {
  constexpr size_t kMost = 3;
  Map<Owner, int64_t> counts;
  for (const PodPtr& pod : pods) ++counts[owner_of(cluster, *pod)];
  std::vector<std::pair<int64_t, Owner>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [owner, count] : counts) ranked.emplace_back(-count, owner);
  const std::span shown = std::span(ranked).first(std::min(kMost, ranked.size()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(shown));
  std::vector<std::string> parts;
  for (const auto& [negated, owner] : shown)
    parts.push_back(owner.kind == "Pod" ? owner.subject()
                                        : fmt::format("{} ({})", owner.subject(), -negated));
  return join(parts, ", ") +
         (ranked.size() > kMost ? fmt::format(" and {} more", ranked.size() - kMost) : "");
}

Owners::Owners(const Cluster& cluster, std::span<const PodPtr> waiting) {
  const auto add = [&](const PodPtr& pod) {
    if (!pod->meta.terminating && !pod->meta.controller.is_default())
      pods_[owner_of(cluster, *pod)].push_back(pod);
  };
  cluster.pods().for_each([&](const PodInfo& placed) { add(placed.pod); });
  for (const PodPtr& pod : waiting) add(pod);
}

}  // namespace berth
