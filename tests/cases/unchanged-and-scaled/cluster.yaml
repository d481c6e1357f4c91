apiVersion: v1
kind: Namespace
metadata: {name: steady}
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
  name: grows
  namespace: steady
  uid: 625e9022-549f-4287-84b0-9d595467f282
  generation: 1
  creationTimestamp: '2026-12-25T13:01:52Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 1
  selector:
    matchLabels: {app: grows}
  template:
    metadata:
      labels: {app: grows}
    spec:
      containers:
      - name: app
        image: grows:1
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
status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: same
  namespace: steady
  uid: 3ebeea91-c3b8-4eab-9de6-1e98b08a2cd8
  generation: 1
  creationTimestamp: '2026-12-25T13:01:50Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 2
  selector:
    matchLabels: {app: same}
  template:
    metadata:
      labels: {app: same}
    spec:
      containers:
      - name: app
        image: same:1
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
kind: Deployment
metadata:
  name: shrinks
  namespace: steady
  uid: ae42a4d0-55bc-486b-9e8a-30aac023226e
  generation: 1
  creationTimestamp: '2026-12-25T13:01:51Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 3
  selector:
    matchLabels: {app: shrinks}
  template:
    metadata:
      labels: {app: shrinks}
    spec:
      containers:
      - name: app
        image: shrinks:1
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
status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: grows-5c4fd77769
  namespace: steady
  uid: 155c0614-9b61-47d4-a38b-2a83c76c5592
  generation: 1
  creationTimestamp: '2026-12-25T13:01:52Z'
  labels: {app: grows, pod-template-hash: 5c4fd77769}
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: grows, uid: 625e9022-549f-4287-84b0-9d595467f282, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 1
  selector:
    matchLabels: {app: grows, pod-template-hash: 5c4fd77769}
  template:
    metadata:
      labels: {app: grows, pod-template-hash: 5c4fd77769}
    spec:
      containers:
      - name: app
        image: grows:1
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
status: {replicas: 1, fullyLabeledReplicas: 1, readyReplicas: 1, availableReplicas: 1, observedGeneration: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: same-85cb58495
  namespace: steady
  uid: 553c956a-9327-4a24-ad0e-a70a0d7cd45d
  generation: 1
  creationTimestamp: '2026-12-25T13:01:50Z'
  labels: {app: same, pod-template-hash: 85cb58495}
  annotations: {deployment.kubernetes.io/desired-replicas: '2', deployment.kubernetes.io/max-replicas: '3', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: same, uid: 3ebeea91-c3b8-4eab-9de6-1e98b08a2cd8, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 2
  selector:
    matchLabels: {app: same, pod-template-hash: 85cb58495}
  template:
    metadata:
      labels: {app: same, pod-template-hash: 85cb58495}
    spec:
      containers:
      - name: app
        image: same:1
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: shrinks-c7bfd76b9
  namespace: steady
  uid: 17056388-0d20-4ff5-b539-19805dbba5e4
  generation: 1
  creationTimestamp: '2026-12-25T13:01:51Z'
  labels: {app: shrinks, pod-template-hash: c7bfd76b9}
  annotations: {deployment.kubernetes.io/desired-replicas: '3', deployment.kubernetes.io/max-replicas: '4', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: shrinks, uid: ae42a4d0-55bc-486b-9e8a-30aac023226e, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 3
  selector:
    matchLabels: {app: shrinks, pod-template-hash: c7bfd76b9}
  template:
    metadata:
      labels: {app: shrinks, pod-template-hash: c7bfd76b9}
    spec:
      containers:
      - name: app
        image: shrinks:1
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
status: {replicas: 3, fullyLabeledReplicas: 3, readyReplicas: 3, availableReplicas: 3, observedGeneration: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: grows-5c4fd77769-qgg9p
  generateName: grows-5c4fd77769-
  namespace: steady
  uid: 0fa7e66e-de7b-4ca3-8bc8-cc4b40db564f
  generation: 1
  creationTimestamp: '2026-12-25T13:01:52Z'
  labels: {app: grows, pod-template-hash: 5c4fd77769}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: grows-5c4fd77769, uid: 155c0614-9b61-47d4-a38b-2a83c76c5592, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: grows:1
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
  name: same-85cb58495-jr8n9
  generateName: same-85cb58495-
  namespace: steady
  uid: d60099df-53ec-4abf-b9eb-470d93c2391d
  generation: 1
  creationTimestamp: '2026-12-25T13:01:50Z'
  labels: {app: same, pod-template-hash: 85cb58495}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: same-85cb58495, uid: 553c956a-9327-4a24-ad0e-a70a0d7cd45d, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: same:1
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
  name: same-85cb58495-l62tt
  generateName: same-85cb58495-
  namespace: steady
  uid: 84f2ccea-af7b-4911-a36e-9e325811f7b7
  generation: 1
  creationTimestamp: '2026-12-25T13:01:50Z'
  labels: {app: same, pod-template-hash: 85cb58495}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: same-85cb58495, uid: 553c956a-9327-4a24-ad0e-a70a0d7cd45d, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: same:1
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
  name: shrinks-c7bfd76b9-4qr7v
  generateName: shrinks-c7bfd76b9-
  namespace: steady
  uid: 70f3fb9d-e273-418c-9167-788f39fb4b38
  generation: 1
  creationTimestamp: '2026-12-25T13:01:51Z'
  labels: {app: shrinks, pod-template-hash: c7bfd76b9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: shrinks-c7bfd76b9, uid: 17056388-0d20-4ff5-b539-19805dbba5e4,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: shrinks:1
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
  name: shrinks-c7bfd76b9-5bjk9
  generateName: shrinks-c7bfd76b9-
  namespace: steady
  uid: ae61784f-76fb-44f2-9a44-64d117e95c15
  generation: 1
  creationTimestamp: '2026-12-25T13:01:51Z'
  labels: {app: shrinks, pod-template-hash: c7bfd76b9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: shrinks-c7bfd76b9, uid: 17056388-0d20-4ff5-b539-19805dbba5e4,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: shrinks:1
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
  name: shrinks-c7bfd76b9-rpkfp
  generateName: shrinks-c7bfd76b9-
  namespace: steady
  uid: 64d15f83-4fbc-4435-a873-b74205412c16
  generation: 1
  creationTimestamp: '2026-12-25T13:01:51Z'
  labels: {app: shrinks, pod-template-hash: c7bfd76b9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: shrinks-c7bfd76b9, uid: 17056388-0d20-4ff5-b539-19805dbba5e4,
    controller: true, blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: shrinks:1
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
