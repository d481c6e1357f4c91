#include "input/mistaken_kind.h"

#include <fmt/core.h>

#include "api/workloads/workload.h"
#include "base/text.h"

namespace berth::input {

Result<> check_applied_kind(const InputObject& input) {
  if (input.object) return {};
  if (input.api_version.starts_with("kustomize.config.k8s.io/"))
    return fail("a kustomization cannot be applied; pipe in what kustomize build makes of this directory");
  if (input.api_version == "v1" && input.kind == "Config")
    return fail("this is a kubeconfig, not a manifest");
  if (input.kind != "Template" && lower_case(input.kind) == "template" && input.tree["objects"].is_list())
    return fail(R"(an OpenShift Template's kind is spelt "Template")");
  std::vector<std::string_view> workloads;
  for (const KindInfo& each : all_kinds()) {
    if (is_workload(each.kind) && each.api_version == input.api_version) workloads.push_back(each.name);
  }
  const std::string hint = did_you_mean(input.kind, workloads);
  if (hint.empty()) return {};
  return fail(fmt::format("there is no {} in {}{}", input.kind, input.api_version, hint));
}

}  // namespace berth::input
