"""The offline commands on gangs."""

import collections
import json
import random
import tempfile
import unittest
from pathlib import Path

from gangs import RACK, gang, group, homes, job, member, nodes, racks, running, summaries, victims
from gpus import GPU_CLASS, claim_of, from_template, gpu_node, gpu_template
from offline import answer, berth, controlled, make, node, pod, pod_spec, quota, run, workload

TRAINER = "trainer.kubeflow.org/v1alpha1"


class Placing(unittest.TestCase):
    def test_each_api_gets_all_or_none(self):
        def upstream(version):
            spec = {"schedulingPolicy": {"gang": {"minCount": 3}}}
            pods = [pod(f"job-{i}", "4", schedulingGroup={"podGroupName": "job"}) for i in range(3)]
            return [make("PodGroup", "job", apiVersion=f"scheduling.k8s.io/{version}", spec=spec), *pods]

        volcano = [group("job", 3, version="scheduling.volcano.sh/v1beta1"), *(pod(f"job-{i}", "4") for i in range(3))]
        for each in volcano[1:]:
            each["metadata"]["annotations"] = {"scheduling.k8s.io/group-name": "job"}
        for objects in (gang("job", [4] * 3), volcano, upstream("v1beta1"), upstream("v1alpha2")):
            with self.subTest(objects[0]["apiVersion"]):
                short = answer("simulate", [*nodes(2), *objects], None)
                self.assertEqual([each["message"] for each in short["pods"]],
                                 ["gang job needs 3, and 2 fit: 0/2 nodes are available: 2 Insufficient cpu."] * 3)
                self.assertEqual(answer("simulate", [*nodes(3), *objects], None)["exit"], 0)

    def test_a_gang_that_waits_leaves_its_room_to_others(self):
        placed = homes(answer("simulate", nodes(2), [*gang("job", [4] * 3), pod("a", "4"), pod("b", "4")]))
        self.assertEqual({name for name, home in placed.items() if home}, {"a", "b"})

    def test_members_beyond_the_minimum_go_as_they_fit(self):
        self.assertEqual(sum(map(bool, homes(answer("simulate", nodes(4), gang("job", [4] * 6, 3))).values())), 4)

    def test_a_gang_that_has_started_goes_ahead_of_an_older_pod(self):
        cluster = [*nodes(2), pod("older", "4"), *running("job", ["n0"], 2), member("job", 1)]
        self.assertEqual(homes(answer("simulate", cluster, None)), {"job-1": "n1", "older": None})

    def test_succeeded_members_count_unless_they_are_of_an_earlier_run(self):
        done = [{**member("job", i, nodeName="n0"), "status": {"phase": "Succeeded"}} for i in range(2)]
        cluster = [*nodes(1), group("job", 3), *controlled(done, "Job", "first")]
        self.assertEqual(answer("simulate", [*cluster, *controlled([member("job", 2)], "Job", "first")], None)["exit"], 0)
        second = controlled([member("job", i) for i in range(3, 6)], "Job", "second")
        self.assertEqual(set(homes(answer("simulate", [*cluster, *second], None)).values()), {None})

    def test_a_gang_that_is_whole_by_one_controllers_succeeded_pods_loses_no_member(self):
        done = [{**member("job", i, nodeName="n0"), "status": {"phase": "Succeeded"}} for i in range(2)]
        cluster = [*nodes(2), group("job", 2), *controlled([member("job", 2)], "Job", "other"), *controlled([*done, member("job", 3)], "Job", "first")]
        self.assertEqual(sorted(homes(answer("simulate", cluster, None)).values()), ["n0", "n1"])

    def test_a_gang_ranks_with_its_lowest_member(self):
        never = {"preemptionPolicy": "Never"}
        cluster = [*nodes(2), group("job", 2), member("job", 0, priority=9, **never), member("job", 1, priority=1, **never), pod("lone", "4", priority=5, **never)]
        self.assertEqual([name for name, home in homes(answer("simulate", cluster, None)).items() if home], ["lone"])

    def test_members_that_differ_are_packed_reordered_and_follow_each_other(self):
        unequal = [node("a", "4"), node("b", "3")]
        self.assertEqual(answer("simulate", unequal, gang("job", [2, 3, 2]))["exit"], 0)
        picky = [group("job", 2), member("job", 0, "3"), member("job", 1, "2", nodeSelector={"kubernetes.io/hostname": "b"})]
        self.assertEqual(answer("simulate", [node("a", "3500m"), node("b", "3")], picky)["exit"], 0)
        head = member("job", 0, "1")
        head["metadata"]["labels"]["role"] = "head"
        near = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"labelSelector": {"matchLabels": {"role": "head"}}, "topologyKey": RACK}]}}
        followers = [member("job", i, affinity=near) for i in (1, 2)]
        for seed in range(4):
            placed = homes(answer("simulate", racks(1, 2, 3, 1), [group("job", 3), head, *followers], f"--seed={seed}"))
            self.assertEqual(set(placed.values()), {"r2-0", "r2-1", "r2-2"})

    def test_devices_are_allocated_for_all_or_none(self):
        cluster = [GPU_CLASS, gpu_template("one"), *gpu_node("a", 2), *gpu_node("b", 1)]
        placed = answer("simulate", cluster, gang("job", [1] * 3, **from_template("one")))
        self.assertEqual(len({(device["pool"], device["device"]) for each in placed["pods"] for device in each["devices"]}), 3)
        refused = homes(answer("simulate", cluster, [*gang("job", [1] * 4, **from_template("one")), pod("lone", "1", **from_template("one"))]))
        self.assertEqual([name for name, home in refused.items() if home], ["lone"])

    def test_min_resources_hold_back_a_driver_whose_executors_would_not_fit(self):
        objects = [group("spark", 1, minResources={"cpu": "9"}), member("spark", 0, "1")]
        self.assertEqual(answer("simulate", nodes(2), objects)["pods"][0]["message"], "gang spark needs 1, and by its minResources 9 cpu, of which 8 is free")
        self.assertEqual(answer("simulate", nodes(3), objects)["exit"], 0)

    def test_a_missing_group_stops_its_pods_and_an_unknown_one_is_not_judged(self):
        missing, = answer("check", [*nodes(2), group("other", 1)], [job("job", 2)])["workloads"]
        self.assertEqual((missing["pending"], missing["pendingMessage"][:32]), (2, "gang job waits for its PodGroup "))
        unknown = answer("check", nodes(2), [job("job", 2)])
        self.assertEqual((unknown["workloads"][0]["scheduled"], unknown["workloads"][0]["unjudged"]), (0, 2))
        self.assertIn("the input lacks the PodGroup job", json.dumps(unknown["notJudged"]))


