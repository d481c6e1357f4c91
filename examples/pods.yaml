# A pod that outranks the batch job in examples/cluster.yaml, and needs its room.
apiVersion: v1
kind: Pod
metadata: {name: payments, namespace: shop, labels: {app: payments}}
spec:
  priorityClassName: critical
  containers:
    - name: payments
      image: shop/payments:2.0
      resources:
        limits: {cpu: 2, memory: 2Gi}
