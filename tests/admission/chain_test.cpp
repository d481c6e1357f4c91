#include "admission/admitting.h"

namespace berth {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

std::string namespace_with(std::string_view meta = "") {
  return yaml("v1", "Namespace", "name: default, " + std::string(meta));
}

std::string limits(std::string_view item, std::string_view name = "bounds") {
  return yaml("v1", "LimitRange", "name: " + std::string(name),
              "spec: {limits: [{" + std::string(item) + "}]}");
}

std::string quota(std::string_view spec, std::string_view status = "") {
  return yaml("v1", "ResourceQuota", "name: budget",
              "spec: {" + std::string(spec) + "}, status: {" + std::string(status) + "}");
}

// "cpu=1/2 memory=1Gi/-": the first container's requests and limits.
std::string amounts(const Admission& admission) {
  const ResourceRequirements& resources = admission.pod->spec->containers.front().resources;
  std::string text;
  for (const auto& [name, request] : resources.requests) {
    const Quantity* limit = resources.limits.find(name);
    text += (text.empty() ? "" : " ") + name.str() + "=" + request.text() + "/" +
            (limit != nullptr ? limit->text() : "-");
  }
  return text;
}

Refusal refusal_in(const Admission& admission) { return admission.refusal.value_or(Refusal()); }

TEST(Defaults, ALoneLimitBecomesTheRequestBeforeALimitRangeCanGiveOne) {
  const Admitting world(limits("type: Container, defaultRequest: {cpu: 100m, memory: 64Mi}"));
  const Admission admission = world.admit(app("limits: {cpu: 2}"));
  EXPECT_EQ(amounts(admission), "cpu=2/2 memory=64Mi/-");
  EXPECT_THAT(admission.origins.explain_all(),
              ElementsAre("container app: cpu request 2 = a copy of your 2 limit",
                          "container app: memory request 64Mi = the default of LimitRange bounds"));
}

TEST(Defaults, APodToleratesLostNodesUnlessItSaysOtherwise) {
  const Admitting world;
  EXPECT_EQ(world.admit(app()).pod->spec->tolerations->size(), 2U);
  EXPECT_EQ(world.admit(app() + ", tolerations: [{operator: Exists}]").pod->spec->tolerations->size(), 1U);
}

TEST(Defaults, LabelKeysAreMergedIntoSelectors) {
  const Admitting world;
  const NewPod pod =
      pod_with(app() + R"(, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
      {topologyKey: zone, labelSelector: {}, matchLabelKeys: [v, absent], mismatchLabelKeys: [team]}]}})",
               "name: web, labels: {v: one, team: a}");
  const Admission admission = admit_pod(world.cluster, {}, pod);
  const Selector merged =
      admission.pod->spec->pod_anti_affinity->required.at(0).selector.value_or(Selector());
  EXPECT_THAT(merged.requirements,
              ElementsAre(Requirement{Symbol("v"), Requirement::Operator::In, {Symbol("one")}},
                          Requirement{Symbol("team"), Requirement::Operator::NotIn, {Symbol("a")}}));
}

