# A small shop on six nodes, as `kubectl get nodes,pods,... -o yaml` would show it, less what berth does not read.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: -10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: critical}
value: 1000
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Namespace
metadata: {name: lab}
---
apiVersion: v1
kind: Node
metadata:
  name: control-plane
  labels:
    kubernetes.io/hostname: control-plane
    topology.kubernetes.io/zone: east
spec:
  taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
status:
  allocatable: {cpu: 1930m, memory: 7Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels:
    kubernetes.io/hostname: node-a
    topology.kubernetes.io/zone: east
status:
  allocatable: {cpu: 3910m, memory: 14Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels:
    kubernetes.io/hostname: node-b
    topology.kubernetes.io/zone: west
status:
  allocatable: {cpu: 3910m, memory: 14Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels:
    kubernetes.io/hostname: node-c
    topology.kubernetes.io/zone: north
status:
  allocatable: {cpu: 3910m, memory: 14Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: node-d
  labels:
    kubernetes.io/hostname: node-d
    topology.kubernetes.io/zone: north
spec:
  unschedulable: true
status:
  allocatable: {cpu: 3910m, memory: 14Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels:
    kubernetes.io/hostname: gpu-1
    topology.kubernetes.io/zone: west
spec:
  taints: [{key: dedicated, value: ml, effect: NoSchedule}]
status:
  allocatable: {cpu: 7910m, memory: 30Gi, pods: "110", example.com/gpu: "1"}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  selector: {app: web}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: postgres, namespace: shop}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: postgres}}
status: {disruptionsAllowed: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: postgres-0, namespace: shop, labels: {app: postgres}}
spec:
  nodeName: node-a
  containers:
    - name: postgres
      image: postgres:17
      resources:
        requests: {cpu: 2, memory: 8Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: postgres-1, namespace: shop, labels: {app: postgres}}
spec:
  nodeName: node-b
  containers:
    - name: postgres
      image: postgres:17
      resources:
        requests: {cpu: 2, memory: 8Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: web-1, namespace: shop, labels: {app: web}}
spec:
  nodeName: node-a
  containers:
    - name: web
      image: shop/web:1.4
      resources:
        requests: {cpu: 250m, memory: 512Mi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: web-2, namespace: shop, labels: {app: web}}
spec:
  nodeName: node-b
  containers:
    - name: web
      image: shop/web:1.4
      resources:
        requests: {cpu: 250m, memory: 512Mi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: checkout-1, namespace: shop, labels: {app: checkout}}
spec:
  nodeName: node-a
  containers:
    - name: checkout
      image: shop/checkout:1.4
      resources:
        requests: {cpu: 1250m, memory: 2Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: checkout-2, namespace: shop, labels: {app: checkout}}
spec:
  nodeName: node-b
  containers:
    - name: checkout
      image: shop/checkout:1.4
      resources:
        requests: {cpu: 1500m, memory: 2Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: search-0, namespace: shop, labels: {app: search}}
spec:
  nodeName: node-c
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: search}}}
  containers:
    - name: search
      image: shop/search:1.4
      resources:
        requests: {cpu: 600m, memory: 4Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: report-7, namespace: lab, labels: {app: report}}
spec:
  nodeName: node-c
  priorityClassName: batch
  priority: -10
  containers:
    - name: report
      image: lab/report:1.4
      resources:
        requests: {cpu: 2, memory: 3Gi}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: train-0, namespace: lab, labels: {app: train}}
spec:
  nodeName: gpu-1
  tolerations: [{key: dedicated, value: ml}]
  containers:
    - name: train
      image: lab/train:1.4
      resources:
        requests: {cpu: 6, memory: 24Gi}
        limits: {example.com/gpu: "1"}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: search-1, namespace: shop, labels: {app: search}}
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: search}}}
  containers:
    - name: search
      image: shop/search:1.4
      resources:
        requests: {cpu: 600m, memory: 4Gi}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: web-3, namespace: shop, labels: {app: web}}
spec:
  containers:
    - name: web
      image: shop/web:1.4
      resources:
        requests: {cpu: 150m, memory: 512Mi}
status: {phase: Pending}
