#include "live/sim/device_model.h"

#include <fmt/core.h>

#include "base/json_writer.h"
#include "live/sim/api_server.h"

namespace berth::sim {
namespace {

std::string render(const ClaimModel& claim) {
  JsonWriter status;
  status.open_map()
      .key("allocation")
      .raw(claim.allocation.empty() ? "null" : claim.allocation)
      .key("reservedFor")
      .open_list();
  for (const auto& [uid, name] : claim.reserved_for)
    status.open_map().field("resource", "pods").field("name", name).field("uid", uid).close_map();
  return fmt::format(
      R"({{"metadata":{{"name":"{0}","uid":"uid-of-{0}","resourceVersion":"{1}","finalizers":[{2}],"annotations":{3}}},)"
      R"("spec":{{"devices":{{"requests":[{{"name":"gpu","exactly":{{"deviceClassName":"gpu","count":{4}}}}}]}}}},)"
      R"("status":{5}}})",
      claim.name, claim.version, claim.has_finalizer ? R"("resource.kubernetes.io/delete-protection")" : "",
      claim.annotations, claim.count, status.close_list().close_map().take());
}

void clear_allocation(ClaimModel& claim) {
  claim.allocation.clear();
  claim.devices.clear();
  claim.node.clear();
  claim.reserved_for.clear();
}

}  // namespace

void DeviceModel::publish(const std::string& pool, int devices) {
  if (pools_.empty()) {
    host_.record(Kind::DeviceClass, "gpu",
                 fmt::format(R"({{"metadata":{{"name":"gpu","resourceVersion":"{}"}}}})", ++host_.version));
  }
  pools_[pool] = devices;
  JsonWriter spec;
  spec.open_map()
      .field("driver", "d")
      .key("pool")
      .open_map()
      .field("name", pool)
      .field("resourceSliceCount", 1)
      .close_map();
  pool == kNetwork ? spec.field("allNodes", true) : spec.field("nodeName", pool);
  spec.key("devices").open_list();
  for (int index = 0; index < devices; ++index)
    spec.open_map().field("name", fmt::format("gpu-{}", index)).close_map();
  host_.record(Kind::ResourceSlice, pool,
               fmt::format(R"({{"metadata":{{"name":"{}","resourceVersion":"{}"}},"spec":{}}})", pool,
                           ++host_.version, spec.close_list().close_map().take()));
}

void DeviceModel::put(ClaimModel claim) {
  claim.version = ++host_.version;
  claims_[claim.name] = claim;
  host_.record(Kind::ResourceClaim, claim.name, render(claim));
}

Reply DeviceModel::patch(const std::string& name, Value body) {
  ClaimModel claim = claims_.at(name);
  const Value metadata = body["metadata"];
  if (!metadata["resourceVersion"].is_null() &&
      metadata["resourceVersion"].text() != std::to_string(claim.version))
    return status_reply(409, "the object has been modified");
  claim.has_finalizer = claim.has_finalizer || metadata["finalizers"].is_list();
  if (metadata["annotations"].is_map())
    claim.annotations = JsonWriter().value(metadata["annotations"]).take();
  for (const Value member : body["status"]) {
    if (member.key() == "allocation") member.is_null() ? clear_allocation(claim) : allocate(claim, member);
  }
  for (const Value consumer : body["status"]["reservedFor"]) {
    const std::string uid(consumer["uid"].text());
    if (consumer["$patch"].text() == "delete") {
      claim.reserved_for.erase(uid);
    } else {
      claim.reserved_for[uid] = consumer["name"].text();
    }
  }
  if (claim.allocation.empty() && !claim.reserved_for.empty())
    return status_reply(422, "it is not allocated");
  check_users(claim);
  if (render(claim) != render(claims_.at(name))) put(claim);
  return {200, render(claims_.at(name))};
}

void DeviceModel::allocate(ClaimModel& claim, Value allocation) {
  std::vector<std::string>& violations = host_.violations;
  if (!claim.allocation.empty()) violations.push_back(claim.name + " was allocated again");
  if (!claim.has_finalizer) violations.push_back(claim.name + " was allocated before it had the finalizer");
  claim.allocation = JsonWriter().value(allocation).take();
  for (const Value result : allocation["devices"]["results"]) {
    const std::string device = fmt::format("{}/{}", result["pool"].text(), result["device"].text());
    for (const auto& [name, other] : claims_) {
      if (other.devices.contains(device))
        violations.push_back(fmt::format("{} is given twice, to {} and {}", device, name, claim.name));
    }
    claim.devices.insert(device);
    if (result["pool"].text() != kNetwork) claim.node = result["pool"].text();
  }
  if (std::ssize(claim.devices) != claim.count)
    violations.push_back(claim.name + " got the wrong number of devices");
}

void DeviceModel::check_users(const ClaimModel& claim) {
  for (const auto& [name, pod] : host_.pods) {
    if (pod.claim == claim.name && !pod.node.empty() && !claim.reserved_for.contains(pod.uid))
      host_.violations.push_back(fmt::format("{} runs, and lost {}", name, claim.name));
  }
}

void DeviceModel::run_controller() {
  for (auto [name, claim] : std::map(claims_)) {
    const auto has_gone = [this](const auto& consumer) {
      return !host_.pods.contains(consumer.second) || host_.pods.at(consumer.second).uid != consumer.first;
    };
    if (std::erase_if(claim.reserved_for, has_gone) == 0) continue;
    if (claim.reserved_for.empty()) {
      clear_allocation(claim);
      claim.has_finalizer = false;
    }
    put(claim);
  }
}

std::string DeviceModel::conflict(const PodModel& pod, const std::string& node) const {
  if (pod.claim.empty()) return {};
  const ClaimModel& claim = claims_.at(pod.claim);
  if (!claim.reserved_for.contains(pod.uid))
    return fmt::format("{} is not reserved for {}", claim.name, pod.name);
  return claim.node.empty() || claim.node == node
             ? ""
             : fmt::format("{} cannot reach its devices from {}", pod.name, node);
}

bool DeviceModel::could_serve(const PodModel& pod, const std::string& node) const {
  if (pod.claim.empty()) return true;
  ClaimModel claim = claims_.at(pod.claim);
  if (!claim.allocation.empty() && (claim.node.empty() || claim.node == node)) return true;
  claim.reserved_for.erase(pod.uid);
  return claim.reserved_for.empty() && free_in(node) + free_in(std::string(kNetwork)) >= claim.count;
}

int DeviceModel::free_in(const std::string& pool) const {
  int free = pools_.contains(pool) ? pools_.at(pool) : 0;
  for (const auto& [name, claim] : claims_) {
    for (const std::string& device : claim.devices) free -= device.starts_with(pool + "/") ? 1 : 0;
  }
  return free;
}

}  // namespace berth::sim
