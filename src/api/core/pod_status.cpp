#include <array>

#include "api/core/pod.h"
#include "api/decode/fields.h"

namespace berth::api {
namespace {

void read_conditions(Fields& f, PodStatus& status) {
  bool resize_seen = false;
  f.each("conditions", 2, [&](Fields& item) {
    std::string type;
    item("type", 1, type);
    if (type == "Ready") {
      item.visit("status", 2, Fields::Shape::One,
                 [&status](const Field& field) { status.unready = field.string() != "True"; });
    }
    if (type != "PodScheduled" && type != "DisruptionTarget" && type != "PodResizePending") return;
    PodCondition condition;
    item("status", 2, condition.status);
    item("reason", 5, condition.reason);
    if (type == "PodScheduled") {
      item("message", 6, condition.message);
      if (condition.status == "True") item("lastTransitionTime", 4, status.scheduled_time);
      status.scheduled = Interned<PodCondition>(std::move(condition));
    } else if (type == "DisruptionTarget") {
      status.preempted = condition.status == "True" && condition.reason == "PreemptionByScheduler";
    } else if (!std::exchange(resize_seen, true)) {
      status.resize_infeasible = condition.reason == "Infeasible";
    }
  });
}

Interned<std::vector<ContainerStatus>> read_containers(Fields& f) {
  std::vector<ContainerStatus> containers;
  const auto read_one = [&containers](Fields& item, int allocated, int resources, bool is_named) {
    ContainerStatus status{.has_resources = false};
    item("allocatedResources", allocated, status.allocated);
    item.in("resources", resources, [&](Fields& actual) {
      status.has_resources = true;
      actual("requests", 2, status.requests);
    });
    if (!status.has_resources && status.allocated.empty()) return;
    if (is_named) item("name", 1, status.name);
    if (!is_named || !status.name.empty()) containers.push_back(std::move(status));
  };
  const auto read_container = [&read_one](Fields& item) { read_one(item, 10, 11, true); };
  f.each("containerStatuses", 8, read_container);
  f.each("initContainerStatuses", 10, read_container);
  read_one(f, 19, 20, false);
  return Interned<std::vector<ContainerStatus>>(std::move(containers));
}

}  // namespace

static std::span<const std::string_view> spellings(PodStatus::Phase /*unused*/) {
  static constexpr std::array<std::string_view, 5> kNames = {"Pending", "Running", "Succeeded", "Failed",
                                                             "Unknown"};
  return kNames;
}

static void describe(Fields& f, PodResourceClaim& claim) {
  f("name", 1, claim.name);
  f("resourceClaimName", 2, claim.claim_name);
}

static void read_pod_status(Fields& f, PodStatus& status) {
  f.visit("phase", 1, Fields::Shape::One, [&status](const Field& field) {
    status.phase = field.string() == "" ? PodStatus::Phase::Pending : PodStatus::Phase::Unknown;
    read(field, status.phase);
    status.has_phase = true;
  });
  f("startTime", 7, status.start_time);
  f("nominatedNodeName", 11, status.nominated_node);
  f("resourceClaimStatuses", 15, status.resource_claims);
  f.in("extendedResourceClaimStatus", 18,
       [&](Fields& claim) { claim("resourceClaimName", 2, status.extended_claim); });
  read_conditions(f, status);
  status.containers = read_containers(f);
}

// The API server checks little of a pod's status: any phase, amount or year passes. So a fault there costs
// only its field. A pod whose phase cannot be read has not finished, and keeps its room.
void describe(Fields& f, PodStatus& status) {
  Problems& problems = *f.self().problems;
  const size_t earlier = problems.found.size();
  const bool was_malformed = problems.malformed;
  read_pod_status(f, status);
  if (problems.found.size() == earlier) return;
  problems.of_pod_status = std::move(problems.found[earlier]);
  problems.found.resize(earlier);
  problems.malformed = was_malformed;
}

}  // namespace berth::api
