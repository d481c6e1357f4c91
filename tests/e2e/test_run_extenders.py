"""berth run with HTTP extenders, and with a configuration that changes under it."""

import json
import signal
import ssl
import threading

from harness.api import https, path
from harness.case import ClusterTest
from harness.extender import Extender, offered, passing
from harness.objects import condition, make, node, pod
from harness.waiting import stays_true, wait_until

from control_plane import free_port


def pass_all(request):
    return passing(request, offered(request))


def comparable(value):
    """Without what differs between two runs of one scheduler: identities, times and the order of nodes."""
    if isinstance(value, list):
        return sorted(map(comparable, value), key=lambda item: json.dumps(item, sort_keys=True))
    if isinstance(value, dict):
        varying = ("uid", "UID", "PodUID", "resourceVersion", "creationTimestamp", "time", "lastTransitionTime")
        return {key: bool(item) if key in varying else comparable(item) for key, item in value.items()}
    return value


class Configured(ClusterTest):
    def config(self, **fields):
        file = self.folder / "config.json"
        file.write_text(json.dumps({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(self.scheduler_kubeconfig)}, **fields}))
        return f"--config={file}"

    def extender(self, tls=None, **verbs):
        return self.enterContext(Extender(tls, **verbs))


class Extenders(Configured):
    def bind(self, request):
        """As device extenders do, it annotates the pod first."""
        name = request["PodName"]
        self.api.patch("Pod", name, {"metadata": {"annotations": {"device": "0"}}})
        self.api.request("POST", path("Pod", f"{name}/binding"), {"metadata": {"name": name}, "target": {"name": request["Node"]}})
        return {"Error": ""}

    def requests_of(self, start, cache_capable):
        """What one scheduler sends as it places one pod, and then preempts for another."""
        def preempt(request):
            if cache_capable:
                return {"NodeNameToMetaVictims": {"b": request["NodeNameToMetaVictims"]["b"]}}
            victims = request["NodeNameToVictims"]["b"]["Pods"]
            return {"NodeNameToMetaVictims": {"b": {"Pods": [{"UID": each["metadata"]["uid"]} for each in victims]}}}

        extender = self.extender(
            filter=lambda request: passing(request, [n for n in offered(request) if n != "c"], FailedNodes={"c": "no licence"}),
            prioritize=lambda request: [{"Host": "b", "Score": 10}], preempt=preempt, bind=self.bind)
        self.api.create_all([pod("web", "1"), pod("filler", "6", nodeName="a")])
        scheduler = start(self.config(extenders=[extender.settings(nodeCacheCapable=cache_capable)]))
        self.assertEqual(self.wait_bound("web"), "b")
        self.api.create(pod("urgent", "4", priorityClassName="urgent"))
        self.assertEqual(self.wait_bound("urgent"), "b")
        self.assertIsNone(self.api.find("Pod", "web"))
        scheduler.end()
        for name in "filler", "urgent":
            self.api.delete("Pod", name)
        return {verb: comparable(extender.requests(verb)[0]) for verb in extender.verbs}

    def test_an_extender_gets_the_same_requests_from_berth_as_from_kube_scheduler(self):
        self.api.create_all([node("a", "9"), node("b", "4"), node("c", "2"), make("PriorityClass", "urgent", value=10)])
        self.maxDiff = None
        for cache_capable in False, True:
            with self.subTest(nodeCacheCapable=cache_capable):
                self.assertEqual(self.requests_of(self.start_berth, cache_capable),
                                 self.requests_of(self.start_kube_scheduler, cache_capable))

    def test_objections_and_failures_are_reported_and_only_managed_pods_are_sent(self):
        def filter_nodes(request):
            name = request["Pod"]["metadata"]["name"]
            return {"refused": passing(request, [], FailedNodes={"a": "no licence"}), "broken": 500,
                    "invented": {"NodeNames": ["elsewhere"]}}.get(name) or pass_all(request)

        def device_pod(name):
            made = pod(name)
            made["spec"]["containers"][0]["resources"]["limits"] = {"example.com/device": "1"}
            return made

        strict, optional = self.extender(filter=filter_nodes), self.extender(filter=lambda request: 503)
        managed = [{"name": "example.com/device", "ignoredByScheduler": True}]
        self.api.create_all([node("a"), pod("plain"), *map(device_pod, ("refused", "broken", "invented", "fine"))])
        self.start_berth(self.config(extenders=[optional.settings(ignorable=True), strict.settings(managedResources=managed, nodeCacheCapable=True)]))

        self.assertEqual([self.wait_bound("plain"), self.wait_bound("fine")], ["a", "a"])
        self.assertIn("0/1 nodes are available: 1 no licence.", self.wait_unschedulable("refused")["message"])
        self.assertEqual(self.wait_unschedulable("broken")["reason"], "SchedulerError")
        self.assertIn("/extender/filter, code 500", self.wait_unschedulable("broken")["message"])
        self.assertIn("which it was not asked about", self.wait_unschedulable("invented")["message"])
        self.assertNotIn("plain", [request["Pod"]["metadata"]["name"] for request in strict.requests("filter")])

    def test_while_an_extender_is_slow_the_lease_is_renewed_and_the_cluster_is_followed(self):
        go_on = threading.Event()
        self.addCleanup(go_on.set)
        extender = self.extender(filter=lambda request: go_on.wait() and pass_all(request))
        self.api.create_all([node("a"), pod("web", "3")])
        self.start_berth(self.config(extenders=[extender.settings()]), "--leader-elect=true")
        wait_until("the extender is asked", lambda: extender.calls)
        self.api.create_all([pod("squatter", "3", nodeName="a"), node("b")])
        for _ in range(2):
            renewed = self.api.get("Lease", "kube-scheduler", "kube-system")["spec"]["renewTime"]
            wait_until("the Lease is renewed", lambda: self.api.get("Lease", "kube-scheduler", "kube-system")["spec"]["renewTime"] != renewed)
        go_on.set()
        self.assertEqual(self.wait_bound("web"), "b")

    def test_a_silent_extender_times_out_and_a_refused_binding_is_tried_again(self):
        go_on = threading.Event()
        self.addCleanup(go_on.set)
        silent = self.extender(filter=lambda request: go_on.wait())
        binder = self.extender(bind=lambda request: self.bind(request) if binder.calls[1:] else {"Error": "busy"})
        self.api.create_all([node("a"), pod("web")])
        self.start_berth(self.config(extenders=[silent.settings(ignorable=True, httpTimeout="200ms"), binder.settings()]))
        self.assertEqual(self.wait_bound("web"), "a")
        self.assertEqual((self.wait_event("web", "FailedScheduling")["note"], len(binder.calls)), ("busy", 2))

    def test_further_nodes_are_offered_when_the_first_hundred_are_all_refused(self):
        extender = self.extender(filter=lambda request: passing(request, [n for n in offered(request) if n == "worst"]))
        self.api.create_all([node("worst", "1"), *(node(f"n{i}") for i in range(110)), pod("web", "1")])
        self.start_berth(self.config(extenders=[extender.settings()], percentageOfNodesToScore=10))
        self.assertEqual(self.wait_bound("web"), "worst")
        self.assertEqual([len(offered(request)) for request in extender.requests("filter")], [100, 11])

    def test_tls_verifies_the_extender_and_presents_a_certificate(self):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=self.plane.ca_file)
        tls.verify_mode = ssl.CERT_REQUIRED
        tls.load_cert_chain(*self.plane.certificate("extender"))
        extender = self.extender(tls, filter=pass_all)
        client = dict(zip(("certFile", "keyFile"), map(str, self.plane.certificate("caller"))))
        self.api.create_all([node("a"), pod("web")])

        def start(authority):
            return self.start_berth(self.config(extenders=[extender.settings(tlsConfig={"caFile": str(authority), **client})]))

        misled = start(self.plane.certificate("stranger", ca=None)[0])
        self.assertIn("certificate", self.wait_unschedulable("web")["message"])
        misled.end()
        start(self.plane.ca_file)
        self.assertEqual(self.wait_bound("web"), "a")


