# The first replaced pod has no room, and maxUnavailable protects the others. Also: an update that fits.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: probe, namespace: agents}
spec:
  selector:
    matchLabels: {app: probe}
  template:
    metadata:
      labels: {app: probe}
    spec:
      containers:
      - name: app
        image: probe:2
        resources:
          requests: {cpu: 200m}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: shipper, namespace: agents}
spec:
  selector:
    matchLabels: {app: shipper}
  template:
    metadata:
      labels: {app: shipper}
    spec:
      containers:
      - name: app
        image: shipper:2
        resources:
          requests: {cpu: 1900m}
