# The quota holds the replicas exactly, so the surge pod is refused and nothing rolls.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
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