class Topology(unittest.TestCase):
    def test_the_tightest_domain_that_fits_is_taken(self):
        self.assertEqual(set(homes(answer("simulate", racks(5, 2, 3, 4), gang("job", [4] * 3, topology=RACK))).values()), {"r2-0", "r2-1", "r2-2"})

    def test_none_is_placed_if_no_domain_holds_it(self):
        first = answer("simulate", [*racks(2, 1), node("bare")], gang("job", [4] * 3, topology=RACK))["pods"][0]
        self.assertRegex(first["message"], f"^gang job needs 3, and 2 fit: .* All must share one value of {RACK}.$")

    def test_later_members_stay_in_the_domain_and_get_one_with_room_for_them(self):
        self.assertEqual({home[:2] for home in homes(answer("simulate", racks(2, 3), gang("job", [4] * 3, 2, RACK))).values()}, {"r1"})
        cluster = [*racks(1, 2), group("job", 1, RACK), member("job", 0, nodeName="r0-0"), member("job", 1)]
        self.assertIn("outside the gang's topology domain", answer("simulate", cluster, None)["pods"][0]["message"])

    def test_kubernetes_own_field_asks_for_it(self):
        spec = {"schedulingPolicy": {"gang": {"minCount": 2}}, "schedulingConstraints": {"topology": [{"key": RACK}]}}
        pods = [pod(f"job-{i}", "4", schedulingGroup={"podGroupName": "job"}) for i in range(2)]
        cluster = [*racks(1, 3, 2), make("PodGroup", "job", apiVersion="scheduling.k8s.io/v1beta1", spec=spec), *pods]
        self.assertEqual(set(homes(answer("simulate", cluster, None)).values()), {"r2-0", "r2-1"})

    def test_preemption_takes_the_domain_with_the_fewest_victims(self):
        low = [pod(f"low-{home}", "4", nodeName=home) for home in ("r0-0", "r0-1", "r1-0")]
        self.assertEqual(victims(answer("simulate", [*racks(2, 2), *low, *gang("job", [4, 4], topology=RACK, priority=9)], None)), ["low-r1-0"])


