#include "api/core/pod_group.h"

#include "api/decode/fields.h"

namespace berth::api {
namespace {

void note_ignored(Fields& spec, std::initializer_list<std::string_view> names, PodGroup& group) {
  for (const std::string_view name : names) {
    spec.visit(name, 0, Fields::Shape::One, [&](const Field& field) {
      const bool is_empty =
          (field.tree.is_map() || field.tree.is_list()) && field.tree.begin() == field.tree.end();
      if (!is_empty) group.ignored.push_back("spec." + std::string(name));
    });
  }
}

// A quota's keys, such as limits.cpu and count/pods, name nothing that a node has.
void read_min_resources(Fields& spec, PodGroup& group) {
  ResourceList written;
  spec("minResources", written);
  for (const auto& [name, amount] : written) {
    const std::string_view key = name.view();
    if (!key.starts_with("limits.") && !key.starts_with("requests.") && !key.starts_with("count/"))
      group.min_resources[name] = amount;
  }
}

void read_volcano_group(Fields& spec, PodGroup& group) {
  Symbol queue;
  spec("queue", queue);
  if (!queue.empty() && queue != "default") group.ignored.emplace_back("spec.queue");
  spec("priorityClassName", group.priority_class_name);
  note_ignored(spec, {"minTaskMember", "subGroupPolicy", "networkTopology"}, group);
}

}  // namespace

GangName gang_named_by(const Labels& labels, const Symbol& volcano_group) {
  static const Symbol label(kPodGroupLabel);
  if (const Symbol* name = labels.find(label); name != nullptr && !name->empty())
    return {*name, Kind::CoschedulingPodGroup};
  return volcano_group.empty() ? GangName() : GangName{volcano_group, Kind::VolcanoPodGroup};
}

void read_scheduling_policy(Fields& spec, int32_t default_minimum, PodGroup& group) {
  spec.in("schedulingPolicy", 0, [&](Fields& policy) {
    policy.in("gang", 0, [&](Fields& gang) {
      group.minimum = default_minimum;
      gang("minCount", group.minimum);
    });
  });
  spec.in("schedulingConstraints", 0, [&](Fields& constraints) {
    constraints.each("topology", 0, [&](Fields& topology) {
      if (group.topology_key.empty()) topology("key", group.topology_key);
    });
  });
  // It was a word until Kubernetes 1.37.
  if (spec.self().tree["disruptionMode"].is_map()) {
    spec.in("disruptionMode", 0, [&](Fields& mode) {
      mode.in("all", 0, [&](Fields& /*unused*/) { group.is_disrupted_whole = true; });
    });
  } else {
    Symbol mode;
    spec("disruptionMode", mode);
    group.is_disrupted_whole = mode == "PodGroup";
  }
  note_ignored(spec, {"resourceClaims", "parentCompositePodGroupName"}, group);
}

void describe(Fields& f, PodGroup& group) {
  f.in("spec", 0, [&](Fields& spec) {
    if (group.kind == Kind::PodGroup) {
      spec("priorityClassName", group.priority_class_name);
      Symbol preemption;
      spec("preemptionPolicy", preemption);
      group.may_preempt = preemption != "Never";
      return read_scheduling_policy(spec, 1, group);
    }
    spec("minMember", group.minimum);
    read_min_resources(spec, group);
    if (group.kind == Kind::VolcanoPodGroup) return read_volcano_group(spec, group);
    note_ignored(spec, {"scheduleTimeoutSeconds"}, group);
  });
  if (group.kind == Kind::VolcanoPodGroup)
    f.in("status", 0, [&](Fields& status) { status("phase", group.phase); });
  if (group.topology_key.empty()) group.topology_key = group.meta.annotations->get(kTopologyKeyAnnotation);
  // Either of these is judged when the first pod is placed.
  const bool has_terms = !group.topology_key.empty() || !group.min_resources.empty();
  group.minimum = std::max(group.minimum, has_terms ? 1 : 0);
}

}  // namespace berth::api
