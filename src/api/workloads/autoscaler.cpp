#include "api/workloads/autoscaler.h"

#include "api/decode/fields.h"

namespace berth::api {

void describe(Fields& f, HorizontalPodAutoscaler& autoscaler) {
  f.in("spec", 0, [&](Fields& spec) {
    spec.in("scaleTargetRef", 0, [&](Fields& target) {
      target("apiVersion", autoscaler.target.api_version);
      target("kind", autoscaler.target.kind);
      target("name", autoscaler.target.name);
    });
    spec("minReplicas", autoscaler.min_replicas);
    spec("maxReplicas", autoscaler.max_replicas);
  });
}

}  // namespace berth::api
