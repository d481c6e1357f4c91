#include "admission/device_claims.h"

#include "admission/faults.h"
#include "base/format.h"

namespace berth::admission {
namespace {

constexpr std::string_view kAdminAccessLabel = "resource.kubernetes.io/admin-access";

// A namespace that the input lacks is not judged.
void check_admin_access(Faults& faults, const Cluster& cluster, const Object& object,
                        const DeviceClaim& claim) {
  const auto* ns = cluster.objects().find<Namespace>({{}, object.meta.ns});
  if (ns == nullptr || ns->meta.labels->get(kAdminAccessLabel) == "true") return;
  const auto admin = std::ranges::find_if(
      claim.requests, [](const DeviceRequest& each) { return each.alternatives.front().admin_access; });
  if (admin == claim.requests.end()) return;
  faults.add(
      fmt::format("spec.devices.requests[{}].adminAccess: Forbidden: admin access to devices requires the "
                  "`{}: true` label on "
                  "the containing namespace",
                  admin - claim.requests.begin(), kAdminAccessLabel));
}

// A snapshot keeps no opaque parameters, and an old one no spec at all.
bool asks_for_other_devices(const DeviceClaim& claim, const DeviceClaim& stored) {
  return !stored.requests.empty() &&
         (claim.requests != stored.requests || claim.constraints != stored.constraints);
}

}  // namespace

std::optional<Refusal> check_device_claim(const Cluster& cluster, const Object& object,
                                          const Object* stored) {
  const Interned<DeviceClaim>* claim = device_claim_of(object);
  if (claim == nullptr) return std::nullopt;
  Faults faults;
  const bool is_update =
      stored != nullptr && (object.meta.uid.empty() || object.meta.uid == stored->meta.uid);
  if (!is_update) {
    check_admin_access(faults, cluster, object, **claim);
  } else if (asks_for_other_devices(**claim, **device_claim_of(*stored))) {
    faults.invalid("spec", "{...}", "field is immutable");
    faults.explain(fmt::format("delete the {} first, or give this one a new name", info(object.kind).name));
  }
  return faults.as_invalid(object.kind, object.meta.name.view());
}

}  // namespace berth::admission
