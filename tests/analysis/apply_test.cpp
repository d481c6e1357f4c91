// How an apply meets what is stored: the merge, Helm's and Argo CD's order, deletions, and object counts.
#include "analysis/check/check.h"
#include "base/format.h"
#include "offline/offline.h"

namespace berth::applying {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kRoom = node_yaml("a") + pod_yaml("tenant", {.node = "a"}) + limit_range_yaml("");

Checked applied(const std::string& cluster, const std::string& manifests, const std::string& previous = "",
                const ApplyOptions& options = {}) {
  Offline offline(kRoom + cluster, manifests, options, previous);
  return check(offline.setup(), offline.applied);
}

std::string annotated(std::string yaml, std::string_view annotations) {
  return yaml.insert(yaml.find("name: ", yaml.find("metadata:")),
                     fmt::format("annotations: {{{}}}, ", annotations));
}

std::string job(std::string_view name, std::string_view cpu, std::string_view annotations,
                std::string_view spec = "") {
  return object_yaml(
      "batch/v1", "Job", fmt::format("name: {}, annotations: {{{}}}", name, annotations),
      fmt::format("spec: {{template: {{spec: {{restartPolicy: Never, containers: [{{name: app, image: app, "
                  "resources: {{requests: {{cpu: {}}}}}}}], {}}}}}}}",
                  cpu, spec));
}

std::string config_map(std::string_view name) {
  return object_yaml("v1", "ConfigMap", fmt::format("name: {}", name));
}

std::vector<std::string> played(const Checked& checked) {
  std::vector<std::string> names;
  for (const CheckedWorkload& each : checked.workloads)
    names.push_back(each.object->meta.name.str() + (each.fails() ? " fails" : ""));
  return names;
}

std::string doubts(const Checked& checked) {
  std::string reasons;
  for (const NotJudged& each : checked.not_judged) reasons += each.reason + "\n";
  return reasons;
}

const std::string kWeb = workload_yaml("Deployment", "web", {"1"});

TEST(Helm, HooksRunByPhaseThenWeightThenName) {
  const Checked result = applied(
      "", kWeb + job("after", "1", "helm.sh/hook: post-install") +
              job("b", "1", "helm.sh/hook: pre-install") + job("a", "1", "helm.sh/hook: pre-install") +
              job("z", "1", "helm.sh/hook: 'pre-upgrade, pre-install', helm.sh/hook-weight: '-1'") +
              job("upgrade", "99", "helm.sh/hook: pre-upgrade") +
              job("delete", "99", "helm.sh/hook: pre-delete"));
  EXPECT_EQ(result.tool, ApplyTool::HelmInstall);
  EXPECT_THAT(played(result), ElementsAre("z", "a", "b", "web", "after"));
}

TEST(Helm, AReleaseThatExistsRunsItsUpgradeHooks) {
  const Checked result = applied(running_yaml("Deployment", "web", {"1"}, {"a"}),
                                 kWeb + job("install", "1", "helm.sh/hook: pre-install") +
                                     job("upgrade", "1", "helm.sh/hook: post-upgrade"));
  EXPECT_THAT(played(result), ElementsAre("web", "upgrade"));
}

TEST(Helm, EachHookGivesBackItsQuotaAndItsRoom) {
  const std::string hooks =
      job("a", "3", "helm.sh/hook: pre-install") + job("b", "3", "helm.sh/hook: pre-install");
  EXPECT_THAT(played(applied(quota_yaml("pods: 2"), hooks + workload_yaml("Deployment", "web", {"3"}))),
              ElementsAre("a", "b", "web"));
}

TEST(Helm, APostHookRunsBesideTheWorkloads) {
  const Checked result = applied(
      "", job("after", "3", "helm.sh/hook: post-install") + workload_yaml("Deployment", "web", {"3"}));
  EXPECT_THAT(played(result), ElementsAre("web", "after fails"));
  EXPECT_THAT(result.workloads[1].fixes.at(0).summary, HasSubstr("lower the cpu request"));
}

TEST(Helm, AHookThatFailsStopsTheRelease) {
  const Checked result = applied("", kWeb + job("migrate", "99", "helm.sh/hook: pre-install"));
  EXPECT_THAT(played(result), ElementsAre("migrate fails"));
  EXPECT_THAT(doubts(result), HasSubstr("Helm stops when this fails"));
}

TEST(Helm, AHookThatGoesOnSuccessServesOnlyItsPhase) {
  const auto with = [](std::string_view policy) {
    const std::string high = annotated(
        priority_class_yaml("high", 5),
        fmt::format("helm.sh/hook: pre-install, helm.sh/hook-weight: '-5', helm.sh/hook-delete-policy: {}",
                    policy));
    return played(applied(
        "", high + job("migrate", "1", "helm.sh/hook: pre-install", "priorityClassName: high") +
                workload_yaml("Deployment", "web", {.cpu = "1", .pod_spec = "priorityClassName: high"})));
  };
  EXPECT_THAT(with("hook-succeeded"), ElementsAre("migrate", "web fails"));
  EXPECT_THAT(with("before-hook-creation"), ElementsAre("migrate", "web"));
}

TEST(Helm, WhatTheReleaseDropsGoesUnlessItIsKept) {
  const auto with = [](std::string_view annotation) {
    return applied(annotated(running_yaml("Deployment", "old", {"3"}, {"a"}), annotation),
                   workload_yaml("Deployment", "web", {"3"}),
                   annotated(workload_yaml("Deployment", "old", {"3"}), annotation));
  };
  EXPECT_THAT(played(with("")), ElementsAre("web"));
  EXPECT_THAT(with("").deleted, ElementsAre("Deployment/default/old"));
  EXPECT_THAT(played(with("helm.sh/resource-policy: keep")), ElementsAre("web fails"));
}

TEST(Helm, ADroppedClaimIsAWarning) {
  const std::string claim =
      object_yaml("v1", "PersistentVolumeClaim", "name: data",
                  "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}");
  EXPECT_EQ(applied(claim, kWeb, claim + kWeb).warnings.at(0).code, "DataDeleted");
}

TEST(Helm, WithoutThePreviousReleaseADroppedFieldIsTakenToGoAndListed) {
  const WorkloadYaml picky{.cpu = "1", .pod_spec = "nodeSelector: {disk: ssd}"};
  const std::string stored =
      annotated(workload_yaml("Deployment", "web", picky), "meta.helm.sh/release-name: web");
  EXPECT_THAT(played(applied(stored, kWeb)), ElementsAre("web"));
  EXPECT_THAT(doubts(applied(stored, kWeb)), HasSubstr("--previous"));
  EXPECT_THAT(doubts(applied(stored, kWeb, workload_yaml("Deployment", "web", picky))),
              Not(HasSubstr("--previous")));
  const std::string changed = workload_yaml("Deployment", "web", {.cpu = "1", .image = "app:2"});
  EXPECT_THAT(played(applied(stored, changed, kWeb)), ElementsAre("web fails"));
}

TEST(Helm, AHookThatNeedsALaterObjectIsListed) {
  const std::string hook =
      job("migrate", "1", "helm.sh/hook: pre-install", "volumes: [{name: v, configMap: {name: settings}}]");
  EXPECT_THAT(doubts(applied("", config_map("settings") + hook)),
              HasSubstr("ConfigMap/default/settings, which is applied only after"));
  EXPECT_THAT(doubts(applied(config_map("settings"), config_map("settings") + hook)),
              Not(HasSubstr("only after")));
}

TEST(Helm, ADroppedClaimThatIsStillMountedIsListedAlsoIfTheInputLacksClaims) {
  const std::string claim = object_yaml("v1", "PersistentVolumeClaim", "name: data");
  const std::string web = workload_yaml(
      "Deployment", "web", {.pod_spec = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"});
  EXPECT_THAT(doubts(applied("", web, claim + web)), HasSubstr("which the release deletes"));
}

TEST(Helm, AWorkloadsPodsShowThatTheReleaseExists) {
  const std::string running = running_yaml("Deployment", "web", {"1"}, {"a"});
  const std::string hook = job("upgrade", "1", "helm.sh/hook: pre-upgrade");
  EXPECT_THAT(played(applied(running.substr(kWeb.size()), kWeb + hook)), ElementsAre("upgrade", "web"));
}

TEST(Helm, AJobThatMayLoseAFieldIsListed) {
  const std::string stored = job("once", "1", "meta.helm.sh/release-name: web", "hostname: a");
  EXPECT_THAT(doubts(applied(stored, job("once", "1", ""))), HasSubstr("a Job's cannot lose any"));
}

TEST(Merge, TheLabelsOfAClaimTemplateCannotChange) {
  const auto with = [](std::string_view chart) {
    return workload_yaml(
        "StatefulSet", "db",
        {.spec = fmt::format(
             "volumeClaimTemplates: [{{metadata: {{name: d, labels: {{chart: {}}}}}, "
             "spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}}}]",
             chart)});
  };
  EXPECT_THAT(applied(with("one"), with("two")).workloads.at(0).refusal.value().message,
              HasSubstr("updates to statefulset spec"));
}

TEST(ArgoCd, AWaveWaitsForTheOneBeforeIt) {
  const auto with = [](std::string_view wave) {
    return applied(
        "",
        annotated(priority_class_yaml("high", 5), fmt::format("argocd.argoproj.io/sync-wave: '{}'", wave)) +
            workload_yaml("Deployment", "web", {.cpu = "1", .pod_spec = "priorityClassName: high"}) +
            job("smoke", "1", "argocd.argoproj.io/hook: PostSync") +
            job("skipped", "99", "argocd.argoproj.io/hook: Skip") +
            job("migrate", "4", "helm.sh/hook: pre-upgrade"));
  };
  EXPECT_THAT(played(with("0")), ElementsAre("migrate", "web", "smoke"));
  EXPECT_THAT(played(with("1")), ElementsAre("migrate", "web fails"));
}

TEST(Merge, AChangeToAPodIsRefused) {
  const Checked result = applied(pod_yaml("solo", {.node = "a", .requests = "cpu: 1"}),
                                 pod_yaml("solo", {.requests = "cpu: 2"}));
  EXPECT_THAT(result.workloads.at(0).refusal.value().message, HasSubstr("pod updates may not change fields"));
  EXPECT_THAT(played(applied(pod_yaml("solo", {.node = "a", .requests = "cpu: 1"}),
                             pod_yaml("solo", {.requests = "cpu: 1"}))),
              ElementsAre("solo"));
}

TEST(Merge, ASecondItemWithOneKeyIsWrittenOverTheFirst) {
  const auto with = [](std::string_view env) {
    return workload_yaml("Deployment", "web", {.cpu = "1", .container = fmt::format("env: [{}]", env)});
  };
  const std::string stored = with("{name: A, value: new}");
  EXPECT_EQ(applied(stored, with("{name: A, value: old}, {name: A, value: new}")).workloads.at(0).change,
            Effect::Unchanged);
}

TEST(Merge, ServerSideWithoutManagedFieldsIsNotJudged) {
  EXPECT_THAT(doubts(applied(kWeb, kWeb, "", {.server_side = true})), HasSubstr("--show-managed-fields"));
}

TEST(Merge, AFixIsProvenOnTheMergedObject) {
  const std::string picky = workload_yaml(
      "Deployment", "web", {.cpu = "1", .image = "app:2", .pod_spec = "nodeSelector: {disk: ssd}"});
  const std::string stored =
      workload_yaml("Deployment", "web", {.cpu = "1", .pod_spec = "nodeSelector: {disk: ssd}"});
  EXPECT_THAT(applied(stored, picky, stored).workloads.at(0).fixes, Not(IsEmpty()));
  // Another has set the selector, so it stays if the manifest loses it.
  EXPECT_THAT(applied(stored, picky, kWeb).workloads.at(0).fixes, IsEmpty());
}

TEST(ObjectCounts, OneThatMayExistAlreadyIsNotJudged) {
  const std::string full = object_yaml("v1", "ResourceQuota", "name: budget",
                                       "spec: {hard: {configmaps: 1}}, status: {used: {configmaps: 1}}");
  EXPECT_THAT(applied(full, config_map("a")).refused, IsEmpty());
  EXPECT_THAT(doubts(applied(full, config_map("a"))), HasSubstr("if it is new"));
  EXPECT_THAT(applied(full + config_map("a"), config_map("a")).not_judged, IsEmpty());
  EXPECT_THAT(applied(full + config_map("b"), config_map("a")).refused.at(0).refusal.message,
              HasSubstr(R"(configmaps "a" is forbidden)"));
}

TEST(Claims, OnlyAClassThatAllowsItLetsOneGrow) {
  const auto claim = [](std::string_view size, std::string_view status) {
    return object_yaml("v1", "PersistentVolumeClaim", "name: data",
                       fmt::format("spec: {{storageClassName: disk, accessModes: [ReadWriteOnce], resources: "
                                   "{{requests: {{storage: {}}}}}}}, {}",
                                   size, status));
  };
  const auto grown = [&](std::string_view allows) {
    return applied(claim("1Gi", "status: {phase: Bound}") +
                       object_yaml("storage.k8s.io/v1", "StorageClass", "name: disk",
                                   fmt::format("provisioner: disk, allowVolumeExpansion: {}", allows)),
                   claim("2Gi", ""))
        .refused;
  };
  EXPECT_THAT(grown("true"), IsEmpty());
  EXPECT_THAT(grown("false").at(0).refusal.message, HasSubstr("must support resize"));
}

}  // namespace berth::applying
