---
- group: leaderworkerset.x-k8s.io
  kind: LeaderWorkerSet
  shortNames: [lws]
  exact: true
  let:
    pods: /spec/leaderWorkerTemplate
    groups: /spec/replicas | 1
    workers: {$sum: [$pods/size | 1, -1]}
    rolling: /spec/rolloutStrategy/rollingUpdateConfiguration
    exclusive: /metadata/annotations/leaderworkerset.sigs.k8s.io~1exclusive-topology
  podSets:
    $each: $groups
    as: group
    give:
      $let:
        key: {$sha1: ["{$namespace}/{$name}-{$group}"]}
        ofGroup:
          metadata:
            labels:
              leaderworkerset.sigs.k8s.io/name: $name
              leaderworkerset.sigs.k8s.io/group-index: "{$group}"
              leaderworkerset.sigs.k8s.io/group-key: $key
          spec:
            $if: $exclusive
            then:
              affinity:
                podAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: $exclusive, labelSelector: {matchLabels: {leaderworkerset.sigs.k8s.io/group-key: $key}}}
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: $exclusive
                      labelSelector:
                        matchExpressions:
                          - {key: leaderworkerset.sigs.k8s.io/group-key, operator: Exists}
                          - {key: leaderworkerset.sigs.k8s.io/group-key, operator: NotIn, values: [$key]}
        # A group is replaced whole, unless it is below the partition.
        shared:
          claims: $pods/volumeClaimTemplates
          gang:
            $if: {$is: [$pods/workerTemplate/spec/schedulerName, volcano]}
            then: {name: "{$name}-{$group}", volcano: true, minMember: {$if: {$is: [/spec/startupPolicy, LeaderReady]}, then: 1}}
          revisionLabel: leaderworkerset.sigs.k8s.io/template-revision-hash
          revision: {leader: $pods/leaderTemplate, worker: $pods/workerTemplate, size: $pods/size | 1}
          update: {$if: {$is: [$group, {$max: [$group, $rolling/partition]}]}, then: Recreate, else: OnDelete}
      give:
        - $merge:
            - $shared
            - name: leader-{$group}
              replicas: 1
              owner: {apiVersion: apps/v1, kind: StatefulSet, name: $name}
              selector: {leaderworkerset.sigs.k8s.io/group-index: "{$group}"}
              numbers: {from: $group, step: $groups}
              template:
                $merge:
                  - $pods/leaderTemplate | $pods/workerTemplate
                  - $ofGroup
                  - metadata: {labels: {leaderworkerset.sigs.k8s.io/worker-index: "0"}}
        - $if: $workers
          then:
            $merge:
              - $shared
              - name: workers-{$group}
                replicas: $workers
                owner: {apiVersion: apps/v1, kind: StatefulSet, name: "{$name}-{$group}"}
                numbers: {from: 1, labels: [leaderworkerset.sigs.k8s.io/worker-index]}
                template: {$merge: [$pods/workerTemplate, $ofGroup]}
  notJudged:
    - $if: /metadata/annotations/leaderworkerset.sigs.k8s.io~1subgroup-exclusive-topology
      then: its subgroups were not held to a topology of their own
  notJudgedInUpdate:
    - $if: {$none: [{$is: [$rolling/maxSurge | 0, 0, 0%]}]}
      then: the groups of its maxSurge were not placed
