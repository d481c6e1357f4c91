apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
 uid: u
 namespace: dev
 operation: CREATE
 object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, resources: {limits: {memory: 64Mi}}}]}}}}
