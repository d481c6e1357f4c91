#include <fstream>
#include <sstream>

#include "analysis/check/check.h"
#include "base/format.h"
#include "input/documents.h"
#include "offline/offline.h"

namespace berth::policies_test {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kVersion = "admissionregistration.k8s.io/v1";
const std::string kCluster =
    node_yaml("a") + pod_yaml("tenant", {.node = "a"}) + limit_range_yaml("") + quota_yaml("pods: 100");

std::string rules(std::string_view resources, std::string_view operations = "CREATE, UPDATE") {
  return fmt::format("[{{apiGroups: ['*'], apiVersions: [v1], operations: [{}], resources: [{}]}}]",
                     operations, resources);
}

struct PolicyYaml {
  std::string on = rules("pods");
  std::string spec;
  std::string binding = "validationActions: [Deny]";
};

std::string policy(std::string_view expression, const PolicyYaml& parts = {}) {
  return object_yaml(
             kVersion, "ValidatingAdmissionPolicy", "name: rule",
             fmt::format(
                 R"(spec: {{matchConstraints: {{resourceRules: {}}}, validations: [{{expression: "{}", message: 'no'}}], {}}})",
                 parts.on, expression, parts.spec)) +
         object_yaml(kVersion, "ValidatingAdmissionPolicyBinding", "name: all",
                     "spec: {policyName: rule, " + parts.binding + "}");
}

std::string mutation(std::string_view type, std::string_view expression,
                     std::string_view resources = "pods") {
  return object_yaml(
             "admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy", "name: change",
             fmt::format(R"(spec: {{matchConstraints: {{resourceRules: {}}}, reinvocationPolicy: Never,
                                    mutations: [{{patchType: {}, {}: {{expression: "{}"}}}}]}})",
                         rules(resources), type, type == "JSONPatch" ? "jsonPatch" : "applyConfiguration",
                         expression)) +
         object_yaml("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicyBinding", "name: change",
                     "spec: {policyName: change}");
}

std::string webhook(std::string_view more = "", std::string_view name = "mesh") {
  return object_yaml(
      kVersion, "MutatingWebhookConfiguration", fmt::format("name: {}", name),
      fmt::format("webhooks: [{{name: {}.example.com, rules: {}, {}}}]", name, rules("pods"), more));
}

Checked under(const std::string& objects,
              const std::string& applied = workload_yaml("Deployment", "web", {"1"})) {
  Offline offline(kCluster + objects, applied);
  return check(offline.setup(), offline.applied);
}

// "passes", the refusal, or what is not judged.
std::string verdict(const Checked& checked) {
  if (!checked.refused.empty()) return checked.refused.front().refusal.message;
  for (const CheckedWorkload& each : checked.workloads) {
    if (each.fails()) return each.refusal ? each.refusal->message : each.pending_message;
  }
  for (const NotJudged& each : checked.not_judged) {
    if (!each.is_inferred) return each.subject + ": " + each.reason;
  }
  return "passes";
}

TEST(Policies, SeeAPodAsItsControllerAndTheBuiltInStepsLeaveIt) {
  const std::string defaults = object_yaml("v1", "LimitRange", "name: more",
                                           "spec: {limits: [{type: Container, default: {memory: 1.5Gi}}]}");
  for (const std::string_view holds : {
           "object.spec.containers[0].resources.limits.memory == '1536Mi'",
           "object.spec.containers[0].imagePullPolicy == 'IfNotPresent' && !has(object.spec.hostPID)",
           "object.metadata.ownerReferences[0].kind == 'ReplicaSet' && 'pod-template-hash' in "
           "object.metadata.labels",
           "object.metadata.name.startsWith(object.metadata.generateName) && request.name == "
           "object.metadata.name",
           "object.spec.serviceAccountName == 'default' && has(object.spec.volumes[0].projected)",
           "object.spec.tolerations.all(t, t.tolerationSeconds == 300) && object.status.qosClass == "
           "'Burstable'",
       }) {
    EXPECT_EQ(verdict(under(defaults + policy(holds))), "passes") << holds;
    EXPECT_THAT(verdict(under(defaults + policy(fmt::format("!({})", holds)))),
                EndsWith("denied request: no"))
        << holds;
  }
}

