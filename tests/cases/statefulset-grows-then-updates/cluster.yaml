apiVersion: v1
kind: Namespace
metadata: {name: logs}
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
metadata: {name: index, namespace: logs, uid: fde47f8d-5b7e-4ad1-a2da-650efd9a7791, generation: 1, creationTimestamp: '2026-12-25T13:01:25Z'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: index}
  template:
    metadata:
      labels: {app: index}
    spec:
      containers:
      - name: app
        image: index:1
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
  serviceName: index
  podManagementPolicy: OrderedReady
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 0}
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
status: {observedGeneration: 1, replicas: 2, readyReplicas: 2, currentReplicas: 2, updatedReplicas: 2, currentRevision: index-86d664fc96,
  updateRevision: index-86d664fc96, collisionCount: 0, availableReplicas: 2}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: budget, namespace: logs, uid: 9b57ba5b-1488-43d7-bcf3-10c603bf2372, creationTimestamp: '2026-12-25T13:01:26Z'}
spec:
  hard: {requests.cpu: 3500m}
status:
  hard: {requests.cpu: 3500m}
  used: {requests.cpu: '2'}
---
apiVersion: v1
kind: Pod
metadata:
  name: index-0
  generateName: index-
  namespace: logs
  uid: 2383176e-978d-47bf-a215-fc7fdba3ee87
  generation: 1
  creationTimestamp: '2026-12-25T13:01:25Z'
  labels: {app: index, apps.kubernetes.io/pod-index: '0', controller-revision-hash: index-86d664fc96, statefulset.kubernetes.io/pod-name: index-0}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: index, uid: fde47f8d-5b7e-4ad1-a2da-650efd9a7791, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: index:1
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
  hostname: index-0
  subdomain: index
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
  name: index-1
  generateName: index-
  namespace: logs
  uid: b1bf4317-7db8-4d1d-96ad-d274cf2430cd
  generation: 1
  creationTimestamp: '2026-12-25T13:01:25Z'
  labels: {app: index, apps.kubernetes.io/pod-index: '1', controller-revision-hash: index-86d664fc96, statefulset.kubernetes.io/pod-name: index-1}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: index, uid: fde47f8d-5b7e-4ad1-a2da-650efd9a7791, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: index:1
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
  hostname: index-1
  subdomain: index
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
