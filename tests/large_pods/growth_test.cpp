// The work of a command must follow the size of its input. It is counted in allocations, their bytes, and the
// steps of the cluster's WorkMeter, which are the same in every run.
#include "analysis/audit/audit.h"
#include "analysis/check/check.h"
#include "analysis/explain/explain.h"
#include "analysis/what_if/what_if.h"
#include "base/format.h"
#include "large_pods/allocations.h"
#include "offline/offline.h"
#include "simulation/admitted_pods.h"
#include "support/devices_yaml.h"
#include "support/storage_yaml.h"

namespace berth {
namespace {

struct GrowingInput {
  std::string cluster;
  std::string applied;
};

using Command = void (*)(Offline&);

void expect_linear(FunctionRef<GrowingInput(int)> make, Command command) {
  constexpr int kSmall = 30;
  constexpr int kTimes = 6;
  const auto counts_at = [&](int size) {
    const GrowingInput input = make(size);
    Offline offline(input.cluster, input.applied);
    const uint64_t before = offline.snapshot.cluster().work().steps();
    allocations() = {};
    command(offline);
    const auto steps = static_cast<int64_t>(offline.snapshot.cluster().work().steps() - before);
    return std::array{allocations().calls, allocations().peak, steps + 100};
  };
  const std::array small = counts_at(kSmall);
  const std::array large = counts_at(kSmall * kTimes);
  EXPECT_LE(large[0], small[0] * kTimes * 3 / 2) << "allocations";
  EXPECT_LE(large[1], small[1] * kTimes * 2) << "bytes at the peak";
  EXPECT_LE(large[2], small[2] * kTimes * 3 / 2) << "steps";
}

std::string each_of(int count, FunctionRef<std::string(int)> make) {
  std::string all;
  for (int i = 0; i < count; ++i) all += make(i);
  return all;
}

std::string numbered(std::string_view stem, int number) { return fmt::format("{}-{}", stem, number); }

std::string zoned_nodes(int count) {
  return each_of(count, [](int i) {
    return node_yaml(numbered("node", i), {.labels = fmt::format("zone: z{}", i % 3)});
  });
}

std::vector<std::string> homes(int first, int count, int nodes) {
  std::vector<std::string> names;
  names.reserve(count);
  for (int i = first; i < first + count; ++i) names.push_back(numbered("node", i % nodes));
  return names;
}

// A Deployment of two replicas for each node.
std::string fleet_of(int size, const std::string& cpu = "200m") {
  return zoned_nodes(size) + each_of(size, [&](int i) {
           return running_yaml("Deployment", numbered("app", i), {cpu, 2}, homes(2 * i, 2, size));
         });
}

std::string too_large(int count) {
  return each_of(count, [](int i) {
    return pod_yaml(numbered("large", i), {.requests = fmt::format("cpu: {}m", 3900 + i)});
  });
}

std::string budget_for(std::string_view app, std::string_view status = "") {
  return object_yaml(
      "policy/v1", "PodDisruptionBudget", fmt::format("name: {}", app),
      fmt::format("spec: {{maxUnavailable: 1, selector: {{matchLabels: {{app: {}}}}}}}{}", app, status));
}

void check_all(Offline& offline) {
  EXPECT_FALSE(Strictness().fails(check(offline.setup(), offline.applied, Fixes::Skip)));
}

void drain_a_zone(Offline& offline) {
  const WhatIf result = what_if(offline.setup(), {}, {.drain = {"zone=z0"}}).value();
  EXPECT_THAT(result.blockages, testing::IsEmpty());
  EXPECT_FALSE(result.moved_from.empty());
}

void place_all(Offline& offline) {
  AdmittedPods admitted = take_in_pods(offline.snapshot, offline.applied.take_manifests());
  Schedulers schedulers(offline.snapshot.cluster(), offline.setup().profiles, 0);
  EXPECT_EQ(simulate(offline.snapshot.cluster(), schedulers, std::move(admitted.waiting)).pending(), 0);
}

TEST(Growth, RolloutsBesidePendingPods) {
  expect_linear(
      [](int size) {
        return GrowingInput{fleet_of(size) + too_large(size), each_of(size / 3, [](int i) {
                              return workload_yaml("Deployment", numbered("app", i), {"210m", 2});
                            })};
      },
      check_all);
}

// Each of these keeps a pod off every node that has a guard.
TEST(Growth, RolloutsBesidePodsThatWaitForOthersToMove) {
  const std::array<std::string, 3> rules = {
      fmt::format("affinity: {{podAntiAffinity: {}}}", required_term("guard")),
      fmt::format("affinity: {{podAffinity: {}}}", required_term("absent")),
      "topologySpreadConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, "
      "labelSelector: {matchLabels: {app: guard}}}]"};
  for (const std::string& rule : rules) {
    SCOPED_TRACE(rule);
    expect_linear(
        [&](int size) {
          const auto waiting = [&](int i) {
            return pod_yaml(numbered("waiting", i),
                            {.requests = fmt::format("cpu: {}m", 1 + i), .spec = rule});
          };
          return GrowingInput{
              fleet_of(size) + running_yaml("Deployment", "guard", {"1m", size}, homes(0, size, size)) +
                  each_of(size, waiting),
              each_of(size / 3,
                      [](int i) { return workload_yaml("Deployment", numbered("app", i), {"210m", 2}); })};
        },
        check_all);
  }
}

TEST(Growth, RolloutsBesidePodsThatWaitForDevices) {
  expect_linear(
      [](int size) {
        const auto waiting = [](int i) {
          const std::string name = numbered("waiting", i);
          return device_claim_yaml(name, wants_gpus(1)) + pod_yaml(name, {.spec = uses_claim(name)});
        };
        return GrowingInput{fleet_of(size) + device_class_yaml("gpu") + each_of(size, waiting),
                            each_of(size / 3, [](int i) {
                              return workload_yaml("Deployment", numbered("app", i), {"210m", 2});
                            })};
      },
      check_all);
}

TEST(Growth, RolloutsBesidePodsThatWaitForAVolumeSlot) {
  expect_linear(
      [](int size) {
        const auto waiting = [](int i) {
          const std::string name = numbered("waiting", i);
          return storage_yaml::limit(numbered("node", i), 0) + storage_yaml::volume(name, "", "1Gi") +
                 storage_yaml::bound_claim(name, name) +
                 storage_yaml::pod_using(name, {storage_yaml::uses(name)});
        };
        return GrowingInput{fleet_of(size) + each_of(size, waiting), each_of(size / 3, [](int i) {
                              return workload_yaml("Deployment", numbered("app", i), {"210m", 2});
                            })};
      },
      check_all);
}

TEST(Growth, JobsAmongManyPods) {
  expect_linear(
      [](int size) {
        const auto job = [](int i) {
          return object_yaml(
              "batch/v1", "Job", fmt::format("name: job-{}", i),
              "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}");
        };
        return GrowingInput{fleet_of(size), each_of(size, job)};
      },
      check_all);
}

TEST(Growth, NewVolumesForWaitingClaims) {
  expect_linear(
      [](int size) {
        static constexpr std::string_view kTerms = "storageClassName: disk, accessModes: [ReadWriteOnce]";
        const auto claim = [](int i) {
          return object_yaml("v1", "PersistentVolumeClaim", fmt::format("name: data-{}", i),
                             fmt::format("spec: {{{}, resources: {{requests: {{storage: 1Gi}}}}}}", kTerms));
        };
        const auto volume = [](int i) {
          return object_yaml(
              "v1", "PersistentVolume", fmt::format("name: disk-{}", i),
              fmt::format("spec: {{{}, capacity: {{storage: 1Gi}}, hostPath: {{path: /a}}}}", kTerms));
        };
        return GrowingInput{zoned_nodes(3) + each_of(size, claim), each_of(size, volume)};
      },
      [](Offline& offline) {
        take_in_pods(offline.snapshot, offline.applied.take_manifests());
        EXPECT_TRUE(offline.snapshot.cluster().volumes().unbound().claims().empty());
      });
}

TEST(Growth, NewDeploymentsAmongOldReplicaSets) {
  expect_linear(
      [](int size) {
        return GrowingInput{
            zoned_nodes(3) +
                each_of(4 * size,
                        [](int i) { return workload_yaml("ReplicaSet", numbered("old", i), {"1m", 0}); }),
            each_of(size, [](int i) { return workload_yaml("Deployment", numbered("new", i), {"1m"}); })};
      },
      check_all);
}

TEST(Growth, ARolloutOfOnePodAtATime) {
  expect_linear(
      [](int size) {
        return GrowingInput{
            zoned_nodes(size) +
                running_yaml("Deployment", "web", {"200m", 2 * size}, homes(0, 2 * size, size)),
            workload_yaml("Deployment", "web",
                          {.cpu = "210m",
                           .replicas = 2 * size,
                           .spec = "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"})};
      },
      check_all);
}

TEST(Growth, AnOrderedStatefulSet) {
  expect_linear(
      [](int size) {
        return GrowingInput{zoned_nodes(size), workload_yaml("StatefulSet", "db", {"200m", 4 * size})};
      },
      check_all);
}

TEST(Growth, PodsThatNameTheirNodes) {
  expect_linear(
      [](int size) {
        return GrowingInput{zoned_nodes(size), each_of(size, [](int i) {
                              return pod_yaml(numbered("pod", i), {.node = numbered("node", i)});
                            })};
      },
      place_all);
}

TEST(Growth, ADrainUnderOneBudget) {
  expect_linear(
      [](int size) {
        return GrowingInput{zoned_nodes(size) + budget_for("web") +
                            running_yaml("Deployment", "web", {"200m", 3 * size}, homes(0, 3 * size, size))};
      },
      drain_a_zone);
}

TEST(Growth, ADrainOfTenantsThatKeepApart) {
  expect_linear(
      [](int size) {
        return GrowingInput{
            zoned_nodes(size) + each_of(size, [=](int i) {
              const std::string shy = fmt::format(
                  "affinity: {{podAntiAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: "
                  "[{{weight: 1, podAffinityTerm: "
                  "{{topologyKey: kubernetes.io/hostname, labelSelector: {{matchExpressions: [{{key: app, "
                  "operator: Exists}}, "
                  "{{key: app, operator: NotIn, values: [app-{}]}}]}}}}}}]}}}}",
                  i);
              return running_yaml("Deployment", numbered("app", i),
                                  {.cpu = "200m", .replicas = 2, .pod_spec = shy}, homes(2 * i, 2, size));
            })};
      },
      drain_a_zone);
}

TEST(Growth, PreemptionsWhereBudgetsAllowNone) {
  expect_linear(
      [](int size) {
        const auto spent = [](int i) {
          return budget_for(numbered("app", i), ", status: {disruptionsAllowed: 0, expectedPods: 2}");
        };
        return GrowingInput{
            fleet_of(size, "1900m") + each_of(size, spent) + priority_class_yaml("high", 10),
            workload_yaml("Deployment", "urgent",
                          {.cpu = "2", .replicas = size / 3, .pod_spec = "priorityClassName: high"})};
      },
      [](Offline& offline) {
        AdmittedPods admitted = take_in_pods(offline.snapshot, offline.applied.take_manifests());
        const auto pods = std::ssize(admitted.waiting);
        Schedulers schedulers(offline.snapshot.cluster(), offline.setup().profiles, 0);
        const Simulation result =
            simulate(offline.snapshot.cluster(), schedulers, std::move(admitted.waiting));
        EXPECT_EQ(result.pending(), 0);
        EXPECT_LE(schedulers.find(*result.pods.front().pod)->preemption_trials(), 3 * pods);
      });
}

TEST(Growth, NewPodsWhileManyWaitForTheirVictims) {
  expect_linear(
      [](int size) {
        const auto nominee = [](int i) {
          return pod_yaml(numbered("nominee", i),
                          {.requests = "cpu: 2", .status = fmt::format("nominatedNodeName: node-{}", i)});
        };
        const auto spare = [](int i) { return node_yaml(numbered("spare", i)); };
        return GrowingInput{fleet_of(size, "1900m") + each_of(size, nominee) + each_of(size, spare),
                            workload_yaml("Deployment", "web", {"300m", size})};
      },
      [](Offline& offline) {
        Cluster& cluster = offline.snapshot.cluster();
        ASSERT_EQ(cluster.nominations().size(), offline.snapshot.waiting().size());
        AdmittedPods admitted = take_in_pods(offline.snapshot, offline.applied.take_manifests());
        std::erase_if(admitted.waiting,
                      [](const PodPtr& pod) { return !pod->status.nominated_node.empty(); });
        Schedulers schedulers(cluster, offline.setup().profiles, 0);
        EXPECT_EQ(simulate(cluster, schedulers, std::move(admitted.waiting)).pending(), 0);
      });
}

TEST(Growth, ClaimsForLocalVolumes) {
  expect_linear(
      [](int size) {
        const auto storage = [](int i) {
          constexpr std::string_view kTerms = "storageClassName: disk, accessModes: [ReadWriteOnce]";
          return object_yaml("v1", "PersistentVolume", fmt::format("name: disk-{}", i),
                             fmt::format("spec: {{{}, capacity: {{storage: 1Gi}}, local: {{path: /a}}, "
                                         "nodeAffinity: {{required: "
                                         "{{nodeSelectorTerms: [{{matchExpressions: [{{key: "
                                         "kubernetes.io/hostname, operator: In, "
                                         "values: [node-{}]}}]}}]}}}}}}",
                                         kTerms, i)) +
                 object_yaml("v1", "PersistentVolumeClaim", fmt::format("name: data-{}", i),
                             fmt::format("spec: {{{}, resources: {{requests: {{storage: 1Gi}}}}}}", kTerms));
        };
        const auto user = [](int i) {
          return pod_yaml(numbered("pod", i),
                          {.spec = fmt::format(
                               "volumes: [{{name: a, persistentVolumeClaim: {{claimName: data-{}}}}}]", i)});
        };
        return GrowingInput{
            zoned_nodes(size) + each_of(size, storage) +
                object_yaml(
                    "storage.k8s.io/v1", "StorageClass", "name: disk",
                    "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer"),
            each_of(size, user)};
      },
      place_all);
}

TEST(Growth, ExplainingManyPendingPods) {
  expect_linear([](int size) { return GrowingInput{fleet_of(size) + too_large(size)}; },
                [](Offline& offline) {
                  const std::vector<PodSubject> subjects = choose_subjects(offline.snapshot, {}).value();
                  const auto no_document = [](Kind, const ObjectKey&) { return DocumentPtr(); };
                  const Explanations all =
                      explain(offline.setup(), subjects, no_document, Fixes::Skip, {}, NodeVerdicts::Summary);
                  EXPECT_EQ(all.pods.size(), offline.snapshot.waiting().size());
                });
}

}  // namespace
}  // namespace berth
