---
- group: jobset.x-k8s.io
  kind: JobSet
  shortNames: [js]
  exact: true
  let: {jobSet: /spec, jobs: /spec/replicatedJobs, setAnnotations: /metadata/annotations}
  suspended: /spec/suspend
  finished:
    $any:
      - /status/terminalState
      - $each: /status/conditions
        as: state
        give: {$if: {$all: [{$is: [$state/type, Completed, Failed]}, {$is: [$state/status, "True"]}]}, then: true}
  podSets: &replicated_jobs
    $let:
      awaited:
        $each: $jobs
        as: later
        give: {$each: $later/dependsOn, as: need, give: {$if: {$is: [$need/status, Complete]}, then: $need/name}}
      claims: {$each: $jobSet/volumeClaimPolicies, as: policy, give: $policy/templates}
    give:
      $each: $jobs
      as: replicated
      give:
        $let:
          job: $replicated/template/spec
          annotations: {$merge: [$setAnnotations, $replicated/template/metadata/annotations]}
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
              gang: $gang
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
  notJudged: &gang_in_stages
    $let:
      inOrder: {$is: [$jobSet/startupPolicy/startupPolicyOrder, InOrder]}
      stages:
        $each: $jobs
        as: each
        give:
          $let: {pod: $each/template/spec/template}
          give:
            name: $each/name
            awaits: {$each: $each/dependsOn, as: need, give: $need/name}
            group:
              $any:
                - $gang/name
                - $pod/spec/schedulingGroup/podGroupName
                - $pod/metadata/labels/scheduling.x-k8s.io~1pod-group
                - $pod/metadata/annotations/scheduling.k8s.io~1group-name
      waits:
        $each: $stages
        as: later
        give:
          $if: {$all: [$later/group, {$any: [$inOrder, $later/awaits]}]}
          then:
            $each: $stages
            as: other
            give:
              $if: {$all: [{$is: [$other/group, $later/group]}, {$none: [{$is: [$other/name, $later/name]}]}]}
              then: {$any: [$inOrder, {$is: [$other/name, $later/awaits]}]}
    give:
      - $if: $waits
        then: the Jobs of its gang are made one after another, so it never starts if its minimum needs the later ones

# It makes a JobSet of its own name from the template of its runtime.
- group: trainer.kubeflow.org
  kind: TrainJob
  writesTemplate: true
  related:
    apiVersion: $apiVersion
    kind: /spec/runtimeRef/kind | ClusterTrainingRuntime
    name: /spec/runtimeRef/name
    clusterWide: {$none: [{$is: [/spec/runtimeRef/kind, TrainingRuntime]}]}
  let:
    jobSet: $related/spec/template/spec
    setAnnotations: {$merge: [$related/spec/template/metadata/annotations, /spec/annotations]}
    policy: $related/spec/mlPolicy
    isPatched: {$any: [/spec/runtimePatches, /spec/podTemplateOverrides, /spec/podSpecOverrides]}
    gang:
      $if: {$any: [$related/spec/podGroupPolicy/coscheduling, $related/spec/podGroupPolicy/volcano]}
      then: {name: $name, volcano: $related/spec/podGroupPolicy/volcano}
    jobs:
      $each: {$if: $isPatched, else: $jobSet/replicatedJobs}
      as: written
      give:
        $let:
          isTrainer: {$is: [$written/template/metadata/labels/trainer.kubeflow.org~1trainjob-ancestor-step, trainer]}
          isMpiNode: {$all: [$policy/mpi, {$is: [$written/name, node]}]}
          besideLauncher: {$all: [$isMpiNode, $policy/mpi/runLauncherAsNode]}
          usual: {$if: {$all: [$isTrainer, $policy]}, then: $policy/numNodes | 1, else: $written/template/spec/parallelism | 1}
          count:
            $if: {$all: [$besideLauncher, /spec/trainer/numNodes]}
            then: {$max: [1, {$sum: [/spec/trainer/numNodes, -1]}]}
            else: {$if: {$if: $policy/mpi, then: $isMpiNode, else: $isTrainer}, then: /spec/trainer/numNodes | $usual, else: $usual}
          containers:
            $each: $written/template/spec/template/spec/containers
            as: container
            give:
              $if: {$all: [{$is: [$container/name, node]}, {$any: [$isTrainer, $besideLauncher]}]}
              then: {name: node, image: {$if: $isTrainer, then: /spec/trainer/image}, resources: /spec/trainer/resourcesPerNode}
        give:
          $merge:
            - $written
            - template: {spec: {parallelism: $count, completions: $count, template: {spec: {containers: $containers}}}}
  suspended: /spec/suspend
  finished:
    $each: /status/conditions
    as: state
    give: {$if: {$all: [{$is: [$state/type, Complete, Failed]}, {$is: [$state/status, "True"]}]}, then: true}
  podSets: *replicated_jobs
  leavesOut:
    - {$if: $policy/flux, then: what the operator adds for Flux}
  notJudged:
    - {$if: $related, else: "the input lacks its runtime, which has its pods' templates"}
    - {$if: $isPatched, then: "it patches its runtime, which berth does not follow"}
    - *gang_in_stages

- {group: trainer.kubeflow.org, kind: TrainingRuntime, podSets: []}
- {group: trainer.kubeflow.org, kind: ClusterTrainingRuntime, clusterWide: true, podSets: []}
