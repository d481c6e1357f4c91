# One Pending pod holds back the rest, unless the pods start in parallel.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ordered, namespace: queue}
spec:
  replicas: 4
  selector:
    matchLabels: {app: ordered}
  template:
    metadata:
      labels: {app: ordered}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-a}
      containers:
      - name: app
        image: ordered:1
        resources:
          requests: {cpu: 1500m}
  serviceName: ordered
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: parallel, namespace: queue}
spec:
  replicas: 4
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: parallel}
  template:
    metadata:
      labels: {app: parallel}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-b}
      containers:
      - name: app
        image: parallel:1
        resources:
          requests: {cpu: 1500m}
  serviceName: parallel