TEST(Policies, SayWhatTheRealApiServerSaid) {
  const auto text_of = [](std::string_view name) {
    std::ostringstream text;
    text << std::ifstream(fmt::format("tests/recordings/cel-1/{}.json", name)).rdbuf();
    return text.str();
  };
  Offline offline("---\n" + text_of("cluster"), text_of("pods"));
  const Checked checked = check(offline.setup(), offline.applied, Fixes::Skip);
  const std::vector<Document> expected = *parse_documents(text_of("expected"), "expected.json");
  ASSERT_EQ(checked.workloads.size(), 108U);
  for (const CheckedWorkload& each : checked.workloads) {
    // The words of Go's own parsers are not berth's.
    const auto start_of = [](std::string_view message) {
      return message.substr(0, message.find("resulted in error"));
    };
    EXPECT_EQ(start_of(each.refusal.value_or(Refusal()).message),
              start_of(expected.front().root()[each.object->meta.ns.view()].text()));
  }
  EXPECT_THAT(subjects_in(checked.not_judged), testing::Not(Contains(HasSubstr("Policy"))));
}

TEST(Policies, SeeEachPodOfAStatefulSet) {
  const CheckedWorkload set =
      under(policy("object.spec.hostname != 'db-2'"), workload_yaml("StatefulSet", "db", {.replicas = 4}))
          .workloads.at(0);
  EXPECT_EQ(set.scheduled, 2);
  EXPECT_THAT(set.refusal->message, HasSubstr(R"(pods "db-2" is forbidden)"));
}

TEST(Policies, TellApartPodsThatDifferOnlyInWhatBerthDoesNotDecode) {
  const Checked checked = under(policy("!has(object.spec.containers[0].command)"),
                                pod_yaml("plain") + pod_yaml("shell", {.container = "command: [sh]"}));
  EXPECT_FALSE(checked.workloads.at(0).fails());
  EXPECT_TRUE(checked.workloads.at(1).fails());
}

TEST(Policies, SeeEveryObjectAndWhatControllersMake) {
  const std::string service =
      object_yaml("v1", "Service", "name: s", "spec: {type: NodePort, ports: [{port: 80}]}");
  EXPECT_EQ(
      verdict(under(policy("object.spec.ports.all(p, p.targetPort != 80)", {rules("services")}), service)),
      R"(services "s" is forbidden: ValidatingAdmissionPolicy 'rule' with binding 'all' denied request: no)");
  EXPECT_THAT(verdict(under(policy("object.spec.replicas > 1", {rules("replicasets")}))),
              HasSubstr("replicasets.apps"));
  const std::string with_claim =
      workload_yaml("StatefulSet", "db",
                    {.spec = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: "
                             "[ReadWriteOnce], resources: {requests: {storage: 2Ti}}}}]"});
  EXPECT_THAT(verdict(under(policy("object.spec.resources.requests.storage != '2Ti'",
                                   {rules("persistentvolumeclaims")}),
                            with_claim)),
              HasSubstr(R"(persistentvolumeclaims "data-db-0" is forbidden)"));
}

TEST(Policies, CompareAnUpdateWithTheStoredObject) {
  const std::string cluster =
      running_yaml("Deployment", "web", {"1", 2}, {"a", "a"}) +
      policy("object.spec.replicas >= oldObject.spec.replicas", {rules("deployments", "UPDATE")});
  EXPECT_EQ(verdict(under(cluster, workload_yaml("Deployment", "web", {"1", 3}))), "passes");
  EXPECT_THAT(verdict(under(cluster, workload_yaml("Deployment", "web", {"1", 1}))),
              EndsWith("denied request: no"));
  EXPECT_EQ(verdict(under(cluster, workload_yaml("Deployment", "new"))), "passes");
}

TEST(Policies, SeeAReplicaSetAtItsNewSize) {
  const WorkloadYaml two{"100m", 2};
  std::string set = workload_yaml("ReplicaSet", "web", two);
  set.replace(set.find("name: web"), 9,
              "name: web-abc, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, "
              "controller: true}]");
  const std::string cluster = workload_yaml("Deployment", "web", two) + set +
                              policy("object.spec.replicas <= 3", {rules("replicasets")});
  EXPECT_EQ(verdict(under(cluster, workload_yaml("Deployment", "web", {"100m", 3}))), "passes");
  EXPECT_THAT(verdict(under(cluster, workload_yaml("Deployment", "web", {"100m", 5}))),
              HasSubstr(R"("web-abc" is forbidden)"));
}

