# Pods are replaced from the highest ordinal down. The second has no room, so the first is never touched.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: data}
spec:
  replicas: 3
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - name: app
        image: db:2
        resources:
          requests: {cpu: 1800m}
  serviceName: db
