# Two nodes with GPUs, one of which is taken.
apiVersion: v1
kind: Namespace
metadata: {name: default}
---
apiVersion: v1
kind: Node
metadata: {name: small}
status: {allocatable: {cpu: "32", memory: 256Gi, pods: "110"}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: small}
spec:
  driver: gpu.example.com
  nodeName: small
  pool: {name: small, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, capacity: {memory: {value: 16Gi}}}
    - {name: gpu-1, capacity: {memory: {value: 16Gi}}}
    - {name: gpu-2, capacity: {memory: {value: 16Gi}}}
    - {name: gpu-3, capacity: {memory: {value: 16Gi}}}
---
apiVersion: v1
kind: Node
metadata: {name: large}
status: {allocatable: {cpu: "32", memory: 256Gi, pods: "110"}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: large}
spec:
  driver: gpu.example.com
  nodeName: large
  pool: {name: large, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-1, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-2, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-3, capacity: {memory: {value: 80Gi}}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
---
apiVersion: v1
kind: Pod
metadata: {name: notebook, uid: notebook}
spec:
  nodeName: large
  containers: [{name: main, image: notebook}]
  resourceClaims: [{name: gpu, resourceClaimName: notebook}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: notebook}
spec:
  devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
status:
  allocation:
    devices: {results: [{request: gpu, driver: gpu.example.com, pool: large, device: gpu-0}]}
    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [large]}]}]}
  reservedFor: [{resource: pods, name: notebook, uid: notebook}]
