// OpenShift's Scheduler object, whose profile names one of three fixed configurations.
#include <fmt/core.h>

#include <array>

#include "config/merge_plugins.h"
#include "config/read_config.h"

namespace berth::config {
namespace {

constexpr std::array<std::string_view, 4> kProfiles = {"", "LowNodeUtilization", "HighNodeUtilization",
                                                       "NoScoring"};

ProfilePlan plan_of(std::string_view profile, const Source& source, const ConfigContext& context) {
  PluginSets sets;
  PluginSet& score = sets.at(Point::Score);
  if (profile == "NoScoring") score.disabled = {{"*", 0, source}};
  if (profile != "HighNodeUtilization") return merge_plugins(sets, source, context);

  constexpr int32_t kPackingWeight = 5;
  score = {.enabled = {{"NodeResourcesFit", kPackingWeight, source}},
           .disabled = {{"NodeResourcesBalancedAllocation", 0, source}}};
  ProfilePlan plan = merge_plugins(sets, source, context);
  for (auto* uses : {&plan.filters, &plan.scorers}) {
    PluginUse& fit = *std::ranges::find(*uses, "NodeResourcesFit", &PluginUse::name);
    fit.args.of<NodeResourcesFitArgs>().strategy = NodeResourcesFitArgs::Strategy::MostAllocated;
    fit.argument_origins["scoringStrategy"] = source.text();
  }
  return plan;
}

void skip(Fields& f, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) f.visit(name, 0, Fields::Shape::One, [](const Field&) {});
}

}  // namespace

Configuration read_openshift_scheduler(Value root, const ConfigContext& context) {
  std::string_view profile;
  context.read_strictly(root, [&](Fields& f) {
    skip(f, {"apiVersion", "kind", "metadata", "status"});
    f.require(root["apiVersion"].text() == "config.openshift.io/v1", "apiVersion",
              "must be config.openshift.io/v1");
    f.in("spec", 0, [&](Fields& spec) {
      // Admission and the masters' taints carry out the first two, not the scheduler.
      skip(spec, {"defaultNodeSelector", "mastersSchedulable", "profileCustomizations", "policy"});
      spec.visit("profile", 0, Fields::Shape::One,
                 [&](const Field& field) { profile = kProfiles[field.choice(kProfiles).value_or(0)]; });
      if (!spec.self().tree["defaultNodeSelector"].text().empty()) {
        context.warn(spec, "defaultNodeSelector",
                     "this is admission's rule, so it applies only if the object is also given with -c");
      }
      if (const std::string_view policy = spec.self().tree["policy"]["name"].text(); !policy.empty()) {
        context.warn(spec, "policy",
                     fmt::format("the Policy in the ConfigMap openshift-config/{} applies only if it is "
                                 "given with --policy-config-file",
                                 policy));
      }
    });
  });
  return {.plans = {plan_of(profile, {context.file, root["spec"]["profile"].line()}, context)}};
}

}  // namespace berth::config
