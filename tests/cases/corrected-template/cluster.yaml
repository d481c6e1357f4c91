apiVersion: v1
kind: Namespace
metadata: {name: stuck}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: stuck
  uid: 9a7f1508-b3f8-4988-a50c-3c4c0ad4cd39
  generation: 1
  creationTimestamp: '2026-12-25T13:38:02Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: web:1
        resources:
          requests: {cpu: 1500m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      securityContext: {}
      schedulerName: default-scheduler
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 25%, maxSurge: 25%}
  revisionHistoryLimit: 10
  progressDeadlineSeconds: 600
status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 1, availableReplicas: 1, unavailableReplicas: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-84977bbb59
  namespace: stuck
  uid: a2a0d1d2-0384-439f-b4fb-c6300af89899
  generation: 1
  creationTimestamp: '2026-12-25T13:38:02Z'
  labels: {app: web, pod-template-hash: 84977bbb59}
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '3', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: web, uid: 9a7f1508-b3f8-4988-a50c-3c4c0ad4cd39, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web, pod-template-hash: 84977bbb59}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 84977bbb59}
    spec:
      containers:
      - name: app
        image: web:1
        resources:
          requests: {cpu: 1500m}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      securityContext: {}
      schedulerName: default-scheduler
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 1, availableReplicas: 1, observedGeneration: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: parallel, namespace: stuck, uid: f6f98246-8a37-4728-982e-7d40dbc40dfb, generation: 1, creationTimestamp: '2026-12-25T13:38:00Z'}
spec:
  replicas: 1
  selector:
    matchLabels: {app: parallel}
  template:
    metadata:
      labels: {app: parallel}
    spec:
      containers:
      - name: app
        image: parallel:1
        resources:
          requests: {cpu: '3'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      securityContext: {}
      schedulerName: default-scheduler
  serviceName: parallel
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 0}
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
status: {observedGeneration: 1, replicas: 1, currentReplicas: 1, updatedReplicas: 1, currentRevision: parallel-b664bbff6,
  updateRevision: parallel-b664bbff6, collisionCount: 0, availableReplicas: 0}
---
apiVersion: v1
kind: Pod
metadata:
  name: parallel-0
  generateName: parallel-
  namespace: stuck
  uid: 7b6a90dd-78ad-47f7-beac-a9512a43001f
  generation: 1
  creationTimestamp: '2026-12-25T13:38:01Z'
  labels: {app: parallel, apps.kubernetes.io/pod-index: '0', controller-revision-hash: parallel-b664bbff6, statefulset.kubernetes.io/pod-name: parallel-0}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: parallel, uid: f6f98246-8a37-4728-982e-7d40dbc40dfb, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: parallel:1
    resources:
      requests: {cpu: '3'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  securityContext: {}
  hostname: parallel-0
  subdomain: parallel
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  priority: 0
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
status:
  phase: Pending
  conditions:
  - {type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/1 nodes are available: 1 Insufficient
      cpu. no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'}
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  name: web-84977bbb59-hkkj5
  generateName: web-84977bbb59-
  namespace: stuck
  uid: 45d84b1e-b3c1-47d1-af1f-84d01ebfa515
  generation: 1
  creationTimestamp: '2026-12-25T13:38:02Z'
  labels: {app: web, pod-template-hash: 84977bbb59}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-84977bbb59, uid: a2a0d1d2-0384-439f-b4fb-c6300af89899, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: web:1
    resources:
      requests: {cpu: 1500m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-a
  securityContext: {}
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
  name: web-84977bbb59-pnxrc
  generateName: web-84977bbb59-
  namespace: stuck
  uid: dc30e2cf-2ab9-4d65-8451-48bbb21baa1c
  generation: 1
  creationTimestamp: '2026-12-25T13:38:02Z'
  labels: {app: web, pod-template-hash: 84977bbb59}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-84977bbb59, uid: a2a0d1d2-0384-439f-b4fb-c6300af89899, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: web:1
    resources:
      requests: {cpu: 1500m}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  securityContext: {}
  schedulerName: default-scheduler
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  priority: 0
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
status:
  phase: Pending
  conditions:
  - {type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/1 nodes are available: 1 Insufficient
      cpu. no new claims to deallocate, preemption: 0/1 nodes are available: 1 No preemption victims found for incoming
      pod.'}
  qosClass: Burstable
