"""OpenShift's bug 1485464: short-lived pods without requests, on a cluster with one nearly empty node."""

import collections

from harness.case import ClusterTest
from harness.objects import make, node


def bare(name, **spec):
    return make("Pod", name, spec={"containers": [{"name": "app", "image": "app"}], **spec})


class Burst(ClusterTest):
    def burst(self, *flags):
        berth = self.start_berth(*flags)
        nodes = collections.Counter()
        for index in range(12):
            self.api.create(bare(f"job-{index}"))
            nodes[self.wait_bound(f"job-{index}")] += 1
            self.api.delete("Pod", f"job-{index}")
        berth.end()
        return nodes

    def test_they_spread_out_where_the_stock_profile_piles_them_up(self):
        self.api.create_all([node(f"n{i}") for i in range(24)])
        self.api.create_all([bare(f"old-{i}-{j}", nodeName=f"n{i}") for i in range(1, 24) for j in range(10)])
        self.assertEqual(self.burst("--stock"), {"n0": 12})
        self.assertLessEqual(max(self.burst().values()), 3)