TEST(Policies, AParameterOfTheWholeClusterIsReplacedByTheApply) {
  const auto cap = [](int most) {
    return object_yaml("example.com/v1", "Cap", "name: cap", fmt::format("most: {}", most));
  };
  const std::string rule =
      policy("object.spec.replicas <= params.most",
             {rules("deployments"), "paramKind: {apiVersion: example.com/v1, kind: Cap}",
              "validationActions: [Deny], paramRef: {name: cap, parameterNotFoundAction: Deny}"});
  const std::string two = workload_yaml("Deployment", "web", {.replicas = 2});
  EXPECT_TRUE(under(rule + cap(5), cap(1) + two).workloads.at(0).fails());
  EXPECT_FALSE(under(rule + cap(1), cap(5) + two).workloads.at(0).fails());
}

TEST(Policies, SeeThePodsOfOperators) {
  const std::string rule = policy("object.spec.containers.all(c, has(c.command))");
  std::string rollout = workload_yaml("Rollout", "web", {.spec = "strategy: {canary: {}}"});
  rollout.replace(rollout.find("apps/v1"), 7, "argoproj.io/v1alpha1");
  EXPECT_THAT(verdict(under(rule, rollout)), EndsWith("denied request: no"));
  const Checked sketched = under(
      rule, object_yaml("monitoring.coreos.com/v1", "Alertmanager", "name: main", "spec: {replicas: 1}"));
  EXPECT_FALSE(sketched.workloads.at(0).fails());
  EXPECT_THAT(verdict(sketched), HasSubstr("its operator's pods have more than berth knows"));
}

TEST(Policies, WhatNeedsTheCallerIsNotJudgedUnlessTheRestDecides) {
  EXPECT_THAT(verdict(under(policy("request.userInfo.username == 'x'"))),
              EndsWith("does not know the caller's identity"));
  EXPECT_EQ(verdict(under(policy("authorizer.path('/').check('get').allowed() || true"))), "passes");
  const std::string of_admins =
      "matchConditions: [{name: a, expression: \"'admins' in request.userInfo.groups\"}]";
  EXPECT_EQ(verdict(under(policy("true", {.spec = of_admins}))), "passes");
  EXPECT_THAT(verdict(under(policy("false", {.spec = of_admins}))), EndsWith("identity"));
}

TEST(Policies, TakeTheParametersThatTheApplyLeaves) {
  const auto limit = [](std::string_view name, std::string_view most) {
    return object_yaml("v1", "ConfigMap", fmt::format("name: {}", name),
                       fmt::format("data: {{most: '{}'}}", most));
  };
  const std::string rule = policy(
      "size(object.spec.containers) <= int(params.data.most)",
      {.spec = "paramKind: {apiVersion: v1, kind: ConfigMap}",
       .binding = "validationActions: [Deny], paramRef: {name: limit, parameterNotFoundAction: Deny}"});
  const std::string web = workload_yaml("Deployment", "web");
  EXPECT_THAT(verdict(under(rule + limit("limit", "0"))), EndsWith("denied request: no"));
  EXPECT_EQ(verdict(under(rule + limit("limit", "0"), limit("limit", "1") + web)), "passes");
  EXPECT_THAT(verdict(under(rule + limit("other", "1"))), HasSubstr("no params found"));
  EXPECT_THAT(verdict(under(rule)), EndsWith("does not know its parameters"));
}

TEST(Policies, ABindingThatWarnsGivesAWarning) {
  const Checked checked = under(policy("false", {.binding = "validationActions: [Warn, Audit]"}));
  EXPECT_EQ(verdict(checked), "passes");
  EXPECT_EQ(checked.warnings.at(0).message,
            "Validation failed for ValidatingAdmissionPolicy 'rule' with binding 'all': no");
}

TEST(Policies, OneThatAnOldSnapshotCutDownIsNotJudged) {
  const std::string cut = object_yaml(kVersion, "ValidatingAdmissionPolicy", "name: rule",
                                      "spec: {matchConstraints: {resourceRules: [{apiGroups: [''], "
                                      "operations: [CREATE], resources: [pods]}]}}") +
                          object_yaml(kVersion, "ValidatingAdmissionPolicyBinding", "name: all",
                                      "spec: {policyName: rule, validationActions: [Deny]}");
  EXPECT_THAT(verdict(under(cut)), EndsWith("its expressions, which the input lacks"));
}

