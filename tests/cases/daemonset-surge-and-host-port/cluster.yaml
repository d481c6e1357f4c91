apiVersion: v1
kind: Namespace
metadata: {name: metrics}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {kubernetes.io/hostname: node-a}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
  capacity: {cpu: '2', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels: {kubernetes.io/hostname: node-b}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
  capacity: {cpu: '2', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels: {kubernetes.io/hostname: node-c}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
  capacity: {cpu: '2', memory: 8Gi, pods: '110'}
spec:
  taints:
  - {key: dedicated, value: gpu, effect: NoSchedule}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: exporter
  namespace: metrics
  uid: 3644398d-c69d-49fa-abf6-df6c918daa63
  generation: 1
  creationTimestamp: '2026-12-25T13:01:37Z'
  annotations: {deprecated.daemonset.template.generation: '1'}
spec:
  selector:
    matchLabels: {app: exporter}
  template:
    metadata:
      labels: {app: exporter}
    spec:
      containers:
      - name: app
        image: exporter:1
        ports:
        - {hostPort: 9100, containerPort: 9100, protocol: TCP}
        resources:
          requests: {cpu: 100m}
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
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  revisionHistoryLimit: 10
status: {currentNumberScheduled: 2, numberMisscheduled: 0, desiredNumberScheduled: 2, numberReady: 2, observedGeneration: 1,
  updatedNumberScheduled: 2, numberAvailable: 2}
---
apiVersion: v1
kind: Pod
metadata:
  name: exporter-jbzsl
  generateName: exporter-
  namespace: metrics
  uid: 943dec29-809e-4d06-8c7e-1c03fe2dd1b8
  generation: 1
  creationTimestamp: '2026-12-25T13:01:37Z'
  labels: {app: exporter, controller-revision-hash: 7d7949b446, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: exporter, uid: 3644398d-c69d-49fa-abf6-df6c918daa63, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: exporter:1
    ports:
    - {hostPort: 9100, containerPort: 9100, protocol: TCP}
    resources:
      requests: {cpu: 100m}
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
  name: exporter-nm9hp
  generateName: exporter-
  namespace: metrics
  uid: ce63c513-0c28-4d07-a49d-9c14f6e6c26b
  generation: 1
  creationTimestamp: '2026-12-25T13:01:37Z'
  labels: {app: exporter, controller-revision-hash: 7d7949b446, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: exporter, uid: 3644398d-c69d-49fa-abf6-df6c918daa63, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: exporter:1
    ports:
    - {hostPort: 9100, containerPort: 9100, protocol: TCP}
    resources:
      requests: {cpu: 100m}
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