class Preempting(unittest.TestCase):
    def test_nobody_is_evicted_unless_the_whole_gang_then_fits(self):
        cluster = [*nodes(2), pod("low", "4", nodeName="n0"), pod("high", "4", nodeName="n1", priority=99), *gang("job", [4, 4], priority=9)]
        report = answer("simulate", cluster, None)
        self.assertEqual(victims(report), [])
        self.assertIn("the whole gang would not fit even then", report["pods"][0]["message"])

    def test_nobody_is_evicted_for_a_group_that_never_preempts(self):
        def evicted(policy):
            spec = {"schedulingPolicy": {"gang": {"minCount": 2}}, "preemptionPolicy": policy}
            pods = [pod(f"job-{i}", "4", priority=9, schedulingGroup={"podGroupName": "job"}) for i in range(2)]
            cluster = [*nodes(2), pod("low", "4", nodeName="n0"), make("PodGroup", "job", apiVersion="scheduling.k8s.io/v1beta1", spec=spec)]
            return victims(answer("simulate", [*cluster, *pods], None))

        self.assertEqual([evicted("PreemptLowerPriority"), evicted("Never")], [["low"], []])

    def test_a_victim_is_spared_if_a_later_one_frees_enough(self):
        cluster = [node("a", "5"), pod("small", "1", nodeName="a", priority=1), pod("large", "4", nodeName="a", priority=2)]
        self.assertEqual(victims(answer("simulate", [*cluster, *gang("job", [1, 1], priority=9)], None)), ["large"])

    def test_a_victim_is_spared_if_one_on_another_node_frees_enough(self):
        cluster = [node("a", "1"), node("b", "4"), pod("small", "1", nodeName="a", priority=1), pod("large", "4", nodeName="b", priority=2)]
        report = answer("simulate", [*cluster, *gang("job", [1, 1, 1], priority=9)], None)
        self.assertEqual((victims(report), set(homes(report).values())), (["large"], {"b"}))

    def test_another_gang_gives_up_its_spare_members_or_all(self):
        urgent = pod("urgent", "4", priority=9)
        self.assertEqual(len(victims(answer("simulate", [*nodes(3), *running("low", ["n0", "n1", "n2"], 2), urgent], None))), 1)
        self.assertEqual(len(victims(answer("simulate", [*nodes(3), *running("low", ["n0", "n1", "n2"]), urgent], None))), 3)
        self.assertEqual(victims(answer("simulate", [*nodes(3), *running("low", ["n0", "n1"]), pod("lone", "4", nodeName="n2"), urgent], None)), ["lone"])

    def test_a_gang_with_a_member_of_higher_priority_is_not_broken(self):
        cluster = [*nodes(2), group("mixed", 2), member("mixed", 0, nodeName="n0"), member("mixed", 1, nodeName="n1", priority=99)]
        self.assertEqual(victims(answer("simulate", [*cluster, pod("urgent", "4", priority=9)], None)), [])

    def test_a_broken_gangs_room_spares_the_lone_pods(self):
        cluster = [*nodes(3), *running("low", ["n0", "n1"]), pod("lone", "4", nodeName="n2"), *gang("job", [4, 4], priority=9)]
        self.assertEqual(victims(answer("simulate", cluster, None)), ["low-0", "low-1"])

    def test_a_large_gang_takes_the_least_important_of_many_gangs(self):
        low = [each for i in range(1600) for each in running(f"low{i}", [f"n{2 * i}", f"n{2 * i + 1}"], priority=i % 2)]
        report = answer("simulate", [*nodes(3200), *low, *gang("job", [4] * 1600, priority=9)], None)
        self.assertEqual(victims(report), sorted(f"low{i}-{index}" for i in range(0, 1600, 2) for index in (0, 1)))

    def test_a_large_gang_keeps_within_a_budget_while_it_can(self):
        guarded = [pod(f"guarded-{i}", "4", nodeName=f"n{i}") for i in range(20)]
        for each in guarded:
            each["metadata"]["labels"] = {"app": "guarded"}
        budget = make("PodDisruptionBudget", "guarded", apiVersion="policy/v1", spec={"maxUnavailable": 2, "selector": {"matchLabels": {"app": "guarded"}}},
                      status={"disruptionsAllowed": 2})
        others = [pod(f"other-{i}", "4", nodeName=f"n{i}", priority=1) for i in range(20, 40)]
        report = answer("simulate", [*nodes(40), budget, *guarded, *others, *gang("job", [4] * 20, priority=9)], None)
        self.assertEqual(collections.Counter(name.split("-")[0] for name in victims(report)), {"guarded": 2, "other": 18})

    def test_devices_are_preempted_for(self):
        low = [pod(f"low-{i}", "1", nodeName="a", **from_template("one")) for i in range(3)]
        cluster = [GPU_CLASS, gpu_template("one"), *gpu_node("a", 3), *low, *(claim_of(each, i) for i, each in enumerate(low))]
        report = answer("simulate", [*cluster, *gang("job", [1, 1], priority=9, **from_template("one"))], None)
        self.assertEqual((len(victims(report)), list(homes(report).values())), (2, ["a", "a"]))

    def test_on_random_clusters_no_gang_is_left_short_no_node_overfull_and_no_victim_needless(self):
        for seed in range(60):
            with self.subTest(seed=seed):
                self.check_random_cluster(random.Random(seed))

    def check_random_cluster(self, rng):
        free = {f"n{i}": 8 for i in range(rng.randint(2, 6))}
        objects, pods, minimums = nodes(len(free), "8"), {}, {}
        for number in range(12):
            name, priority, size = f"g{number}", rng.randint(0, 2), rng.choice([1, 1, 2, 3, 4])
            made = [(f"{name}-{i}", rng.randint(1, 4), rng.choice(list(free))) for i in range(size)]
            taken = collections.Counter()
            for _, cpu, home in made:
                taken[home] += cpu
            if any(cpu > free[home] for home, cpu in taken.items()):
                continue
            free = {home: left - taken[home] for home, left in free.items()}
            minimums[name] = rng.randint(1, size)
            objects += [group(name, minimums[name]), *(member(name, i, str(cpu), nodeName=home, priority=priority) for i, (_, cpu, home) in enumerate(made))]
            pods |= {each: (cpu, home) for each, cpu, home in made}
        cpus = [rng.randint(1, 6) for _ in range(rng.randint(2, 5))]
        report = answer("simulate", [*objects, *gang("new", cpus, priority=rng.randint(1, 3))], None)
        placed, gone = homes(report), victims(report)
        self.assertIn(sum(map(bool, placed.values())), (0, len(cpus)))
        self.assertTrue(all(placed.values()) or not gone)
        for name, home in placed.items():
            free[home or "n0"] -= cpus[int(name[4:])] if home else 0
        for name in gone:
            free[pods[name][1]] += pods[name][0]
        self.assertGreaterEqual(min(free.values()), 0)
        for name, minimum in minimums.items():
            own = [each for each in pods if each.startswith(f"{name}-")]
            left = len(set(own) - set(gone))
            self.assertFalse(0 < left < minimum, name)
            if left > 0 or minimum == 1:
                self.assertEqual([each for each in own if each in gone and pods[each][0] <= free[pods[each][1]]], [])


