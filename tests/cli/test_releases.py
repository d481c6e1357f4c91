"""Each release's own rules. The values for 1.35 and later are worked out from upstream's source."""

import json
import tempfile
import unittest
from pathlib import Path

from gpus import GPU_CLASS, from_template, gpu_node, gpu_template
from offline import answer, berth, deployment, make, node, pod, pod_spec, run, with_pods, workload

ZONE = "topology.kubernetes.io/zone"
HOST = "kubernetes.io/hostname"
CONFIG = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}


def flags_of(release, gates=""):
    return ["--stock", f"--kubernetes-version={release}", f"--feature-gates={gates}"]


def explain(release, cluster, new, gates=""):
    return answer("explain", cluster, [new], "--no-fixes", *flags_of(release, gates))["pods"][0]


def feasible(*arguments):
    return [each["name"] for each in explain(*arguments)["nodes"] if each["feasible"]]


def scores(plugin, *arguments):
    return [each["scores"].get(plugin) for each in explain(*arguments)["nodes"]]


def refusal(release, new, gates="", cluster=()):
    """The API server's message, or None."""
    checked = answer("check", [node("a"), *cluster], [new], "--no-fixes", *flags_of(release, gates))
    messages = [each.get("rejectedMessage") for each in checked["rejectedObjects"] + checked["workloads"]]
    return next(filter(None, messages), None)


def container(name="app", cpu=None, memory=None, **fields):
    requests = {key: value for key, value in {"cpu": cpu, "memory": memory}.items() if value}
    return {"name": name, "image": "app:1", "resources": {"requests": requests}, **fields}


def pod_of(name, *containers, status=None, **spec):
    return make("Pod", name, spec={"containers": list(containers), **spec}, status=status)


def stored(made):
    made["metadata"]["uid"] = made["metadata"]["name"]
    return made


def node_with(name, **status):
    made = node(name)
    made["status"].update(status)
    return made


def storage(kind, name, **fields):
    return {**make(kind, name, **fields), "apiVersion": "storage.k8s.io/v1"}


def claim(name="data", mode="ReadWriteOnce", **spec):
    return make("PersistentVolumeClaim", name, spec={"accessModes": [mode], "storageClassName": "fast", "resources": {"requests": {"storage": "10Gi"}}, **spec})


def volume(name, size, host=None, **spec):
    term = {"matchExpressions": [{"key": HOST, "operator": "In", "values": [host]}]}
    affinity = {"required": {"nodeSelectorTerms": [term]}} if host else None
    return make("PersistentVolume", name, spec={"accessModes": ["ReadWriteOnce"], "storageClassName": "fast", "capacity": {"storage": size}, "nodeAffinity": affinity, **spec})


def bound_claim(name="data", **spec):
    made = claim(name, volumeName=name, **spec)
    made["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
    return made


def claimant(name="web", **spec):
    return pod(name, volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}], **spec)


FAST = storage("StorageClass", "fast", provisioner="disk.example.com", volumeBindingMode="WaitForFirstConsumer")


