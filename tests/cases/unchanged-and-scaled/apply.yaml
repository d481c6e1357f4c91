# On a full node an unchanged manifest passes, and the room that one gives up goes to the next.
apiVersion: apps/v1
kind: Deployment
metadata: {name: same, namespace: steady}
spec:
  replicas: 2
  selector:
    matchLabels: {app: same}
  template:
    metadata:
      labels: {app: same}
    spec:
      containers:
      - name: app
        image: same:1
        resources:
          requests: {cpu: 500m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shrinks, namespace: steady}
spec:
  replicas: 1
  selector:
    matchLabels: {app: shrinks}
  template:
    metadata:
      labels: {app: shrinks}
    spec:
      containers:
      - name: app
        image: shrinks:1
        resources:
          requests: {cpu: 500m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grows, namespace: steady}
spec:
  replicas: 4
  selector:
    matchLabels: {app: grows}
  template:
    metadata:
      labels: {app: grows}
    spec:
      containers:
      - name: app
        image: grows:1
        resources:
          requests: {cpu: 500m}