TEST(Policies, NoMessageShowsAnEnvironmentValueOrASecret) {
  const std::string web =
      workload_yaml("Deployment", "web", {.container = "env: [{name: PASSWORD, value: hunter2-x}]"});
  EXPECT_THAT(
      verdict(under(policy("object.metadata.labels[object.spec.containers[0].env[0].value] == ''"), web)),
      EndsWith("no such key: [hidden]"));
  const std::string more =
      workload_yaml("Deployment", "web",
                    {.container = R"(env: [{name: PIN, value: '4711'}, {name: B, value: "a\"b\nc"}])"});
  EXPECT_THAT(verdict(under(policy("object.metadata[object.spec.containers[0].env.map(e, "
                                   "strings.quote(e.value)).join(' ')] == ''"),
                            more)),
              EndsWith(R"(no such key: "[hidden]" "[hidden]")"));
  const std::string secret = object_yaml("v1", "Secret", "name: s", "stringData: {key: hunter2-x}");
  EXPECT_THAT(verdict(under(policy("object.metadata[object.data.key] == ''", {rules("secrets")}), secret)),
              EndsWith("no such key: [hidden]"));
}

TEST(Policies, AFixPassesThemToo) {
  const std::string too_large = workload_yaml("Deployment", "web", {"5"});
  const auto fixes_under = [&](std::string_view expression) {
    std::vector<std::string> summaries;
    const Checked checked = under(policy(expression), too_large);
    for (const Fix& fix : checked.workloads.at(0).fixes) summaries.push_back(fix.summary);
    return summaries;
  };
  constexpr std::string_view kCpu = "quantity(object.spec.containers[0].resources.requests.cpu)";
  EXPECT_THAT(fixes_under(fmt::format("!{}.isGreaterThan(quantity('1500m'))", kCpu)),
              ElementsAre("lower the cpu request of container app to 1500m"));
  EXPECT_THAT(fixes_under(fmt::format("{}.isGreaterThan(quantity('4'))", kCpu)), IsEmpty());
}

TEST(Policies, OneThatWantsMoreReplicasHasThatFix) {
  const Checked checked = under(policy("object.spec.replicas >= 2", {rules("deployments")}));
  EXPECT_EQ(checked.workloads.at(0).fixes.at(0).summary, "raise replicas to 2");
}

TEST(MutatingPolicies, ASidecarGetsDefaultsAndTakesRoom) {
  const std::string defaults = object_yaml("v1", "LimitRange", "name: more",
                                           "spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}");
  for (const std::string& adds : {
           mutation(
               "ApplyConfiguration",
               "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'proxy', image: 'p'}]}}"),
           mutation("JSONPatch",
                    "[JSONPatch{op: 'add', path: '/spec/containers/-', value: Object.spec.containers{name: "
                    "'proxy', image: 'p'}}]"),
       }) {
    const Checked checked =
        under(defaults + adds + policy("object.spec.containers[1].resources.requests.cpu == '1'"),
              workload_yaml("Deployment", "web", {"1", 3}));
    EXPECT_EQ(checked.workloads.at(0).scheduled, 2);
    EXPECT_THAT(checked.workloads.at(0).details, Contains("admission adds container proxy"));
    EXPECT_THAT(checked.not_judged, IsEmpty());
  }
}

TEST(MutatingPolicies, ChangeAWorkloadBeforeItsControllerSeesIt) {
  const Checked checked = under(
      mutation("JSONPatch", "[JSONPatch{op: 'replace', path: '/spec/replicas', value: 3}]", "deployments"));
  EXPECT_EQ(checked.workloads.at(0).scheduled, 3);
}

