#include "load/unknown_fields.h"
#include "admission/field_path.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::load {
namespace {

struct Type {
  std::string_view name;
  std::string_view fields;  // each NAME, or NAME:TYPE if what it holds is checked too
};

// The parts of Kubernetes 1.34's workloads in which a misspelling changes admission or placement.
constexpr auto kTypes = std::to_array<Type>({
    {"Meta",
     "annotations creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers generateName "
     "generation labels managedFields name namespace ownerReferences resourceVersion selfLink uid"},
    {"Template", "metadata:Meta spec:PodSpec"},
    {"DeploymentSpec",
     "minReadySeconds paused progressDeadlineSeconds replicas revisionHistoryLimit selector:Selector "
     "strategy:Strategy template:Template"},
    {"ReplicaSetSpec", "minReadySeconds replicas selector:Selector template:Template"},
    {"ReplicationControllerSpec", "minReadySeconds replicas selector template:Template"},
    {"StatefulSetSpec",
     "minReadySeconds ordinals persistentVolumeClaimRetentionPolicy podManagementPolicy replicas "
     "revisionHistoryLimit selector:Selector serviceName template:Template updateStrategy:Strategy "
     "volumeClaimTemplates:Claim"},
    {"DaemonSetSpec",
     "minReadySeconds revisionHistoryLimit selector:Selector template:Template updateStrategy:Strategy"},
    {"JobSpec",
     "activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions managedBy "
     "manualSelector maxFailedIndexes parallelism podFailurePolicy podReplacementPolicy selector:Selector "
     "successPolicy suspend template:Template ttlSecondsAfterFinished"},
    {"CronJobSpec",
     "concurrencyPolicy failedJobsHistoryLimit jobTemplate:JobTemplate schedule startingDeadlineSeconds "
     "successfulJobsHistoryLimit suspend timeZone"},
    {"JobTemplate", "metadata:Meta spec:JobSpec"},
    {"DeploymentConfigSpec",
     "minReadySeconds paused replicas revisionHistoryLimit selector strategy template:Template test "
     "triggers"},
    {"Strategy", "rollingUpdate:Rolling type"},
    {"Rolling", "maxSurge maxUnavailable partition"},
    {"Claim", "apiVersion kind metadata:Meta spec:ClaimSpec status"},
    {"ClaimSpec",
     "accessModes dataSource dataSourceRef resources:Resources selector:Selector storageClassName "
     "volumeAttributesClassName volumeMode volumeName"},
    {"PodSpec",
     "activeDeadlineSeconds affinity:Affinity automountServiceAccountToken containers:Container dnsConfig "
     "dnsPolicy enableServiceLinks ephemeralContainers hostAliases hostIPC hostNetwork hostPID hostUsers "
     "hostname hostnameOverride imagePullSecrets initContainers:Container nodeName nodeSelector os overhead "
     "preemptionPolicy priority priorityClassName readinessGates resourceClaims resources:Resources "
     "restartPolicy runtimeClassName schedulerName schedulingGates securityContext:PodSecurity "
     "serviceAccount serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain "
     "terminationGracePeriodSeconds tolerations:Toleration topologySpreadConstraints:Spread volumes"},
    {"Container",
     "args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports:Port readinessProbe "
     "resizePolicy resources:Resources restartPolicy restartPolicyRules securityContext:Security "
     "startupProbe stdin stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices "
     "volumeMounts workingDir"},
    {"Port", "containerPort hostIP hostPort name protocol"},
    {"Resources", "claims limits requests"},
    {"PodSecurity",
     "appArmorProfile fsGroup fsGroupChangePolicy runAsGroup runAsNonRoot runAsUser seLinuxChangePolicy "
     "seLinuxOptions seccompProfile supplementalGroups supplementalGroupsPolicy sysctls windowsOptions"},
    {"Security",
     "allowPrivilegeEscalation appArmorProfile capabilities privileged procMount readOnlyRootFilesystem "
     "runAsGroup runAsNonRoot runAsUser seLinuxOptions seccompProfile windowsOptions"},
    {"Toleration", "effect key operator tolerationSeconds value"},
    {"Spread",
     "labelSelector:Selector matchLabelKeys maxSkew minDomains nodeAffinityPolicy nodeTaintsPolicy "
     "topologyKey whenUnsatisfiable"},
    {"Affinity", "nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAffinity"},
    {"NodeAffinity",
     "preferredDuringSchedulingIgnoredDuringExecution:Preference "
     "requiredDuringSchedulingIgnoredDuringExecution:NodeSelector"},
    {"Preference", "preference:NodeTerm weight"},
    {"NodeSelector", "nodeSelectorTerms:NodeTerm"},
    {"NodeTerm", "matchExpressions:Requirement matchFields:Requirement"},
    {"PodAffinity",
     "preferredDuringSchedulingIgnoredDuringExecution:WeightedTerm "
     "requiredDuringSchedulingIgnoredDuringExecution:PodTerm"},
    {"WeightedTerm", "podAffinityTerm:PodTerm weight"},
    {"PodTerm",
     "labelSelector:Selector matchLabelKeys mismatchLabelKeys namespaceSelector:Selector namespaces "
     "topologyKey"},
    {"Selector", "matchExpressions:Requirement matchLabels"},
    {"Requirement", "key operator values"},
});

// A type's fields, each with the name of its own type if that is checked.
using Members = std::vector<std::pair<std::string_view, std::string_view>>;

Members members_in(std::string_view fields) {
  Members members;
  for (const std::string_view field : split(fields, ' ')) {
    const size_t colon = field.find(':');
    members.emplace_back(field.substr(0, colon),
                         colon == std::string_view::npos ? "" : field.substr(colon + 1));
  }
  return members;
}

const Members& members_of(std::string_view type) {
  static const auto by_type = [] {
    Map<std::string_view, Members> parsed;
    for (const Type& each : kTypes) parsed[each.name] = members_in(each.fields);
    return parsed;
  }();
  return by_type.at(type);
}

class Speller {
 public:
  explicit Speller(const Manifest& manifest) : manifest_(manifest) {}

  std::vector<Warning> take(Value root) {
    const std::string spec = std::string(info(manifest_.object->kind).name) + "Spec";
    const Members members = {
        {"apiVersion", ""}, {"kind", ""}, {"metadata", "Meta"}, {"spec", spec}, {"status", ""}};
    for (const Value member : root) check_member(member, members, member.key());
    return std::move(found_);
  }

 private:
  void check(Value tree, const Members& members, const FieldPath& path) {
    size_t index = 0;
    for (const Value member : tree) {
      if (tree.is_list()) {
        check(member, members, path[index++]);
      } else {
        check_member(member, members, path / member.key());
      }
    }
  }

  void check_member(Value member, const Members& members, const FieldPath& path) {
    const auto known = std::ranges::find(members, member.key(), &Members::value_type::first);
    if (known != members.end()) {
      if (!known->second.empty()) check(member, members_of(known->second), path);
      return;
    }
    std::vector<std::string_view> names;
    for (const auto& each : members) names.push_back(each.first);
    found_.push_back({"UnknownField",
                      subject_of(*manifest_.object),
                      fmt::format("unknown field {}{}", path.text(), did_you_mean(member.key(), names)),
                      {manifest_.source.file, member.line() > 0 ? member.line() : manifest_.source.line}});
  }

  const Manifest& manifest_;
  std::vector<Warning> found_;
};

}  // namespace

std::vector<Warning> unknown_fields(const Manifest& manifest, Value tree) {
  return Speller(manifest).take(tree);
}

}  // namespace berth::load
