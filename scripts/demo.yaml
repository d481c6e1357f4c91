# The cluster that scripts/demo starts with.
apiVersion: v1
kind: Node
metadata:
  name: general-1
  labels: {kubernetes.io/hostname: general-1, topology.kubernetes.io/zone: zone-a}
status:
  allocatable: {cpu: 3910m, memory: 15Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: general-2
  labels: {kubernetes.io/hostname: general-2, topology.kubernetes.io/zone: zone-b}
status:
  allocatable: {cpu: 3910m, memory: 15Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {kubernetes.io/hostname: gpu-1, topology.kubernetes.io/zone: zone-a}
spec:
  taints: [{key: dedicated, value: gpu, effect: NoSchedule}]
status:
  allocatable: {cpu: 15890m, memory: 60Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Pod
metadata: {name: web-1, labels: {app: web}}
spec:
  containers: [{name: web, image: nginx, resources: {requests: {cpu: 600m, memory: 512Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: web-2, labels: {app: web}}
spec:
  containers: [{name: web, image: nginx, resources: {requests: {cpu: 600m, memory: 512Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  containers: [{name: trainer, image: python, resources: {requests: {cpu: 8, memory: 12Gi}}}]
