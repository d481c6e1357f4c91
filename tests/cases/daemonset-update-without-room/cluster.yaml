apiVersion: v1
kind: Namespace
metadata: {name: agents}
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
kind: DaemonSet
metadata:
  name: probe
  namespace: agents
  uid: 7253d51d-c65f-497c-86c6-b49f2ee0d43b
  generation: 1
  creationTimestamp: '2026-12-25T13:01:32Z'
  annotations: {deprecated.daemonset.template.generation: '1'}
spec:
  selector:
    matchLabels: {app: probe}
  template:
    metadata:
      labels: {app: probe}
    spec:
      containers:
      - name: app
        image: probe:1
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
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
  revisionHistoryLimit: 10
status: {currentNumberScheduled: 3, numberMisscheduled: 0, desiredNumberScheduled: 3, numberReady: 3, observedGeneration: 1,
  updatedNumberScheduled: 3, numberAvailable: 3}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: shipper
  namespace: agents
  uid: 591967bd-ddf8-435c-ab21-b0c82dfe68fb
  generation: 1
  creationTimestamp: '2026-12-25T13:01:31Z'
  annotations: {deprecated.daemonset.template.generation: '1'}
spec:
  selector:
    matchLabels: {app: shipper}
  template:
    metadata:
      labels: {app: shipper}
    spec:
      containers:
      - name: app
        image: shipper:1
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
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
  revisionHistoryLimit: 10
status: {currentNumberScheduled: 3, numberMisscheduled: 0, desiredNumberScheduled: 3, numberReady: 3, observedGeneration: 1,
  updatedNumberScheduled: 3, numberAvailable: 3}
---
apiVersion: v1
kind: Pod
metadata:
  name: probe-qz7jf
  generateName: probe-
  namespace: agents
  uid: 897db1e7-89d8-47ca-82cd-2f5bb57318f4
  generation: 1
  creationTimestamp: '2026-12-25T13:01:32Z'
  labels: {app: probe, controller-revision-hash: 64467cfd6f, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: probe, uid: 7253d51d-c65f-497c-86c6-b49f2ee0d43b, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: probe:1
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
  name: probe-qzmf8
  generateName: probe-
  namespace: agents
  uid: 8aeeb543-f7e4-44f5-b7c3-fa8e80ef06aa
  generation: 1
  creationTimestamp: '2026-12-25T13:01:32Z'
  labels: {app: probe, controller-revision-hash: 64467cfd6f, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: probe, uid: 7253d51d-c65f-497c-86c6-b49f2ee0d43b, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: probe:1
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
---
apiVersion: v1
kind: Pod
metadata:
  name: probe-rs4m8
  generateName: probe-
  namespace: agents
  uid: 4770060a-b29b-4cc0-b1bb-6dbf555d6b19
  generation: 1
  creationTimestamp: '2026-12-25T13:01:32Z'
  labels: {app: probe, controller-revision-hash: 64467cfd6f, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: probe, uid: 7253d51d-c65f-497c-86c6-b49f2ee0d43b, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: probe:1
    resources:
      requests: {cpu: 100m}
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
---
apiVersion: v1
kind: Pod
metadata:
  name: shipper-89tkt
  generateName: shipper-
  namespace: agents
  uid: acbecd27-fe66-4ed9-95ff-c4f72d963f2c
  generation: 1
  creationTimestamp: '2026-12-25T13:01:31Z'
  labels: {app: shipper, controller-revision-hash: fc5dcc7, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: shipper, uid: 591967bd-ddf8-435c-ab21-b0c82dfe68fb, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: shipper:1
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
---
apiVersion: v1
kind: Pod
metadata:
  name: shipper-b5cqg
  generateName: shipper-
  namespace: agents
  uid: b12c6572-b751-4232-abe6-02bf1441aafb
  generation: 1
  creationTimestamp: '2026-12-25T13:01:31Z'
  labels: {app: shipper, controller-revision-hash: fc5dcc7, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: shipper, uid: 591967bd-ddf8-435c-ab21-b0c82dfe68fb, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: shipper:1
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
  name: shipper-bhks5
  generateName: shipper-
  namespace: agents
  uid: 90d35829-8c7b-424c-bf2d-89e963bd5a7b
  generation: 1
  creationTimestamp: '2026-12-25T13:01:31Z'
  labels: {app: shipper, controller-revision-hash: fc5dcc7, pod-template-generation: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: shipper, uid: 591967bd-ddf8-435c-ab21-b0c82dfe68fb, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: shipper:1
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
