#include "verify/workspace.h"

#include "base/format.h"
#include "base/json_writer.h"
#include "client/wire.h"
#include "verify/halt.h"
#include "verify/mirror.h"
#include "verify/names.h"
#include "verify/node_room.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

// Admission refuses pods until its caches have a new class, and until a new quota has its status.
constexpr Duration kAdmissionLag = 2s;
constexpr Duration kAdmissionPause = 100ms;

std::string class_name(const VerifyPlan& plan, PodRank rank) {
  if (rank == PodRank::Ordinary) return std::string(kVerifyPrefix);
  return fmt::format("{}-{}", plan.ns, rank == PodRank::Victim ? "victim" : "preemptor");
}

int32_t priority_of(const VerifyPlan& plan, PodRank rank) {
  return rank == PodRank::Victim ? plan.priority - 1 : plan.priority;
}

// Leaves the object, its metadata and their labels open.
JsonWriter open_manifest(Kind kind, std::string_view name, const VerifyPlan& plan) {
  JsonWriter json;
  json.open_map().field("apiVersion", info(kind).api_version).field("kind", info(kind).name);
  json.key("metadata").open_map().field("name", name).key("labels").open_map().field(kRunLabel, plan.run);
  return json;
}

// Only the privileged level allows host ports. The annotation waives OpenShift's default node selector.
std::string namespace_manifest(const VerifyPlan& plan, bool waives_defaults) {
  JsonWriter json = open_manifest(Kind::Namespace, plan.ns.view(), plan);
  if (waives_defaults && plan.needs(VerifyScenario::Needs::HostPorts))
    json.field("pod-security.kubernetes.io/enforce", "privileged");
  json.close_map();
  if (waives_defaults) json.key("annotations").raw(R"({"openshift.io/node-selector":""})");
  return json.close_map().close_map().take();
}

Complaint danger_in(const Pod& pod, const TestPod& wanted, const PodSetting& setting) {
  const bool may_preempt = pod.spec->preemption_policy != PreemptionPolicy::Never;
  if (pod.priority() != setting.priority || (may_preempt && wanted.rank != PodRank::Preemptor))
    return "its priority or its preemptionPolicy";
  if (pod.spec->scheduler_name != setting.scheduler_name) return "its schedulerName";
  if (!pod.node_name.empty() || pod.spec->node_selector->get(kArenaLabel) != setting.arena)
    return "the nodes that it may go to";
  return std::nullopt;
}

}  // namespace

std::string class_manifest(const VerifyPlan& plan, PodRank rank) {
  JsonWriter json = open_manifest(Kind::PriorityClass, class_name(plan, rank), plan);
  json.close_map().close_map().field("value", priority_of(plan, rank));
  json.field("preemptionPolicy", rank == PodRank::Preemptor ? "PreemptLowerPriority" : "Never");
  return json.field("description", "Made by berth verify; berth verify --cleanup removes it")
      .close_map()
      .take();
}

// A service account of its own spares it the wait for the default one.
Workspace::Workspace(ApiSession& api, const VerifyPlan& plan) : api_(api), plan_(plan) {
  if (plan.needs(VerifyScenario::Needs::PriorityClasses)) {
    create(Kind::PriorityClass, class_manifest(plan, PodRank::Victim));
    create(Kind::PriorityClass, class_manifest(plan, PodRank::Preemptor));
  }
  create_namespace();
  create(Kind::ServiceAccount,
         open_manifest(Kind::ServiceAccount, kVerifyPrefix, plan).close_map().close_map().close_map().take());
}

// Where a policy forbids the waivers, only the scenarios that need them suffer.
void Workspace::create_namespace() {
  if (!api_.call(post_request(info(Kind::Namespace).path(), namespace_manifest(plan_, true))).ok())
    create(Kind::Namespace, namespace_manifest(plan_, false));
}

// Names are the run's own, so a conflict means that the reply to an earlier copy was lost.
void Workspace::create(Kind kind, std::string manifest) {
  const bool namespaced = info(kind).scope == KindInfo::Scope::Namespace;
  const Reply reply =
      api_.call(post_request(info(kind).path(namespaced ? plan_.ns.view() : ""), std::move(manifest)));
  if (!reply.ok() && reply.status != kStatusConflict)
    throw Halt{Halt::Kind::Impossible,
               fmt::format("cannot create a {}: {}", info(kind).name, reply.message())};
}

PodSize Workspace::read_least_size() {
  const Reply reply = api_.call({.path = info(Kind::LimitRange).path(plan_.ns.view())});
  least_ = kLeastPodSize;
  for (const Value range : tree_of(reply)["items"]) {
    for (const Value item : range["spec"]["limits"]) {
      const auto minimum = [&](const char* name) {
        return Quantity::parse(item["min"][name].text()).value_or(Quantity());
      };
      least_ = at_least({minimum("cpu").millis(), minimum("memory").units()}, least_);
    }
  }
  return least_;
}

