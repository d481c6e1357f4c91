#include "config/config_files.h"

#include <array>

#include "base/text.h"
#include "config/merge_plugins.h"
#include "config/policy_plan.h"
#include "config/read_config.h"
#include "input/documents.h"

namespace berth {
namespace {

constexpr std::string_view kPolicyKey = "policy.cfg";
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

// kube-scheduler 1.9 asked for no kind.
bool is_policy(Value root) {
  const std::string_view kind = root["kind"].text();
  return kind == "Policy" || (kind.empty() && root.is_map() && root["profiles"].is_null());
}

std::optional<Policy> read_policy_document(Result<std::vector<Document>> documents,
                                           const ConfigContext& context) {
  std::optional<Document> document = only_document(std::move(documents), context);
  if (!document) return std::nullopt;
  const Value root = document->root();
  if (is_policy(root)) return read_policy(std::move(*document), context);
  if (root["kind"].text() != "ConfigMap") {
    const bool is_config = std::ranges::find(kKinds, root["kind"].text()) != kKinds.end();
    context.findings.refuse(is_config ? "this is not a Policy; it goes with --config" : "kind must be Policy",
                            {context.file, root.line()});
    return std::nullopt;
  }
  const Value text = root["data"][kPolicyKey];
  if (text.is_null()) {
    context.findings.refuse("missing policy config map value at key \"policy.cfg\"",
                            {context.file, root.line()});
    return std::nullopt;
  }
  const ConfigContext inner{context.gates, context.stock, context.findings, context.file + "[policy.cfg]"};
  return read_policy_document(parse_documents(text.text(), inner.file), inner);
}

}  // namespace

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

std::optional<Policy> read_flagged_policy(const ConfigFlags& flags, const ConfigContext& context) {
  const auto of_file = [&](const std::string& file) {
    return ConfigContext{context.gates, context.stock, context.findings, file};
  };
  if (!flags.policy_file.empty())
    return read_policy_document(read_documents(flags.policy_file), of_file(flags.policy_file));
  if (const std::optional<PolicyText>& policy = flags.policy_text) {
    return read_policy_document(parse_documents(policy->text, policy->name), of_file(policy->name));
  }
  if (flags.algorithm_provider.empty()) return std::nullopt;
  return provider_policy(flags.algorithm_provider, context.findings);
}

}  // namespace berth
