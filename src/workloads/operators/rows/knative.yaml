---
- group: serving.knative.dev
  kind: Service
  shortNames: [ksvc, kservice]
  let:
    written: /spec/template/spec
    annotations: /spec/template/metadata/annotations
    least: {$max: [0, $annotations/autoscaling.knative.dev~1min-scale | $annotations/autoscaling.knative.dev~1minScale]}
    initial: $annotations/autoscaling.knative.dev~1initial-scale | $annotations/autoscaling.knative.dev~1initialScale | 1
    revisionName: /spec/template/metadata/name | {$name}-00001
    pod:
      metadata:
        labels:
          $merge:
            - app: $revisionName
            - /spec/template/metadata/labels
            - {serving.knative.dev/service: $name, serving.knative.dev/configuration: $name}
        annotations: $annotations
      spec:
        $merge:
          - $omit: [$written, containers, containerConcurrency, enableServiceLinks, idleTimeoutSeconds,
                    responseStartTimeoutSeconds, timeoutSeconds]
          - containers:
              # Knative completes the probes, which need name no port.
              - $each: $written/containers
                as: container
                give:
                  $merge:
                    - $omit: [$container, livenessProbe, readinessProbe, startupProbe]
                    - name: {$any: [$container/name, {$if: $written/containers/1, then: "user-container-{$containerKey}", else: user-container}]}
              - $if: $written/containers
                then:
                  name: queue-proxy
                  image: gcr.io/knative-releases/knative.dev/serving/cmd/queue
                  securityContext:
                    allowPrivilegeEscalation: false
                    readOnlyRootFilesystem: true
                    runAsNonRoot: true
                    capabilities: {drop: [ALL]}
                    seccompProfile: {type: RuntimeDefault}
                  resources:
                    requests:
                      cpu: $annotations/queue.sidecar.serving.knative.dev~1cpu-resource-request | 25m
                      memory: $annotations/queue.sidecar.serving.knative.dev~1memory-resource-request
                      ephemeral-storage: $annotations/queue.sidecar.serving.knative.dev~1ephemeral-storage-resource-request
                    limits:
                      cpu: $annotations/queue.sidecar.serving.knative.dev~1cpu-resource-limit
                      memory: $annotations/queue.sidecar.serving.knative.dev~1memory-resource-limit
                      ephemeral-storage: $annotations/queue.sidecar.serving.knative.dev~1ephemeral-storage-resource-limit
            affinity:
              $if: $written/affinity
              else:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 100
                      podAffinityTerm:
                        topologyKey: kubernetes.io/hostname
                        labelSelector: {matchLabels: {serving.knative.dev/service: $name}}
                        matchLabelKeys: [serving.knative.dev/revision]
  podSets:
    - name: revision
      replicas: {$max: [$least, $initial]}
      minReplicas: $least
      owner: {apiVersion: apps/v1, kind: ReplicaSet, name: "{$revisionName}-deployment", suffixed: true}
      selector: {serving.knative.dev/service: $name}
      revisionLabel: serving.knative.dev/revision
      template: $pod
      # With the defaults that the stored Service has.
      revision:
        pod: $pod
        concurrency: $written/containerConcurrency | 0
        timeout: $written/timeoutSeconds | 300
        probes:
          $each: $written/containers
          as: container
          give:
            $each: [$container/livenessProbe, $container/readinessProbe, $container/startupProbe]
            as: probe
            give: [$probe/httpGet/path, $probe/exec/command, $probe/initialDelaySeconds]
      # A revision keeps its pods while traffic names it.
      update: {$if: {$each: /spec/traffic, as: target, give: $target/revisionName}, then: KeepOld, else: InSteps}
  leavesOut:
    - the pods that its autoscaler adds, and what Knative's ConfigMaps change of the default requests
  notJudged:
    - $if: $annotations/queue.sidecar.serving.knative.dev~1resource-percentage | $annotations/queue.sidecar.serving.knative.dev~1resourcePercentage
      then: its queue-proxy was not sized by the annotation resource-percentage
