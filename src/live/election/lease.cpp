#include "live/election/lease.h"

#include <tuple>

#include "base/json_writer.h"
#include "client/server_json.h"

namespace berth::live {

Lease Lease::named(std::string_view ns, std::string_view name) {
  return {JsonWriter().open_map().field("namespace", ns).field("name", name).close_map().take()};
}

Result<Lease> Lease::decode(std::string_view json) {
  const Value root = parse_server_json(json).value_or(Value());
  if (root["metadata"]["resourceVersion"].text().empty()) return fail("the reply is not a Lease");
  const Value spec = root["spec"];
  return Lease{JsonWriter().value(root["metadata"]).take(),
               std::string(spec["holderIdentity"].text()),
               spec["leaseDurationSeconds"].integer().value_or(0),
               parse_time(spec["acquireTime"].text()),
               parse_time(spec["renewTime"].text()),
               spec["leaseTransitions"].integer().value_or(0)};
}

std::string Lease::encode() const {
  JsonWriter json;
  json.open_map().field("apiVersion", "coordination.k8s.io/v1").field("kind", "Lease");
  json.key("metadata").raw(metadata).key("spec").open_map().field("holderIdentity", holder);
  json.field("leaseDurationSeconds", duration_seconds).field("leaseTransitions", transitions);
  if (acquired) json.field("acquireTime", format_micro_time(*acquired));
  if (renewed) json.field("renewTime", format_micro_time(*renewed));
  return json.close_map().close_map().take();
}

bool Lease::has_record_of(const Lease& other) const {
  const auto record = [](const Lease& lease) {
    return std::tie(lease.holder, lease.duration_seconds, lease.acquired, lease.renewed, lease.transitions);
  };
  return record(*this) == record(other);
}

}  // namespace berth::live