TEST(Refusals, AreWordedAsTheApiServerWordsThem) {
  struct Case {
    std::string cluster;
    std::string spec;
    std::string_view ending;
  };
  const std::string kata = yaml("node.k8s.io/v1", "RuntimeClass", "name: kata",
                                "overhead: {podFixed: {cpu: 250m}}, scheduling: {nodeSelector: {box: kata}}");
  const std::vector<Case> cases = {
      {limits("type: Container, min: {cpu: 100m}"), app("requests: {cpu: 50m}"),
       R"(pods "web" is forbidden: minimum cpu usage per Container is 100m, but request is 50m)"},
      {limits("type: Pod, max: {cpu: 1}"), app(), "maximum cpu usage per Pod is 1.  No limit is specified"},
      {limits("type: Container, maxLimitRequestRatio: {cpu: 4}"),
       app("requests: {cpu: 30m}, limits: {cpu: 500m}"),
       "cpu max limit to request ratio per Container is 4, but provided ratio is 16.666667"},
      {limits("type: Container, default: {cpu: 500m}"), app("requests: {cpu: 0.8}"),
       R"(Pod "web" is invalid: spec.containers[0].resources.requests: Invalid value: "800m": must be less than or equal to cpu limit of 500m)"},
      {"", app("requests: {example.com/gpu: 1}"),
       "Required value: Limit must be set for non overcommitable resources"},
      {"", app() + ", priorityClassName: gold", "no PriorityClass with name gold was found"},
      {"", app() + ", priority: 7",
       "priority admission controller computed 0 from the given PriorityClass name"},
      {"", app() + ", runtimeClassName: kata", R"(pod rejected: RuntimeClass "kata" not found)"},
      {"", app() + ", overhead: {cpu: 1}",
       "Pod Overhead set without corresponding RuntimeClass defined Overhead"},
      {kata, app() + ", runtimeClassName: kata, nodeSelector: {box: plain}",
       "conflict: runtimeClass.scheduling.nodeSelector[box] = kata; pod.spec.nodeSelector[box] = plain"},
      {kata + quota("hard: {cpu: 1}"), app("requests: {cpu: 800m}") + ", runtimeClassName: kata",
       "exceeded quota: budget, requested: cpu=1050m, used: cpu=0, limited: cpu=1"},
      {quota("hard: {limits.cpu: 1, requests.memory: 1Gi}"),
       app("limits: {memory: 1Mi}") + ", initContainers: [{name: a, image: a}]",
       "failed quota: budget: must specify limits.cpu for: a,app; requests.memory for: a"},
      {yaml("v1", "ServiceAccount", "name: default"), app() + ", serviceAccountName: robot",
       R"(error looking up service account default/robot: serviceaccount "robot" not found)"},
      {namespace_with("annotations: {openshift.io/node-selector: zone=a}"),
       app() + ", nodeSelector: {zone: b}",
       "pod node label selector conflicts with its project node label selector"},
      {namespace_with("annotations: {scheduler.alpha.kubernetes.io/node-selector: zone=a}"),
       app() + ", nodeSelector: {zone: b}",
       "pod node label selector conflicts with its namespace node label selector"},
      {namespace_with("deletionTimestamp: '2026-01-01T00:00:00Z'"), app(),
       "unable to create new content in namespace default because it is being terminated"},
      {namespace_with("labels: {pod-security.kubernetes.io/enforce: baseline}"),
       app("", "securityContext: {privileged: true}") + ", hostPID: true",
       R"(violates PodSecurity "baseline:latest": host namespaces (hostPID=true), privileged (container "app" must not set securityContext.privileged=true))"},
  };
  for (const Case& each : cases)
    EXPECT_THAT(Admitting(each.cluster).message(each.spec), EndsWith(std::string(each.ending)));
}

TEST(PodSecurity, SeccompIsReadFromAnnotationsUpTo118AndFromFieldsAfter) {
  const auto message = [](const std::string& version, const std::string& annotations,
                          const std::string& more = "") {
    const Admitting world(
        namespace_with("labels: {pod-security.kubernetes.io/enforce: baseline, "
                       "pod-security.kubernetes.io/enforce-version: " +
                       version + "}"));
    const NewPod pod = pod_with(app("", more), "name: web, annotations: {" + annotations + "}");
    return admit_pod(world.cluster, world.settings, pod).refusal.value_or(Refusal()).message;
  };
  const std::string of_pod = "seccomp.security.alpha.kubernetes.io/pod";
  const std::string of = "container.seccomp.security.alpha.kubernetes.io/";
  const std::string both = of_pod + ": unconfined, " + of + "app: unconfined";
  EXPECT_THAT(message("v1.18", both), EndsWith("seccompProfile (forbidden annotations " + of +
                                               R"(app="unconfined", )" + of_pod + R"(="unconfined"))"));
  EXPECT_EQ(message("v1.19", both), "");
  EXPECT_EQ(
      message("v1.0", of_pod + ": docker/default, " + of + "app: localhost/a, " + of + "absent: unconfined"),
      "");
  EXPECT_EQ(message("v1.18", "", "securityContext: {seccompProfile: {type: Unconfined}}"), "");
}

TEST(Classes, GiveThePriorityAndTheRuntimesOverheadAndNodes) {
  const Admitting world(
      yaml("scheduling.k8s.io/v1", "PriorityClass", "name: usual", "value: 5, globalDefault: true") +
      yaml("node.k8s.io/v1", "RuntimeClass", "name: kata", "scheduling: {nodeSelector: {box: kata}}"));
  EXPECT_EQ(world.admit(app()).pod->priority(), 5);
  EXPECT_EQ(world.admit(app() + ", priorityClassName: system-node-critical").pod->priority(), 2000001000);
  EXPECT_EQ(world.admit(app() + ", runtimeClassName: kata").pod->spec->node_selector->get("box"), "kata");
  EXPECT_THAT(refusal_in(world.admit(app() + ", priorityClassName: usuel")).explanation,
              ElementsAre(R"(there is no PriorityClass usuel; did you mean "usual"?)"));
}

