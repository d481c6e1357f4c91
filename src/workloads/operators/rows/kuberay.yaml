---
- group: ray.io
  kind: RayCluster
  replacesPods: true
  let:
    cluster: /spec
    clusterName: $name
    owner: {kind: RayCluster}
  suspended: /spec/suspend
  podSets: &head_and_workers
    $let:
      labels:
        ray.io/is-ray-node: "yes"
        app.kubernetes.io/name: kuberay
        app.kubernetes.io/created-by: kuberay-operator
      update: {$if: {$is: [$cluster/upgradeStrategy/type, Recreate]}, then: Recreate, else: OnDelete}
      head: $cluster/headGroupSpec
      autoscalerSize: {cpu: 500m, memory: 512Mi}
      waiterSize: {cpu: 200m, memory: 256Mi}
      volcano: {$any: [{$is: [/metadata/labels/ray.io~1scheduler-name, volcano]}, /metadata/labels/volcano.sh~1queue-name]}
      gang:
        $if: $volcano
        then: {name: "ray-{$name}-pg", volcano: true}
        else: {$if: /metadata/labels/ray.io~1gang-scheduling-enabled, then: {name: $name}}
    give:
      - name: head
        replicas: 1
        owner: $owner
        podName: "{$clusterName}-head"
        selector: {ray.io/node-type: head}
        update: $update
        gang: $gang
        revision: $head/template
        addsVolumes: true
        template:
          $merge:
            - metadata: {labels: {$merge: [$labels, {ray.io/identifier: "{$clusterName}-head"}]}}
            - $head/template
            - metadata: {labels: {$merge: [$head/labels, {ray.io/cluster: $clusterName, ray.io/group: headgroup}]}}
              spec:
                containers:
                  - $if: $cluster/enableInTreeAutoscaling
                    then:
                      name: autoscaler
                      image: $cluster/autoscalerOptions/image | $head/template/spec/containers/0/image
                      resources:
                        $any: [$cluster/autoscalerOptions/resources, {requests: $autoscalerSize, limits: $autoscalerSize}]
                      securityContext: $cluster/autoscalerOptions/securityContext
                  - $sidecar
      - $each: $cluster/workerGroupSpecs
        as: group
        give:
          $let:
            wanted: {$min: [{$max: [$group/replicas | 0, $group/minReplicas]}, $group/maxReplicas]}
            pods: {$if: $group/suspend, then: 0, else: {$product: [$wanted, $group/numOfHosts]}}
            ray: $group/template/spec/containers/0
          give:
            name: $group/groupName
            replicas: $pods
            minReplicas: {$if: {$all: [$cluster/enableInTreeAutoscaling, {$none: [$group/suspend]}]}, then: $pods}
            owner: $owner
            podName: "{$clusterName}-{$group/groupName}-worker"
            selector: {ray.io/node-type: worker, ray.io/group: $group/groupName}
            update: $update
            gang:
              $if: {$all: [$volcano, $cluster/enableInTreeAutoscaling, {$none: [$group/suspend]}]}
              then: {$merge: [$gang, {members: {$product: [$group/minReplicas | 0, $group/numOfHosts]}}]}
              else: $gang
            revision: $group/template
            addsVolumes: true
            template:
              $merge:
                - metadata: {labels: {$merge: [$labels, {ray.io/identifier: "{$clusterName}-worker"}]}}
                - $group/template
                - metadata: {labels: {$merge: [$group/labels, {ray.io/cluster: $clusterName}]}}
                  spec:
                    initContainers:
                      - name: wait-gcs-ready
                        image: $ray/image
                        resources: {requests: $waiterSize, limits: $waiterSize}
                        securityContext: $ray/securityContext
  leavesOut: &growth
    - {$if: $cluster/enableInTreeAutoscaling, then: the workers that Ray's autoscaler adds}
    - {$if: $cluster/historyServerOptions, then: the history server's collectors}
    - {$if: $cluster/gcsFaultToleranceOptions/storage, then: the head's claim for fault tolerance}

- group: ray.io
  kind: RayJob
  let:
    cluster: /spec/rayClusterSpec
    clusterName: /status/rayClusterName | {$name}-xxxxx
    owner:
      apiVersion: $apiVersion
      kind: RayCluster
      name: /status/rayClusterName | $name
      suffixed: {$none: [/status/rayClusterName]}
    mode: /spec/submissionMode | K8sJobMode
    submitter:
      name: ray-job-submitter
      image: $cluster/headGroupSpec/template/spec/containers/0/image | rayproject/ray
      resources: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: "1", memory: 1Gi}}
    sidecar: {$if: {$is: [$mode, SidecarMode]}, then: $submitter}
  suspended: /spec/suspend
  finished: {$is: [/status/jobDeploymentStatus, Complete, Failed]}
  podSets:
    - {$if: /spec/clusterSelector/ray.io~1cluster, else: *head_and_workers}
    - $if: {$is: [$mode, K8sJobMode]}
      then:
        name: submitter
        replicas: 1
        owner: {apiVersion: batch/v1, kind: Job, name: $name}
        job: {completions: 1, backoffLimit: /spec/submitterConfig/backoffLimit | 2}
        update: OnDelete
        template: {$any: [/spec/submitterPodTemplate, {spec: {restartPolicy: Never, containers: [$submitter]}}]}
  leavesOut: *growth
