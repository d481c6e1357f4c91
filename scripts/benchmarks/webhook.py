"""The webhook's latency under a steady stream of reviews."""

import contextlib
import http.client
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from control_plane import LOOPBACK, free_port

from . import objects, servers, workloads

RATE = 200
SECONDS = 20


def review(number: int) -> str:
    """Of a new Deployment of ten pods, whose requests no other has."""
    spec = objects.pod_spec(objects.requests(50 + number % 500, 64 + number // 500))
    deployment = objects.controller("Deployment", f"new-{number}", 10, spec, f"team-{number % 100}")
    request = {"uid": str(number), "operation": "CREATE", "object": deployment, **deployment["metadata"],
               "kind": {"group": "apps", "version": "v1", "kind": "Deployment"},
               "resource": {"group": "apps", "version": "v1", "resource": "deployments"}}
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})


def delays(connection: http.client.HTTPSConnection) -> Iterator[float]:
    """A review that had to wait for the one before counts from when it was due."""
    start = time.perf_counter()
    for number in range(RATE * SECONDS):
        body, due = review(number).encode(), start + number / RATE
        if (early := due - time.perf_counter()) > 0:
            time.sleep(early)
            due = time.perf_counter()
        connection.request("POST", "/validate", body, {"Content-Type": "application/json"})
        reply = connection.getresponse().read()
        yield time.perf_counter() - due
        if (response := json.loads(reply)["response"]) != {"uid": str(number), "allowed": True}:
            raise RuntimeError(f"the webhook did not simply allow a review: {response}")


def latency(berth: Path) -> Iterator[str]:
    with servers.plane_with(workloads.in_use(5000, 60_000)) as plane:
        port = free_port()
        with plane.running(berth, "webhook", f"--kubeconfig={plane.control.kubeconfig()}", *plane.serving(port)):
            servers.wait_for("the webhook", lambda: plane.get("/readyz", port))
            with contextlib.closing(http.client.HTTPSConnection(LOOPBACK, port, context=plane.tls)) as connection:
                connection.connect()
                percentiles = statistics.quantiles(delays(connection), n=100)
    yield (f"{RATE} reviews a second on 5,000 nodes and 60,000 pods: median {percentiles[49] * 1e3:.1f} ms, "
           f"99th percentile {percentiles[98] * 1e3:.1f} ms")