PodPtr Workspace::try_pod(const TestPod& pod, const std::string& name, const std::string& arena) {
  return post_pod(pod, name, arena, true);
}

PodPtr Workspace::create_pod(const TestPod& pod, const std::string& name, const std::string& arena) {
  return post_pod(pod, name, arena, false);
}

PodPtr Workspace::post_pod(const TestPod& pod, const std::string& name, const std::string& arena,
                           bool dry_run) {
  const PodSetting setting{name,
                           arena,
                           plan_.options.profile.scheduler_name,
                           plan_.options.image,
                           class_name(plan_, pod.rank),
                           priority_of(plan_, pod.rank),
                           least_};
  const Request request = post_request(info(Kind::Pod).path(plan_.ns.view()) + (dry_run ? "?dryRun=All" : ""),
                                       pod_manifest(pod, setting));
  Reply reply = api_.call(request);
  for (const Instant end = api_.now() + kAdmissionLag;
       reply.status == kStatusForbidden && api_.now() < end;) {
    api_.pause(kAdmissionPause);
    reply = api_.call(request);
  }
  if (!reply.ok()) {
    // A reply was lost, or a LimitRange has just come.
    const bool may_pass = reply.status == kStatusConflict || read_least_size() != setting.least;
    throw Halt{may_pass ? Halt::Kind::Disturbed : Halt::Kind::Impossible,
               cannot("create a pod", reply).value().cause};
  }
  const Decoded decoded = decode_object(Kind::Pod, tree_of(reply));
  if (decoded.problem)
    throw Halt{Halt::Kind::Impossible, "cannot read a pod back: " + decoded.problem->cause};
  if (const Complaint danger = danger_in(*as<Pod>(decoded.object), pod, setting))
    throw Halt{Halt::Kind::Impossible, fmt::format("admission changes the pod {}: {}", name, *danger)};
  return as<Pod>(decoded.object);
}

void Workspace::remove_gates(const Symbol& name) {
  const Reply reply = api_.call(
      merge_patch_request(object_path(Kind::Pod, {plan_.ns, name}), R"({"spec":{"schedulingGates":null}})"));
  if (!reply.ok()) throw Halt{Halt::Kind::Disturbed, cannot("remove a pod's gate", reply).value().cause};
}

void Workspace::delete_pod(const Symbol& name) {
  const Reply reply = api_.call(delete_request(object_path(Kind::Pod, {plan_.ns, name})));
  if (!reply.ok() && reply.status != kStatusNotFound)
    throw Halt{Halt::Kind::Aborted, cannot("delete a pod", reply).value().cause};
}

void Workspace::delete_pods() {
  const Reply reply = api_.call(delete_request(info(Kind::Pod).path(plan_.ns.view())));
  if (!reply.ok()) throw Halt{Halt::Kind::Aborted, cannot("delete the run's pods", reply).value().cause};
}

// No container need start, so it does not matter if the nodes lack the handler.
std::string Workspace::create_runtime_class(int64_t cpu_overhead) {
  std::string name = fmt::format("{}-{}", plan_.ns, ++runtime_classes_);
  JsonWriter json = open_manifest(Kind::RuntimeClass, name, plan_);
  json.close_map().close_map().field("handler", "runc").key("overhead").open_map().key("podFixed").open_map();
  json.field("cpu", Quantity::of_millis(cpu_overhead).text());
  create(Kind::RuntimeClass, json.close_map().close_map().close_map().take());
  return name;
}

std::optional<GangName> Workspace::create_pod_group(const std::string& name, int minimum) {
  for (const Kind kind : {Kind::CoschedulingPodGroup, Kind::VolcanoPodGroup, Kind::PodGroup}) {
    JsonWriter json = open_manifest(kind, name, plan_);
    json.close_map().close_map().key("spec");
    json.raw(kind == Kind::PodGroup
                 ? fmt::format(R"({{"schedulingPolicy":{{"gang":{{"minCount":{}}}}}}})", minimum)
                 : fmt::format(R"({{"minMember":{}}})", minimum));
    const Reply reply = api_.call(post_request(info(kind).path(plan_.ns.view()), json.close_map().take()));
    if (reply.ok() || reply.status == kStatusConflict) return GangName{Symbol(name), kind};
    if (reply.status != kStatusNotFound)
      throw Halt{Halt::Kind::Impossible, cannot("create a PodGroup", reply).value().cause};
  }
  return std::nullopt;
}

std::vector<EventRecord> Workspace::read_events() {
  const Reply reply = api_.call({.path = fmt::format("/api/v1/namespaces/{}/events", plan_.ns)});
  std::vector<EventRecord> events;
  for (const Value event : tree_of(reply)["items"]) {
    events.push_back({std::string(event["involvedObject"]["name"].text()),
                      std::string(event["reason"].text()), std::string(event["message"].text())});
  }
  return events;
}

}  // namespace berth::verify
