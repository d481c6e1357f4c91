# New ordinals come first, and a refused one keeps the update from starting.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: index, namespace: logs}
spec:
  replicas: 5
  selector:
    matchLabels: {app: index}
  template:
    metadata:
      labels: {app: index}
    spec:
      containers:
      - name: app
        image: index:2
        resources:
          requests: {cpu: '1'}
  serviceName: index
