#include <set>

#include "admission/admitting.h"
#include "base/json_writer.h"
#include "input/parse_objects.h"
#include "load/openshift_template.h"

namespace berth {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::StartsWith;

std::string pod_template(const std::string& spec = app(), const std::string& labels = "app: web") {
  return "template: {metadata: {labels: {" + labels + "}}, spec: {" + spec + "}}";
}

std::string workload(std::string_view kind, const std::string& spec = pod_template(),
                     const std::string& rest = "") {
  return yaml("apps/v1", kind, "name: web",
              "spec: {selector: {matchLabels: {app: web}}, " + spec + "}, " + rest);
}

Revision revision_of(const Admitting& world, const std::string& text) {
  return {world.cluster, as<WorkloadResource>(object_in(text))};
}

TEST(Revision, ADeploymentsPodsBelongToAReplicaSetThatSelectsOnlyThem) {
  const Admitting world;
  const Revision revision = revision_of(world, workload("Deployment"));
  const Revision other = revision_of(world, workload("Deployment", pod_template(app("", "args: [x]"))));
  const PodPtr pod = revision.pod(0).pod;
  const Selector selector = revision.controller()->selector.value_or(Selector());
  EXPECT_EQ(pod->meta.controller->name, revision.controller()->meta.name);
  EXPECT_TRUE(selector.matches(*pod->meta.labels));
  EXPECT_FALSE(selector.matches(*other.pod(0).pod->meta.labels));
  EXPECT_TRUE(belongs_to(world.cluster, *other.pod(0).pod, *revision.workload()));
  EXPECT_FALSE(revision.includes(*other.pod(0).pod));
  std::set<Symbol> names;
  for (int32_t i = 0; i < 5000; ++i) names.insert(revision.pod(i).pod->meta.name);
  EXPECT_EQ(names.size(), 5000U);
}

TEST(Revision, AnUnchangedDeploymentKeepsItsReplicaSetAndItsReplicas) {
  const Admitting world(
      workload("Deployment", "replicas: 4, " + pod_template()) +
      yaml("apps/v1", "ReplicaSet",
           "name: web-abc, ownerReferences: [{kind: Deployment, name: web, controller: true}]",
           "spec: {" + pod_template(app(), "app: web, pod-template-hash: abc") + "}"));
  const Revision revision = revision_of(world, workload("Deployment"));
  EXPECT_FALSE(revision.changes_template());
  EXPECT_EQ(revision.controller()->meta.name, "web-abc");
  EXPECT_EQ(revision.replicas(), 4);
  EXPECT_EQ(revision.pod(0).pod->meta.labels->get("pod-template-hash"), "abc");
}

TEST(Revision, TheApisDefaultsChangeNoTemplateButAnyOtherEditDoes) {
  const Admitting world(workload("Deployment", R"(template: {
      metadata: {creationTimestamp: null, labels: {app: web}, annotations: {kubectl.kubernetes.io/restartedAt: then}},
      spec: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
        terminationGracePeriodSeconds: 30, serviceAccount: robot, serviceAccountName: robot,
        containers: [{image: "app:1", imagePullPolicy: IfNotPresent, name: app, env: [{name: A, value: one}],
          terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File,
          ports: [{containerPort: 80, protocol: TCP}], resources: {limits: {cpu: 500m, memory: 1Gi}},
          readinessProbe: {failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1,
                           httpGet: {path: /, port: 80, scheme: HTTP}}}]}})"));
  const auto changes = [&world](const std::string& container, const std::string& spec = "") {
    return revision_of(
               world,
               workload("Deployment",
                        pod_template("serviceAccountName: robot, containers: [{name: app, image: 'app:1', "
                                     "resources: {limits: {memory: 1024Mi, cpu: 0.5}}, ports: "
                                     "[{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}, " +
                                     container + "}], " + spec)))
        .changes_template();
  };
  const std::string env = "env: [{name: A, value: one}]";
  EXPECT_FALSE(changes(env));
  EXPECT_TRUE(changes("env: [{name: A, value: two}]"));
  EXPECT_TRUE(changes(""));
  EXPECT_TRUE(changes(env + ", imagePullPolicy: Always"));
  EXPECT_TRUE(changes(env, "automountServiceAccountToken: false"));
}

