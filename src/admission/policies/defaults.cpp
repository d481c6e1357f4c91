#include "admission/policies/defaults.h"

#include <map>

#include "api/core/pod_defaults.h"
#include "base/base64.h"

namespace berth::admission {
namespace {

struct FieldDefault {
  std::string_view field;
  Editable value;
  // If given, it holds only where this other field, with its own default, has this text.
  std::string_view where;
  std::string_view is;
};

using FieldDefaults = std::map<std::string_view, std::vector<FieldDefault>>;

FieldDefaults pod_field_defaults() {
  const std::vector<FieldDefault> container = {{"terminationMessagePath", "/dev/termination-log"},
                                               {"terminationMessagePolicy", "File"}};
  const std::vector<FieldDefault> files = {{"defaultMode", 0644}};
  return {
      {"core.v1.PodSpec",
       {{"dnsPolicy", "ClusterFirst"},
        {"restartPolicy", "Always"},
        {"schedulerName", kDefaultScheduler},
        {"securityContext", Editable::map()},
        {"terminationGracePeriodSeconds", 30}}},
      {"core.v1.Container", container},
      {"core.v1.ContainerPort", {{"protocol", "TCP"}}},
      {"core.v1.Probe",
       {{"timeoutSeconds", 1}, {"periodSeconds", 10}, {"successThreshold", 1}, {"failureThreshold", 3}}},
      {"core.v1.HTTPGetAction", {{"path", "/"}, {"scheme", "HTTP"}}},
      {"core.v1.GRPCAction", {{"service", ""}}},
      {"core.v1.ObjectFieldSelector", {{"apiVersion", "v1"}}},
      {"core.v1.ConfigMapVolumeSource", files},
      {"core.v1.SecretVolumeSource", files},
      {"core.v1.DownwardAPIVolumeSource", files},
      {"core.v1.ProjectedVolumeSource", files},
      {"core.v1.ServiceAccountTokenProjection", {{"expirationSeconds", 3600}}},
      {"core.v1.HostPathVolumeSource", {{"type", ""}}},
      {"core.v1.ISCSIVolumeSource", {{"iscsiInterface", "default"}}},
      {"core.v1.RBDVolumeSource", {{"pool", "rbd"}, {"user", "admin"}, {"keyring", "/etc/ceph/keyring"}}},
      {"core.v1.AzureDiskVolumeSource",
       {{"cachingMode", "ReadWrite"}, {"fsType", "ext4"}, {"kind", "Shared"}, {"readOnly", false}}},
  };
}

FieldDefaults workload_field_defaults() {
  const std::vector<FieldDefault> strategy = {{"type", "RollingUpdate"},
                                              {"rollingUpdate", Editable::map(), "type", "RollingUpdate"}};
  return {
      {"core.v1.ReplicationControllerSpec", {{"replicas", 1}}},
      {"apps.v1.ReplicaSetSpec", {{"replicas", 1}}},
      {"apps.v1.DeploymentSpec",
       {{"replicas", 1}, {"revisionHistoryLimit", 10}, {"progressDeadlineSeconds", 600}}},
      {"apps.v1.DeploymentStrategy", strategy},
      {"apps.v1.RollingUpdateDeployment", {{"maxSurge", "25%"}, {"maxUnavailable", "25%"}}},
      {"apps.v1.DaemonSetSpec", {{"revisionHistoryLimit", 10}}},
      {"apps.v1.DaemonSetUpdateStrategy", strategy},
      {"apps.v1.RollingUpdateDaemonSet", {{"maxSurge", 0}, {"maxUnavailable", 1}}},
      {"apps.v1.StatefulSetSpec",
       {{"replicas", 1},
        {"revisionHistoryLimit", 10},
        {"podManagementPolicy", "OrderedReady"},
        {"persistentVolumeClaimRetentionPolicy", Editable::map()}}},
      // Only one that names no type gets its parameters.
      {"apps.v1.StatefulSetUpdateStrategy",
       {{"rollingUpdate", Editable::map(), "type", ""}, {"type", "RollingUpdate"}}},
      {"apps.v1.RollingUpdateStatefulSetStrategy", {{"partition", 0}}},
      {"apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy",
       {{"whenDeleted", "Retain"}, {"whenScaled", "Retain"}}},
      {"batch.v1.CronJobSpec",
       {{"concurrencyPolicy", "Allow"},
        {"suspend", false},
        {"successfulJobsHistoryLimit", 3},
        {"failedJobsHistoryLimit", 1}}},
      {"batch.v1.PodFailurePolicyOnPodConditionsPattern", {{"status", "True"}}},
      {"autoscaling.v1.HorizontalPodAutoscalerSpec", {{"minReplicas", 1}}},
      {"autoscaling.v2.HorizontalPodAutoscalerSpec", {{"minReplicas", 1}}},
  };
}

FieldDefaults other_field_defaults() {
  constexpr std::string_view kRbac = "rbac.authorization.k8s.io";
  return {
      {"core.v1.ServiceSpec",
       {{"type", "ClusterIP"},
        {"sessionAffinity", "None"},
        {"internalTrafficPolicy", "Cluster", "type", "ClusterIP"},
        {"internalTrafficPolicy", "Cluster", "type", "NodePort"},
        {"internalTrafficPolicy", "Cluster", "type", "LoadBalancer"},
        {"externalTrafficPolicy", "Cluster", "type", "NodePort"},
        {"externalTrafficPolicy", "Cluster", "type", "LoadBalancer"},
        {"allocateLoadBalancerNodePorts", true, "type", "LoadBalancer"}}},
      {"core.v1.ServicePort", {{"protocol", "TCP"}}},
      {"core.v1.Secret", {{"type", "Opaque"}}},
      {"core.v1.NamespaceStatus", {{"phase", "Active"}}},
      {"core.v1.PersistentVolumeClaim", {{"apiVersion", "v1"}, {"kind", "PersistentVolumeClaim"}}},
      {"core.v1.PersistentVolumeClaimSpec", {{"volumeMode", "Filesystem"}}},
      {"core.v1.PersistentVolumeClaimStatus", {{"phase", "Pending"}}},
      {"core.v1.PersistentVolumeSpec",
       {{"volumeMode", "Filesystem"}, {"persistentVolumeReclaimPolicy", "Retain"}}},
      {"networking.v1.NetworkPolicyPort", {{"protocol", "TCP"}}},
      {"rbac.v1.RoleRef", {{"apiGroup", kRbac}}},
      {"rbac.v1.Subject", {{"apiGroup", kRbac, "kind", "User"}, {"apiGroup", kRbac, "kind", "Group"}}},
      {"scheduling.v1.PriorityClass", {{"preemptionPolicy", "PreemptLowerPriority"}}},
      {"storage.v1.StorageClass", {{"reclaimPolicy", "Delete"}, {"volumeBindingMode", "Immediate"}}},
  };
}

void copy_default(Editable& value, std::string_view to, std::string_view from) {
  if (!value[from].is_null()) value.fill_in(to, value[from]);
}

// A CronJob's template gets none of these.
void fill_in_job(Editable& job) {
  Editable& spec = job.at("spec");
  if (spec["parallelism"].is_null()) spec.fill_in("completions", 1);
  spec.fill_in("parallelism", 1);
  spec.fill_in("backoffLimit", spec["backoffLimitPerIndex"].is_null() ? 6 : INT32_MAX);
  spec.fill_in("completionMode", "NonIndexed");
  spec.fill_in("suspend", false);
  spec.fill_in("manualSelector", false);
  spec.fill_in("podReplacementPolicy", spec["podFailurePolicy"].is_null() ? "TerminatingOrFailed" : "Failed");
}

void inherit_labels(Editable& workload) {
  Editable labels = workload["spec"]["template"]["metadata"]["labels"];
  if (!labels.is_null() && workload["metadata"]["labels"].children().empty())
    workload.at("metadata").set("labels", std::move(labels));
}

void fill_in_secret(Editable& secret) {
  const Editable plain = secret["stringData"];
  for (const Editable& each : plain.children()) secret.at("data").set(each.key(), encode_base64(each.text()));
  secret.erase("stringData");
}

// Those that follow from other fields.
void fill_in_derived(Editable& value, std::string_view type) {
  if (type == "core.v1.Container")
    value.fill_in("imagePullPolicy", default_pull_policy(value["image"].text()));
  if (type == "core.v1.Volume" && value.children().size() == 1) value.fill_in("emptyDir", Editable::map());
  if (type == "core.v1.Pod") value.at("spec").fill_in("enableServiceLinks", true);
  if (type == "core.v1.PodSpec") {
    copy_default(value, "serviceAccountName", "serviceAccount");
    copy_default(value, "serviceAccount", "serviceAccountName");
  }
  if (type == "core.v1.ServicePort") copy_default(value, "targetPort", "port");
  if (type == "core.v1.Secret") fill_in_secret(value);
  if (type == "core.v1.Namespace") {
    Editable name = value["metadata"]["name"];
    value.at("metadata").at("labels").set("kubernetes.io/metadata.name", std::move(name));
  }
  if (type == "batch.v1.Job") fill_in_job(value);
  if (type == "batch.v1.Job" || type == "core.v1.ReplicationController") inherit_labels(value);
  if (type == "networking.v1.NetworkPolicySpec") {
    value.fill_in("policyTypes", value["egress"].is_null() ? Editable::list({"Ingress"})
                                                           : Editable::list({"Ingress", "Egress"}));
  }
}

}  // namespace

void fill_in_defaults(Editable& value, std::string_view type) {
  static const FieldDefaults defaults = [] {
    FieldDefaults all = pod_field_defaults();
    all.merge(workload_field_defaults());
    all.merge(other_field_defaults());
    return all;
  }();
  if (const auto found = defaults.find(type); found != defaults.end()) {
    for (const FieldDefault& each : found->second) {
      if (each.where.empty() || value[each.where].text() == each.is) value.fill_in(each.field, each.value);
    }
  }
  fill_in_derived(value, type);
}

}  // namespace berth::admission
