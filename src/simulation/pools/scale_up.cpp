#include "simulation/pools/scale_up.h"

namespace berth::simulation {
namespace {

Replicas all_waiting(SimulatedApiServer& api_server) {
  api_server.retry_all();
  return api_server.take_untried();
}

}  // namespace

bool scale_up(SimulatedApiServer& api_server, Autoscaler& autoscaler) {
  if (!autoscaler.may_grow()) return false;
  std::vector<PodPtr> pending;
  for (const ReplicaPtr& replica : all_waiting(api_server)) pending.push_back(replica->pod);
  if (!autoscaler.grow(pending)) return false;
  api_server.retry_all();
  return true;
}

bool judge_by_pools(SimulatedApiServer& api_server, Autoscaler& autoscaler) {
  if (!autoscaler.has_pools()) return false;
  bool any = false;
  for (const ReplicaPtr& replica : all_waiting(api_server)) {
    replica->pools = autoscaler.judge(replica->pod);
    if (!replica->pools || replica->pools->unknown.empty()) continue;
    replica->state = Replica::State::Unjudged;
    any = true;
  }
  return any;
}

}  // namespace berth::simulation
