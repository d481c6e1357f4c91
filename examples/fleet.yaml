# One pool of four nodes, with a DaemonSet, two workloads and a budget. examples/pools.yaml has its types and prices.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-1
    labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, eks.amazonaws.com/nodegroup: general,
             node.kubernetes.io/instance-type: m6i.xlarge}
  status: {allocatable: {cpu: 3920m, memory: 14Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-2
    labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b, eks.amazonaws.com/nodegroup: general,
             node.kubernetes.io/instance-type: m6i.xlarge}
  status: {allocatable: {cpu: 3920m, memory: 14Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-3
    labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: c, eks.amazonaws.com/nodegroup: general,
             node.kubernetes.io/instance-type: m6i.xlarge}
  status: {allocatable: {cpu: 3920m, memory: 14Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-4
    labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: a, eks.amazonaws.com/nodegroup: general,
             node.kubernetes.io/instance-type: m6i.xlarge}
  status: {allocatable: {cpu: 3920m, memory: 14Gi, pods: "58"}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs, namespace: shop}
  spec:
    selector: {matchLabels: {app: logs}}
    template:
      metadata: {labels: {app: logs}}
      spec: &logs
        containers: [{name: logs, image: logs, resources: {requests: {cpu: 200m, memory: 256Mi}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: logs-0, namespace: shop, labels: {app: logs},
             ownerReferences: &of-logs [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]}
  spec: {<<: *logs, nodeName: node-1}
- apiVersion: v1
  kind: Pod
  metadata: {name: logs-1, namespace: shop, labels: {app: logs}, ownerReferences: *of-logs}
  spec: {<<: *logs, nodeName: node-2}
- apiVersion: v1
  kind: Pod
  metadata: {name: logs-2, namespace: shop, labels: {app: logs}, ownerReferences: *of-logs}
  spec: {<<: *logs, nodeName: node-3}
- apiVersion: v1
  kind: Pod
  metadata: {name: logs-3, namespace: shop, labels: {app: logs}, ownerReferences: *of-logs}
  spec: {<<: *logs, nodeName: node-4}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: api, namespace: shop}
  spec:
    replicas: 4
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec: &api
        containers: [{name: api, image: api, resources: {requests: {cpu: 1, memory: 1Gi}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: api-0, namespace: shop, labels: {app: api},
             ownerReferences: &of-api [{apiVersion: apps/v1, kind: ReplicaSet, name: api, controller: true}]}
  spec: {<<: *api, nodeName: node-1}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-1, namespace: shop, labels: {app: api}, ownerReferences: *of-api}
  spec: {<<: *api, nodeName: node-2}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-2, namespace: shop, labels: {app: api}, ownerReferences: *of-api}
  spec: {<<: *api, nodeName: node-3}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-3, namespace: shop, labels: {app: api}, ownerReferences: *of-api}
  spec: {<<: *api, nodeName: node-4}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: shop}
  spec:
    replicas: 2
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec: &db
        containers: [{name: db, image: db, resources: {requests: {cpu: 1800m, memory: 4Gi}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: db-0, namespace: shop, labels: {app: db},
             ownerReferences: &of-db [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
  spec: {<<: *db, nodeName: node-2}
- apiVersion: v1
  kind: Pod
  metadata: {name: db-1, namespace: shop, labels: {app: db}, ownerReferences: *of-db}
  spec: {<<: *db, nodeName: node-3}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: db, namespace: shop}
  spec: {selector: {matchLabels: {app: db}}, maxUnavailable: 1}
