# With maxUnavailable 2 the update passes the one node that is too small.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: proxy, namespace: mesh}
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 2}
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      containers:
      - name: app
        image: proxy:2
        resources:
          requests: {cpu: 1500m}