class ChoiceOfRelease(unittest.TestCase):
    NODES = [node_with("a", nodeInfo={"kubeletVersion": "v1.31.9-eks-1f2e"}), node_with("b", nodeInfo={"kubeletVersion": "v1.32.1+k3s1"})]
    MARKER = {"apiVersion": "berth/v1", "kind": "Snapshot", "metadata": {"name": "snapshot"}, "formatVersion": 1, "serverVersion": "v1.33.2"}

    def followed(self, cluster, *flags):
        return answer("simulate", cluster, None, *flags)["kubernetesVersion"]

    def test_a_flag_overrules_the_settings_then_the_server_then_the_newest_kubelet(self):
        self.assertEqual(self.followed([node("a")]), "1.34")
        self.assertEqual(self.followed(self.NODES), "1.32.1")
        self.assertEqual(self.followed([self.MARKER, *self.NODES]), "1.33.2")
        with tempfile.NamedTemporaryFile("w") as settings:
            settings.write('{"apiVersion": "berth/v1", "kind": "Settings", "kubernetesVersion": "1.36"}')
            settings.flush()
            self.assertEqual(self.followed([self.MARKER, *self.NODES], "--settings", settings.name), "1.36")
            self.assertEqual(self.followed(self.NODES, "--settings", settings.name, "--kubernetes-version=v1.30.2"), "1.30.2")

    def test_a_snapshot_keeps_the_release(self):
        for flags, release in ((), "1.32.1"), (("--kubernetes-version=1.36",), "1.36"):
            self.assertEqual(self.followed(json.loads(run("snapshot", self.NODES, None, *flags).stdout)["items"]), release)

    def test_every_report_names_it(self):
        for command in "check", "explain", "simulate", "capacity", "audit":
            with self.subTest(command):
                applied = None if command == "audit" else [deployment("web", "1")]
                self.assertEqual(answer(command, self.NODES, applied)["kubernetesVersion"], "1.32.1")
                for output in "text", "html":
                    self.assertIn("By the rules of Kubernetes 1.32.1 (from the newest kubelet).", run(command, self.NODES, applied, "-o", output).stdout)

    def test_a_release_that_berth_does_not_know_gets_the_nearest_rules_and_a_warning(self):
        for given, side, followed in ("1.41.2", "newer", "1.37"), ("1.21", "older", "1.30"):
            done = run("simulate", [node("a")], None, "-o", "json", "--kubernetes-version", given)
            self.assertEqual(json.loads(done.stdout)["kubernetesVersion"], followed)
            self.assertIn(f"Kubernetes {given} is {side} than berth knows, so it follows the rules of {followed}", done.stderr)

    def test_what_is_no_release_is_refused(self):
        for given in "latest", "4.18", "1", "1.34.", "1.99999999999":
            done = run("simulate", [node("a")], None, "--kubernetes-version", given)
            self.assertEqual((done.returncode, done.stderr), (2, 'berth: --kubernetes-version: expected a release such as "1.34" or "1.34.3"\n'))


class OlderReleases(unittest.TestCase):
    def test_before_1_32_a_placed_pods_sidecars_do_not_add_up_for_scores(self):
        resident = pod_of("old", container("app", "1", "1Gi"), initContainers=[container("side", "1", "1Gi", restartPolicy="Always")], nodeName="a")
        new = pod_of("web", container("app", "1", "1Gi"))
        self.assertEqual([scores("NodeResourcesFit", release, [node("a"), resident], new) for release in ("1.31", "1.32")], [[62], [43]])

    def test_before_1_33_a_pod_without_requests_is_scored_for_balance(self):
        cluster = [node("a"), node("b"), pod("old", "2", nodeName="b")]
        self.assertEqual(scores("NodeResourcesBalancedAllocation", "1.32", cluster, pod("web")), [100, 75])
        self.assertEqual(scores("NodeResourcesBalancedAllocation", "1.33", cluster, pod("web")), [None, None])

    def test_before_1_34_pod_level_resources_are_dropped(self):
        new = pod("web", resources={"requests": {"cpu": "5"}})
        self.assertEqual([feasible(release, [node("a")], new) for release in ("1.33", "1.34")], [["a"], []])
        self.assertEqual(feasible("1.33", [node("a")], new, "PodLevelResources=true"), [])
        self.assertEqual(feasible("1.34", [node("a")], new, "PodLevelResources=false"), ["a"])
        self.assertIn("Kubernetes 1.33 drops spec.resources", run("simulate", [node("a")], [new], *flags_of("1.33")).stderr)
        self.assertIn('unknown field "spec.resources"', refusal("1.31", new))

    def test_before_1_33_a_containers_status_is_not_read(self):
        status = {"containerStatuses": [{"name": "app", "resources": {"requests": {"cpu": "3"}}}]}
        cluster = [node("a"), pod_of("old", container(cpu="1"), nodeName="a", status=status)]
        self.assertEqual([feasible(release, cluster, pod("web", "2")) for release in ("1.32", "1.33")], [["a"], []])

    def test_before_1_34_a_sidecars_host_port_is_not_counted(self):
        ports = [{"containerPort": 80, "hostPort": 80}]
        cluster = [node("a"), pod_of("old", container(), initContainers=[container("side", ports=ports, restartPolicy="Always")], nodeName="a")]
        self.assertEqual([feasible(release, cluster, pod_of("web", container(ports=ports))) for release in ("1.33", "1.34")], [["a"], []])

    def test_before_1_32_an_attachment_takes_no_slot(self):
        cluster = [node("a"), FAST, claim(), volume("left", "1Gi", csi={"driver": "disk.example.com", "volumeHandle": "left"}),
                   storage("CSINode", "a", spec={"drivers": [{"name": "disk.example.com", "allocatable": {"count": 1}}]}),
                   storage("VolumeAttachment", "left", spec={"attacher": "disk.example.com", "nodeName": "a", "source": {"persistentVolumeName": "left"}})]
        self.assertEqual([feasible(release, cluster, claimant()) for release in ("1.31", "1.32")], [["a"], []])

    def test_in_1_30_label_keys_are_dropped_from_affinity(self):
        old, new = pod("old", nodeName="a"), pod("web")
        old["metadata"]["labels"], new["metadata"]["labels"] = {"app": "web", "round": "1"}, {"app": "web", "round": "2"}
        term = {"topologyKey": HOST, "labelSelector": {"matchLabels": {"app": "web"}}, "matchLabelKeys": ["round"]}
        new["spec"]["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        self.assertEqual([feasible(release, [node("a"), old], new) for release in ("1.30", "1.31")], [[], ["a"]])

    def test_messages(self):
        useless = "preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling."
        no_victims = "preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod."
        tainted = node("a", taints=[{"key": "team", "effect": "NoSchedule"}])
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["gone"]}]}
        pinned = pod("web", affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}})
        in_use = [node("a"), bound_claim(mode="ReadWriteOncePod"), volume("data", "10Gi"), claimant("old", nodeName="a")]
        for release, cluster, new, message in [
            ("1.34.1", [tainted], pod("web"), f"1 node(s) had untolerated taint {{team: }}. {useless}"),
            ("1.34.2", [tainted], pod("web"), f"1 node(s) had untolerated taint(s). {useless}"),
            ("1.33", [node("a")], pod("web", "5"), f"1 Insufficient cpu. {no_victims}"),
            ("1.34", [node("a")], pod("web", "5"), f"1 Insufficient cpu. {useless}"),
            ("1.31", [node("a")], pinned, useless),
            ("1.32", [node("a")], pinned, f"1 node(s) didn't satisfy plugin(s) [NodeAffinity]. {useless}"),
            ("1.33", [node("a"), claim("other")], claimant(), f'persistentvolumeclaim "data" not found. {useless}'),
            ("1.32", [node("a"), bound_claim(), volume("data", "10Gi", "b")], claimant(), f"1 node(s) had volume node affinity conflict. {useless}"),
            ("1.33", in_use, claimant(), f"1 node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode. {no_victims}"),
        ]:
            with self.subTest(release=release, message=message):
                self.assertEqual(explain(release, cluster, new)["message"], f"0/1 nodes are available: {message}")


