apiVersion: v1
kind: Namespace
metadata: {name: both}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {kubernetes.io/hostname: node-a}
status:
  allocatable: {cpu: '3', memory: 8Gi, pods: '110'}
  capacity: {cpu: '3', memory: 8Gi, pods: '110'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: both
  uid: 58ad62f6-1f0c-44c8-a848-7f052e4a9a7c
  generation: 1
  creationTimestamp: '2026-12-25T13:29:46Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 1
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
          requests: {cpu: '1'}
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
status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-7d49878cdd
  namespace: both
  uid: e311d370-2296-4330-bad0-fb5fd2ce23f0
  generation: 1
  creationTimestamp: '2026-12-25T13:29:46Z'
  labels: {app: web, pod-template-hash: 7d49878cdd}
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: web, uid: 58ad62f6-1f0c-44c8-a848-7f052e4a9a7c, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 7d49878cdd}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 7d49878cdd}
    spec:
      containers:
      - name: app
        image: web:1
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
status: {replicas: 1, fullyLabeledReplicas: 1, readyReplicas: 1, availableReplicas: 1, observedGeneration: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7d49878cdd-5bdjv
  generateName: web-7d49878cdd-
  namespace: both
  uid: f8eb8c2d-4cb2-4a58-8961-b375e9b27063
  generation: 1
  creationTimestamp: '2026-12-25T13:29:46Z'
  labels: {app: web, pod-template-hash: 7d49878cdd}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-7d49878cdd, uid: e311d370-2296-4330-bad0-fb5fd2ce23f0, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: web:1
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
