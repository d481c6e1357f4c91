# The namespace, its defaults, its quota and a class all come with the apply.
apiVersion: v1
kind: Namespace
metadata: {name: fresh}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: gold}
value: 100
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: fresh}
spec:
  limits:
  - type: Container
    default: {cpu: 500m}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: budget, namespace: fresh}
spec:
  hard: {limits.cpu: '2'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: seed, namespace: fresh}
spec:
  parallelism: 3
  completions: 1
  template:
    metadata:
      labels: {app: seed}
    spec:
      containers:
      - {name: app, image: 'seed:1'}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: fresh}
spec:
  replicas: 5
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      priorityClassName: gold
      containers:
      - {name: app, image: 'web:1'}
