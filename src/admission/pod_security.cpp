#include "admission/pod_security.h"

#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

using Level = SecurityStandard::Level;

constexpr std::array<std::string_view, 3> kLevels = {"privileged", "baseline", "restricted"};

// A level that is misspelt is the strictest, and a version the latest.
SecurityStandard standard_of(const Labels& labels, std::string_view mode) {
  const std::string key = fmt::format("pod-security.kubernetes.io/{}", mode);
  const Symbol* level = labels.find(key);
  if (level == nullptr) return {};
  const auto* known = std::ranges::find(kLevels, level->view());
  SecurityStandard standard{known == kLevels.end() ? Level::Restricted
                                                   : static_cast<Level>(known - kLevels.begin())};
  constexpr std::string_view kMajor = "v1.";
  if (const Symbol version = labels.get(key + "-version"); version.view().starts_with(kMajor))
    standard.minor_version =
        parse_integer(version.view().substr(kMajor.size())).value_or(SecurityStandard::kLatest);
  return standard;
}

// What OpenShift's restricted constraint gives a pod that says nothing, before PodSecurity sees it.
PodSecurity with_constraint_defaults(PodSecurity security) {
  if (security.context.seccomp_type.empty()) security.context.seccomp_type = Symbol("RuntimeDefault");
  if (!security.context.run_as_non_root) security.context.run_as_non_root = true;
  for (ContainerSecurity& container : security.containers) {
    if (!container.context.allow_privilege_escalation) container.context.allow_privilege_escalation = false;
    container.context.dropped_capabilities.emplace_back("ALL");
  }
  return security;
}

}  // namespace

bool is_under_context_constraints(const PodDraft& draft) {
  return !draft.cluster.objects().all(Kind::SecurityContextConstraints).empty() ||
         (draft.ns != nullptr && draft.ns->meta.annotations->contains("openshift.io/sa.scc.uid-range"));
}

std::optional<std::string> pod_security_complaint(const PodDraft& draft, std::string_view mode) {
  const SecurityStandard standard =
      draft.ns != nullptr ? standard_of(*draft.ns->meta.labels, mode) : SecurityStandard();
  if (standard.level == Level::Privileged) return std::nullopt;
  const PodSecurity& written = *draft.request.source->security;
  const std::vector<std::string> violations = security_violations(
      standard, is_under_context_constraints(draft) ? with_constraint_defaults(written) : written,
      draft.spec);
  if (violations.empty()) return std::nullopt;
  const std::string version = standard.minor_version == SecurityStandard::kLatest
                                  ? "latest"
                                  : fmt::format("v1.{}", standard.minor_version);
  return fmt::format(R"("{}:{}": {})", kLevels[static_cast<size_t>(standard.level)], version,
                     join(violations, ", "));
}

std::optional<Refusal> check_pod_security(const PodDraft& draft) {
  const std::optional<std::string> complaint = pod_security_complaint(draft, "enforce");
  if (!complaint) return std::nullopt;
  Refusal refusal = draft.forbid(Refusal::Cause::PodSecurity, "violates PodSecurity " + *complaint);
  refusal.explanation.push_back(fmt::format(
      "the level comes from the label pod-security.kubernetes.io/enforce of namespace {}", draft.meta().ns));
  return refusal;
}

}  // namespace berth
