#include "admission/policies/created_form.h"

#include "admission/new_pod.h"
#include "api/core/pod_requests.h"
#include "api/decode/decode.h"

namespace berth::admission {
namespace {

constexpr std::string_view kMadeUpUid = "00000000-0000-4000-8000-000000000000";

void start_pod_status(Editable& pod) {
  constexpr auto kClasses = std::to_array<std::string_view>({"BestEffort", "Burstable", "Guaranteed"});
  const QosClass qos = qos_class(*as<Pod>(decode_object(Kind::Pod, pod.document()->root()).object)->spec);
  pod.set("status",
          Editable::map({{"phase", "Pending"}, {"qosClass", kClasses.at(static_cast<size_t>(qos))}}));
}

void allocate_addresses(Editable& spec) {
  constexpr int kFirstNodePort = 30000;
  const std::string type(spec["type"].text());
  if (type == "ExternalName") return;
  spec.fill_in("clusterIP", "10.96.0.2");
  spec.fill_in("clusterIPs", Editable::list({spec["clusterIP"]}));
  spec.fill_in("ipFamilies", Editable::list({"IPv4"}));
  spec.fill_in("ipFamilyPolicy", "SingleStack");
  if (type == "ClusterIP" || spec["allocateLoadBalancerNodePorts"].text() == "false" ||
      !spec["ports"].is_list())
    return;
  for (Editable& port : spec.at("ports").children()) port.fill_in("nodePort", kFirstNodePort);
}

void select_job_pods(Editable& job) {
  const Editable name = job["metadata"]["name"];
  Editable& spec = job.at("spec");
  if (spec["manualSelector"].text() == "true") return;
  spec.at("selector").at("matchLabels").fill_in("batch.kubernetes.io/controller-uid", kMadeUpUid);
  Editable& labels = spec.at("template").at("metadata").at("labels");
  for (const std::string prefix : {"", "batch.kubernetes.io/"}) {
    labels.fill_in(prefix + "controller-uid", kMadeUpUid);
    labels.fill_in(prefix + "job-name", name);
  }
}

}  // namespace

Editable created_form(Editable object) {
  const std::string kind =
      std::string(object["apiVersion"].text()) + " " + std::string(object["kind"].text());
  const bool has_generation = kind == "v1 Pod" || (!kind.starts_with("v1 ") && !object["spec"].is_null());
  Editable& metadata = object.at("metadata");
  metadata.fill_in("name", generated_name(metadata["generateName"].text(), 0));
  metadata.fill_in("uid", kMadeUpUid);
  metadata.fill_in("creationTimestamp", "2030-01-01T00:00:00Z");
  if (has_generation) metadata.fill_in("generation", 1);
  if (kind == "v1 Pod") start_pod_status(object);
  if (kind == "v1 Service") allocate_addresses(object.at("spec"));
  if (kind == "v1 Namespace") object.at("spec").fill_in("finalizers", Editable::list({"kubernetes"}));
  if (kind == "batch/v1 Job") select_job_pods(object);
  return object;
}

}  // namespace berth::admission
