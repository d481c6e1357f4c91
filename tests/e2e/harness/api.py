"""A small client of the API server, acting as the administrator. Safe on any thread."""

import contextlib
import http.client
import json
import ssl
from concurrent.futures import ThreadPoolExecutor

from control_plane import LOOPBACK, ControlPlane

from .objects import KINDS, Object, pod
from .waiting import PATIENCE_SECONDS, wait_until

# No test has rules or quotas there, so a pod in it disturbs none.
PROBE_NAMESPACE = "kube-public"


class ApiError(Exception):
    def __init__(self, status: int, message: str, reply: str = "") -> None:
        super().__init__(f"{status}: {message}")
        self.status = status
        self.reply = reply


def https(
    port: int,
    tls: ssl.SSLContext,
    method: str,
    path: str,
    headers: dict[str, str],
    body: str | None = None,
    host: str = LOOPBACK,
) -> tuple[int, str]:
    """The status and body of one request to a loopback port."""
    connection = http.client.HTTPSConnection(host, port, timeout=PATIENCE_SECONDS, context=tls)
    with contextlib.closing(connection):
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def path(kind: str, name: str = "", namespace: str | None = "default") -> str:
    """Of an object, or of a collection if there is no name. A namespace of None means all."""
    version, resource, namespaced = KINDS[kind]
    scope = f"namespaces/{namespace}" if namespaced and namespace else ""
    return "/" + "/".join(filter(None, ["apis" if "/" in version else "api", version, scope, resource, name]))


class Api:
    def __init__(self, plane: ControlPlane) -> None:
        self._plane = plane
        self._tls = ssl.create_default_context(cafile=plane.ca_file)

    def request(self, method: str, target: str, body: Object | None = None) -> Object:
        """PATCH is a merge patch."""
        headers = {
            "Authorization": f"Bearer {self._plane.admin_token}",
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
        }
        text = None if body is None else json.dumps(body)
        status, reply = https(self._plane.port, self._tls, method, target, headers, text)
        if status >= http.HTTPStatus.BAD_REQUEST:
            raise ApiError(status, f"{method} {target}: {reply}", reply)
        decoded: Object = json.loads(reply)
        return decoded

    def create(self, obj: Object) -> Object:
        """With its status, which the server drops from a new object of any kind but Node. A PriorityClass is in force."""
        kind, metadata = obj["kind"], obj["metadata"]
        created = self.request("POST", path(kind, namespace=metadata.get("namespace")), obj)
        if kind == "PriorityClass":
            wait_until(f"admission knows the class {metadata['name']}", lambda: self._admission_knows(metadata["name"]))
        if kind == "Node" or "status" not in obj:
            return created
        return self.patch(kind, f"{metadata['name']}/status", {"status": obj["status"]}, metadata.get("namespace"))

    def create_all(self, objects: list[Object]) -> list[Object]:
        """Several at a time, in no particular order."""
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(self.create, objects))

    def get(self, kind: str, name: str, namespace: str = "default") -> Object:
        return self.request("GET", path(kind, name, namespace))

    def find(self, kind: str, name: str, namespace: str = "default") -> Object | None:
        try:
            return self.get(kind, name, namespace)
        except ApiError as error:
            if error.status == http.HTTPStatus.NOT_FOUND:
                return None
            raise

    def items(self, kind: str, namespace: str | None = None) -> list[Object]:
        found: list[Object] = self.request("GET", path(kind, namespace=namespace))["items"]
        return [{"apiVersion": KINDS[kind][0], "kind": kind, **item} for item in found]

    def patch(self, kind: str, name: str, change: Object, namespace: str = "default") -> Object:
        """name may end in a subresource: "web/status"."""
        return self.request("PATCH", path(kind, name, namespace), change)

    def delete(self, kind: str, name: str, namespace: str = "default", grace_seconds: int = 0) -> None:
        self.request("DELETE", path(kind, name, namespace), {"gracePeriodSeconds": grace_seconds})

    def wait_allowed(self, user: str, verb: str, target: str) -> None:
        """A new role or binding holds only once the server's caches have it. target is a core resource in default, or a URL."""
        is_url = target.startswith("/")
        attributes = {"verb": verb, **({"path": target} if is_url else {"resource": target, "namespace": "default"})}
        review = {"spec": {"user": user, "nonResourceAttributes" if is_url else "resourceAttributes": attributes}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        wait_until(f"{user} may {verb} {target}", lambda: bool(self.request("POST", reviews, review)["status"]["allowed"]))

    def _admission_knows(self, priority_class: str) -> bool:
        probe = pod("probe", namespace=PROBE_NAMESPACE, priorityClassName=priority_class)
        try:
            self.request("POST", path("Pod", namespace=PROBE_NAMESPACE) + "?dryRun=All", probe)
        except ApiError as error:
            return "no PriorityClass with name" not in error.reply
        return True
