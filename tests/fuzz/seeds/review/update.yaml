apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
 uid: u
 namespace: dev
 operation: UPDATE
 object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, resources: {limits: {memory: 5Gi}}}]}}}}
 oldObject: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, resources: {limits: {memory: 1Gi}}}]}}}}