class Reloading(Configured):
    def test_new_profiles_take_effect_and_a_bad_file_leaves_the_old_ones(self):
        port = free_port()
        self.api.create_all([node("a"), pod("first"), pod("second", schedulerName="batch")])
        flags = f"--secure-port={port}", "--authorization-always-allow-paths=/metrics,/configz"
        berth = self.start_berth(self.config(), *flags)
        self.wait_bound("first")
        stays_true("the other scheduler's pod is left alone", lambda: not condition(self.api.get("Pod", "second")), 0.5)

        self.config(profiles=[{"schedulerName": "default-scheduler"}, {"schedulerName": "batch"}])
        self.wait_bound("second")
        unverified = ssl._create_unverified_context()
        self.assertIn('"batch"', https(port, unverified, "GET", "/configz", {})[1])

        self.config(profiles=[{"plugins": {"score": {"enabled": [{"name": "ImageLocalty"}]}}}])
        wait_until("the fault is logged", lambda: "ImageLocality" in berth.log())
        self.assertRegex(https(port, unverified, "GET", "/metrics", {})[1], r"reload\w* 1\n")
        berth.send_signal(signal.SIGHUP)
        wait_until("SIGHUP reads the file again", lambda: berth.log().count("Could not reload") == 2)
        self.api.create(pod("third", schedulerName="batch"))
        self.assertEqual(self.wait_bound("third"), "a")
