"""Troubleshoot's support bundles, Sonobuoy's results and bare arrays, laid out as those programs' source has them."""

import json

from offline import VERSIONS, make, node, pod
from test_dumps import InFolder, placed, tar, zipped

NAMESPACES = ["default", "kube-public", "shop"]
STATIC_POD = json.dumps(pod("kube-apiserver", "3"))


def server_list(kind, objects):
    return json.dumps({"kind": f"{kind}List", "apiVersion": VERSIONS.get(kind, "v1"), "metadata": {}, "items": objects}, indent=2)


def early_list(_, objects):
    """Both programs once wrote bare arrays, of objects that name no kind."""
    return json.dumps([{key: value for key, value in each.items() if key not in ("apiVersion", "kind")} for each in objects], indent=2)


def support_bundle(listed=server_list, namespaces=NAMESPACES):
    """One node of 4 cpu, and a pod of 1."""
    files = {
        "analysis.json": '[{"name": "node.count"}]',
        "cluster-info/cluster_version.json": '{"info": {"major": "1"}, "string": "v1.34.3"}',
        "apiserver/manifests/kube-apiserver.yaml": STATIC_POD,
        "cluster-resources/auth-cani-list/shop.json": '[{"verbs": ["get"]}]',
        "cluster-resources/custom-resource-definitions.json": '{"metadata": {}, "items": []}',
        "cluster-resources/groups.json": '[{"name": "apps"}]',
        "cluster-resources/namespaces.json": listed("Namespace", [make("Namespace", name) for name in namespaces]),
        "cluster-resources/nodes.json": listed("Node", [node("a")]),
        "cluster-resources/priorityclasses.json": listed("PriorityClass", []),
        "cluster-resources/pvs.json": "",
        "cluster-resources/pvs-errors.json": '["persistentvolumes is forbidden"]',
        "cluster-resources/storage-classes.json": listed("StorageClass", []),
        "version.yaml": "apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\nspec: {versionNumber: 0.1.0}\n",
    }
    for name in namespaces:
        files[f"cluster-resources/pods/{name}.json"] = listed("Pod", [placed("busy", name)] if name == "shop" else [])
        files[f"cluster-resources/pvcs/{name}.json"] = listed("PersistentVolumeClaim", [])
        files[f"cluster-resources/resource-quota/{name}.json"] = listed("ResourceQuota", [])
    return {f"support-bundle-1/{path}": text.encode() for path, text in files.items()}


def sonobuoy(listed, name):
    """The same cluster. A list that is empty has no file."""
    files = {
        "hosts/a/configz.json": '{"kubeletconfig": {}}',
        "meta/query-time.json": '[{"queryobj": "pods", "time": "1ms"}]',
        "plugins/e2e/results/global/pod.yaml": STATIC_POD,
        f"resources/cluster/{name('namespaces')}.json": listed("Namespace", [make("Namespace", each) for each in NAMESPACES]),
        f"resources/cluster/{name('nodes')}.json": listed("Node", [node("a")]),
        "resources/cluster/metrics.k8s.io_v1beta1_nodes.json": '[{"apiVersion": "metrics.k8s.io/v1beta1", "kind": "NodeMetrics", "metadata": {"name": "b"}}]',
        f"resources/ns/shop/{name('pods')}.json": listed("Pod", [placed("busy", "shop")]),
        "serverversion.json": '{"major": "1"}',
    }
    return {f"results/{path}": text.encode() for path, text in files.items()}


def with_group(plural):
    return f"core_v1_{plural}"


