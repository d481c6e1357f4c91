# A surge pod needs the port that the old pod holds. Also: a new DaemonSet skips a tainted node.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: exporter, namespace: metrics}
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: exporter}
  template:
    metadata:
      labels: {app: exporter}
    spec:
      containers:
      - name: app
        image: exporter:2
        resources:
          requests: {cpu: 100m}
        ports:
        - {containerPort: 9100, hostPort: 9100}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: fresh, namespace: metrics}
spec:
  selector:
    matchLabels: {app: fresh}
  template:
    metadata:
      labels: {app: fresh}
    spec:
      containers:
      - name: app
        image: fresh:1
        resources:
          requests: {cpu: 100m}