TEST(Revision, AStatefulSetsPodHasItsOrdinalAndItsClaims) {
  const std::string spec =
      app() + ", volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {}}}}]";
  const NewPod made =
      revision_of(
          Admitting(),
          workload("StatefulSet", "ordinals: {start: 3}, volumeClaimTemplates: [{metadata: {name: data}}], " +
                                      pod_template(spec)))
          .pod(1);
  EXPECT_EQ(made.pod->meta.name, "web-4");
  EXPECT_EQ(made.pod->meta.labels->get("apps.kubernetes.io/pod-index"), "4");
  EXPECT_EQ(made.pod->spec->volumes.at(0).source.id, "data-web-4");
  ASSERT_EQ(made.claims.size(), 2U);
  EXPECT_EQ(made.claims[0]->meta.key().text(), "default/data-web-4");
  EXPECT_EQ(made.claims[1]->meta.name, "web-4-scratch");
  EXPECT_EQ(made.claims[1]->meta.controller->uid, made.pod->meta.uid);
}

TEST(Revision, ADaemonSetWantsCordonedNodesButNotTaintedOrUnselectedOnes) {
  const auto node = [](const std::string& name, const std::string& role, const std::string& taint) {
    return yaml("v1", "Node", "name: " + name + ", labels: {role: " + role + "}",
                taint.empty() ? "" : "spec: {taints: [{key: " + taint + ", effect: NoSchedule}]}");
  };
  const Admitting world(node("a", "app", "") + node("b", "app", "node.kubernetes.io/unschedulable") +
                        node("c", "app", "gpu") + node("d", "infra", ""));
  const Revision revision =
      revision_of(world, workload("DaemonSet", pod_template(app() + ", nodeSelector: {role: app}")));
  EXPECT_THAT(daemon_nodes(world.cluster, {}, revision), ElementsAre("a", "b"));
  const NodeSelector pinned =
      revision.pod_on(Symbol("a")).pod->spec->node_affinity->required.value_or(NodeSelector());
  EXPECT_TRUE(pinned.matches(Symbol("a"), {}));
  EXPECT_FALSE(pinned.matches(Symbol("b"), {}));
}

TEST(Revision, AJobRunsNoMorePodsThanItHasCompletionsLeft) {
  const auto replicas = [](const std::string& spec) {
    return revision_of(Admitting(),
                       yaml("batch/v1", "Job", "name: web", "spec: {" + spec + ", " + pod_template() + "}"))
        .replicas();
  };
  EXPECT_EQ(replicas("parallelism: 5"), 5);
  EXPECT_EQ(replicas("parallelism: 5, completions: 2"), 2);
  EXPECT_EQ(replicas("suspend: true"), 0);
  const Revision cron =
      revision_of(Admitting(), yaml("batch/v1", "CronJob", "name: web",
                                    "spec: {jobTemplate: {spec: {parallelism: 3, " + pod_template() + "}}}"));
  EXPECT_EQ(cron.replicas(), 3);
  EXPECT_EQ(cron.pod(0).pod->meta.controller->kind, "Job");
}

