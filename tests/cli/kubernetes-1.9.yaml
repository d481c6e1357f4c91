apiVersion: v1
items:
- apiVersion: extensions/v1beta1
  kind: DaemonSet
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"DaemonSet","metadata":{"annotations":{},"name":"ds","namespace":"shop"},"spec":{"selector":{"matchLabels":{"a":"c"}},"template":{"metadata":{"labels":{"a":"c"}},"spec":{"containers":[{"image":"x","name":"c"}]}}}}
    creationTimestamp: 2026-12-25T19:26:50Z
    generation: 1
    labels:
      a: c
    name: ds
    namespace: shop
    resourceVersion: "135"
    selfLink: /apis/extensions/v1beta1/namespaces/shop/daemonsets/ds
    uid: 21e6fe82-0099-11f2-a11f-6a3a403c2df0
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        a: c
    template:
      metadata:
        creationTimestamp: null
        labels:
          a: c
      spec:
        containers:
        - image: x
          imagePullPolicy: Always
          name: c
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    templateGeneration: 1
    updateStrategy:
      rollingUpdate:
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 0
    desiredNumberScheduled: 0
    numberMisscheduled: 0
    numberReady: 0
- apiVersion: extensions/v1beta1
  kind: Deployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"shop"},"spec":{"selector":{"matchLabels":{"a":"b"}},"template":{"metadata":{"labels":{"a":"b"}},"spec":{"containers":[{"image":"x","name":"c"}]}}}}
    creationTimestamp: 2026-12-25T19:26:50Z
    generation: 1
    labels:
      a: b
    name: web
    namespace: shop
    resourceVersion: "134"
    selfLink: /apis/extensions/v1beta1/namespaces/shop/deployments/web
    uid: 21e26b67-0099-11f2-a11f-6a3a403c2df0
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        a: b
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        creationTimestamp: null
        labels:
          a: b
      spec:
        containers:
        - image: x
          imagePullPolicy: Always
          name: c
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"DaemonSet","metadata":{"annotations":{},"name":"ds","namespace":"shop"},"spec":{"selector":{"matchLabels":{"a":"c"}},"template":{"metadata":{"labels":{"a":"c"}},"spec":{"containers":[{"image":"x","name":"c"}]}}}}
    creationTimestamp: 2026-12-25T19:26:50Z
    generation: 1
    labels:
      a: c
    name: ds
    namespace: shop
    resourceVersion: "135"
    selfLink: /apis/apps/v1/namespaces/shop/daemonsets/ds
    uid: 21e6fe82-0099-11f2-a11f-6a3a403c2df0
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        a: c
    template:
      metadata:
        creationTimestamp: null
        labels:
          a: c
      spec:
        containers:
        - image: x
          imagePullPolicy: Always
          name: c
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 0
    desiredNumberScheduled: 0
    numberMisscheduled: 0
    numberReady: 0
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"shop"},"spec":{"selector":{"matchLabels":{"a":"b"}},"template":{"metadata":{"labels":{"a":"b"}},"spec":{"containers":[{"image":"x","name":"c"}]}}}}
    creationTimestamp: 2026-12-25T19:26:50Z
    generation: 1
    labels:
      a: b
    name: web
    namespace: shop
    resourceVersion: "134"
    selfLink: /apis/apps/v1/namespaces/shop/deployments/web
    uid: 21e26b67-0099-11f2-a11f-6a3a403c2df0
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        a: b
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        creationTimestamp: null
        labels:
          a: b
      spec:
        containers:
        - image: x
          imagePullPolicy: Always
          name: c
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Pod","metadata":{"annotations":{},"name":"b","namespace":"default"},"spec":{"containers":[{"image":"x","name":"c","resources":{"requests":{"cpu":1}}}]}}
    creationTimestamp: 2026-12-25T19:26:49Z
    name: b
    namespace: default
    resourceVersion: "130"
    selfLink: /api/v1/namespaces/default/pods/b
    uid: 21c0e7fa-0099-11f2-a11f-6a3a403c2df0
  spec:
    containers:
    - image: x
      imagePullPolicy: Always
      name: c
      resources:
        requests:
          cpu: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
  status:
    phase: Pending
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Pod","metadata":{"annotations":{},"name":"a","namespace":"shop"},"spec":{"containers":[{"image":"x","name":"c","resources":{"requests":{"cpu":1}}}],"initContainers":[{"image":"x","name":"i"}],"nodeName":"n1"}}
    creationTimestamp: 2026-12-25T19:26:49Z
    name: a
    namespace: shop
    resourceVersion: "129"
    selfLink: /api/v1/namespaces/shop/pods/a
    uid: 21bb5c90-0099-11f2-a11f-6a3a403c2df0
  spec:
    containers:
    - image: x
      imagePullPolicy: Always
      name: c
      resources:
        requests:
          cpu: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    initContainers:
    - image: x
      imagePullPolicy: Always
      name: i
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    nodeName: n1
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
  status:
    phase: Pending
    qosClass: Burstable
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: 2026-12-25T19:26:43Z
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "6"
    selfLink: /api/v1/namespaces/default/services/kubernetes
    uid: 1e39698e-0099-11f2-a11f-6a3a403c2df0
  spec:
    clusterIP: 10.0.0.1
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 45361
    sessionAffinity: ClientIP
    sessionAffinityConfig:
      clientIP:
        timeoutSeconds: 10800
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Node","metadata":{"annotations":{},"labels":{"kubernetes.io/hostname":"n1"},"name":"n1","namespace":""},"status":{"capacity":{"cpu":4,"memory":"8Gi","pods":110},"conditions":[{"status":"True","type":"Ready"}]}}
    creationTimestamp: 2026-12-25T19:26:49Z
    labels:
      kubernetes.io/hostname: n1
    name: n1
    namespace: ""
    resourceVersion: "128"
    selfLink: /api/v1/nodes/n1
    uid: 21a6a41e-0099-11f2-a11f-6a3a403c2df0
  spec:
    externalID: n1
  status:
    allocatable:
      cpu: "4"
      memory: 8Gi
      pods: "110"
    capacity:
      cpu: "4"
      memory: 8Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: 2026-12-25T19:26:43Z
    name: default
    namespace: ""
    resourceVersion: "4"
    selfLink: /api/v1/namespaces/default
    uid: 1e36c855-0099-11f2-a11f-6a3a403c2df0
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: 2026-12-25T19:26:43Z
    name: kube-public
    namespace: ""
    resourceVersion: "8"
    selfLink: /api/v1/namespaces/kube-public
    uid: 1e3e9f1d-0099-11f2-a11f-6a3a403c2df0
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: 2026-12-25T19:26:43Z
    name: kube-system
    namespace: ""
    resourceVersion: "7"
    selfLink: /api/v1/namespaces/kube-system
    uid: 1e3b6987-0099-11f2-a11f-6a3a403c2df0
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Namespace","metadata":{"annotations":{},"name":"shop","namespace":""}}
    creationTimestamp: 2026-12-25T19:26:49Z
    name: shop
    namespace: ""
    resourceVersion: "127"
    selfLink: /api/v1/namespaces/shop
    uid: 21a2070d-0099-11f2-a11f-6a3a403c2df0
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: ResourceQuota
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"ResourceQuota","metadata":{"annotations":{},"name":"q","namespace":"shop"},"spec":{"hard":{"pods":10}}}
    creationTimestamp: 2026-12-25T19:26:49Z
    name: q
    namespace: shop
    resourceVersion: "131"
    selfLink: /api/v1/namespaces/shop/resourcequotas/q
    uid: 21c701bb-0099-11f2-a11f-6a3a403c2df0
  spec:
    hard:
      pods: "10"
  status: {}
- apiVersion: v1
  kind: LimitRange
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"LimitRange","metadata":{"annotations":{},"name":"q","namespace":"shop"},"spec":{"limits":[{"defaultRequest":{"cpu":"100m"},"type":"Container"}]}}
    creationTimestamp: 2026-12-25T19:26:49Z
    name: q
    namespace: shop
    resourceVersion: "132"
    selfLink: /api/v1/namespaces/shop/limitranges/q
    uid: 21cd80e7-0099-11f2-a11f-6a3a403c2df0
  spec:
    limits:
    - defaultRequest:
        cpu: 100m
      type: Container
kind: List
metadata:
  resourceVersion: ""
  selfLink: ""
