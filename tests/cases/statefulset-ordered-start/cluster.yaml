apiVersion: v1
kind: Namespace
metadata: {name: queue}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {kubernetes.io/hostname: node-a}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
  capacity: {cpu: '2', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels: {kubernetes.io/hostname: node-b}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
  capacity: {cpu: '2', memory: 8Gi, pods: '110'}