TEST(MutatingPolicies, AFailedTestChangesNothingAndABadPatchRefuses) {
  constexpr std::string_view kSelect =
      "JSONPatch{op: 'add', path: '/spec/nodeSelector', value: {'no': 'where'}}";
  EXPECT_THAT(verdict(under(mutation("JSONPatch", fmt::format("[{}]", kSelect)))), HasSubstr("didn't match"));
  EXPECT_EQ(
      verdict(under(mutation(
          "JSONPatch", fmt::format("[{}, JSONPatch{{op: 'test', path: '/kind', value: 'X'}}]", kSelect)))),
      "passes");
  EXPECT_THAT(
      verdict(under(mutation("JSONPatch", "[JSONPatch{op: 'add', path: '/spec/a/b', value: 1}]"))),
      HasSubstr(
          "policy 'change' with binding 'change' denied request: JSON Patch: add operation does not apply"));
}

TEST(Webhooks, OneThatWouldNotActIsNotListed) {
  const auto only_if = [](std::string_view expression, std::string_view more = "") {
    return webhook(fmt::format(R"(matchConditions: [{{name: c, expression: "{}"}}], {})", expression, more));
  };
  EXPECT_THAT(verdict(under(only_if("object.metadata.labels.app == 'web'"))),
              HasSubstr("may change or refuse pods"));
  EXPECT_EQ(verdict(under(only_if("object.metadata.labels.app == 'db'"))), "passes");
  EXPECT_THAT(verdict(under(only_if("request.userInfo.username == 'x'"))),
              HasSubstr("may change or refuse pods"));
  EXPECT_THAT(verdict(under(only_if("object.metadata.labels.zone == 'a'"))), EndsWith("no such key: zone"));
  EXPECT_EQ(verdict(under(only_if("object.metadata.labels.zone == 'a'", "failurePolicy: Ignore"))), "passes");
}

// A ReplicaSet of that Deployment, and one pod that has more in its spec than the template.
std::string injected(std::string_view name, std::string_view more_containers, std::string_view more_spec = "",
                     std::string_view template_meta = "") {
  constexpr std::string_view kApp = "{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}";
  const auto owned_by = [](std::string_view kind, const std::string& owner) {
    return fmt::format("ownerReferences: [{{apiVersion: apps/v1, kind: {}, name: {}, controller: true}}]",
                       kind, owner);
  };
  return object_yaml(
             "apps/v1", "ReplicaSet",
             fmt::format("name: {}-1, {}", name, owned_by("Deployment", std::string(name))),
             fmt::format(
                 "spec: {{template: {{metadata: {{labels: {{app: {}}}, {}}}, spec: {{containers: [{}]}}}}}}",
                 name, template_meta, kApp)) +
         object_yaml("v1", "Pod",
                     fmt::format("name: {0}-1-x, labels: {{app: {0}}}, {1}", name,
                                 owned_by("ReplicaSet", fmt::format("{}-1", name))),
                     fmt::format("spec: {{nodeName: a, containers: [{}, {}], {}}}", kApp, more_containers,
                                 more_spec));
}

constexpr std::string_view kProxy = "{name: proxy, image: p, resources: {requests: {cpu: 900m}}}";

int scheduled_of_three(const std::string& objects, std::string_view name = "api") {
  return under(objects, workload_yaml("Deployment", name, {"500m", 3})).workloads.at(0).scheduled;
}

TEST(Injections, ANewWorkloadThatTheSameWebhookMatchesGetsTheSidecar) {
  const Checked checked =
      under(webhook() + injected("web", kProxy), workload_yaml("Deployment", "api", {"500m", 3}));
  EXPECT_EQ(checked.workloads.at(0).scheduled, 2);
  ASSERT_EQ(checked.not_judged.size(), 1U);
  EXPECT_TRUE(checked.not_judged[0].is_inferred);
  EXPECT_EQ(checked.not_judged[0].reason,
            "admission adds container proxy (cpu 900m), as inferred from the running pod default/web-1-x");
  EXPECT_FALSE(Strictness{.not_judged = true}.fails(
      under(webhook() + injected("web", kProxy), workload_yaml("Deployment", "api"))));
}

TEST(Injections, OneThatIsNotAlikeDoesNot) {
  EXPECT_EQ(
      scheduled_of_three(webhook("objectSelector: {matchLabels: {app: web}}") + injected("web", kProxy)), 3);
  const std::string by_annotation =
      webhook() + injected("web", kProxy, "", "annotations: {linkerd.io/inject: enabled}");
  EXPECT_EQ(scheduled_of_three(by_annotation), 3);
  EXPECT_THAT(verdict(under(by_annotation, workload_yaml("Deployment", "api"))),
              HasSubstr("MutatingWebhookConfiguration/mesh"));
}

