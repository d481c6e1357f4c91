#include "analysis/mistakes.h"
#include "base/format.h"
#include "base/text.h"

namespace berth {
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

class Speller {
 public:
  explicit Speller(const Manifest& manifest) : manifest_(manifest) {}

  std::vector<Warning> take() {
    const std::string root =
        fmt::format("apiVersion kind metadata:Meta spec:{}Spec status", info(manifest_.object->kind).name);
    check(manifest_.document->root(), root, "");
    return std::move(found_);
  }

 private:
  void check(Value tree, std::string_view fields, const std::string& path) {
    int index = 0;
    for (const Value member : tree) {
      if (tree.is_list()) {
        check(member, fields, fmt::format("{}[{}]", path, index++));
      } else {
        check_member(member, fields, fmt::format("{}{}{}", path, path.empty() ? "" : ".", member.key()));
      }
    }
  }

  void check_member(Value member, std::string_view fields, const std::string& path) {
    std::vector<std::string_view> names;
    for (const std::string_view field : split(fields, ' ')) {
      const std::string_view name = names.emplace_back(field.substr(0, field.find(':')));
      if (name != member.key()) continue;
      if (name == field) return;
      return check(member, std::ranges::find(kTypes, field.substr(name.size() + 1), &Type::name)->fields,
                   path);
    }
    found_.push_back({"UnknownField",
                      subject_of(*manifest_.object),
                      fmt::format("unknown field {}{}", path, did_you_mean(member.key(), names)),
                      {manifest_.source.file, member.line() > 0 ? member.line() : manifest_.source.line}});
  }

  const Manifest& manifest_;
  std::vector<Warning> found_;
};

}  // namespace

std::vector<Warning> unknown_fields(const Manifest& manifest) { return Speller(manifest).take(); }

}  // namespace berth
