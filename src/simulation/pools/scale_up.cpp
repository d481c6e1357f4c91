#include "simulation/pools/scale_up.h"

namespace berth::simulation {
namespace {

Replicas all_waiting(SimulatedApiServer& api_server) {
  api_server.retry_all();
  return api_server.take_untried();
}

std::vector<PodPtr> pods_of(const Replicas& replicas) {
  std::vector<PodPtr> pods;
  pods.reserve(replicas.size());
  for (const ReplicaPtr& replica : replicas) pods.push_back(replica->pod);
  return pods;
}

}  // namespace

bool scale_up(SimulatedApiServer& api_server, Autoscaler& autoscaler) {
  if (!autoscaler.may_grow()) return false;
  if (!autoscaler.grow(pods_of(all_waiting(api_server)))) return false;
  api_server.retry_all();
  return true;
}

bool judge_by_pools(SimulatedApiServer& api_server, Autoscaler& autoscaler) {
  if (!autoscaler.has_pools()) return false;
  bool any = false;
  const Replicas waiting = all_waiting(api_server);
  autoscaler.judge_gangs(pods_of(waiting));
  for (const ReplicaPtr& replica : waiting) {
    replica->pools = autoscaler.judge(replica->pod);
    if (!replica->pools || replica->pools->unknown.empty()) continue;
    replica->state = Replica::State::Unjudged;
    any = true;
  }
  return any;
}

}  // namespace berth::simulation
