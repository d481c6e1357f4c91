---
- group: keda.sh
  kind: ScaledObject
  shortNames: [so]
  related:
    apiVersion: /spec/scaleTargetRef/apiVersion | apps/v1
    kind: /spec/scaleTargetRef/kind | Deployment
    name: /spec/scaleTargetRef/name
  relatedMinReplicas:
    $let:
      pausedAt: /metadata/annotations/autoscaling.keda.sh~1paused-replicas
    give:
      $if: {$all: [{$is: [/metadata/annotations/autoscaling.keda.sh~1paused, true]}, {$none: [$pausedAt]}]}
      else: {$max: [0, $pausedAt | /spec/minReplicaCount]}

- group: keda.sh
  kind: ScaledJob
  shortNames: [sj]
  let:
    least: {$product: [/spec/minReplicaCount | 0, /spec/jobTargetRef/parallelism]}
  suspended: {$is: [/metadata/annotations/autoscaling.keda.sh~1paused, true]}
  podSets:
    - name: jobs
      replicas: $least
      minReplicas: $least
      owner: {apiVersion: batch/v1, kind: Job, name: $name, suffixed: true}
      selector: {scaledjob.keda.sh/name: $name}
      job: {}
      update: {$if: {$is: [/spec/rollout/strategy | /spec/rolloutStrategy, gradual]}, then: OnDelete, else: Recreate}
      template: {$merge: [{spec: {restartPolicy: OnFailure}}, /spec/jobTargetRef/template]}
  leavesOut: [the Jobs that its triggers start]