TEST(NodeSelector, AProjectWithAnEmptyAnnotationEscapesTheDefault) {
  const std::string scheduler =
      yaml("config.openshift.io/v1", "Scheduler", "name: cluster", "spec: {defaultNodeSelector: role=app}");
  EXPECT_EQ(Admitting(scheduler).admit(app()).pod->spec->node_selector->get("role"), "app");
  const Admitting exempt(scheduler + namespace_with("annotations: {openshift.io/node-selector: ''}"));
  EXPECT_TRUE(exempt.admit(app()).pod->spec->node_selector->empty());
}

const char* const kOnlineLimits =
    "type: Container, min: {cpu: 29m, memory: 150Mi}, max: {cpu: 2, memory: 1Gi}";

Admission overridden(OpenShiftVersion version, const std::string& limit, const std::string& more = "") {
  Admitting world(limits(kOnlineLimits, "resource-limits") + more);
  world.settings = {.override_percents = OverridePercents{60, 200, 6}, .openshift = version};
  return world.admit(app("limits: {memory: " + limit + "}"));
}

TEST(Override, TheRefusalSaysWhereTheNumbersThatTheUserNeverWroteCameFrom) {
  const Admission admission = overridden({3, 2}, "64Mi");
  EXPECT_EQ(refusal_in(admission).message,
            R"(pods "web" is forbidden: [minimum cpu usage per Container is 29m, but request is 7m, )"
            "minimum memory usage per Container is 150Mi, but request is 38Mi]");
  EXPECT_THAT(
      refusal_in(admission).explanation,
      ElementsAre(
          "container app: cpu request 7m = 6% of the 125m limit, which is 200% of a core for each GiB of "
          "your 64Mi memory limit (ClusterResourceOverride); LimitRange resource-limits needs 29m",
          "container app: memory request 38Mi = 60% of your 64Mi limit (ClusterResourceOverride); "
          "LimitRange resource-limits needs 150Mi"));
}

TEST(Override, TheSmallestLimitThatPassesDependsOnTheRelease) {
  EXPECT_TRUE(overridden({3, 2}, "249Mi").refusal);
  EXPECT_FALSE(overridden({3, 2}, "250Mi").refusal);
  EXPECT_EQ(amounts(overridden({3, 2}, "250Mi")), "cpu=29m/488m memory=150Mi/250Mi");
  EXPECT_FALSE(overridden({3, 2}, "264M").refusal);
  for (const OpenShiftVersion version : {OpenShiftVersion{3, 11}, OpenShiftVersion{4, 16}}) {
    EXPECT_THAT(refusal_in(overridden(version, "149Mi")).message,
                EndsWith(R"("150Mi": must be less than or equal to memory limit of 149Mi)"));
    EXPECT_FALSE(overridden(version, "150Mi").refusal);
  }
}

TEST(Override, OnlyTheOperatorCapsAtTheLimitRangesMaximum) {
  EXPECT_EQ(amounts(overridden({3, 11}, "2Gi")), "cpu=240m/4 memory=1228Mi/2Gi");
  EXPECT_EQ(amounts(overridden({4, 16}, "2Gi")), "cpu=120m/2 memory=1Gi/2Gi");
}

TEST(Override, ANamespaceOptsOutOfThePluginButIntoTheOperator) {
  const std::string out =
      namespace_with("annotations: {quota.openshift.io/cluster-resource-override-enabled: 'false'}");
  EXPECT_EQ(amounts(overridden({3, 2}, "200Mi", out)), "cpu=2/2 memory=200Mi/200Mi");

  const std::string object =
      yaml("operator.autoscaling.openshift.io/v1", "ClusterResourceOverride", "name: cluster",
           "spec: {podResourceOverride: {spec: {memoryRequestToLimitPercent: 29}}}");
  const std::string in =
      namespace_with("labels: {clusterresourceoverrides.admission.autoscaling.openshift.io/enabled: 'true'}");
  EXPECT_EQ(amounts(Admitting(object).admit(app("limits: {memory: 100Mi}"))), "memory=100Mi/100Mi");
  // 29 is 28.999... in floating point.
  EXPECT_EQ(amounts(Admitting(object + in).admit(app("limits: {memory: 100Mi}"))), "memory=28Mi/100Mi");
}

