---
- group: postgresql.cnpg.io
  kind: Cluster
  writesTemplate: true
  replacesPods: true
  let:
    confined: &confined
      $merge:
        - allowPrivilegeEscalation: false
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          capabilities: {drop: [ALL]}
          seccompProfile: {$any: [/spec/seccompProfile, {type: RuntimeDefault}]}
        - /spec/securityContext
    apart:
      labelSelector:
        matchExpressions:
          - {key: cnpg.io/cluster, operator: In, values: [$name]}
          - {key: cnpg.io/podRole, operator: In, values: [instance]}
      topologyKey: {$any: [/spec/affinity/topologyKey, kubernetes.io/hostname]}
    keptApart:
      $if: {$is: [/spec/affinity/enablePodAntiAffinity, false]}
      else: {$any: [/spec/affinity/podAntiAffinityType, preferred]}
    disks:
      - {volume: pgdata, suffix: "", storage: /spec/storage}
      - {$if: /spec/walStorage, then: {volume: pg-wal, suffix: -wal, storage: /spec/walStorage}}
      - $each: /spec/tablespaces
        as: space
        give:
          $let: {dns: {$dnsName: [$space/name]}}
          give: {volume: "tbs-{$dns}", suffix: "-tbs-{$dns}", storage: $space/storage}
  suspended: {$is: [/metadata/annotations/cnpg.io~1hibernation, "on"]}
  podSets:
    - name: instances
      replicas: /spec/instances
      owner: {kind: Cluster}
      podName: $name
      numbers: {from: 1, keepsGaps: true, nameLabels: [cnpg.io/instanceName]}
      claims:
        $each: $disks
        as: disk
        give:
          suffix: $disk/suffix
          metadata: {name: $disk/volume, labels: {cnpg.io/cluster: $name}}
          spec:
            $merge:
              - $disk/storage/pvcTemplate
              - accessModes: {$if: $disk/storage/pvcTemplate/accessModes, else: [ReadWriteOnce]}
                storageClassName: $disk/storage/storageClass
                resources: {requests: {storage: $disk/storage/size}}
      template:
        metadata:
          labels:
            $merge:
              - /spec/inheritedMetadata/labels
              - cnpg.io/cluster: $name
                cnpg.io/podRole: instance
                app.kubernetes.io/name: postgresql
                app.kubernetes.io/instance: $name
                app.kubernetes.io/component: database
                app.kubernetes.io/managed-by: cloudnative-pg
          annotations: /spec/inheritedMetadata/annotations
        spec:
          $merge:
            - $pick: [/spec, imagePullSecrets, priorityClassName, schedulerName, topologySpreadConstraints]
            - $pick: [/spec/affinity, nodeSelector, tolerations]
            - securityContext:
                $merge:
                  - {runAsNonRoot: true, runAsUser: /spec/postgresUID | 26, seccompProfile: $confined/seccompProfile}
                  - /spec/podSecurityContext
              initContainers:
                - name: bootstrap-controller
                  image: ghcr.io/cloudnative-pg/cloudnative-pg
                  resources: /spec/resources
                  securityContext: $confined
              containers:
                - name: postgres
                  image: /spec/imageName | ghcr.io/cloudnative-pg/postgresql
                  env: /spec/env
                  resources: /spec/resources
                  securityContext: $confined
              volumes: [{$if: /spec/ephemeralVolumeSource, then: {name: scratch-data, ephemeral: /spec/ephemeralVolumeSource}}]
              affinity:
                nodeAffinity: /spec/affinity/nodeAffinity
                podAffinity: /spec/affinity/additionalPodAffinity
                podAntiAffinity:
                  $merge:
                    - $if: {$is: [$keptApart, required]}
                      then: {requiredDuringSchedulingIgnoredDuringExecution: [$apart]}
                    - $if: {$is: [$keptApart, preferred]}
                      then: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: $apart}]}
                    - /spec/affinity/additionalPodAntiAffinity
  leavesOut:
    - the Job that prepares each instance's volumes before its pod is made
    - {$if: /spec/plugins, then: the sidecars of its plugins}
  notJudged:
    - {$if: /metadata/annotations/cnpg.io~1podPatch, then: its pods were judged without the annotation cnpg.io/podPatch}

- group: postgresql.cnpg.io
  kind: Pooler
  writesTemplate: true
  let: {confined: *confined}
  podSets:
    - name: main
      replicas: /spec/instances
      owner: {apiVersion: apps/v1, kind: ReplicaSet, name: $name, suffixed: true}
      selector: {cnpg.io/poolerName: $name}
      revisionLabel: pod-template-hash
      update: /spec/deploymentStrategy/type
      maxSurge: /spec/deploymentStrategy/rollingUpdate/maxSurge | 25%
      maxUnavailable: /spec/deploymentStrategy/rollingUpdate/maxUnavailable | 25%
      addsVolumes: true
      template:
        $merge:
          - spec:
              securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
              containers: [{name: pgbouncer, image: ghcr.io/cloudnative-pg/pgbouncer, securityContext: $confined}]
              initContainers:
                - name: bootstrap-controller
                  image: ghcr.io/cloudnative-pg/cloudnative-pg
                  resources: /spec/template/spec/resources
                  securityContext: $confined
          - /spec/template
          - metadata:
              labels:
                cnpg.io/cluster: /spec/cluster/name
                cnpg.io/podRole: pooler
                app.kubernetes.io/name: postgresql
                app.kubernetes.io/instance: /spec/cluster/name
                app.kubernetes.io/component: pooler
                app.kubernetes.io/managed-by: cloudnative-pg
