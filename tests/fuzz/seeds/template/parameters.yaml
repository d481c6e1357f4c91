apiVersion: template.openshift.io/v1
kind: Template
labels: {a: "${A}"}
parameters:
- {name: P, generate: expression, from: 'user-[a-c]{4}[\d]{2}'}
- {name: COUNT, value: "3", required: true}
- {name: MAP, value: '{"k": [1]}'}
- {name: A, value: old}
objects:
- {kind: X, "${A}": "${A}-${OTHER}${P}", typed: "${{COUNT}}", map: "${{MAP}}"}
- {kind: X, metadata: {namespace: far, labels: {a: own, b: own}}}