TEST(Quota, UsageAddsUpAsPodsComeAndGoAndATransactionUndoesIt) {
  Admitting world(quota("hard: {requests.cpu: 3}", "used: {requests.cpu: 1}"));
  const std::string spec = app("requests: {cpu: 2}");
  {
    const Cluster::Transaction transaction(world.cluster);
    const PodPtr first = world.admit(spec).pod;
    charge(world.cluster, *first);
    const Refusal refusal = refusal_in(world.admit(spec));
    EXPECT_THAT(refusal.message,
                EndsWith("requested: requests.cpu=2, used: requests.cpu=3, limited: requests.cpu=3"));
    EXPECT_TRUE(refusal.may_pass());
    refund(world.cluster, *first);
    EXPECT_EQ(world.message(spec), "");
    charge(world.cluster, *first);
  }
  EXPECT_EQ(world.message(spec), "");
  EXPECT_EQ(refusal_in(world.admit(app("requests: {cpu: 4}"))).cause, Refusal::Cause::QuotaTooSmall);
}

TEST(Quota, WithoutAStatusWaitingPodsCountAndFinishedOnesDoNot) {
  const std::string one = "spec: {" + app("requests: {cpu: 1}");
  const Admitting world(quota("hard: {cpu: 2}") + yaml("v1", "Pod", "name: bound", one + ", nodeName: a}") +
                        yaml("v1", "Pod", "name: waiting", one + "}") +
                        yaml("v1", "Pod", "name: done", one + "}, status: {phase: Succeeded}") +
                        yaml("v1", "Pod", "name: far, namespace: other", one + ", nodeName: a}"));
  EXPECT_THAT(world.message(app("requests: {cpu: 1}")), HasSubstr("used: cpu=2,"));
}

TEST(Quota, OneThatIsAppliedKeepsItsUsageAndCountsWhatIsNew) {
  Admitting world(quota("hard: {pods: 9}", "used: {pods: 5}") +
                  yaml("v1", "Pod", "name: bound", "spec: {nodeName: a, " + app("requests: {cpu: 1}") + "}"));
  put_quota(world.cluster, *as<Quota>(object_in(quota("hard: {pods: 5, cpu: 1}"))), {});
  EXPECT_THAT(world.message(app("requests: {cpu: 1}")), HasSubstr("used: cpu=1,pods=5,"));
}

TEST(Quota, CountsOnlyThePodsInItsScopes) {
  const auto refuses = [](const std::string& scopes, const std::string& spec) {
    return !Admitting(quota("hard: {pods: 0}, " + scopes)).message(spec).empty();
  };
  EXPECT_TRUE(refuses("scopes: [BestEffort]", app()));
  EXPECT_FALSE(refuses("scopes: [BestEffort]", app("limits: {cpu: 1}")));
  EXPECT_TRUE(refuses("scopes: [Terminating]", app() + ", activeDeadlineSeconds: 5"));
  EXPECT_FALSE(refuses("scopes: [Terminating]", app()));
  const std::string critical =
      "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: "
      "[system-node-critical]}]}";
  EXPECT_TRUE(refuses(critical, app() + ", priorityClassName: system-node-critical"));
  EXPECT_FALSE(refuses(critical, app()));
}

TEST(Quota, AClusterQuotaSumsTheNamespacesThatItSelects) {
  const std::string shared =
      yaml("quota.openshift.io/v1", "ClusterResourceQuota", "name: team",
           "spec: {selector: {annotations: {openshift.io/requester: kim}}, quota: {hard: {pods: 1}}}") +
      yaml("v1", "Namespace", "name: other, annotations: {openshift.io/requester: kim}") +
      yaml("v1", "Pod", "name: far, namespace: other", "spec: {nodeName: a, " + app() + "}");
  EXPECT_EQ(Admitting(shared + namespace_with()).message(app()), "");
  EXPECT_THAT(Admitting(shared + namespace_with("annotations: {openshift.io/requester: kim}")).message(app()),
              EndsWith("exceeded quota: team, requested: pods=1, used: pods=1, limited: pods=1"));
}

TEST(Claims, GetTheNewestDefaultClassAndMeetItsQuota) {
  const auto storage_class = [](const std::string& name, const std::string& year) {
    return yaml("storage.k8s.io/v1", "StorageClass",
                "name: " + name + ", creationTimestamp: '" + year +
                    "-01-01T00:00:00Z', annotations: {storageclass.kubernetes.io/is-default-class: 'true'}");
  };
  const auto claim = [](const std::string& spec) {
    return yaml("v1", "PersistentVolumeClaim", "name: data",
                "spec: {resources: {requests: {storage: 2Gi}}, " + spec + "}");
  };
  const Admitting world(storage_class("old", "2020") + storage_class("young", "2024") +
                        quota("hard: {young.storageclass.storage.k8s.io/requests.storage: 1Gi}"));
  EXPECT_THAT(
      world.object_message(claim("")),
      HasSubstr(R"(persistentvolumeclaims "data" is forbidden: exceeded quota: budget, requested: young.)"));
  EXPECT_EQ(world.object_message(claim("storageClassName: ''")), "");
  EXPECT_THAT(Admitting(limits("type: PersistentVolumeClaim, max: {storage: 1Gi}")).object_message(claim("")),
              EndsWith("maximum storage usage per PersistentVolumeClaim is 1Gi, but request is 2Gi"));
}

