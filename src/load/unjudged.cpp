#include "load/unjudged.h"

#include "api/other_object.h"
#include "api/schema/schema.h"
#include "api/workloads/workload.h"
#include "base/format.h"
#include "base/text.h"
#include "input/dumps/dump.h"
#include "simulation/apply/apply_target.h"

namespace berth::load {
namespace {

// Kinds that make no pods, whatever their group.
constexpr std::string_view kQuietKinds =
    "ClusterRole ClusterRoleBinding ConfigMap ControllerRevision Endpoints Event GRPCRoute HTTPRoute "
    "ImageStream "
    "Ingress NetworkPolicy PodMonitor PodSecurityPolicy PodTemplate PrometheusRule Role RoleBinding Route "
    "SealedSecret Secret ServiceMonitor";

bool makes_no_pods(std::string_view group, std::string_view kind) {
  static const std::vector<std::string_view> lines = split(kinds_without_pods(), '\n');
  return is_listed(kind, kQuietKinds) || std::ranges::any_of(lines, [&](std::string_view line) {
           const std::string_view first = line.substr(0, line.find(' '));
           return !group.empty() && first == group && (first == line || is_listed(kind, line));
         });
}

}  // namespace

std::optional<NotJudged> unknown_kind(const InputObject& input, std::string_view default_namespace) {
  const std::string_view group = group_of(input.api_version);
  const std::string subject =
      fmt::format("{}/{}/{}", input.kind, input.ns.empty() ? default_namespace : input.ns, input.name);
  // See unserved_version().
  if (is_built_in_group(group) && find_built_in(input.api_version, input.kind) == nullptr)
    return std::nullopt;
  if (makes_no_pods(group, input.kind)) return std::nullopt;
  const bool is_custom = group.find('.') != std::string_view::npos;
  return NotJudged{subject, is_custom
                                ? "a custom resource that may make pods"
                                : fmt::format("berth knows no kind {} in {}", input.kind, input.api_version)};
}

std::optional<NotJudged> unserved_version(const Manifest& manifest, const ClusterRelease& release) {
  const Object& object = *manifest.object;
  const std::string& version = manifest.target->api_version;
  if (manifest.refusal || service_of(version, kind_name(object), release.followed()) == ApiService::Served)
    return std::nullopt;
  const std::string name = "Kubernetes " + release.followed().text();
  if (object.kind == Kind::Other) {
    if (!is_built_in_group(group_of(version))) return std::nullopt;
    return NotJudged{subject_of(object),
                     fmt::format("{} does not serve {} in {}", name, kind_name(object), version)};
  }
  const KindInfo& kind = info(object.kind);
  if (kind.group().ends_with(".openshift.io")) return std::nullopt;
  if (!is_built_in_group(kind.group())) {
    if (version == kind.api_version) return std::nullopt;
    return NotJudged{subject_of(object), fmt::format(R"(its apiVersion is "{}"; it was judged as {})",
                                                     version, kind.api_version)};
  }
  return NotJudged{subject_of(object),
                   version == kind.api_version
                       ? fmt::format("{} does not serve {}", name, version)
                       : fmt::format(R"(its apiVersion is "{}", where {} serves {}; it was judged as that)",
                                     version, name, kind.api_version)};
}

std::vector<NotJudged> unjudged_parts(const InputObject& input) {
  std::vector<NotJudged> parts;
  const KindInfo& kind = info(input.object->kind);
  if (controller_type(kind.kind) != ControllerType::DeploymentConfig) return parts;
  for (const Value parameters : input.tree["spec"]["strategy"]) {
    for (const Value hook : parameters) {
      if (!hook["execNewPod"].is_null())
        parts.push_back(
            {subject_of(*input.object), fmt::format("its {} hook runs a pod of its own", hook.key())});
    }
  }
  return parts;
}

std::vector<NotJudged> gaps_in(const Dump& dump, const ClusterSnapshot& snapshot) {
  const std::string subject(dump.name());
  const std::string count = counted(dump.namespaces, "namespace");
  // Every cluster has more namespaces than kube-system and the current one.
  const std::string reach =
      dump.form == Dump::Form::MustGather
          ? fmt::format(
                "it has the pods of only {}, and by default none of users' own, so nodes may look "
                "emptier than they are",
                count)
      : dump.namespaces <= 2 && dump.form != Dump::Form::SupportBundle && dump.form != Dump::Form::Sonobuoy
          ? fmt::format(
                "it was taken without -A, and has the pods of only {}, so nodes may look emptier than "
                "they are",
                count)
          : fmt::format(
                "it has the pods of {}; if the cluster has more, nodes may look emptier than they are",
                count);
  std::vector<NotJudged> gaps;
  if (!dump.has_all_pods) gaps.push_back({subject, reach});
  if (dump.form == Dump::Form::OneNamespace) return gaps;
  std::vector<std::string> plurals;
  for (const KindInfo& each : all_kinds()) {
    if (each.served == KindInfo::Served::Always && !snapshot.accounts_for(each.kind))
      plurals.emplace_back(each.plural);
  }
  if (!plurals.empty())
    gaps.push_back(
        {subject, fmt::format("it lacks these, and berth judged without them: {}", join(plurals, ", "))});
  return gaps;
}

void note_extenders(std::vector<NotJudged>& all, std::span<const ExtenderSettings> extenders,
                    const Object& object) {
  for (const ExtenderSettings& extender : extenders) {
    const PodSpec& spec = object.kind == Kind::Pod ? *static_cast<const Pod&>(object).spec
                                                   : *static_cast<const WorkloadResource&>(object).pod.spec;
    if (!extender.decides() || !extender.manages(spec)) continue;
    const NotJudged item{subject_of(object), "the extender " + extender.name() +
                                                 " may overrule this answer, and only berth run calls it"};
    // The pod sets of one resource follow each other.
    if (all.empty() || all.back() != item) all.push_back(item);
  }
}

}  // namespace berth::load
