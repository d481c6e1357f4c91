"""What `berth run` writes to ResourceClaims is what a real API server takes, with every gate on."""

from harness.case import ClusterTest
from harness.objects import DRIVER, device_claim, device_slice, make, node, pod
from harness.waiting import wait_until

GATES = "--feature-gates=" + ",".join(f"DRA{name}=true" for name in ("DeviceTaints", "ConsumableCapacity", "DeviceBindingConditions", "ExtendedResource"))
CONFIG = [{"opaque": {"driver": DRIVER, "parameters": {"mode": "fast", "kind": "Settings"}}}]


def user(name, claim, **spec):
    return pod(name, resourceClaims=[{"name": "main", "resourceClaimName": claim}], **spec)


class Devices(ClusterTest):
    api_server_flags = (GATES,)

    def status(self, claim):
        return self.api.get("ResourceClaim", claim).get("status", {})

    def offer(self, pool, home, device, **spec):
        """With a class of the pool's name."""
        selector = {"cel": {"expression": f"has(device.attributes['{DRIVER}'].{pool})"}}
        self.api.create(make("DeviceClass", pool, spec={"selectors": [selector], **spec}))
        self.api.create(device_slice(pool, home, [{"name": "d", "attributes": {pool: {"bool": True}}, **device}]))

    def test_claims_are_allocated_shared_awaited_created_and_preempted_for(self):
        self.api.create_all([node("a"), node("b"), make("PriorityClass", "high", value=10)])
        self.start_controller_manager("resourceclaim-controller", "garbage-collector-controller")
        self.start_berth(GATES)

        self.offer("link", "a", {"allowMultipleAllocations": True, "capacity": {"speed": {"value": "10G"}}, "taints": [{"key": "k", "effect": "NoSchedule"}]}, config=CONFIG)
        tolerations = [{"key": "k", "operator": "Exists", "tolerationSeconds": 5}]
        self.api.create_all([device_claim("share", "link", CONFIG, capacity={"requests": {"speed": "4G"}}, tolerations=tolerations), user("first", "share")])
        self.assertEqual(self.wait_bound("first"), "a")
        self.api.create(user("second", "share"))
        self.assertEqual(self.wait_bound("second"), "a")
        status = self.status("share")
        result, = status["allocation"]["devices"]["results"]
        self.assertEqual((result["consumedCapacity"], result["tolerations"]), ({"speed": "4G"}, tolerations))
        self.assertEqual([each["source"] for each in status["allocation"]["devices"]["config"]], ["FromClass", "FromClaim"])
        self.assertCountEqual([each["name"] for each in status["reservedFor"]], ["first", "second"])

        self.offer("fabric", "b", {"bindingConditions": ["Attached"], "bindingFailureConditions": ["Failed"]})
        self.api.create_all([device_claim("slow", "fabric"), user("patient", "slow")])
        wait_until("the claim is allocated", lambda: self.status("slow").get("allocation"))
        self.assertIsNone(self.node_of("patient"))
        attached = {"type": "Attached", "status": "True", "reason": "Done", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}
        self.api.patch("ResourceClaim", "slow/status", {"status": {"devices": [{"driver": DRIVER, "pool": "fabric", "device": "d", "conditions": [attached]}]}})
        self.assertEqual(self.wait_bound("patient"), "b")

        self.offer("card", "b", {}, extendedResourceName="example.com/card")
        old_style = pod("old-style")
        old_style["spec"]["containers"][0]["resources"]["limits"] = {"example.com/card": "1"}
        self.api.create(old_style)
        self.assertEqual(self.wait_bound("old-style"), "b")
        made = self.api.get("Pod", "old-style")["status"]["extendedResourceClaimStatus"]
        self.assertEqual(self.status(made["resourceClaimName"])["allocation"]["devices"]["results"][0]["request"], made["requestMappings"][0]["requestName"])

        self.api.create_all([device_claim("wanted", "card"), user("urgent", "wanted", priorityClassName="high")])
        self.assertEqual(self.wait_bound("urgent"), "b")
        self.assertIsNone(self.api.find("Pod", "old-style"))
        self.assertEqual(self.node_of("patient"), "b")
