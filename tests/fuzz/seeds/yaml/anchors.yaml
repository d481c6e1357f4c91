# A comment
apiVersion: v1
kind: Pod
metadata: {name: web, labels: &labels {app: web, "on": 'yes'}}
spec:
  nodeSelector: {<<: *labels, disk: !!str 010}
  containers:
  - name: web
    args: [1_000, 0x1f, -1.5e3, ~, N]
    command:
    - >-
      folded
      text
    resources: {limits: {cpu: 0.5, memory: 1Gi}}
---
apiVersion: v1
kind: NodeList
items:
  - metadata:
      name: a
    status:
      allocatable:
        cpu: "4"
  - metadata:
      name: b
...
