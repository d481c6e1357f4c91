#include "webhook/judge.h"

#include "admission/admitting.h"
#include "base/text.h"
#include "support/world.h"

namespace berth {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string dev_cluster() {
  return node_yaml("a") + yaml("v1", "Namespace", "name: dev") +
         yaml("v1", "LimitRange", "name: bounds, namespace: dev",
              "spec: {limits: [{type: Container, min: {memory: 150Mi}}]}");
}

std::string container(const std::string& name, const std::string& memory) {
  return "{name: " + name + ", image: app, resources: {limits: {memory: '" + memory + "'}}}";
}

std::string deployment(const std::string& containers, int replicas = 1, const std::string& meta = "",
                       const std::string& spec = "") {
  return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, " + meta +
         "}, spec: {replicas: " + std::to_string(replicas) +
         ", selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: "
         "{containers: [" +
         containers + "], " + spec + "}}}}";
}

std::string too_small(int replicas = 1, const std::string& meta = "") {
  return deployment(container("app", "64Mi"), replicas, meta);
}

struct Asking {
  std::string cluster = dev_cluster();
  WebhookRules rules{.profiles = {profile_of()}};

  // "allowed", or "refused: ..." or "warned: ...".
  std::string review(const std::string& fields) const {
    ClusterSnapshot snapshot;
    for (const ObjectPtr& object : objects_of(cluster)) snapshot.add(object);
    const Result<std::vector<Document>> documents = parse_documents(
        "---\n{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, request: {uid: u, namespace: dev, " +
            fields + "}}",
        "review");
    const ReviewAnswer answer =
        judge_review(snapshot, rules, read_review(documents.value().at(0).root()).value());
    if (!answer.refusals.empty()) return "refused: " + join(answer.refusals, "\n");
    return answer.warnings.empty() ? "allowed" : "warned: " + join(answer.warnings, "\n");
  }
  std::string create(const std::string& object) const {
    return review("operation: CREATE, object: " + object);
  }
  std::string update(const std::string& old, const std::string& object) const {
    return review("operation: UPDATE, oldObject: " + old + ", object: " + object);
  }
};

TEST(Webhook, RefusesAWorkloadWhosePodsCanNeverBeAdmittedWithTheCauseAndTheFix) {
  EXPECT_THAT(Asking().create(too_small()),
              AllOf(StartsWith("refused: Deployment web can never create its pods"),
                    HasSubstr("LimitRange bounds needs 150Mi"),
                    HasSubstr("\nfix: raise the memory limit of container app to 150Mi")));
  EXPECT_EQ(Asking().create(deployment(container("app", "150Mi"))), "allowed");
}

TEST(Webhook, OnlyWarnsOfWhatMayPass) {
  Asking asking;
  EXPECT_THAT(asking.create(deployment(container("app", "5Gi"), 2)),
              StartsWith("warned: Deployment web: 1 of 2 pods would stay Pending"));
  EXPECT_THAT(asking.create(deployment(container("app", "1Gi"), 1, "", "priorityClassName: later")),
              AllOf(StartsWith("warned"), HasSubstr("no PriorityClass with name later")));
  asking.cluster += yaml("v1", "ResourceQuota", "name: q, namespace: dev",
                         "spec: {hard: {memory: 2Gi}}, status: {used: {memory: 2Gi}}");
  EXPECT_THAT(asking.create(deployment(container("app", "1Gi"))),
              AllOf(StartsWith("warned"), HasSubstr("exceeded quota")));
  EXPECT_THAT(asking.create(deployment(container("app", "3Gi"))),
              AllOf(StartsWith("refused"), HasSubstr("exceeded quota")));
}

TEST(Webhook, NeverBlocksADeletionAScaleDownOrAnUpdateThatLeavesThePodsAlone) {
  const Asking asking;
  const std::string smaller = deployment(container("app", "32Mi"), 2);
  EXPECT_EQ(asking.review("operation: DELETE, oldObject: " + too_small()), "allowed");
  EXPECT_EQ(asking.update(too_small(3), too_small(2)), "allowed");
  EXPECT_EQ(asking.update(too_small(), too_small(1, "labels: {a: b}")), "allowed");
  EXPECT_EQ(asking.update(smaller, too_small(2, "deletionTimestamp: '2026-01-01T00:00:00Z'")), "allowed");
  EXPECT_THAT(asking.update(too_small(1), too_small(2)), StartsWith("warned"));
  EXPECT_THAT(asking.update(too_small(3), smaller), StartsWith("warned"));
  EXPECT_THAT(asking.update(too_small(2), smaller), StartsWith("refused"));
}

TEST(Webhook, GivesUpOnManyReplicasOfAHugePod) {
  std::vector<std::string> tolerations;
  for (int i = 0; i < 6000; ++i) tolerations.push_back("{key: k" + std::to_string(i) + "}");
  EXPECT_THAT(Asking().create(deployment(container("app", "1Gi"), 1000, "",
                                         "tolerations: [" + join(tolerations, ",") + "]")),
              HasSubstr("room and quota were not checked, since that takes more than 20000000 steps"));
}

TEST(Webhook, StaysOffThePathOnWhichPodsAreCreated) {
  const Asking asking;
  EXPECT_EQ(asking.create("{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [" +
                          container("app", "64Mi") + "]}}"),
            "allowed");
  EXPECT_EQ(asking.create(too_small(
                1, "ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: d, controller: true}]")),
            "allowed");
  EXPECT_EQ(asking.review("operation: CREATE, subResource: status, object: " + too_small()), "allowed");
}

TEST(Webhook, AllowsWhenItIsUnsure) {
  Asking asking;
  EXPECT_EQ(asking.create(deployment(container("app", "plenty"))), "allowed");
  EXPECT_EQ(asking.create("null"), "allowed");
  asking.cluster +=
      yaml("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "name: sizer",
           "webhooks: [{name: a, rules: [{apiGroups: [''], operations: [CREATE], resources: [pods]}]}]");
  EXPECT_THAT(asking.create(too_small()),
              AllOf(StartsWith("warned"), HasSubstr("unless MutatingWebhookConfiguration/sizer")));
  asking.rules.ignored_mutators = {"sizer"};
  EXPECT_THAT(asking.create(too_small()), StartsWith("refused"));
  asking.rules.mode = WebhookRules::Mode::Warn;
  EXPECT_THAT(asking.create(too_small()), AllOf(StartsWith("warned"), HasSubstr("fix: ")));
}

TEST(Webhook, RefusesATemplateOnlyIfNoParameterCouldMendIt) {
  const auto with = [](const std::string& objects) {
    return "{apiVersion: template.openshift.io/v1, kind: Template, metadata: {name: t}, "
           "parameters: [{name: MEMORY, value: 64Mi}, {name: WHO, required: true}], objects: [" +
           objects + "]}";
  };
  const Asking asking;
  const std::string open = container("web", "${MEMORY}");
  const std::string broken = with(deployment(open + ", " + container("'cache-${WHO}'", "100Mi")));
  EXPECT_THAT(asking.create(broken), StartsWith("refused"));
  EXPECT_EQ(asking.update(broken, broken), "allowed");
  EXPECT_THAT(asking.create(with(deployment(open + ", " + container("cache", "1Gi")))), StartsWith("warned"));
  EXPECT_THAT(
      asking.create(with(too_small() + ", {apiVersion: v1, kind: LimitRange, metadata: {name: bounds}}")),
      StartsWith("warned"));
}

TEST(Webhook, TellsATemplateNothingOfAnotherNamespace) {
  Asking asking;
  asking.cluster += yaml("v1", "LimitRange", "name: theirs, namespace: other",
                         "spec: {limits: [{type: Container, min: {memory: 777Mi}}]}");
  const auto in = [](const std::string& ns) {
    return "{apiVersion: template.openshift.io/v1, kind: Template, metadata: {name: t}, parameters: [{name: "
           "NS, value: " +
           ns + "}], objects: [" + too_small(1, "namespace: '${NS}'") + "]}";
  };
  EXPECT_THAT(asking.create(in("dev")), AllOf(StartsWith("warned"), HasSubstr("150Mi")));
  EXPECT_EQ(asking.create(in("other")), "allowed");
}

TEST(Webhook, RefusesForPodSecurityOnlyWhenToldThatNothingIsExempt) {
  Asking asking{node_yaml("a") +
                yaml("v1", "Namespace", "name: dev, labels: {pod-security.kubernetes.io/enforce: baseline}")};
  const std::string on_host = deployment(container("app", "1Gi"), 1, "", "hostNetwork: true");
  EXPECT_THAT(asking.create(on_host),
              AllOf(StartsWith("warned"), HasSubstr("unless the API server exempts them from Pod Security")));
  asking.rules.no_pod_security_exemptions = true;
  EXPECT_THAT(asking.create(on_host), AllOf(StartsWith("refused"), HasSubstr("violates PodSecurity")));
}

TEST(Webhook, SaysWhatItLeftUnchecked) {
  EXPECT_EQ(Asking().create(deployment(container("app", "1Gi"), 1001)),
            "warned: Deployment web: room and quota were not checked for more than 1000 pods");
  const std::vector<std::string> many(33, deployment(container("app", "1Gi")));
  EXPECT_EQ(Asking().create(
                "{apiVersion: template.openshift.io/v1, kind: Template, metadata: {name: t}, objects: [" +
                join(many, ", ") + "]}"),
            "warned: only the first 32 workloads were checked");
}

TEST(Review, IsAnsweredWithItsUidAndWithTextThatCannotCommandATerminal) {
  EXPECT_EQ(
      review_json("u\"", {{"no", "fix\x1b"}, {"a\nb"}}),
      R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":"u\"","allowed":false,)"
      R"("status":{"code":403,"message":"no\u000afix\\x1b"},"warnings":["a\\x0ab"]}})");
  EXPECT_FALSE(read_review(Value()));
}

TEST(Judge, ACustomResourceIsRefusedOnlyIfItsOperatorLeavesItsPodsAsTheyAre) {
  const auto rollout = [](const std::string& memory, const std::string& more = "") {
    return "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: api, " + more +
           "}, spec: {template: {spec: {containers: [" + container("app", memory) + "]}}}}";
  };
  const Asking asking;
  EXPECT_EQ(asking.create(rollout("200Mi")), "allowed");
  EXPECT_THAT(asking.create(rollout("64Mi")),
              AllOf(StartsWith("refused: Rollout api can never create its pods"),
                    HasSubstr("fix: raise the memory limit of container app to 150Mi")));
  EXPECT_EQ(asking.update(rollout("64Mi"), rollout("64Mi", "labels: {a: b}")), "allowed");
  EXPECT_THAT(
      asking.create(
          "{apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {name: main}, spec: {}}"),
      StartsWith("warned: Alertmanager main can never create its pods, unless its operator changes that"));
}

}  // namespace
}  // namespace berth
