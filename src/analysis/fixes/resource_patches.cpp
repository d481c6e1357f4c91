// A fix to a pod set patches its custom resource, where the row took the value from.
#include <set>

#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"
#include "simulation/operators/expansion.h"

namespace berth::analysis {
namespace {

std::optional<Path> origin_at(Traced tree, const Path& path) {
  for (const std::string& step : path) tree = tree[step];
  return tree.origin();
}

// Nothing if the resource has no say in one of them.
std::optional<std::vector<Edit>> in_resource(const Traced& tree, std::vector<Edit> edits) {
  for (Edit& edit : edits) {
    std::optional<Path> origin = origin_at(tree, edit.path);
    if (!origin) return std::nullopt;
    edit.path = std::move(*origin);
  }
  return edits;
}

// Tells apart the sets whose templates are written in different places.
std::string template_place(const PodSetPlan& plan) {
  const std::optional<Path> place =
      origin_at(plan.tree, {"spec", "template", "spec", "containers", "0", "resources"});
  return place ? json_pointer(*place) : "";
}

FixParameter patching_resource(FixParameter parameter, const PodSetPlan& plan, std::string prefix) {
  const Path first = parameter.edits(1).front().path;
  if (first == Path{"spec"} / workload_info(plan.workload->kind).pods.count) {
    parameter.sentence = [field = origin_at(plan.tree, first)->back()](int64_t to) {
      return fmt::format("lower {} to {}", field, to);
    };
  }
  parameter.edits = [tree = plan.tree, edits = parameter.edits](int64_t to) {
    return in_resource(tree, edits(to)).value_or(std::vector<Edit>());
  };
  parameter.sentence = [prefix = std::move(prefix), sentence = parameter.sentence](int64_t to) {
    return prefix + sentence(to);
  };
  return parameter;
}

}  // namespace

FixParameters pod_set_parameters(const Manifest& set,
                                 FunctionRef<FixParameters(const Manifest&)> parameters_of) {
  const Expansion& expansion = *set.expansion;
  std::vector<size_t> distinct;
  std::set<std::string> seen;
  for (size_t index = 0; index < expansion.sets.size(); ++index) {
    const std::string place = template_place(expansion.plan.sets[index]);
    if (!operated_set(*expansion.sets[index].object)->is_spare && seen.insert(place).second)
      distinct.push_back(index);
  }
  FixParameters all;
  seen.clear();
  for (const size_t index : distinct) {
    const PodSetPlan& plan = expansion.plan.sets[index];
    for (FixParameter& parameter : parameters_of(expansion.sets[index])) {
      // Two containers may take their amounts from one field.
      std::string patch;
      for (const Edit& edit : in_resource(plan.tree, parameter.edits(1)).value_or(std::vector<Edit>()))
        patch += json_pointer(edit.path) + edit.value;
      if (patch.empty() || !seen.insert(patch).second) continue;
      all.push_back(patching_resource(std::move(parameter), plan,
                                      distinct.size() > 1 ? fmt::format("for {}, ", plan.name) : ""));
    }
  }
  return all;
}

}  // namespace berth::analysis
