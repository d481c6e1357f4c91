---
- group: monitoring.coreos.com
  kind: Prometheus
  writesTemplate: true
  shortNames: [prom]
  let:
    prefix: prometheus-{$name}
    volume: prometheus-{$name}-db
    shards: /spec/shards | 1
    labels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: $name, prometheus: $name}
    main: {name: prometheus, image: quay.io/prometheus/prometheus, port: 9090, resources: /spec/resources}
    hasInitReloader: true
  podSets: &stateful_sets
    $let:
      confined: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      reloader:
        image: quay.io/prometheus-operator/prometheus-config-reloader
        resources: {requests: {cpu: 10m, memory: 50Mi}, limits: {cpu: 10m, memory: 50Mi}}
        securityContext: $confined
      unclaimed: {$any: [{$none: [/spec/storage]}, /spec/storage/emptyDir, /spec/storage/ephemeral]}
      claim: /spec/storage/volumeClaimTemplate
      ofResource: {$merge: [$labels, {app.kubernetes.io/instance: $name, app.kubernetes.io/managed-by: prometheus-operator}]}
    give:
      $each: {$if: {$any: [/spec/paused, {$is: [/spec/mode, DaemonSet]}]}, then: 0, else: {$max: [$shards, 1]}}
      as: shard
      give:
        $let:
          set: {$if: $shard, then: "{$prefix}-shard-{$shard}", else: $prefix}
          ofShard: {$merge: [$ofResource, {operator.prometheus.io/shard: {$if: $labels/operator.prometheus.io~1name, then: "{$shard}"}}]}
        give:
          name: shard-{$shard}
          replicas: /spec/replicas
          owner: {apiVersion: apps/v1, kind: StatefulSet, name: $set}
          numbers: {}
          ordered: {$is: [/spec/podManagementPolicy, OrderedReady]}
          update: /spec/updateStrategy/type
          addsVolumes: true
          claims:
            - $if: $unclaimed
              else:
                metadata: {name: $claim/metadata/name | $volume, labels: $claim/metadata/labels}
                spec: {$merge: [$claim/spec, {accessModes: {$if: $claim/spec/accessModes, else: [ReadWriteOnce]}}]}
          template:
            metadata:
              labels: {$merge: [/spec/podMetadata/labels, $ofShard]}
              annotations: /spec/podMetadata/annotations
            spec:
              $merge:
                - $pick: [/spec, affinity, hostNetwork, hostUsers, imagePullSecrets, nodeSelector, priorityClassName,
                          schedulerName, securityContext, serviceAccountName, tolerations]
                - initContainers:
                    $merge:
                      - [{$if: $hasInitReloader, then: {$merge: [{name: init-config-reloader}, $reloader]}}]
                      - /spec/initContainers
                  containers:
                    $merge:
                      - - name: $main/name
                          image: {$any: [/spec/image, "{$main/image}:{/spec/version}", $main/image]}
                          resources: $main/resources
                          ports: {$if: /spec/listenLocal, else: [{name: /spec/portName | web, containerPort: $main/port}]}
                          securityContext: $confined
                        - $merge: [{name: config-reloader}, $reloader]
                        - $if: /spec/thanos
                          then:
                            name: thanos-sidecar
                            image: /spec/thanos/image | quay.io/thanos/thanos
                            resources: /spec/thanos/resources
                            securityContext: $confined
                      - /spec/containers
                  volumes:
                    - $if: $unclaimed
                      then:
                        name: $volume
                        emptyDir: {$any: [/spec/storage/emptyDir, {$if: /spec/storage/ephemeral, else: {}}]}
                        ephemeral: {$if: /spec/storage/emptyDir, else: /spec/storage/ephemeral}
                    - /spec/volumes
                  topologySpreadConstraints:
                    $each: /spec/topologySpreadConstraints
                    as: rule
                    give:
                      $merge:
                        - $omit: [$rule, additionalLabelSelectors]
                        - $if: $rule/additionalLabelSelectors
                          then:
                            labelSelector:
                              matchLabels: {$if: {$is: [$rule/additionalLabelSelectors, OnShard]}, then: $ofShard, else: $ofResource}
  leavesOut: &operator_flags
    - the operator's flags, so its config-reloader has the default 10m of cpu and 50Mi of memory
  notJudged: &not_played
    - {$if: /spec/paused, then: "it is paused, so the operator makes no pod from it now"}
    - {$if: {$is: [/spec/mode, DaemonSet]}, then: berth makes no pods in the mode DaemonSet}
    - {$if: {$is: [/spec/shardingStrategy/mode, Topology]}, then: its shards were not held to their zones}

- group: monitoring.coreos.com
  kind: PrometheusAgent
  writesTemplate: true
  shortNames: [promagent]
  let:
    prefix: prom-agent-{$name}
    volume: prom-agent-{$name}-db
    shards: /spec/shards | 1
    labels: {app.kubernetes.io/name: prometheus-agent, operator.prometheus.io/name: $name}
    main: {name: prometheus, image: quay.io/prometheus/prometheus, port: 9090, resources: /spec/resources}
    hasInitReloader: true
  podSets: *stateful_sets
  leavesOut: *operator_flags
  notJudged: *not_played

- group: monitoring.coreos.com
  kind: Alertmanager
  writesTemplate: true
  shortNames: [am]
  let:
    prefix: alertmanager-{$name}
    volume: alertmanager-{$name}-db
    labels: {app.kubernetes.io/name: alertmanager, alertmanager: $name}
    main:
      name: alertmanager
      image: quay.io/prometheus/alertmanager
      port: 9093
      resources: &with_default_memory {$merge: [{requests: {memory: 200Mi}}, /spec/resources]}
    hasInitReloader: true
  podSets: *stateful_sets
  leavesOut: *operator_flags
  notJudged: *not_played

- group: monitoring.coreos.com
  kind: ThanosRuler
  writesTemplate: true
  shortNames: [ruler]
  let:
    prefix: thanos-ruler-{$name}
    volume: thanos-ruler-{$name}-data
    labels: {app.kubernetes.io/name: thanos-ruler, thanos-ruler: $name}
    main: {name: thanos-ruler, image: quay.io/thanos/thanos, port: 10902, resources: *with_default_memory}
  podSets: *stateful_sets
  leavesOut: *operator_flags
  notJudged: *not_played
