apiVersion: v1
kind: Namespace
metadata: {name: mesh}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {kubernetes.io/hostname: node-a}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels: {kubernetes.io/hostname: node-b}
status:
  allocatable: {cpu: '1', memory: 8Gi, pods: '110'}
  capacity: {cpu: '1', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels: {kubernetes.io/hostname: node-c}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: proxy
  namespace: mesh
  uid: d997dfcf-0c90-49f4-9ee5-89924eeae8f5
  generation: 1
  creationTimestamp: '2026-12-25T13:01:35Z'
  annotations: {deprecated.daemonset.template.generation: '1'}
spec:
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      containers:
      - name: app
        image: proxy:1
        resources:
          requests: {cpu: 500m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      securityContext: {}
      schedulerName: default-scheduler
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 2, maxSurge: 0}
  revisionHistoryLimit: 10
status: {currentNumberScheduled: 3, numberMisscheduled: 0, desiredNumberScheduled: 3, numberReady: 3, observedGeneration: 1,
  updatedNumberScheduled: 3, numberAvailable: 3}
---
apiVersion: v1
kind: Pod
metadata:
  name: proxy-24r29
  generateName: proxy-
  namespace: mesh
  uid: abd19683-aefb-433b-a377-93e3766fca2e
  generation: 1
  creationTimestamp: '2026-12-25T13:01:35Z'
  labels: {app: proxy, controller-revision-hash: 6fd4b6f8c7, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: proxy, uid: d997dfcf-0c90-49f4-9ee5-89924eeae8f5, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: proxy:1
    resources:
      requests: {cpu: 500m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-a
  securityContext: {}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values: [node-a]
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
  priority: 0
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
status:
  phase: Running
  conditions:
  - {type: PodScheduled, status: 'True'}
  - {type: Ready, status: 'True'}
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  name: proxy-7cskw
  generateName: proxy-
  namespace: mesh
  uid: 7752f6da-2283-45dc-94e9-82b7b8222860
  generation: 1
  creationTimestamp: '2026-12-25T13:01:35Z'
  labels: {app: proxy, controller-revision-hash: 6fd4b6f8c7, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: proxy, uid: d997dfcf-0c90-49f4-9ee5-89924eeae8f5, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: proxy:1
    resources:
      requests: {cpu: 500m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-b
  securityContext: {}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values: [node-b]
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
  priority: 0
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
status:
  phase: Running
  conditions:
  - {type: PodScheduled, status: 'True'}
  - {type: Ready, status: 'True'}
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  name: proxy-hgcqb
  generateName: proxy-
  namespace: mesh
  uid: 694115fa-aee3-469d-a0af-e1e6be5e7f92
  generation: 1
  creationTimestamp: '2026-12-25T13:01:35Z'
  labels: {app: proxy, controller-revision-hash: 6fd4b6f8c7, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: proxy, uid: d997dfcf-0c90-49f4-9ee5-89924eeae8f5, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: proxy:1
    resources:
      requests: {cpu: 500m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-c
  securityContext: {}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values: [node-c]
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
  - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
  - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
  priority: 0
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
status:
  phase: Running
  conditions:
  - {type: PodScheduled, status: 'True'}
  - {type: Ready, status: 'True'}
  qosClass: Burstable
