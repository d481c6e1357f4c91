# A Job whose four pods must start together, for the nodes of snapshot.json.
apiVersion: scheduling.x-k8s.io/v1alpha1
kind: PodGroup
metadata: {name: train}
spec: {minMember: 4}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels: {scheduling.x-k8s.io/pod-group: train}
    spec:
      restartPolicy: Never
      containers:
        - name: trainer
          image: trainer:1
          resources:
            requests: {cpu: 600m}
