---
- group: jobset.x-k8s.io
  kind: JobSet
  shortNames: [js]
  exact: true
  let:
    awaited:
      $each: /spec/replicatedJobs
      as: later
      give: {$each: $later/dependsOn, as: need, give: {$if: {$is: [$need/status, Complete]}, then: $need/name}}
    claims: {$each: /spec/volumeClaimPolicies, as: policy, give: $policy/templates}
  suspended: /spec/suspend
  finished:
    $any:
      - /status/terminalState
      - $each: /status/conditions
        as: state
        give: {$if: {$all: [{$is: [$state/type, Completed, Failed]}, {$is: [$state/status, "True"]}]}, then: true}
  podSets:
    $each: /spec/replicatedJobs
    as: replicated
    give:
      $let:
        job: $replicated/template/spec
        annotations: {$merge: [/metadata/annotations, $replicated/template/metadata/annotations]}
        exclusive: $annotations/alpha.jobset.sigs.k8s.io~1exclusive-topology
        byNodeSelector: $annotations/alpha.jobset.sigs.k8s.io~1node-selector
        mounts:
          $each: [$job/template/spec/initContainers, $job/template/spec/containers]
          as: container
          give: {$each: $container/volumeMounts, as: mount, give: $mount/name}
        mounted: {$each: $claims, as: claim, give: {$if: {$is: [$claim/metadata/name, $mounts]}, then: $claim}}
      give:
        $each: $replicated/replicas | 1
        as: index
        give:
          $let:
            jobName: "{$name}-{$replicated/name}-{$index}"
            key: {$sha1: ["{$namespace}/{$jobName}"]}
          give:
            name: "{$replicated/name}-{$index}"
            replicas: $job/parallelism | 1
            owner: {apiVersion: batch/v1, kind: Job, name: $jobName}
            job:
              $merge:
                - completionMode: Indexed
                - $pick: [$job, backoffLimit, backoffLimitPerIndex, completionMode, completions, podFailurePolicy]
            update: OnDelete
            completesFirst: {$is: [$replicated/name, $awaited]}
            sharedClaims:
              $each: $mounted
              as: claim
              give: {metadata: {name: "{$claim/metadata/name}-{$name}"}, spec: $claim/spec}
            template:
              $merge:
                - spec: {restartPolicy: OnFailure}
                - $job/template
                - metadata:
                    labels:
                      jobset.sigs.k8s.io/jobset-name: $name
                      jobset.sigs.k8s.io/replicatedjob-name: $replicated/name
                      jobset.sigs.k8s.io/replicatedjob-replicas: "{$replicated/replicas | 1}"
                      jobset.sigs.k8s.io/group-name: $replicated/groupName | default
                      jobset.sigs.k8s.io/job-index: "{$index}"
                      jobset.sigs.k8s.io/job-key: $key
                      jobset.sigs.k8s.io/restart-attempt: "0"
                  spec:
                    volumes:
                      $each: $mounted
                      as: claim
                      give: {name: $claim/metadata/name, persistentVolumeClaim: {claimName: "{$claim/metadata/name}-{$name}"}}
                - $if: {$all: [$exclusive, $byNodeSelector]}
                  then:
                    spec:
                      nodeSelector: {alpha.jobset.sigs.k8s.io/namespaced-job: "{$namespace}_{$jobName}"}
                      tolerations: [{key: alpha.jobset.sigs.k8s.io/no-schedule, operator: Exists, effect: NoSchedule}]
                - $if: {$all: [$exclusive, {$none: [$byNodeSelector]}]}
                  then:
                    spec:
                      affinity:
                        podAffinity:
                          requiredDuringSchedulingIgnoredDuringExecution:
                            - {topologyKey: $exclusive, labelSelector: {matchLabels: {jobset.sigs.k8s.io/job-key: $key}}}
                        podAntiAffinity:
                          requiredDuringSchedulingIgnoredDuringExecution:
                            - topologyKey: $exclusive
                              namespaceSelector: {}
                              labelSelector:
                                matchExpressions:
                                  - {key: jobset.sigs.k8s.io/job-key, operator: Exists}
                                  - {key: jobset.sigs.k8s.io/job-key, operator: NotIn, values: [$key]}
