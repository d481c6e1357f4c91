apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
 uid: u
 namespace: dev
 operation: CREATE
 object:
  apiVersion: v1
  kind: Template
  parameters: [{name: MEMORY, value: 64Mi}, {name: WHO, required: true}]
  objects:
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, resources: {limits: {memory: '${MEMORY}'}}}]}}}}
