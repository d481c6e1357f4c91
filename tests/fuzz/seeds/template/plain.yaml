apiVersion: v1
kind: Template
objects:
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}
- {kind: List, items: [{kind: X, a: [1, b]}]}