std::vector<std::string> unjudged(const Admitting& world, const std::string& spec = app()) {
  std::vector<std::string> subjects;
  for (const NotJudged& each : caveats_of(world.cluster, world.settings, pod_with(spec)).not_judged)
    subjects.push_back(each.subject);
  return subjects;
}

TEST(Caveats, NameOnlyTheWebhooksAndPoliciesThatWouldSeeThePod) {
  const std::string group = "admissionregistration.k8s.io/v1";
  const auto rules = [](const std::string& resource) {
    return "[{apiGroups: ['*'], operations: [CREATE], resources: [" + resource + "]}]";
  };
  const auto policy = [&](const std::string& name, const std::string& action) {
    return yaml(group, "ValidatingAdmissionPolicy", "name: " + name,
                "spec: {matchConstraints: {resourceRules: " + rules("pods") + "}}") +
           yaml(group, "ValidatingAdmissionPolicyBinding", "name: " + name,
                "spec: {policyName: " + name + ", validationActions: [" + action + "]}");
  };
  const Admitting world(namespace_with() + policy("strict", "Deny") + policy("lax", "Audit") +
                        yaml(group, "MutatingWebhookConfiguration", "name: all",
                             "webhooks: [{name: a, rules: " + rules("pods") + "}]") +
                        yaml(group, "MutatingWebhookConfiguration", "name: mesh",
                             "webhooks: [{name: a, namespaceSelector: {matchLabels: {mesh: 'on'}}, rules: " +
                                 rules("pods") + "}]") +
                        yaml(group, "ValidatingWebhookConfiguration", "name: apps",
                             "webhooks: [{name: a, rules: " + rules("deployments") + "}]"));
  EXPECT_THAT(unjudged(world),
              ElementsAre("ValidatingAdmissionPolicy/strict", "MutatingWebhookConfiguration/all"));
}

TEST(Caveats, WhatTheInputCannotShowIsNotARefusal) {
  Admitting world;
  world.settings.unread = {Kind::PriorityClass};
  const std::string spec = app() + ", serviceAccountName: robot, priorityClassName: gold";
  EXPECT_EQ(world.message(spec), "");
  EXPECT_THAT(unjudged(world, spec),
              ElementsAre("Namespace/default", "ServiceAccount/default/robot", "PriorityClass/gold"));
  EXPECT_THAT(unjudged(Admitting(namespace_with())), IsEmpty());
}

TEST(Caveats, LimitRangesWithRivalDefaultsMakeTheVerdictUnsure) {
  const Admitting world(namespace_with() + limits("type: Container, default: {cpu: 1}", "a") +
                        limits("type: Container, default: {cpu: 2}", "b"));
  EXPECT_THAT(unjudged(world), ElementsAre("Namespace/default"));
  EXPECT_THAT(unjudged(world, app("limits: {cpu: 1}")), IsEmpty());
}

TEST(Caveats, OpenShiftFillsInTheSecurityContextThatPodSecurityAsksFor) {
  const std::string restricted = "labels: {pod-security.kubernetes.io/enforce: restricted}";
  EXPECT_THAT(Admitting(namespace_with(restricted)).message(app()), HasSubstr("runAsNonRoot != true"));
  const Admitting openshift(
      namespace_with(restricted + ", annotations: {openshift.io/sa.scc.uid-range: 1000/1000}"));
  EXPECT_EQ(openshift.message(app()), "");
  EXPECT_THAT(unjudged(openshift), Contains("SecurityContextConstraints"));
}

TEST(Caveats, ALevelThatOnlyWarnsRefusesNothing) {
  const Admitting world(namespace_with("labels: {pod-security.kubernetes.io/warn: baseline}"));
  const std::string spec = app() + ", hostNetwork: true";
  EXPECT_EQ(world.message(spec), "");
  EXPECT_THAT(
      caveats_of(world.cluster, {}, pod_with(spec)).warnings,
      ElementsAre(R"(would violate PodSecurity "baseline:latest": host namespaces (hostNetwork=true))"));
}

}  // namespace
}  // namespace berth
