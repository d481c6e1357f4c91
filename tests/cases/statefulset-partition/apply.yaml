# Only ordinals from the partition up are replaced. Also: OnDelete replaces nothing, but new ordinals are new.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: canary, namespace: stage}
spec:
  replicas: 4
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 2}
  selector:
    matchLabels: {app: canary}
  template:
    metadata:
      labels: {app: canary}
    spec:
      containers:
      - name: app
        image: canary:2
        resources:
          requests: {cpu: 600m}
  serviceName: canary
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: manual, namespace: stage}
spec:
  replicas: 3
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {app: manual}
  template:
    metadata:
      labels: {app: manual}
    spec:
      containers:
      - name: app
        image: manual:2
        resources:
          requests: {cpu: 600m}
  serviceName: manual
