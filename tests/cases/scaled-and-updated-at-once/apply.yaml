# The old template is scaled up first and fills the node, so the first new pod has no room.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: both}
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: web:2
        resources:
          requests: {cpu: 500m}
