apiVersion: v1
kind: Namespace
metadata: {name: shop}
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
kind: Deployment
metadata:
  name: web
  namespace: shop
  uid: f013045c-a9ad-42d7-99ec-134d8eb22158
  generation: 1
  creationTimestamp: '2026-12-25T13:01:39Z'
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
          requests: {cpu: 500m}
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
status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-9dc7cb5cc
  namespace: shop
  uid: f3c6195c-2177-44a3-a08b-c7dd1a724d5d
  generation: 1
  creationTimestamp: '2026-12-25T13:01:39Z'
  labels: {app: web, pod-template-hash: 9dc7cb5cc}
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '3', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: web, uid: f013045c-a9ad-42d7-99ec-134d8eb22158, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web, pod-template-hash: 9dc7cb5cc}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 9dc7cb5cc}
    spec:
      containers:
      - name: app
        image: web:1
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
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 2, availableReplicas: 2, observedGeneration: 1}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: budget, namespace: shop, uid: f048707b-daa3-4c4a-b767-5d7ab02023dd, creationTimestamp: '2026-12-25T13:01:41Z'}
spec:
  hard: {requests.cpu: '1'}
status:
  hard: {requests.cpu: '1'}
  used: {requests.cpu: '1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-9dc7cb5cc-c94h9
  generateName: web-9dc7cb5cc-
  namespace: shop
  uid: 11240d62-3906-43d1-93f1-ae500b2f0541
  generation: 1
  creationTimestamp: '2026-12-25T13:01:39Z'
  labels: {app: web, pod-template-hash: 9dc7cb5cc}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-9dc7cb5cc, uid: f3c6195c-2177-44a3-a08b-c7dd1a724d5d, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: web:1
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
  name: web-9dc7cb5cc-thp2k
  generateName: web-9dc7cb5cc-
  namespace: shop
  uid: 552d3dfb-7f1b-459d-92fe-ae8f1544586d
  generation: 1
  creationTimestamp: '2026-12-25T13:01:39Z'
  labels: {app: web, pod-template-hash: 9dc7cb5cc}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-9dc7cb5cc, uid: f3c6195c-2177-44a3-a08b-c7dd1a724d5d, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: web:1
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
