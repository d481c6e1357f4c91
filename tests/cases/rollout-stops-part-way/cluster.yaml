apiVersion: v1
kind: Namespace
metadata: {name: api}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {kubernetes.io/hostname: node-a}
status:
  allocatable: {cpu: '5', memory: 8Gi, pods: '110'}
  capacity: {cpu: '5', memory: 8Gi, pods: '110'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  namespace: api
  uid: ae85de5e-5b9a-4c24-8773-435e92d1db66
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  annotations: {deployment.kubernetes.io/revision: '1'}
spec:
  replicas: 8
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: app
        image: api:1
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
status: {observedGeneration: 1, replicas: 8, updatedReplicas: 8, readyReplicas: 8, availableReplicas: 8}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: api-699db5f8d9
  namespace: api
  uid: 57017dd2-9d9e-4bf3-af26-86fe56006428
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  annotations: {deployment.kubernetes.io/desired-replicas: '8', deployment.kubernetes.io/max-replicas: '10', deployment.kubernetes.io/revision: '1'}
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: api, uid: ae85de5e-5b9a-4c24-8773-435e92d1db66, controller: true,
    blockOwnerDeletion: true}
spec:
  replicas: 8
  selector:
    matchLabels: {app: api, pod-template-hash: 699db5f8d9}
  template:
    metadata:
      labels: {app: api, pod-template-hash: 699db5f8d9}
    spec:
      containers:
      - name: app
        image: api:1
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
status: {replicas: 8, fullyLabeledReplicas: 8, readyReplicas: 8, availableReplicas: 8, observedGeneration: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: api-699db5f8d9-4thxk
  generateName: api-699db5f8d9-
  namespace: api
  uid: 7e802513-366e-4be9-bc87-5e083630ddfd
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-8h8nf
  generateName: api-699db5f8d9-
  namespace: api
  uid: 7e6cc7c4-55f5-4447-8318-6e3931e2d105
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-8lkq8
  generateName: api-699db5f8d9-
  namespace: api
  uid: 0b8a4471-f8ea-4ddb-8cb5-fe6aa7e38a28
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-8npb7
  generateName: api-699db5f8d9-
  namespace: api
  uid: af23adf4-9e73-461a-9ca1-3f69cc7846f7
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-cgcpp
  generateName: api-699db5f8d9-
  namespace: api
  uid: ff987edf-828f-4ee2-8246-e1b4d5b20298
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-cpqv4
  generateName: api-699db5f8d9-
  namespace: api
  uid: 221d9a7f-63ea-490e-bd33-4eff00f445bf
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-h5frz
  generateName: api-699db5f8d9-
  namespace: api
  uid: 1cfb1205-8769-4d87-8de0-6a99865bd438
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
  name: api-699db5f8d9-zfzhg
  generateName: api-699db5f8d9-
  namespace: api
  uid: ab1f3bdc-e89a-4b81-a48a-c4b51bd4f859
  generation: 1
  creationTimestamp: '2026-12-25T13:01:42Z'
  labels: {app: api, pod-template-hash: 699db5f8d9}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: api-699db5f8d9, uid: 57017dd2-9d9e-4bf3-af26-86fe56006428, controller: true,
    blockOwnerDeletion: true}
spec:
  containers:
  - name: app
    image: api:1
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