class Check(unittest.TestCase):
    def test_no_fix_takes_a_gang_below_its_minimum(self):
        checked, = answer("check", nodes(4), [job("train", 5), group("train", 5)])["workloads"]
        self.assertEqual((checked["scheduled"], checked["pending"], checked["gang"]), (0, 5, {"name": "train", "minimum": 5, "inferred": False}))
        self.assertEqual(summaries(checked), ["lower the cpu request of container app to 2"])
        elastic, = answer("check", nodes(7), [group("train", 7), job("train", 12)])["workloads"]
        self.assertIn("lower parallelism to 7", summaries(elastic))

    def test_nor_does_one_for_a_scheduler_that_berth_cannot_judge(self):
        cluster = [*nodes(5), quota({"pods": "4"})]
        checked, = answer("check", cluster, [group("train", 5), job("train", 5, schedulerName="volcano")])["workloads"]
        self.assertEqual(summaries(checked), ["in ResourceQuota budget, raise pods to 5"])

    def test_a_group_that_comes_after_its_pods_still_decides_them(self):
        web = workload("Deployment", "web", pod_spec("4"), replicas=3)
        web["spec"]["template"]["metadata"]["labels"] |= member("web", 0)["metadata"]["labels"]
        for count, scheduled in ((2, 0), (3, 3)):
            checked, = answer("check", nodes(count), [web, group("web", 3)])["workloads"]
            self.assertEqual((checked["scheduled"], checked["pending"], checked["unjudged"]), (scheduled, 3 - scheduled, 0))

    def test_a_job_with_too_few_pods_never_starts(self):
        checked, = answer("check", nodes(5), [group("train", 5), job("train", 3)])["workloads"]
        self.assertEqual((checked["pendingMessage"], summaries(checked)), ("gang train needs 5, and only 3 exist", ["raise parallelism to 5"]))

    def test_a_gang_may_span_workloads(self):
        applied = [job("head", 1, of="ray"), job("workers", 2, of="ray"), group("ray", 3)]
        self.assertEqual([[each["scheduled"] for each in answer("check", nodes(count), applied)["workloads"]] for count in (2, 3)], [[0, 0], [1, 2]])

    def test_a_jobs_own_policy_makes_a_gang(self):
        train = workload("Job", "train", pod_spec("4"), parallelism=3, scheduling={"schedulingPolicy": {"gang": {}}})
        checked, = answer("check", nodes(2), [train], "--kubernetes-version=1.37")["workloads"]
        self.assertEqual((checked["scheduled"], checked["gang"]), (0, {"name": "train", "minimum": 3, "inferred": True}))

    def test_operators_objects_imply_theirs(self):
        template = {"spec": pod_spec("3")}
        torch = make("PyTorchJob", "t", apiVersion="kubeflow.org/v1", spec={
            "pytorchReplicaSpecs": {"Master": {"template": template}, "Worker": {"replicas": 2, "template": template}}})
        ray = make("RayCluster", "r", apiVersion="ray.io/v1", spec={
            "headGroupSpec": {"template": template}, "workerGroupSpecs": [{"groupName": "w", "replicas": 2, "template": template}]})
        mpi = make("MPIJob", "m", apiVersion="kubeflow.org/v2beta1", spec={
            "mpiReplicaSpecs": {"Launcher": {"template": template}, "Worker": {"replicas": 2, "template": template}}})
        for each in (torch, ray, mpi):
            self.assertEqual(answer("check", nodes(2), [each])["workloads"][0]["scheduled"], 2)
        torch["spec"]["runPolicy"] = {"schedulingPolicy": {"queue": "default"}}
        mpi["spec"]["runPolicy"] = {"schedulingPolicy": {"minAvailable": 3}}
        ray["metadata"]["labels"] = {"ray.io/gang-scheduling-enabled": "true"}
        jobs = [{"name": name, "replicas": count, "template": {"spec": job("s", 1, "3")["spec"]}} for name, count in (("a", 1), ("b", 2))]
        for applied in ([torch], [ray], [mpi], [group("s", 3), make("JobSet", "s", apiVersion="jobset.x-k8s.io/v1alpha2", spec={"replicatedJobs": jobs})]):
            with self.subTest(applied[-1]["kind"]):
                short, = answer("check", nodes(2), applied)["workloads"]
                self.assertEqual((short["scheduled"], short["pending"], short["gang"]["minimum"]), (0, 3, 3))
                self.assertEqual(answer("check", nodes(3), applied)["workloads"][0]["scheduled"], 3)
                self.assertEqual(answer("capacity", nodes(7), applied)["copies"], 2)
                self.assertEqual([{each["verdict"] for each in answer("explain", nodes(count), applied)["pods"]} for count in (2, 3)],
                                 [{"unschedulable"}, {"schedulable"}])

    def test_a_train_job_has_the_pods_and_the_gang_of_its_runtime(self):
        def runtime(kind="ClusterTrainingRuntime", **spec):
            pods = {"spec": {"containers": [{"name": "node", "image": "torch"}]}}
            trainer = {"metadata": {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}}, "spec": {"template": pods}}
            jobs = [{"name": "node", "template": trainer}]
            if "mlPolicy" in spec:
                jobs = [{"name": "node", "template": {"spec": {"template": pods}}}, {"name": "launcher", "template": trainer}]
            return make(kind, "torch", apiVersion=TRAINER, spec={"mlPolicy": {"numNodes": 1}, "template": {"spec": {"replicatedJobs": jobs}}, **spec})

        def train(kind=None, **spec):
            trainer = {"numNodes": 3, "resourcesPerNode": {"requests": {"cpu": "3"}}}
            reference = {"name": "torch", **({"kind": kind} if kind else {})}
            return make("TrainJob", "t", apiVersion=TRAINER, spec={"runtimeRef": reference, "trainer": trainer, **spec})

        def counts(cluster, applied):
            checked, = answer("check", cluster, applied)["workloads"]
            return checked["scheduled"], checked["pending"]

        together = {"podGroupPolicy": {"coscheduling": {}}}
        mpi = {"mlPolicy": {"mpi": {"runLauncherAsNode": True}}}
        self.assertEqual(counts([*nodes(2), runtime()], [train()]), (2, 1))
        self.assertEqual([counts([*nodes(count), runtime(**together)], [train()]) for count in (2, 3)], [(0, 3), (3, 0)])
        self.assertEqual([counts([*nodes(count), runtime(**together, **mpi)], [train()]) for count in (2, 3)], [(0, 3), (3, 0)])
        self.assertEqual(counts(nodes(2), [runtime("TrainingRuntime", podGroupPolicy={"volcano": {}}), train("TrainingRuntime")]), (0, 3))
        self.assertIn("lacks its runtime", json.dumps(answer("check", [*nodes(3), runtime()], [train("TrainingRuntime")])["notJudged"]))
        patched = answer("check", [*nodes(3), runtime()], [train(runtimePatches=[{"manager": "example.com/me"}])])
        self.assertEqual(patched["workloads"], [])
        self.assertIn("it patches its runtime", json.dumps(patched["notJudged"]))

    def test_a_gang_whose_pods_are_made_in_stages_is_not_judged(self):
        def doubts(second_group, **spec):
            jobs = [{"name": "a", "template": {"spec": job("s", 1)["spec"]}},
                    {"name": "b", "template": {"spec": job(second_group, 1)["spec"]}, **spec}]
            jobset = make("JobSet", "s", apiVersion="jobset.x-k8s.io/v1alpha2", spec={"replicatedJobs": jobs})
            return "one after another" in json.dumps(answer("check", nodes(2), [group("s", 2), group("t", 1), jobset])["notJudged"])

        after = {"dependsOn": [{"name": "a", "status": "Ready"}]}
        self.assertEqual([doubts("s", **after), doubts("s"), doubts("t", **after)], [True, False, False])

    def test_a_suspended_job_waits_for_kueue_and_is_tried_as_if_admitted(self):
        train = job("train", 3)
        train["spec"]["suspend"] = True
        train["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "research"}
        for count, verdict, warnings in ((3, "would fit now", []), (2, "would not fit now", ["WouldNotFitOnceAdmitted"])):
            report = answer("check", nodes(count), [group("train", 3), train])
            reason, = (each["reason"] for each in report["notJudged"] if each["subject"] == "Job/default/train")
            self.assertEqual(reason, f"it waits for Kueue to admit it from the queue research, whose quota berth does not judge; its 3 pods {verdict}")
            self.assertEqual([each["code"] for each in report["warnings"]], warnings)

    def test_a_group_whose_minimum_is_misspelt_is_warned_of(self):
        misspelt = {**group("train", 3), "spec": {"minMembers": 3}}
        self.assertEqual([each["code"] for each in answer("check", nodes(3), [misspelt, job("train", 3)])["warnings"]], ["GangWithoutMinimum"])

    def test_a_custom_resources_version_is_not_held_against_the_release(self):
        for version in ("scheduling.x-k8s.io/v1alpha1", "scheduling.volcano.sh/v1beta1"):
            self.assertNotIn("PodGroup", json.dumps(answer("check", nodes(1), [group("g", 1, version=version)])["notJudged"]))

    def test_ignored_fields_are_warned_of(self):
        volcano = group("g", 2, version="scheduling.volcano.sh/v1beta1", queue="team", minTaskMember={"ps": 1}, subGroupPolicy=[])
        warning, = answer("check", nodes(1), [volcano])["warnings"]
        self.assertEqual((warning["code"], warning["message"]), ("IgnoredGangField", "berth ignores spec.queue, spec.minTaskMember; it has no queues or shares, and Kueue does"))


class OtherCommands(unittest.TestCase):
    def test_capacity_counts_whole_gangs(self):
        report = answer("capacity", nodes(8), [group("train", 3), job("train", 3)])
        self.assertEqual((report["copies"], report["limitedBy"][:30]), (2, "gang train needs 3, and 2 fit:"))

    def test_explain_shows_the_gang_and_its_hold(self):
        small = {**pod("small", "1"), "status": {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]}}
        cluster = [*nodes(2), pod("old", "1", nodeName="n0"), *gang("job", [4, 4]), small, pod("new", "1")]
        explained = {each["name"]: each for each in answer("explain", cluster, None)["pods"]}
        hold = {"namespace": "default", "name": "job", "priority": 0, "nodes": ["n0", "n1"]}
        self.assertEqual([(explained[name]["verdict"], explained[name]["hold"]) for name in ("job-0", "small", "new")],
                         [("unschedulable", hold), ("unschedulable", hold), ("schedulable", hold)])
        self.assertEqual(explained["job-1"]["gang"], {"name": "job", "minimum": 2, "members": 2, "fit": 1})
        self.assertIn("has room that is held for the waiting gang default/job", run("explain", cluster, None, "small").stdout)

    def test_explain_gives_each_member_its_place_and_its_victims(self):
        self.assertEqual(sorted(homes(answer("explain", [*nodes(2), *gang("job", [4, 4])], None)).values()), ["n0", "n1"])
        low = [pod(f"low-{i}", "4", nodeName=f"n{i}") for i in range(2)]
        self.assertEqual(victims(answer("explain", [*nodes(2), *low, *gang("job", [4, 4], priority=9)], None)), ["low-0", "low-1"])

    def test_a_drain_says_which_gangs_it_breaks(self):
        def drained(count, minimum):
            pod_group, *pods = running("job", ["n0", "n1"], minimum)
            return answer("simulate", [*nodes(count), pod_group, *controlled(pods)], None, "--drain=n0")["brokenGangs"]

        broken = {"namespace": "default", "name": "job", "minimum": 2, "members": 2, "lost": 1}
        self.assertEqual([drained(2, 2), drained(3, 2), drained(2, 1)], [[{**broken, "wholeAgain": False}], [{**broken, "wholeAgain": True}], []])

    def test_audit_finds_a_gang_below_its_minimum(self):
        def findings(minimum):
            report = answer("audit", [*nodes(2), *running("job", ["n0", "n1"], minimum)], None)
            return [(each["subject"], each["message"]) for each in report["findings"] if each["code"] == "GangBelowMinimum"]

        self.assertEqual([findings(3), findings(2)], [[("PodGroup/default/job", "it needs 3 pods, and only 2 are on nodes")], []])

    def test_audit_says_of_every_member_that_its_gang_must_preempt(self):
        report = answer("audit", [*nodes(2), pod("low", "4", nodeName="n0"), *gang("job", [4, 4], priority=9)], None)
        self.assertEqual([each["message"] for each in report["findings"] if each["code"] == "PodsPending"], ["2 pods Pending: there is room only by preemption"])

    def test_a_snapshot_keeps_what_gangs_need(self):
        pods = [{**pod(f"job-{i}", "4"), "metadata": {"name": f"job-{i}", "annotations": {"scheduling.k8s.io/group-name": "job"}}} for i in range(2)]
        cluster = [*racks(1, 1), group("job", 2, RACK, "scheduling.volcano.sh/v1beta1"), *pods]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "saved.json").write_text(run("snapshot", cluster, None).stdout)
            saved = json.loads(berth("simulate", "-c", "saved.json", "-o", "json", cwd=folder).stdout)
        self.assertEqual(saved["pods"], answer("simulate", cluster, None)["pods"])
        self.assertIn("gang job needs 2, and 1 fit", saved["pods"][0]["message"])


if __name__ == "__main__":
    unittest.main()
