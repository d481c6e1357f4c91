#include "api/devices/resource_claim.h"

#include "api/decode/fields.h"

namespace berth::api {

void describe(Fields& f, ResourceClaim& claim) {
  f.in("status", 0, [&](Fields& status) {
    status.in("allocation", 0, [&](Fields& allocation) {
      claim.allocated = true;
      allocation("nodeSelector", claim.node_selector);
    });
    status.each("reservedFor", 0,
                [&](Fields& consumer) { consumer("uid", claim.reserved_for.emplace_back()); });
  });
}

}  // namespace berth::api
