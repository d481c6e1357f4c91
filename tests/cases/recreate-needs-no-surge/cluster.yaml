apiVersion: v1
kind: Namespace
metadata: {name: batch}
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
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: default
  namespace: batch
  uid: 57df884a-599a-4e30-ac12-78df40d4e82f
  generation: 1
  creationTimestamp: '2026-12-25T13:01:47Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: default}
  template:
    metadata:
      labels: {app: default}
    spec:
      containers:
      - name: app
        image: default:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/hostname: node-c}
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
kind: Deployment
metadata:
  name: one-by-one
  namespace: batch
  uid: fa8545fd-2a10-4150-8e79-3518e0b4bb0b
  generation: 1
  creationTimestamp: '2026-12-25T13:01:46Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: one-by-one}
  template:
    metadata:
      labels: {app: one-by-one}
    spec:
      containers:
      - name: app
        image: one-by-one:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/hostname: node-b}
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
kind: Deployment
metadata:
  name: recreated
  namespace: batch
  uid: 902e8362-35be-4edf-93b4-97c9252f03e3
  generation: 1
  creationTimestamp: '2026-12-25T13:01:44Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: recreated}
  template:
    metadata:
      labels: {app: recreated}
    spec:
      containers:
      - name: app
        image: recreated:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/hostname: node-a}
      securityContext: {}
      schedulerName: default-scheduler
  strategy: {type: Recreate}
  revisionHistoryLimit: 10
  progressDeadlineSeconds: 600
status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: default-7f87d46d67
  namespace: batch
  uid: 192dd280-7cca-4d5e-ac01-5de4f1378b86
  generation: 1
  creationTimestamp: '2026-12-25T13:01:47Z'
  labels: {app: default, pod-template-hash: 7f87d46d67}
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '3', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: default, uid: 57df884a-599a-4e30-ac12-78df40d4e82f, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 2
  selector:
    matchLabels: {app: default, pod-template-hash: 7f87d46d67}
  template:
    metadata:
      labels: {app: default, pod-template-hash: 7f87d46d67}
    spec:
      containers:
      - name: app
        image: default:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/hostname: node-c}
      securityContext: {}
      schedulerName: default-scheduler
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 2, availableReplicas: 2, observedGeneration: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: one-by-one-757c7c5966
  namespace: batch
  uid: 97e39ea8-0cb5-48ee-a6bb-3d81cef0d315
  generation: 1
  creationTimestamp: '2026-12-25T13:01:46Z'
  labels: {app: one-by-one, pod-template-hash: 757c7c5966}
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '3', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: one-by-one, uid: fa8545fd-2a10-4150-8e79-3518e0b4bb0b, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 2
  selector:
    matchLabels: {app: one-by-one, pod-template-hash: 757c7c5966}
  template:
    metadata:
      labels: {app: one-by-one, pod-template-hash: 757c7c5966}
    spec:
      containers:
      - name: app
        image: one-by-one:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/hostname: node-b}
      securityContext: {}
      schedulerName: default-scheduler
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 2, availableReplicas: 2, observedGeneration: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: recreated-6cf997874f
  namespace: batch
  uid: 494f83aa-c12b-497a-bd89-aa77e243987e
  generation: 1
  creationTimestamp: '2026-12-25T13:01:44Z'
  labels: {app: recreated, pod-template-hash: 6cf997874f}
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: recreated, uid: 902e8362-35be-4edf-93b4-97c9252f03e3, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 2
  selector:
    matchLabels: {app: recreated, pod-template-hash: 6cf997874f}
  template:
    metadata:
      labels: {app: recreated, pod-template-hash: 6cf997874f}
    spec:
      containers:
      - name: app
        image: recreated:1
        resources:
          requests: {cpu: '1'}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      nodeSelector: {kubernetes.io/hostname: node-a}
      securityContext: {}
      schedulerName: default-scheduler
status: {replicas: 2, fullyLabeledReplicas: 2, readyReplicas: 2, availableReplicas: 2, observedGeneration: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: default-7f87d46d67-5lgtf
  generateName: default-7f87d46d67-
  namespace: batch
  uid: 4cf0b1ca-2715-4bbd-833b-864dd5386435
  generation: 1
  creationTimestamp: '2026-12-25T13:01:47Z'
  labels: {app: default, pod-template-hash: 7f87d46d67}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: default-7f87d46d67, uid: 192dd280-7cca-4d5e-ac01-5de4f1378b86,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: default:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeSelector: {kubernetes.io/hostname: node-c}
  nodeName: node-c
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
  name: default-7f87d46d67-tzvjc
  generateName: default-7f87d46d67-
  namespace: batch
  uid: 37d0c500-20b4-4003-ba53-bb8ac9cb3d8d
  generation: 1
  creationTimestamp: '2026-12-25T13:01:47Z'
  labels: {app: default, pod-template-hash: 7f87d46d67}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: default-7f87d46d67, uid: 192dd280-7cca-4d5e-ac01-5de4f1378b86,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: default:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeSelector: {kubernetes.io/hostname: node-c}
  nodeName: node-c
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
  name: one-by-one-757c7c5966-ct6js
  generateName: one-by-one-757c7c5966-
  namespace: batch
  uid: a5f3a7c7-ac46-468c-a8da-e6e14b16c0c9
  generation: 1
  creationTimestamp: '2026-12-25T13:01:46Z'
  labels: {app: one-by-one, pod-template-hash: 757c7c5966}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: one-by-one-757c7c5966, uid: 97e39ea8-0cb5-48ee-a6bb-3d81cef0d315,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: one-by-one:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeSelector: {kubernetes.io/hostname: node-b}
  nodeName: node-b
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
  name: one-by-one-757c7c5966-fj45q
  generateName: one-by-one-757c7c5966-
  namespace: batch
  uid: c63078f5-081a-4569-8227-c5ed74c635a0
  generation: 1
  creationTimestamp: '2026-12-25T13:01:46Z'
  labels: {app: one-by-one, pod-template-hash: 757c7c5966}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: one-by-one-757c7c5966, uid: 97e39ea8-0cb5-48ee-a6bb-3d81cef0d315,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: one-by-one:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeSelector: {kubernetes.io/hostname: node-b}
  nodeName: node-b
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
  name: recreated-6cf997874f-dbdw6
  generateName: recreated-6cf997874f-
  namespace: batch
  uid: 09fa1cff-cfc8-4eb8-a019-beb8a786c12a
  generation: 1
  creationTimestamp: '2026-12-25T13:01:44Z'
  labels: {app: recreated, pod-template-hash: 6cf997874f}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: recreated-6cf997874f, uid: 494f83aa-c12b-497a-bd89-aa77e243987e,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: recreated:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeSelector: {kubernetes.io/hostname: node-a}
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
  name: recreated-6cf997874f-t2nbs
  generateName: recreated-6cf997874f-
  namespace: batch
  uid: 3c175562-698e-46a2-8b7e-7a6461d1e5d3
  generation: 1
  creationTimestamp: '2026-12-25T13:01:44Z'
  labels: {app: recreated, pod-template-hash: 6cf997874f}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: recreated-6cf997874f, uid: 494f83aa-c12b-497a-bd89-aa77e243987e,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: recreated:1
    resources:
      requests: {cpu: '1'}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  nodeSelector: {kubernetes.io/hostname: node-a}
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
