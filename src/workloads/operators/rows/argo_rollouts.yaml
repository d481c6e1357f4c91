---
- group: argoproj.io
  kind: Rollout
  shortNames: [ro]
  exact: true
  related: /spec/workloadRef
  let:
    written: {$if: /spec/workloadRef, then: $related/spec/template | $related/template, else: /spec/template}
    selector: /spec/selector | $related/spec/selector
    canary: /spec/strategy/canary
    blueGreen: /spec/strategy/blueGreen
    roleLabels: $canary/stableMetadata/labels | $blueGreen/activeMetadata/labels
    antiAffinity: $canary/antiAffinity | $blueGreen/antiAffinity
    otherRevisions:
      labelSelector: $selector
      mismatchLabelKeys: [rollouts-pod-template-hash]
      topologyKey: kubernetes.io/hostname
    lacksReference: {$all: [/spec/workloadRef, {$none: [$related]}]}
  podSets:
    - $if: $lacksReference
      else:
        name: main
        replicas: /spec/replicas
        owner: {apiVersion: apps/v1, kind: ReplicaSet, name: $name, suffixed: true}
        ownerSelector: $selector
        revisionLabel: rollouts-pod-template-hash
        revision: $written
        ownerCopiesRevision:
          $none: [$antiAffinity, $roleLabels, $canary/canaryMetadata, $canary/stableMetadata,
                  $blueGreen/previewMetadata, $blueGreen/activeMetadata]
        # Behind a traffic router the stable pods all stay, unless their count follows the weights.
        update: {$if: {$any: [$blueGreen, $canary/trafficRouting]}, then: InSteps, else: RollingUpdate}
        steps: {$if: $canary/dynamicStableScale, then: {$each: $canary/steps, as: step, give: $step/setWeight}}
        maxSurge: $canary/maxSurge | 25%
        maxUnavailable: $canary/maxUnavailable | 25%
        template:
          $merge:
            - $written
            - metadata: {labels: $roleLabels}
            - $if: $antiAffinity/preferredDuringSchedulingIgnoredDuringExecution
              then:
                spec:
                  affinity:
                    podAntiAffinity:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        - weight: $antiAffinity/preferredDuringSchedulingIgnoredDuringExecution/weight
                          podAffinityTerm: $otherRevisions
              else:
                $if: $antiAffinity
                then:
                  spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [$otherRevisions]}}}
  leavesOut:
    - $if: {$any: [$canary/analysis, $blueGreen/prePromotionAnalysis, $blueGreen/postPromotionAnalysis,
                   {$each: $canary/steps, as: step, give: $step/analysis | $step/experiment}]}
      then: the pods of its analyses and experiments, which were taken to succeed
    - $if: {$is: [/spec/workloadRef/scaleDown, onsuccess, progressively]}
      then: the room that is freed when it scales down {/spec/workloadRef/kind} {/spec/workloadRef/name}
  notJudged:
    - $if: $lacksReference
      then: the input lacks the workload that its workloadRef names
