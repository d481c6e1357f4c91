apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
 uid: u
 namespace: dev
 operation: CREATE
 object: {apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {parallelism: 2, completions: 3, template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: app, image: app, resources: {limits: {memory: 1Gi}}}]}}}}
