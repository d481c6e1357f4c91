apiVersion: v1
items:
- apiVersion: v1
  data:
    "8080": "1e3"
    accents: café 日本 €
    address: :8080
    double: "tab\there \"q\" \\ word word word word word word word word word word word
      word word word word word word word word word word word   two  spaces \nnext\r"
    empty: ""
    flag: --v=2
    folded: word word word word word word word word word word word word word word word
      word word word word word word word end
    folded-single: 'it''s: word word word word word word word word word word word word
      word word word word word word word word word word ''end'''
    literal: |
      #!/bin/sh

        indented: yes # kept
      - dash
    plain: a#b c:d -e
    star: '*'
    stripped: |-
      a
      b
    version: 1.2.3
    "yes": "no"
  kind: ConfigMap
  metadata:
    annotations:
      a: b
    creationTimestamp: null
    name: a
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      a: b
    managedFields:
    - fieldsV1:
        f:spec:
          .: {}
          k:{"name":"app"}: {}
    name: b
  spec:
    containers:
    - args:
      - -c
      - word word word word word word word word word word word word word word word word
        word word word word word word end
      - |
        x
        y
      - "5"
      env: []
      name: app
      ports:
      - containerPort: 80
      tty: true
    priority: -10
kind: List
metadata:
  resourceVersion: ""
