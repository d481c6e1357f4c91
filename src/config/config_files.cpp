#include "config/config_files.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "config/merge_plugins.h"
#include "config/policy/policy_plan.h"
#include "config/read_config.h"
#include "input/documents.h"

namespace berth::config {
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

// kube-scheduler 1.9 asked for no kind, and took keys in any case.
bool holds_policy(Value root) {
  for (const Value member : root) {
    const std::string key = lower_case(member.key());
    if (key == "kind" && (member.text() == "Policy" || member.text() == "ConfigMap")) return true;
    if ((key == "predicates" || key == "priorities") && root["kind"].is_null()) return true;
  }
  return false;
}

std::optional<Policy> policy_of(std::optional<Document> document, const ConfigContext& context) {
  if (!document) return std::nullopt;
  const Value root = document->root();
  const std::string_view kind = root["kind"].text();
  if (kind == "Policy" || (kind.empty() && root.is_map())) {
    keep_last_of_duplicate_keys(*document);
    return read_policy(std::move(*document), context);
  }
  const Value text = root["data"][kPolicyKey];
  if (kind == "ConfigMap" && !text.is_null()) {
    const ConfigContext inner = context.of_file(context.file + "[policy.cfg]");
    return policy_of(only_document(parse_documents(text.text(), inner.file), inner), inner);
  }
  std::string cause =
      kind == "ConfigMap" ? R"(missing policy config map value at key "policy.cfg")" : "kind must be Policy";
  if (std::ranges::find(kKinds, kind) != kKinds.end()) cause = "this is not a Policy; it goes with --config";
  for (const Value entry : root["data"]) {
    if (entry.text().find(kKinds.front()) != std::string_view::npos)
      cause =
          fmt::format("this is a ConfigMap; save the configuration under data[{}] as a file", entry.key());
  }
  context.findings.refuse(std::move(cause), {context.file, root.line()});
  return std::nullopt;
}

Configuration defaults(const ConfigContext& context) { return {.plans = {merge_plugins({}, {}, context)}}; }

}  // namespace

ConfigFile read_config_file(const std::string& path, const ConfigContext& context) {
  if (path.empty()) return {defaults(context)};
  std::optional<Document> document = only_document(read_documents(path, DuplicateKeys::KeepAll), context);
  if (!document) return {};
  const Value root = document->root();
  const Value kind = root["kind"];
  if (kind.text() == "KubeSchedulerConfiguration") return {read_scheduler_configuration(root, context)};
  if (kind.text() == "Scheduler") return {read_openshift_scheduler(root, context)};
  if (holds_policy(root)) return {defaults(context), policy_of(std::move(document), context)};
  context.findings.refuse("kind must be KubeSchedulerConfiguration, Policy or OpenShift's Scheduler" +
                              did_you_mean(kind.text(), kKinds),
                          {context.file, kind.is_null() ? root.line() : kind.line()});
  return {};
}

std::optional<Policy> read_flagged_policy(const ConfigFlags& flags, const ConfigContext& context) {
  if (!flags.policy_file.empty()) {
    const ConfigContext inner = context.of_file(file_name(flags.policy_file));
    return policy_of(only_document(read_documents(flags.policy_file), inner), inner);
  }
  if (flags.policy_text) {
    const ConfigContext inner = context.of_file(flags.policy_text->name);
    return policy_of(only_document(parse_documents(flags.policy_text->text, inner.file), inner), inner);
  }
  if (flags.algorithm_provider.empty()) return std::nullopt;
  return provider_policy(flags.algorithm_provider, context.findings);
}

}  // namespace berth::config