TEST(Revision, ADeploymentConfigsRolloutStartsWithADeployerPod) {
  const auto config = [](const std::string& spec, const std::string& rest = "") {
    return yaml("v1", "DeploymentConfig", "name: web",
                "spec: {strategy: {resources: {limits: {cpu: 1}}}, " + pod_template(spec) + "}, " + rest);
  };
  const Admitting world(config(app(), "status: {latestVersion: 6}") +
                        yaml("v1", "ResourceQuota", "name: short-lived",
                             "spec: {scopes: [Terminating], hard: {limits.cpu: 500m}}"));
  EXPECT_FALSE(revision_of(world, config(app())).deployer());
  const Revision revision = revision_of(world, config("containers: [{name: app, image: ' '}]"));
  EXPECT_EQ(revision.controller()->meta.name, "web-7");
  EXPECT_FALSE(admit_pod(world.cluster, {}, revision.pod(0)).refusal);
  const Admission deployer = admit_pod(world.cluster, {}, revision.deployer().value_or(revision.pod(0)));
  EXPECT_THAT(deployer.refusal.value_or(Refusal()).message,
              StartsWith(R"(pods "web-7-deploy" is forbidden: exceeded quota)"));
}

TEST(Revision, ADeploymentDoesNotAdoptABarePodButAReplicaSetDoes) {
  const Admitting world;
  const PodPtr bare = pod_with(app(), "name: bare, labels: {app: web}").pod;
  EXPECT_FALSE(belongs_to(world.cluster, *bare, *as<WorkloadResource>(object_in(workload("Deployment")))));
  EXPECT_TRUE(belongs_to(world.cluster, *bare, *as<WorkloadResource>(object_in(workload("ReplicaSet")))));
}

TEST(Workloads, AreValidatedAsTheyAreApplied) {
  const Admitting world(workload("StatefulSet", "serviceName: a, " + pod_template()) +
                        yaml("v1", "ResourceQuota", "name: few",
                             "spec: {hard: {count/statefulsets.apps: 1, count/daemonsets.apps: 0}}"));
  EXPECT_EQ(world.object_message(workload("StatefulSet", "serviceName: a, replicas: 9, " + pod_template())),
            "");
  EXPECT_THAT(world.object_message(workload("StatefulSet", "serviceName: b, " + pod_template())),
              HasSubstr("updates to statefulset spec"));
  EXPECT_THAT(world.object_message(workload("DaemonSet")),
              StartsWith(R"(daemonsets.apps "web" is forbidden: exceeded quota: few)"));
  EXPECT_THAT(world.object_message(workload("Deployment", pod_template(app(), "app: api"))),
              EndsWith("`selector` does not match template `labels`"));
  EXPECT_THAT(
      world.object_message(workload("Deployment", pod_template(app("requests: {cpu: 2}, limits: {cpu: 1}")))),
      StartsWith(R"(Deployment.apps "web" is invalid: spec.template.spec.containers[0].resources.requests)"));
}

// The objects as JSON, or the error.
std::string expanded(const std::string& fields, const std::vector<std::string>& parameters = {}) {
  Result<TemplateExpander> expander = TemplateExpander::with_parameters(parameters);
  if (!expander) return expander.error().text();
  std::string out;
  Result<> read =
      parse_objects("apiVersion: v1\nkind: Template\n" + fields, "t.yaml", {}, [&](const InputObject& input) {
        return expander->expand(input, "dev", [&out](const InputObject& object) -> Result<> {
          out += JsonWriter().value(object.tree).take();
          return {};
        });
      });
  if (read) read = expander->check_all_used();
  return read ? out : read.error().text();
}

TEST(Templates, PutParametersIntoStringsKeysAndWholeValues) {
  EXPECT_EQ(expanded(R"(parameters: [{name: A, value: old}, {name: COUNT, value: "3"}, {name: NONE}]
objects: [{kind: X, "${A}": "${A}-${OTHER}${NONE}", typed: "${{COUNT}}", text: "${COUNT}", word: "${{A}}"}])",
                     {"A=new"}),
            R"({"kind":"X","new":"new-${OTHER}","typed":3,"text":"3","word":"new"})");
}

TEST(Templates, LabelTheirObjectsAndDropAFixedNamespace) {
  EXPECT_EQ(
      expanded(
          "labels: {a: ours}\nobjects: [{kind: X, metadata: {namespace: far, labels: {a: own, b: own}}}]"),
      R"({"kind":"X","metadata":{"labels":{"b":"own","a":"ours"}}})");
}