class Bundles(InFolder):
    def verdict(self, path, applied):
        self.write({"new.json": json.dumps(applied)})
        return self.berth("check", "-c", path, "-f", "new.json")[:2]

    def test_every_form_has_the_same_room_as_a_folder_and_as_an_archive(self):
        forms = {
            "support bundle": [support_bundle(), support_bundle(early_list)],
            "Sonobuoy result": [sonobuoy(server_list, with_group), sonobuoy(lambda _, objects: json.dumps(objects), with_group),
                                sonobuoy(early_list, str.capitalize)],
        }
        for subject, bundles in forms.items():
            for index, files in enumerate(bundles):
                with self.subTest(f"{subject} {index}"):
                    folder = f"{subject}{index}"
                    self.write({**{f"{folder}/{path}": text for path, text in files.items()},
                                "b.tar.gz": tar(dict(reversed(files.items())), "w:gz"), "b.zip": zipped(files)})
                    room, gaps, warnings = self.room(folder)
                    self.assertEqual(room, {"a": 3})
                    self.assertRegex(gaps, f"{subject}: it lacks these.*persistentvolumes")
                    self.assertIn(f"a {subject} lacks", warnings)
                    for archive in "b.tar.gz", "b.zip":
                        self.assertEqual(self.room(archive)[:2], (room, gaps))

    def test_only_a_bundle_of_all_namespaces_is_known_to_have_all_pods_and_claims(self):
        user = pod("db", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
        for namespaces, is_whole in (NAMESPACES, True), (["default", "shop"], False):
            self.write({"b.tar": tar(support_bundle(namespaces=namespaces))})
            self.assertEqual(self.berth("snapshot", "-c", "b.tar", "cut.json")[0], 0)
            for path in "b.tar", "cut.json":
                with self.subTest(f"{path} {is_whole}"):
                    self.assertEqual("nodes may look emptier" in self.room(path)[1], not is_whole)
                    self.assertEqual(self.verdict(path, user)[0], is_whole)

    def test_an_empty_list_of_classes_says_that_there_are_none_and_an_absent_one_does_not(self):
        self.write({"b.tar": tar(support_bundle()), "s.tar": tar(sonobuoy(server_list, with_group))})
        self.assertEqual([self.verdict(path, pod("p", priorityClassName="high"))[0] for path in ("b.tar", "s.tar")], [1, 0])

    def test_a_damaged_file_of_objects_is_never_passed_over(self):
        for files, path in (support_bundle(), "support-bundle-1/cluster-resources/nodes.json"), \
                           (sonobuoy(server_list, with_group), "results/resources/ns/shop/core_v1_pods.json"):
            self.assertIn(f"berth: t/{path}:", self.refusal("t", tar({**files, path: files[path][:60]})))

    def test_objects_that_were_put_beside_its_folders_are_read(self):
        self.write({**support_bundle(), "support-bundle-1/more.json": json.dumps(placed("more", "shop"))})
        self.assertEqual(self.room("support-bundle-1")[0], {"a": 2})

    def test_a_repository_s_folder_of_the_same_name_is_no_bundle(self):
        self.write({"d/cluster-resources/nodes.yaml": json.dumps(node("a")), "d/cluster-resources/notes.json": '{"a": 1}'})
        self.assertEqual(self.refusal("d"), "berth: d/cluster-resources/notes.json:1: the object has no kind\n")


class Arrays(InFolder):
    OBJECTS = [node("a"), *(placed(f"p{index}", "shop", "10m") for index in range(100))]

    def test_a_cluster_may_come_as_one(self):
        lines = [json.dumps(each) for each in self.OBJECTS]
        forms = {
            "jq": json.dumps(self.OBJECTS, indent=2),
            "one line": json.dumps(self.OBJECTS),
            "joined": json.dumps(self.OBJECTS[:50]) + json.dumps(self.OBJECTS[50:]) + "\n[]",
            "a trailing comma": "[" + "".join(f"{line},\n" for line in lines) + "]",
            "YAML": "".join(f"- {line}\n" for line in lines),
            "of Lists": json.dumps([{"apiVersion": "v1", "kind": "List", "items": self.OBJECTS}]),
        }
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(self.room("-", stdin=text.encode())[0], {"a": 3})

    def test_a_fault_has_its_line(self):
        first = json.dumps(node("a"))
        for rest, words in (",\n{}]", "c:2: the object has no kind"), (",\n7]", "c:2: invalid JSON: expected an object"), (",\n", "cut short"):
            self.assertIn(words, self.refusal("c", f"[{first}{rest}"))