TEST(Injections, WithoutTheWebhooksOnlyAWorkloadsOwnPodsTell) {
  EXPECT_EQ(scheduled_of_three(injected("web", kProxy), "web"), 2);
  EXPECT_EQ(scheduled_of_three(injected("web", kProxy)), 3);
  EXPECT_EQ(scheduled_of_three(webhook("objectSelector: {matchLabels: {app: db}}") + injected("web", kProxy),
                               "web"),
            3);
}

TEST(Injections, PodsThatDisagreeLeaveTheWebhookNotJudged) {
  EXPECT_THAT(verdict(under(webhook() + injected("web", kProxy) + injected("db", ""),
                            workload_yaml("Deployment", "api"))),
              HasSubstr("MutatingWebhookConfiguration/mesh"));
}

TEST(Injections, SelectorsAndTolerationsCarryOver) {
  const std::string spot =
      node_yaml("b", {.labels = "pool: spot", .spec = "taints: [{key: spot, effect: NoSchedule}]"});
  const Checked checked = under(
      spot + webhook() +
          injected("web", "", "nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]"),
      workload_yaml("Deployment", "api", {"1", 3}));
  EXPECT_EQ(checked.workloads.at(0).nodes, (std::map<Symbol, int32_t>{{Symbol("b"), 3}}));
}

TEST(Injections, APolicyPassesWithOrWithoutWhatIsKnownOfTheSidecar) {
  const std::string mesh = webhook() + injected("web", kProxy);
  const std::string api = workload_yaml("Deployment", "api", {.container = "command: [run]"});
  EXPECT_EQ(verdict(under(mesh + policy("object.spec.containers.exists(c, c.name == 'proxy')"), api)),
            "passes");
  EXPECT_EQ(verdict(under(mesh + policy("object.spec.containers.all(c, has(c.command))"), api)), "passes");
  EXPECT_THAT(verdict(under(mesh + policy("object.spec.containers.all(c, has(c.args))"), api)),
              EndsWith("denied request: no"));
}

TEST(Injections, APolicySeesTheLabelsThatTheRunningPodGained) {
  std::string meshed = injected("web", kProxy);
  meshed.replace(meshed.rfind("app: web"), 8, "app: web, tls: mutual");
  EXPECT_EQ(verdict(under(webhook() + meshed + policy("'tls' in object.metadata.labels"),
                          workload_yaml("Deployment", "api"))),
            "passes");
}

TEST(Injections, AChangeThatIsNotCarriedOverLeavesTheWebhookNotJudged) {
  std::string raised = injected("web", kProxy);
  raised.replace(raised.rfind("cpu: 100m"), 9, "cpu: 200m");
  EXPECT_THAT(verdict(under(webhook() + raised, workload_yaml("Deployment", "api"))),
              HasSubstr("MutatingWebhookConfiguration/mesh"));
}

TEST(Injections, ExtendedResourceTolerationIsInferred) {
  const auto job = [](std::string_view name) {
    return object_yaml("batch/v1", "Job", fmt::format("name: {}", name),
                       "spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, "
                       "resources: {limits: {example.com/gpu: 1}}}]}}}");
  };
  const auto cluster = [&](std::string_view tolerations) {
    return node_yaml("gpu", {.allocatable = "cpu: 4, pods: 9, example.com/gpu: 4",
                             .spec = "taints: [{key: example.com/gpu, effect: NoSchedule}]"}) +
           job("old") +
           object_yaml("v1", "Pod",
                       "name: old-x, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: old, "
                       "controller: true}]",
                       fmt::format("spec: {{nodeName: gpu, tolerations: [{}], containers: [{{name: c, image: "
                                   "i, resources: {{limits: {{example.com/gpu: 1}}}}}}]}}",
                                   tolerations));
  };
  const Checked checked =
      under(cluster("{key: example.com/gpu, operator: Exists, effect: NoSchedule}"), job("new"));
  EXPECT_EQ(verdict(checked), "passes");
  EXPECT_EQ(checked.not_judged.at(0).reason, "it is enabled, as inferred from the running pod default/old-x");
  EXPECT_THAT(verdict(under(cluster(""), job("new"))), HasSubstr("untolerated taint"));
}

}  // namespace berth::policies_test
