# Settings for examples/fleet.yaml. The prices are for an hour, and are made up.
apiVersion: berth/v1
kind: Settings
nodePools:
  - name: general
    selector: {eks.amazonaws.com/nodegroup: general}
    max: 8
    zones: [a, b, c]
    types:
      - {name: c6i.xlarge, allocatable: {cpu: 3920m, memory: 6500Mi, pods: "58"}, price: 0.17}
      - {name: m6i.large, allocatable: {cpu: 1930m, memory: 6900Mi, pods: "29"}, price: 0.096}
      - {name: m6i.xlarge, allocatable: {cpu: 3920m, memory: 14Gi, pods: "58"}, price: 0.192}
