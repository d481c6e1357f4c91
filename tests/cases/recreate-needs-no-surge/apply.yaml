# On a full node Recreate finishes, and so does maxUnavailable 1; the default does not.
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreated, namespace: batch}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: recreated}
  template:
    metadata:
      labels: {app: recreated}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-a}
      containers:
      - name: app
        image: recreated:2
        resources:
          requests: {cpu: '1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: one-by-one, namespace: batch}
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app: one-by-one}
  template:
    metadata:
      labels: {app: one-by-one}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-b}
      containers:
      - name: app
        image: one-by-one:2
        resources:
          requests: {cpu: '1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: default, namespace: batch}
spec:
  replicas: 2
  selector:
    matchLabels: {app: default}
  template:
    metadata:
      labels: {app: default}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-c}
      containers:
      - name: app
        image: default:2
        resources:
          requests: {cpu: '1'}