TEST(Templates, GenerateTheSameValueInEveryRun) {
  const std::string fields = R"(parameters: [{name: P, generate: expression, from: 'user-[a-c]{4}[\d]{2}'}]
objects: [{kind: X, v: "${P}"}])";
  EXPECT_THAT(expanded(fields), MatchesRegex(R"(.*"user-[ab]{4}[0-9]{2}".*)"));
  EXPECT_EQ(expanded(fields), expanded(fields));
}

TEST(Templates, AreRefusedBeforeTheyExpandToGigabytes) {
  for (const std::string_view use : {"'${A}', ", "'${{A}}', "}) {
    std::string fields = "parameters: [{name: A}]\nobjects:\n- {kind: X, uses: [";
    for (int i = 0; i < 10'000; ++i) fields += use;
    EXPECT_EQ(expanded(fields + "]}", {"A=1" + std::string(1 << 20, ' ')}),
              "t.yaml:5: the Template expands to more than 64 MiB");
  }
}

TEST(Templates, KeepTheLastOfKeysThatParametersMakeEqual) {
  EXPECT_EQ(expanded(R"(parameters: [{name: A, value: a}]
objects: [{kind: X, a: 1, "${A}": "${${A}}"}])"),
            R"({"kind":"X","a":"${a}"})");
}

TEST(Templates, NameTheLineOfWhatIsWrong) {
  EXPECT_THAT(expanded("objects: []\nparameters:\n- {name: A, required: true}"),
              StartsWith("t.yaml:5: template.parameters[0]: parameter A is required and must be specified"));
  EXPECT_THAT(expanded("objects: []", {"B=secret"}), StartsWith(R"(unknown parameter name "B")"));
  EXPECT_EQ(expanded("objects: []", {"secret"}), "-p takes NAME=VALUE");
  EXPECT_THAT(expanded("parameters: [{name: R, value: '2'}]\nobjects:\n- kind: DeploymentConfig\n  metadata: "
                       "{name: web}\n  spec: {replicas: '${R}'}"),
              StartsWith("t.yaml:7: DeploymentConfig dev/web: spec.replicas: expected an integer"));
}

Result<AdmissionSettings> settings_of(const std::string& text, std::string_view version = "") {
  const Result<std::vector<Document>> documents = parse_documents(text, "master-config.yaml");
  return read_admission_settings(documents.value().at(0).root(), version);
}

TEST(Settings, ComeFromAMasterConfig) {
  const auto config = [](const std::string& fields) {
    return "projectConfig: {defaultNodeSelector: role=app}\n"
           "admissionConfig: {pluginConfig: {ClusterResourceOverride: {configuration: {" +
           fields + "}}}}";
  };
  const std::string good = config("memoryRequestToLimitPercent: 60");
  const AdmissionSettings settings = settings_of(good).value();
  EXPECT_EQ(settings.override_percents, OverridePercents{60});
  EXPECT_EQ(settings.default_node_selector.get("role"), "app");
  EXPECT_EQ(settings.openshift, (OpenShiftVersion{3, 11}));
  EXPECT_EQ(settings_of(good, "3.2").value().openshift, (OpenShiftVersion{3, 2}));
  EXPECT_THAT(settings_of(good, "three").error().cause, HasSubstr("is not a release"));
  EXPECT_THAT(settings_of(config("")).error().cause, HasSubstr("no percentages were specified"));
  EXPECT_THAT(settings_of(config("memoryRequestToLimitPercent: 101")).error().cause,
              HasSubstr("between 0 and 100"));
  EXPECT_THAT(settings_of(config("memoryRequestToLimitPercnt: 1")).error().cause, HasSubstr("did you mean"));
  EXPECT_THAT(settings_of("kind: Pod").error().cause, HasSubstr("found neither"));
}

}  // namespace
}  // namespace berth
