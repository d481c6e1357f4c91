apiVersion: v1
kind: Namespace
metadata: {name: data}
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
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: data, uid: 4ae86a7f-d4f5-49e0-8cec-157eb59a8343, generation: 1, creationTimestamp: '2026-12-25T13:01:16Z'}
spec:
  replicas: 3
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - name: app
        image: db:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      securityContext: {}
      schedulerName: default-scheduler
  serviceName: db
  podManagementPolicy: OrderedReady
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 0}
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
status: {observedGeneration: 1, replicas: 3, readyReplicas: 3, currentReplicas: 3, updatedReplicas: 3, currentRevision: db-55648bd646,
  updateRevision: db-55648bd646, collisionCount: 0, availableReplicas: 3}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  generateName: db-
  namespace: data
  uid: cab30f91-6b9b-4aa7-a84c-aa2db7a6a27f
  generation: 1
  creationTimestamp: '2026-12-25T13:01:17Z'
  labels: {app: db, apps.kubernetes.io/pod-index: '0', controller-revision-hash: db-55648bd646, statefulset.kubernetes.io/pod-name: db-0}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: 4ae86a7f-d4f5-49e0-8cec-157eb59a8343, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: db:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-a
  securityContext: {}
  hostname: db-0
  subdomain: db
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
  name: db-1
  generateName: db-
  namespace: data
  uid: 23a17910-64b6-407e-8dc3-85944d544d37
  generation: 1
  creationTimestamp: '2026-12-25T13:01:17Z'
  labels: {app: db, apps.kubernetes.io/pod-index: '1', controller-revision-hash: db-55648bd646, statefulset.kubernetes.io/pod-name: db-1}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: 4ae86a7f-d4f5-49e0-8cec-157eb59a8343, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: db:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-a
  securityContext: {}
  hostname: db-1
  subdomain: db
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
  name: db-2
  generateName: db-
  namespace: data
  uid: 08818672-7860-4c8a-b9b0-47dad63f1326
  generation: 1
  creationTimestamp: '2026-12-25T13:01:17Z'
  labels: {app: db, apps.kubernetes.io/pod-index: '2', controller-revision-hash: db-55648bd646, statefulset.kubernetes.io/pod-name: db-2}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: 4ae86a7f-d4f5-49e0-8cec-157eb59a8343, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: db:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeName: node-a
  securityContext: {}
  hostname: db-2
  subdomain: db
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