class NewerReleases(unittest.TestCase):
    def test_a_node_must_declare_the_features_that_a_pod_needs(self):
        rule = {"action": "RestartAllContainers", "exitCodes": {"operator": "In", "values": [1]}}
        restarting = pod_of("web", container(restartPolicy="Never", restartPolicyRules=[rule]))
        mounting = pod_of("web", container(volumeMounts=[{"name": "v", "mountPath": "/v", "bindMountOptions": ["noexec"]}]), volumes=[{"name": "v", "emptyDir": {}}])
        for release, new, feature, gates in [
            ("1.36", restarting, "RestartAllContainersOnContainerExits", ""),
            ("1.36", pod("web", hostNetwork=True, hostUsers=False), "UserNamespacesHostNetworkSupport", "UserNamespacesHostNetworkSupport=true"),
            ("1.37", mounting, "VolumeBindMountOptions", "VolumeBindMountOptions=true"),
        ]:
            with self.subTest(feature):
                self.assertEqual(feasible(release, [node_with("a", declaredFeatures=["Other"]), node_with("b", declaredFeatures=[feature])], new, gates), ["b"])
        full = [node_with("a", declaredFeatures=["RestartAllContainersOnContainerExits"], allocatable={"cpu": "1", "pods": "1"}), pod("old", nodeName="a")]
        self.assertEqual(run("simulate", full, [restarting], "--add-nodes=a=1", *flags_of("1.36")).returncode, 0)
        self.assertEqual(feasible("1.35", [node("a")], restarting), ["a"])
        self.assertIn("1 node(s) didn't match Pod's required features.", explain("1.36", [node("a")], restarting)["message"])
        self.assertIn("1 node declared features check failed - unsatisfied requirements: RestartAllContainersOnContainerExits.",
                      explain("1.35", [node("a")], restarting, "NodeDeclaredFeatures=true")["message"])

    def test_from_1_36_a_pod_level_resize_holds_the_larger_amount(self):
        def cluster(wanted, held, conditions=()):
            status = {"resources": {"requests": {"cpu": held}}, "allocatedResources": {"cpu": held}, "conditions": conditions}
            return [node("a"), pod_of("old", container(), resources={"requests": {"cpu": wanted}}, nodeName="a", status=status)]

        releases = "1.35", "1.36", "1.37"
        self.assertEqual([feasible(release, cluster("1", "3"), pod("web", "2")) for release in releases], [["a"], [], []])
        infeasible = [{"type": "PodResizePending", "status": "True", "reason": "Infeasible"}]
        self.assertEqual([feasible(release, cluster("9", "1", infeasible), pod("web", "3")) for release in releases], [[], ["a"], ["a"]])

    def test_from_1_37_a_resize_compares_whole_totals(self):
        def free_cpus(release, **status):
            cluster = [node("a", "8"), pod_of("old", container("x", "1"), container("y", "2"), nodeName="a", status=status)]
            return answer("capacity", cluster, [pod("web", "1")], *flags_of(release))["copies"]

        swapped = [{"name": name, "resources": {"requests": {"cpu": cpu}}} for name, cpu in [("x", "2"), ("y", "1")]]
        self.assertEqual([free_cpus(release, containerStatuses=swapped) for release in ("1.36", "1.37")], [4, 5])
        allocated = [{"name": "x", "allocatedResources": {"cpu": "4"}}]
        self.assertEqual([free_cpus(release, containerStatuses=allocated) for release in ("1.36", "1.37")], [5, 2])
        totals = {"allocatedResources": {"cpu": "4"}, "resources": {"requests": {"cpu": "5"}}}
        self.assertEqual([free_cpus(release, **totals) for release in ("1.36", "1.37")], [5, 3])

    def test_from_1_37_a_driver_can_keep_pods_off_nodes_that_lack_it(self):
        def cluster(opts_in):
            return [node("a"), node("b"), node("c"), FAST, claim(), storage("CSIDriver", "disk.example.com", spec={"preventPodSchedulingIfMissing": opts_in}),
                    storage("CSINode", "a", spec={"drivers": [{"name": "disk.example.com"}]}), storage("CSINode", "b", spec={"drivers": []})]

        self.assertEqual(feasible("1.37", cluster(True), claimant()), ["a"])
        self.assertEqual(explain("1.37", cluster(True), claimant())["nodes"][2]["reasons"][0]["message"], "disk.example.com CSI driver is not installed on the node")
        self.assertEqual(feasible("1.37", cluster(False), claimant()), ["a", "b", "c"])
        self.assertEqual(feasible("1.36", cluster(True), claimant()), ["a", "b", "c"])
        self.assertEqual(feasible("1.35", cluster(False), claimant(), "VolumeLimitScaling=true"), ["a"])

    def test_a_toleration_compares_canonical_integers(self):
        values = {"a": "949", "b": "950", "c": "951", "d": "0951", "e": "high"}
        cluster = [node(name, taints=[{"key": "sla", "value": value, "effect": "NoSchedule"}]) for name, value in values.items()]

        def tolerating(operator, value="950", name="web", **spec):
            return pod(name, tolerations=[{"key": "sla", "operator": operator, "value": value}], **spec)

        gate = "TaintTolerationComparisonOperators=true"
        self.assertEqual([feasible("1.35", cluster, tolerating(operator), gate) for operator in ("Gt", "Lt")], [["c"], ["a"]])
        self.assertEqual(feasible("1.37", cluster, stored(tolerating("Gt"))), ["c"])
        self.assertIn('operator: Unsupported value: "Gt"', refusal("1.37", tolerating("Gt")))
        self.assertIsNone(refusal("1.37", tolerating("Gt"), cluster=[tolerating("Lt", name="old", nodeName="a")]))
        self.assertIn("canonical form", refusal("1.37", tolerating("Gt", "007"), gate))
        soft = [node(name, taints=[{"key": "sla", "value": values[name], "effect": "PreferNoSchedule"}]) for name in "ac"]
        self.assertEqual(scores("TaintToleration", "1.35", soft, tolerating("Gt"), gate), [0, 300])

    def test_from_1_35_a_bound_pod_has_its_nodes_zone_as_a_label(self):
        term = {"topologyKey": HOST, "labelSelector": {"matchLabels": {ZONE: "east"}}}
        pods = [pod("first"), pod("second", affinity={"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})]
        for release, homes in ("1.34", ["a", "a"]), ("1.35", ["a", None]):
            placed = answer("simulate", [node("a", labels={ZONE: "east"})], pods, *flags_of(release))["pods"]
            self.assertEqual([each.get("node") for each in placed], homes)

    def test_from_1_35_an_earlier_subrequest_scores_higher(self):
        choices = gpu_template("most")
        choices["spec"]["spec"]["devices"]["requests"] = [
            {"name": "gpu", "firstAvailable": [{"name": f"take-{count}", "deviceClassName": "gpu", "count": count} for count in (4, 2, 1)]}]
        cluster = [GPU_CLASS, choices, *gpu_node("a", 1), *gpu_node("b", 2), *gpu_node("c", 4)]
        new = pod("web", **from_template("most"))
        self.assertEqual([scores("DynamicResources", release, cluster, new) for release in ("1.34", "1.35")], [[None] * 3, [150, 174, 200]])

    def test_from_1_36_a_class_serves_an_extended_resource(self):
        cluster = [{**GPU_CLASS, "spec": {"extendedResourceName": "example.com/gpu"}}, *gpu_node("a", 1), *gpu_node("b", 2), node("c")]
        new = pod_of("web", {**container(), "resources": {"limits": {"example.com/gpu": "2"}}})
        self.assertEqual([feasible(release, cluster, new) for release in ("1.35", "1.36")], [[], ["b"]])

    def test_from_1_35_an_init_container_reuses_the_devices_of_later_containers(self):
        cluster = [{**GPU_CLASS, "spec": {"extendedResourceName": "example.com/gpu"}}, *(each for size in range(1, 9) for each in gpu_node(f"n{size}", size))]

        def asking(name, count, **fields):
            return {**container(name, **fields), "resources": {"limits": {"example.com/gpu": str(count)}}}

        def smallest_node(release, *init):
            return feasible(release, cluster, pod_of("web", asking("app", 2), initContainers=list(init)), "DRAExtendedResource=true")[0]

        sidecar = asking("side", 1, restartPolicy="Always")
        self.assertEqual([smallest_node(release, asking("a", 2)) for release in ("1.34", "1.35")], ["n4", "n2"])
        self.assertEqual(smallest_node("1.36", asking("a", 3), asking("b", 5), asking("c", 4)), "n5")
        self.assertEqual([smallest_node("1.36", asking("a", 3), sidecar), smallest_node("1.36", sidecar, asking("a", 3))], ["n3", "n4"])

    def test_from_1_35_a_pool_must_be_whole_and_valid(self):
        def in_pool(name, pool, slices, generation=1):
            made, offered = gpu_node(name, 1)
            offered["spec"]["pool"] = {"name": pool, "resourceSliceCount": slices, "generation": generation}
            offered["spec"]["devices"][0]["name"] = name
            return [made, offered]

        new = pod("web", **from_template("one"))
        base = [GPU_CLASS, gpu_template("one")]
        cluster = [*base, *in_pool("a", "half", 2), *in_pool("b", "both", 2), *in_pool("c", "both", 2), *in_pool("d", "moved", 2), *in_pool("e", "moved", 1, 2)]
        self.assertEqual([feasible(release, cluster, new) for release in ("1.34", "1.35")], [list("abcde"), list("bce")])

        twice = in_pool("f", "twice", 2)
        twice.append({**twice[1], "metadata": {"name": "again"}})
        self.assertIsNone(explain("1.34", [*cluster, *twice], new)["node"])
        self.assertIn(explain("1.35", [*cluster, *twice], new)["node"], list("bce"))
        self.assertIn("1 cannot allocate all claims, 1 invalid resource pools were encountered", explain("1.35", [*base, node("a"), *twice], new)["message"])

    def test_from_1_36_balance_scores_the_change(self):
        cluster = [node("a"), node("b"), node("c"), pod("old", "2", nodeName="a"), pod_of("even", container("app", "1", "2Gi"), nodeName="c")]
        self.assertEqual(scores("NodeResourcesBalancedAllocation", "1.35", cluster, pod_of("web", container(memory="4Gi"))), [100, 75, 75])
        self.assertEqual(scores("NodeResourcesBalancedAllocation", "1.36", cluster, pod_of("web", container(memory="4Gi"))), [87, 62, 62])
        self.assertEqual(scores("NodeResourcesBalancedAllocation", "1.36", cluster, pod_of("web", container("app", "1", "2Gi"))), [75, 75, 75])

    def test_from_1_36_an_image_volume_is_local_too(self):
        cluster = [node_with("a", images=[{"names": ["model:1"], "sizeBytes": 1000 << 20}]), node("b")]
        new = pod("web", volumes=[{"name": "model", "image": {"reference": "model:1"}}])
        self.assertEqual([scores("ImageLocality", release, cluster, new) for release in ("1.35", "1.36", "1.37")], [[0, 0], [48, 0], [24, 0]])

    def test_from_1_37_the_emptiest_storage_scores_best(self):
        base = [node("a"), node("b"), FAST, claim()]
        existing = [*base, volume("small", "10Gi", "a"), volume("large", "40Gi", "b")]
        self.assertEqual([scores("VolumeBinding", release, existing, claimant()) for release in ("1.36", "1.37")], [[None, None], [0, 75]])
        reported = [*base, storage("CSIDriver", "disk.example.com", spec={"storageCapacity": True})]
        for host, size in ("a", "100Gi"), ("b", "20Gi"):
            reported.append(storage("CSIStorageCapacity", host, storageClassName="fast", nodeTopology={"matchLabels": {HOST: host}}, capacity=size, maximumVolumeSize="15Gi"))
        self.assertEqual(scores("VolumeBinding", "1.37", reported, claimant()), [90, 50])
        self.assertEqual(scores("VolumeBinding", "1.34", reported, claimant(), "StorageCapacityScoring=true"), [90, 50])
        shape = [{"utilization": 0, "score": 0}, {"utilization": 100, "score": 10}]
        with tempfile.NamedTemporaryFile("w") as config:
            json.dump({**CONFIG, "profiles": [{"pluginConfig": [{"name": "VolumeBinding", "args": {"shape": shape}}]}]}, config)
            config.flush()
            packed = answer("explain", reported, [claimant()], "--config", config.name, *flags_of("1.37"))["pods"][0]
        self.assertEqual([each["scores"]["VolumeBinding"] for each in packed["nodes"]], [10, 50])

    def test_from_1_37_the_message_tells_of_the_victims(self):
        cluster = [node("a"), pod("old", "4", nodeName="a")]
        self.assertEqual(explain("1.37", cluster, stored(pod("web", "1", priority=1)))["message"],
                         "0/1 nodes are available: 1 Insufficient cpu. preemption: found a potential placement for pod on node a, preempting 1 victims")


class UnknownFields(unittest.TestCase):
    def test_a_pod_with_a_scheduling_field_that_berth_lacks_is_not_placed(self):
        term = {"matchExpressions": [{"key": HOST, "operator": "Exists"}], "matchCELExpressions": ["false"]}
        for release, new, field in [
            ("1.35", pod("web", workloadRef={"name": "train", "podGroup": "workers"}), "spec.workloadRef"),
            ("1.40", pod("web", placement={"rack": "one"}), "spec.placement"),
            ("1.34", stored(pod("web", placement={"rack": "one"})), "spec.placement"),
            ("1.40", pod("web", tolerations=[{"operator": "Exists", "expression": "false"}]), "tolerations.expression"),
            ("1.40", pod("web", affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}}),
             "nodeSelectorTerms.matchCELExpressions"),
        ]:
            with self.subTest(release=release, field=field):
                explained = explain(release, [node("a")], new)
                self.assertEqual(explained["verdict"], "unschedulable")
                self.assertIn(f"the pod's field {field}", explained["message"])

    def test_nothing_is_preempted_for_such_a_pod(self):
        explained = explain("1.37", [node("a"), pod("old", "4", nodeName="a")], stored(pod("web", "1", priority=1, placement={"rack": "one"})))
        self.assertIsNone(explained.get("preemption"))
        self.assertIn("the pod's field spec.placement", explained["message"])

    def test_a_snapshot_keeps_such_a_field(self):
        items = json.loads(run("snapshot", [node("a"), stored(pod("web", placement={"rack": "one"}))], None).stdout)["items"]
        self.assertIn("spec.placement", answer("simulate", items, None)["pods"][0]["message"])

    def test_a_field_that_the_release_lacks_is_dropped_or_refused(self):
        self.assertEqual(feasible("1.37", [node("a")], pod("web", nodeSelecter={"a": "b"})), ["a"])
        self.assertIn('unknown field "spec.nodeSelecter"', refusal("1.37", pod("web", nodeSelecter={"a": "b"})))
        self.assertIsNone(refusal("1.40", pod_of("web", container(novelty=True))))


class Rollouts(unittest.TestCase):
    def pending_after(self, release, strategy, gates="", cpus=("500m", "9"), homes="aaaaa", policy="Parallel"):
        old, new = (workload("StatefulSet", "db", pod_spec(cpu), replicas=len(homes), podManagementPolicy=policy, updateStrategy=strategy) for cpu in cpus)
        checked = answer("check", [node("a"), *with_pods(old, list(homes))], [new], "--no-fixes", *flags_of(release, gates))
        return checked["workloads"][0]["scheduled"], checked["workloads"][0]["pending"], checked["exit"]

    def test_from_1_37_a_stateful_set_replaces_max_unavailable_pods_at_once(self):
        for release, most, pending in ("1.36", 3, 1), ("1.37", 3, 3), ("1.37", "50%", 2), ("1.37", "1%", 1), ("1.35.0", 3, 3), ("1.35.4", 3, 1):
            with self.subTest(release=release, most=most):
                self.assertEqual(self.pending_after(release, {"rollingUpdate": {"maxUnavailable": most}}), (0, pending, 1))
        for policy in "Parallel", "OrderedReady":
            self.assertEqual(self.pending_after("1.37", {"rollingUpdate": {"maxUnavailable": 2}}, cpus=("500m", "600m"), policy=policy), (5, 0, 0))

    def test_from_1_37_a_parallel_stateful_set_replaces_its_own_pending_pods(self):
        self.assertEqual(self.pending_after("1.37", {}, cpus=("3", "500m"), homes=["a", None, None]), (3, 0, 0))

    def test_recreate_deletes_all_pods_of_a_stateful_set_first(self):
        gate = "StatefulSetRecreateStrategy=true"
        self.assertEqual(self.pending_after("1.37", {"type": "Recreate"}, gate), (0, 5, 1))
        self.assertEqual(self.pending_after("1.37", {"type": "Recreate"}, gate, ("3", "1"), ["a", None, None], "OrderedReady"), (3, 0, 0))
        self.assertIn('Unsupported value: "Recreate"', refusal("1.37", workload("StatefulSet", "db", pod_spec(), updateStrategy={"type": "Recreate"})))

    def test_from_1_36_a_suspended_jobs_resources_may_change(self):
        old, new = (workload("Job", "batch", pod_spec(cpu), suspend=True) for cpu in "12")
        stored(old)["metadata"]["resourceVersion"] = "1"
        self.assertIn("field is immutable", refusal("1.35", new, cluster=[old]))
        self.assertIsNone(refusal("1.36", new, cluster=[old]))


class Admission(unittest.TestCase):
    def test_a_version_that_the_release_does_not_serve_is_refused(self):
        budget = {**make("PodDisruptionBudget", "web", spec={"minAvailable": 1}), "apiVersion": "policy/v1beta1"}
        for release, new in [
            ("1.30", {**deployment("web"), "apiVersion": "extensions/v1beta1"}),
            ("1.36", budget),
            ("1.32", {**make("FlowSchema", "web"), "apiVersion": "flowcontrol.apiserver.k8s.io/v1beta3"}),
            ("1.33", {**make("DeviceClass", "gpu", spec={}), "apiVersion": "resource.k8s.io/v1"}),
        ]:
            with self.subTest(new["apiVersion"]):
                self.assertEqual(refusal(release, new), f'no matches for kind "{new["kind"]}" in version "{new["apiVersion"]}"')
        self.assertIsNone(refusal("1.31", {**make("FlowSchema", "web"), "apiVersion": "flowcontrol.apiserver.k8s.io/v1beta3"}))
        self.assertIsNone(refusal("1.34", {**make("DeviceClass", "gpu", spec={}), "apiVersion": "resource.k8s.io/v1"}))
        self.assertIsNone(refusal("1.20", budget))

    def test_rules_that_a_release_relaxed(self):
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
        metric = {"type": "External", "external": {"metric": {"name": "queue"}, "target": {"type": "Value", "value": "1"}}}
        scaler = make("HorizontalPodAutoscaler", "web", spec={"scaleTargetRef": target, "minReplicas": 0, "maxReplicas": 2, "metrics": [metric]})
        for minor, new, field in [
            (32, pod_of("web", container(env=[{"name": "1st:name"}])), "env[0].name"),
            (33, pod("web", dnsConfig={"searches": ["_tcp.example.com"]}), "searches[0]"),
            (33, pod_of("web", container(lifecycle={"preStop": {"sleep": {"seconds": 0}}})), "preStop.sleep"),
            (34, pod_of("web", container(restartPolicy="Never")), "containers[0].restartPolicy"),
            (36, make("Service", "1st", spec={"ports": [{"port": 80}]}), "metadata.name"),
            (37, {**scaler, "apiVersion": "autoscaling/v2"}, "spec.minReplicas"),
        ]:
            with self.subTest(field):
                self.assertIn(field, refusal(f"1.{minor - 1}", new))
                self.assertIsNone(refusal(f"1.{minor}", new))

    def test_a_field_that_is_dropped_is_neither_validated_nor_a_change(self):
        hosted = pod("web", hostPID=True, hostUsers=False)
        self.assertIsNone(refusal("1.32", hosted))
        self.assertIn("when `hostUsers` is false", refusal("1.33", hosted))
        old, new = workload("Job", "batch", pod_spec()), workload("Job", "batch", pod_spec(resources={"requests": {"cpu": "1"}}))
        self.assertIsNone(refusal("1.33", new, cluster=[old]))
        self.assertIn("field is immutable", refusal("1.34", new, cluster=[old]))

    def test_the_latest_security_standard_is_the_releases_own(self):
        def under(level):
            return [{**make("Namespace", "default"), "metadata": {"name": "default", "labels": {"pod-security.kubernetes.io/enforce": level}}}]

        probing = pod_of("web", container(livenessProbe={"tcpSocket": {"host": "10.0.0.1", "port": 80}}))
        self.assertIsNone(refusal("1.33", probing, cluster=under("baseline")))
        self.assertIn("probe or lifecycle host", refusal("1.34", probing, cluster=under("baseline")))
        context = {"runAsUser": 0, "allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}
        root = pod_of("web", container(securityContext=context), hostUsers=False)
        self.assertIn("runAsUser=0", refusal("1.34", root, cluster=under("restricted")))
        self.assertIsNone(refusal("1.35", root, cluster=under("restricted")))


class Configuration(unittest.TestCase):
    def check(self, release, profile):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config.json").write_text(json.dumps({**CONFIG, "profiles": [profile]}))
            done = berth("config", "check", "config.json", f"--kubernetes-version={release}", cwd=folder)
        return done.returncode, done.stderr

    def test_the_per_cloud_volume_limits_may_be_named_until_1_31(self):
        profile = {"plugins": {"multiPoint": {"enabled": [{"name": "EBSLimits"}, {"name": "CinderLimits"}], "disabled": [{"name": "GCEPDLimits"}]}}}
        self.assertEqual([self.check(release, profile) for release in ("1.30", "1.31")], [(0, ""), (0, "")])
        self.assertEqual(self.check("1.32", profile)[0], 2)

    def test_the_plugins_and_arguments_of_later_releases(self):
        plugins = {"multiPoint": {"enabled": [{"name": "NodeDeclaredFeatures"}], "disabled": [{"name": "GangScheduling"}]}, "placementScore": {}}
        self.assertEqual(self.check("1.36", {"plugins": plugins, "pluginConfig": [{"name": "DynamicResources", "args": {"bindingTimeout": "10m"}}]}), (0, ""))
        self.assertEqual(self.check("1.36", {"plugins": {"multiPoint": {"enabled": [{"name": "GangScheduling"}]}}}), (0, ""))
        self.assertEqual(self.check("1.37", {"plugins": {"multiPoint": {"enabled": [{"name": "DeferredPodScheduling"}]}}}),
                         (2, "berth: config.json:1: berth lacks kube-scheduler's plugin DeferredPodScheduling\n"))


if __name__ == "__main__":
    unittest.main()
