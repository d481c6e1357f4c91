#include "config/configuration.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "config/merge_plugins.h"
#include "config/read_config.h"
#include "config/sort_stably.h"
#include "input/documents.h"

namespace berth {
namespace {

constexpr std::array<std::string_view, 2> kKinds = {"KubeSchedulerConfiguration", "Scheduler"};

std::optional<Document> only_document(Result<std::vector<Document>> documents, const ConfigContext& context) {
  if (!documents) {
    context.findings.errors.push_back(documents.error());
  } else if (documents->empty()) {
    context.findings.refuse("the file is empty", {context.file});
  } else if (documents->size() > 1) {
    context.findings.refuse("a configuration is one document, and this is a second",
                            {context.file, (*documents)[1].root().line()});
  } else {
    return std::move(documents->front());
  }
  return std::nullopt;
}

Configuration read_config_file(const ConfigContext& context) {
  if (context.file.empty()) return {.plans = {merge_plugins({}, {}, context)}};
  const std::optional<Document> document =
      only_document(read_documents(context.file, DuplicateKeys::KeepAll), context);
  if (!document) return {};
  const Value root = document->root();
  const Value kind = root["kind"];
  if (kind.text() == "KubeSchedulerConfiguration") return read_scheduler_configuration(root, context);
  if (kind.text() == "Scheduler") return read_openshift_scheduler(root, context);
  const std::string hint = kind.text() == "Policy" ? "; a Policy goes with --policy-config-file"
                                                   : did_you_mean(kind.text(), kKinds);
  context.findings.refuse("kind must be KubeSchedulerConfiguration, or OpenShift's Scheduler" + hint,
                          {context.file, kind.is_null() ? root.line() : kind.line()});
  return {};
}

// As in kube-scheduler, the resources that extenders take over replace each profile's ignoredResources.
void apply_extenders(Configuration& config) {
  sort_stably(config.extenders, [](const ExtenderSettings& extender) { return extender.ignorable; });
  std::vector<Symbol> ignored;
  for (const ExtenderSettings& extender : config.extenders) {
    for (const ManagedResource& resource : extender.managed_resources) {
      if (resource.ignored_by_scheduler) ignored.emplace_back(resource.name);
    }
  }
  if (ignored.empty()) return;
  for (ProfilePlan& plan : config.plans) {
    for (PluginUse& use : plan.filters) {
      use.args.fit.ignored_resources = ignored;
      use.argument_origins["ignoredResources"] = "extenders";
    }
  }
}

void sort_by_place(std::vector<Error>& errors) {
  sort_stably(errors, [](const Error& error) { return std::pair(error.source.file, error.source.line); });
}

}  // namespace

tl::expected<Configuration, ConfigErrors> load_configuration(const ConfigFlags& flags) {
  ConfigFindings findings;
  const FeatureGates gates = FeatureGates::parse(flags.feature_gates, findings);
  Configuration config = read_config_file({gates, flags.stock, findings, flags.config_file});
  if (!flags.policy_file.empty() || flags.policy_text || !flags.algorithm_provider.empty()) {
    findings.refuse("a Policy cannot be read yet", {});
  }
  sort_by_place(findings.errors);
  sort_by_place(findings.warnings);
  if (!findings.errors.empty()) return tl::unexpected(std::move(findings.errors));

  apply_extenders(config);
  for (const ProfilePlan& plan : config.plans) config.profiles.push_back(make_profile(plan));
  config.feature_gates = gates.switched_on();
  config.warnings = std::move(findings.warnings);
  return config;
}

}  // namespace berth
