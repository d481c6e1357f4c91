#include "admission/security/pod_security.h"

#include "admission/namespace_annotations.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using Level = SecurityStandard::Level;

constexpr std::array<std::string_view, 3> kLevels = {"privileged", "baseline", "restricted"};

// A level that is misspelt is the strictest, and a version the latest.
SecurityStandard standard_of(const Namespace* ns, std::string_view key) {
  if (ns == nullptr) return {};
  const Labels& labels = *ns->meta.labels;
  const Symbol* level = labels.find(key);
  if (level == nullptr) return {};
  const auto* known = std::ranges::find(kLevels, level->view());
  SecurityStandard standard{known == kLevels.end() ? Level::Restricted
                                                   : static_cast<Level>(known - kLevels.begin())};
  constexpr std::string_view kMajor = "v1.";
  if (const Symbol version = labels.get(std::string(key) + "-version"); version.view().starts_with(kMajor))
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

std::optional<std::string> complaint_about(const PodDraft& draft, const SecurityStandard& standard) {
  if (standard.level == Level::Privileged) return std::nullopt;
  const PodSecurity& written = *draft.request.source->security;
  // The standards are numbered as the releases are, and a server knows none that is later than itself.
  const int64_t latest = draft.settings.features.release().followed().minor_number;
  const std::vector<std::string> violations = security_violations(
      {standard.level, std::min(standard.minor_version, latest)},
      is_under_context_constraints(draft) ? with_constraint_defaults(written) : written, draft.spec);
  if (violations.empty()) return std::nullopt;
  const std::string version = standard.minor_version == SecurityStandard::kLatest
                                  ? "latest"
                                  : fmt::format("v1.{}", standard.minor_version);
  return fmt::format(R"("{}:{}": {})", kLevels[static_cast<size_t>(standard.level)], version,
                     join(violations, ", "));
}

}  // namespace

bool is_under_context_constraints(const PodRequest& sent) {
  return !sent.cluster.objects().all(Kind::SecurityContextConstraints).empty() ||
         (sent.ns != nullptr && sent.ns->meta.annotations->contains(kUidRangeAnnotation));
}

std::optional<std::string> pod_security_warning(const PodRequest& sent) {
  const SecurityStandard standard = standard_of(sent.ns, "pod-security.kubernetes.io/warn");
  if (standard.level == Level::Privileged) return std::nullopt;
  PodDraft draft(sent);
  apply_defaults(draft);
  return complaint_about(draft, standard);
}

std::optional<Refusal> check_pod_security(const PodDraft& draft) {
  const std::optional<std::string> complaint =
      complaint_about(draft, standard_of(draft.ns, "pod-security.kubernetes.io/enforce"));
  if (!complaint) return std::nullopt;
  Refusal refusal = draft.forbid(Refusal::Cause::PodSecurity, "violates PodSecurity " + *complaint);
  refusal.explanation.push_back(fmt::format(
      "the level comes from the label pod-security.kubernetes.io/enforce of namespace {}", draft.meta().ns));
  return refusal;
}

}  // namespace berth::admission
