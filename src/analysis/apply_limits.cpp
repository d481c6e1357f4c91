#include "analysis/apply_limits.h"

#include "analysis/rollout.h"
#include "base/format.h"

namespace berth {
namespace {

constexpr int64_t kMostAppliedReplicas = 500'000;
constexpr size_t kMostContainers = 500;

int64_t written_replicas(const Workload& workload) {
  return std::max(std::min(workload.replicas.value_or(0), workload.job.completions.value_or(INT32_MAX)), 0);
}

}  // namespace

Result<> check_apply_limits(std::span<const Manifest> manifests) {
  int64_t total = 0;
  for (const Manifest& manifest : manifests) {
    if (!manifest.makes_pods()) continue;
    const Object& object = *manifest.object;
    const auto refuse = [&](const std::string& cause) {
      return fail(fmt::format("{}: {}", subject_of(object), cause), manifest.source);
    };
    const auto* workload = object.kind == Kind::Pod ? nullptr : static_cast<const Workload*>(&object);
    const PodSpec& spec = workload != nullptr ? *workload->pod.spec : *static_cast<const Pod&>(object).spec;
    if (spec.containers.size() + spec.init_containers.size() > kMostContainers)
      return refuse(fmt::format("it has more than {} containers", kMostContainers));
    const int64_t replicas = workload != nullptr ? written_replicas(*workload) : 0;
    if (replicas > kMostReplicas) {
      return refuse(fmt::format("it asks for {} pods, and the limit is {}, as for a whole Kubernetes cluster",
                                replicas, kMostReplicas));
    }
    total += replicas;
    if (total > kMostAppliedReplicas) {
      return refuse(fmt::format("with it, the workloads ask for more than {} pods; apply fewer at a time",
                                kMostAppliedReplicas));
    }
  }
  return {};
}

}  // namespace berth
