# A corrected template replaces the Pending pods of a parallel StatefulSet and of a Deployment.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: parallel, namespace: stuck}
spec:
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: parallel}
  template:
    metadata:
      labels: {app: parallel}
    spec:
      containers:
      - name: app
        image: parallel:2
        resources:
          requests: {cpu: 500m}
  serviceName: parallel
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: stuck}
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
