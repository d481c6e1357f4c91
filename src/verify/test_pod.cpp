#include "verify/test_pod.h"

#include "api/quantity.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "input/documents.h"
#include "verify/halt.h"
#include "verify/names.h"

namespace berth::verify {
namespace {

// After a crash, kubelets end the pods by themselves.
constexpr int kPodLifetimeSeconds = 900;

void write_members(JsonWriter& json, const std::string& yaml) {
  const Result<std::vector<Document>> documents = parse_documents(yaml, "a scenario");
  if (!documents) throw Halt{Halt::Kind::Impossible, documents.error().text()};
  for (const Document& document : *documents) {
    for (const Value member : document.root()) json.field(member.key(), member);
  }
}

void write_size(JsonWriter& json, std::string_view name, PodSize size) {
  json.key(name).open_map().field("cpu", Quantity::of_millis(size.cpu).text());
  json.field("memory", Quantity::of_units(size.memory, Quantity::Format::Binary).text()).close_map();
}

// Limits are always given with requests, or a LimitRange's default might fall below them.
void write_container(JsonWriter& json, std::string_view name, const TestPod& pod, const PodSetting& setting) {
  json.open_map().field("name", name).field("image", setting.image).field("imagePullPolicy", "IfNotPresent");
  json.key("securityContext").raw(R"({"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]}})");
  const PodSize size = at_least({pod.cpu, pod.memory}, setting.least);
  json.key("resources").open_map();
  if (pod.resources == TestPod::Resources::RequestsAndLimits) write_size(json, "requests", size);
  if (pod.resources != TestPod::Resources::None) write_size(json, "limits", at_least(pod.limits, size));
  write_members(json.close_map(), pod.container);
  json.close_map();
}

void write_containers(JsonWriter& json, const TestPod& pod, const PodSetting& setting) {
  write_container(json.key("containers").open_list(), "pause", pod, setting);
  json.close_list().key("initContainers").open_list();
  for (int number = 0; const auto& [cpu, sidecar] : pod.init) {
    const TestPod part{.cpu = cpu, .container = sidecar ? "restartPolicy: Always" : ""};
    write_container(json, fmt::format("init-{}", ++number), part, setting);
  }
  json.close_list();
}

void write_placement(JsonWriter& json, const TestPod& pod, const PodSetting& setting) {
  json.field("schedulerName", setting.scheduler_name);
  json.field("priorityClassName", setting.priority_class).field("priority", setting.priority);
  json.field("preemptionPolicy", pod.rank == PodRank::Preemptor ? "PreemptLowerPriority" : "Never");
  json.key("nodeSelector").open_map();
  if (!setting.arena.empty()) json.field(kArenaLabel, setting.arena);
  if (!pod.on.empty()) json.field(kSideLabel, pod.on);
  json.close_map();
  if (pod.spec.find("tolerations:") == std::string::npos)
    json.key("tolerations").raw(R"([{"operator":"Exists","effect":"PreferNoSchedule"}])");
}

}  // namespace

PodSize at_least(PodSize size, PodSize least) {
  return {std::max(size.cpu, least.cpu), std::max(size.memory, least.memory)};
}

std::string pod_manifest(const TestPod& pod, const PodSetting& setting) {
  JsonWriter json;
  json.open_map().field("apiVersion", "v1").field("kind", "Pod");
  json.key("metadata").open_map().field("name", setting.name);
  if (!pod.group.empty()) json.key("labels").open_map().field("group", pod.group).close_map();
  write_members(json, pod.metadata);
  json.close_map().key("spec").open_map();
  json.field("serviceAccountName", kVerifyPrefix).field("automountServiceAccountToken", false);
  json.field("terminationGracePeriodSeconds", 0).field("activeDeadlineSeconds", kPodLifetimeSeconds);
  json.key("securityContext").raw(R"({"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}})");
  write_containers(json, pod, setting);
  write_placement(json, pod, setting);
  write_members(json, pod.spec);
  return json.close_map().close_map().take();
}

std::string filled(std::string_view text, std::string_view value) {
  std::string result;
  for (const char each : text) each == '$' ? result += value : result += each;
  return result;
}

}  // namespace berth::verify
