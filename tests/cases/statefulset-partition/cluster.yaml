apiVersion: v1
kind: Namespace
metadata: {name: stage}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {kubernetes.io/hostname: node-a}
status:
  allocatable: {cpu: '8', memory: 8Gi, pods: '110'}
  capacity: {cpu: '8', memory: 8Gi, pods: '110'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: canary, namespace: stage, uid: ea40dd24-f855-413c-a77e-d31f6e29f9c1, generation: 1, creationTimestamp: '2026-12-25T13:01:19Z'}
spec:
  replicas: 4
  selector:
    matchLabels: {app: canary}
  template:
    metadata:
      labels: {app: canary}
    spec:
      containers:
      - name: app
        image: canary:1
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
  serviceName: canary
  podManagementPolicy: OrderedReady
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 0}
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
status: {observedGeneration: 1, replicas: 4, readyReplicas: 4, currentReplicas: 4, updatedReplicas: 4, currentRevision: canary-7d74bbb697,
  updateRevision: canary-7d74bbb697, collisionCount: 0, availableReplicas: 4}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: manual, namespace: stage, uid: 11cd1fce-8e28-4f39-b669-0650caeb9fb5, generation: 1, creationTimestamp: '2026-12-25T13:01:21Z'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: manual}
  template:
    metadata:
      labels: {app: manual}
    spec:
      containers:
      - name: app
        image: manual:1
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
  serviceName: manual
  podManagementPolicy: OrderedReady
  updateStrategy: {type: OnDelete}
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
status: {observedGeneration: 1, replicas: 2, readyReplicas: 2, currentReplicas: 2, updatedReplicas: 2, currentRevision: manual-548774d79c,
  updateRevision: manual-548774d79c, collisionCount: 0, availableReplicas: 2}
---
apiVersion: v1
kind: Pod
metadata:
  name: canary-0
  generateName: canary-
  namespace: stage
  uid: 8b73fee8-8f95-4078-b2cb-3c65b75e768e
  generation: 1
  creationTimestamp: '2026-12-25T13:01:19Z'
  labels: {app: canary, apps.kubernetes.io/pod-index: '0', controller-revision-hash: canary-7d74bbb697, statefulset.kubernetes.io/pod-name: canary-0}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: canary, uid: ea40dd24-f855-413c-a77e-d31f6e29f9c1, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: canary:1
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
  hostname: canary-0
  subdomain: canary
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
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
  name: canary-1
  generateName: canary-
  namespace: stage
  uid: eaa35408-d8ec-4b8f-b8e4-afe6cf35fbb1
  generation: 1
  creationTimestamp: '2026-12-25T13:01:19Z'
  labels: {app: canary, apps.kubernetes.io/pod-index: '1', controller-revision-hash: canary-7d74bbb697, statefulset.kubernetes.io/pod-name: canary-1}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: canary, uid: ea40dd24-f855-413c-a77e-d31f6e29f9c1, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: canary:1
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
  hostname: canary-1
  subdomain: canary
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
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
  name: canary-2
  generateName: canary-
  namespace: stage
  uid: 4b6af600-fc9d-4f7e-84b3-f3c5a9223f13
  generation: 1
  creationTimestamp: '2026-12-25T13:01:20Z'
  labels: {app: canary, apps.kubernetes.io/pod-index: '2', controller-revision-hash: canary-7d74bbb697, statefulset.kubernetes.io/pod-name: canary-2}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: canary, uid: ea40dd24-f855-413c-a77e-d31f6e29f9c1, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: canary:1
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
  hostname: canary-2
  subdomain: canary
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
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
  name: canary-3
  generateName: canary-
  namespace: stage
  uid: d5580ea7-d211-4e24-a24d-f9134fee99a2
  generation: 1
  creationTimestamp: '2026-12-25T13:01:20Z'
  labels: {app: canary, apps.kubernetes.io/pod-index: '3', controller-revision-hash: canary-7d74bbb697, statefulset.kubernetes.io/pod-name: canary-3}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: canary, uid: ea40dd24-f855-413c-a77e-d31f6e29f9c1, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: canary:1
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
  hostname: canary-3
  subdomain: canary
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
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
  name: manual-0
  generateName: manual-
  namespace: stage
  uid: 0f7637ce-9160-4fa0-8527-28cdc181bfa0
  generation: 1
  creationTimestamp: '2026-12-25T13:01:21Z'
  labels: {app: manual, apps.kubernetes.io/pod-index: '0', controller-revision-hash: manual-548774d79c, statefulset.kubernetes.io/pod-name: manual-0}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: manual, uid: 11cd1fce-8e28-4f39-b669-0650caeb9fb5, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: manual:1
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
  hostname: manual-0
  subdomain: manual
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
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
  name: manual-1
  generateName: manual-
  namespace: stage
  uid: 71839a2f-f895-48a4-829e-6b921776a05b
  generation: 1
  creationTimestamp: '2026-12-25T13:01:21Z'
  labels: {app: manual, apps.kubernetes.io/pod-index: '1', controller-revision-hash: manual-548774d79c, statefulset.kubernetes.io/pod-name: manual-1}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: manual, uid: 11cd1fce-8e28-4f39-b669-0650caeb9fb5, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: manual:1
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
  hostname: manual-1
  subdomain: manual
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  priority: 0
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
status:
  phase: Running
  conditions:
  - {type: PodScheduled, status: 'True'}
  - {type: Ready, status: 'True'}
  qosClass: Burstable
