---
- group: kafka.strimzi.io
  kind: KafkaNodePool
  writesTemplate: true
  shortNames: [knp]
  related: {apiVersion: $apiVersion, kind: Kafka, name: /metadata/labels/strimzi.io~1cluster}
  let:
    cluster: /metadata/labels/strimzi.io~1cluster
    set: "{$cluster}-{$name}"
    kafka: $related/spec/kafka
    pod: /spec/template/pod | $kafka/template/pod
    isBroker: {$is: [broker, /spec/roles]}
    isController: {$is: [controller, /spec/roles]}
    rack: {$if: $isBroker, then: $kafka/rack/topologyKey}
    onNodes: $pod/affinity/nodeAffinity
  podSets:
    - $if: $cluster
      then:
        name: nodes
        replicas: /spec/replicas
        owner: {apiVersion: core.strimzi.io/v1beta2, kind: StrimziPodSet, name: $set}
        numbers:
          keepsGaps: true
          held: /status/nodeIds
          sharedWith: {strimzi.io/name: "{$cluster}-kafka"}
          nameLabels: [strimzi.io/pod-name]
        claims:
          $each: {$any: [/spec/storage/volumes, [/spec/storage]]}
          as: disk
          give:
            $if: {$is: [$disk/type, persistent-claim]}
            then:
              metadata: {name: {$if: /spec/storage/volumes, then: "data-{$disk/id}", else: data}}
              spec:
                accessModes: [ReadWriteOnce]
                storageClassName: $disk/class
                selector: {$if: $disk/selector, then: {matchLabels: $disk/selector}}
                resources: {requests: {storage: $disk/size}}
        template:
          metadata:
            labels:
              $merge:
                - /metadata/labels
                - &of_kafka
                  strimzi.io/kind: Kafka
                  strimzi.io/cluster: $cluster
                  app.kubernetes.io/instance: $cluster
                  app.kubernetes.io/part-of: strimzi-{$cluster}
                  app.kubernetes.io/managed-by: strimzi-cluster-operator
                - strimzi.io/name: "{$cluster}-kafka"
                  strimzi.io/component-type: kafka
                  strimzi.io/pool-name: $name
                  strimzi.io/broker-role: "{$isBroker}"
                  strimzi.io/controller-role: "{$isController}"
                  strimzi.io/controller: strimzipodset
                  strimzi.io/controller-name: $set
                  app.kubernetes.io/name: kafka
                - $pod/metadata/labels
            annotations: $pod/metadata/annotations
          spec:
            $merge:
              - &placement
                $pick: [$pod, imagePullSecrets, priorityClassName, schedulerName, securityContext, tolerations,
                        topologySpreadConstraints]
              - volumes: $pod/volumes
                containers:
                  - name: kafka
                    image: {$any: [$kafka/image, "quay.io/strimzi/kafka:{$kafka/version}", quay.io/strimzi/kafka]}
                    resources: /spec/resources | $kafka/resources
                    securityContext: /spec/template/kafkaContainer/securityContext | $kafka/template/kafkaContainer/securityContext
                affinity:
                  $if: $rack
                  else: $pod/affinity
                  then:
                    $merge:
                      - $omit: [$pod/affinity, nodeAffinity]
                      - nodeAffinity:
                          preferredDuringSchedulingIgnoredDuringExecution: $onNodes/preferredDuringSchedulingIgnoredDuringExecution
                          requiredDuringSchedulingIgnoredDuringExecution:
                            nodeSelectorTerms:
                              $each: {$any: [$onNodes/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms, [{}]]}
                              as: term
                              give: {$merge: [$term, {matchExpressions: [{key: $rack, operator: Exists}]}]}
  leavesOut: &security_provider
    - the security contexts of the operator's pod security provider
  notJudged:
    - $if: $cluster
      else: it has no label strimzi.io/cluster, so no Kafka makes its pods
      then: {$if: $related, else: "the input lacks its Kafka, whose rack and template may bear on its pods"}

- group: kafka.strimzi.io
  kind: Kafka
  writesTemplate: true
  shortNames: [k]
  let:
    cluster: $name
    parts:
      - type: entity-operator
        spec: /spec/entityOperator
        update: Recreate
        containers:
          - {name: topic-operator, spec: /spec/entityOperator/topicOperator, template: /spec/entityOperator/template/topicOperatorContainer}
          - {name: user-operator, spec: /spec/entityOperator/userOperator, template: /spec/entityOperator/template/userOperatorContainer}
      - type: kafka-exporter
        spec: /spec/kafkaExporter
        containers: [{name: "{$name}-kafka-exporter", spec: /spec/kafkaExporter, template: /spec/kafkaExporter/template/container}]
      - type: cruise-control
        spec: /spec/cruiseControl
        containers: [{name: cruise-control, spec: /spec/cruiseControl, template: /spec/cruiseControl/template/cruiseControlContainer}]
  podSets:
    $each: $parts
    as: part
    give:
      $let:
        pod: $part/spec/template/pod
        containers:
          $each: $part/containers
          as: each
          give:
            $if: $each/spec
            then:
              name: $each/name
              image: $each/spec/image | quay.io/strimzi/operator
              resources: $each/spec/resources
              securityContext: $each/template/securityContext
      give:
        $if: $containers
        then:
          name: $part/type
          replicas: 1
          owner: {apiVersion: apps/v1, kind: ReplicaSet, name: "{$name}-{$part/type}", suffixed: true}
          selector: {strimzi.io/name: "{$name}-{$part/type}"}
          revisionLabel: pod-template-hash
          update: $part/spec/template/deployment/deploymentStrategy | $part/update
          maxSurge: 1
          maxUnavailable: 0
          template:
            metadata:
              labels:
                $merge:
                  - /metadata/labels
                  - *of_kafka
                  - {strimzi.io/component-type: $part/type, app.kubernetes.io/name: $part/type}
                  - $pod/metadata/labels
              annotations: $pod/metadata/annotations
            spec: {$merge: [*placement, {affinity: $pod/affinity, containers: $containers}]}
  leavesOut: *security_provider
  notJudged:
    - $if: /spec/zookeeper
      then: berth makes the pods of node pools, and none for ZooKeeper or for spec.kafka.replicas
  notJudgedAlone: the input has none of its node pools whole, so their pods were not made

# The operator makes one for each node pool.
- group: core.strimzi.io
  kind: StrimziPodSet
  replacesPods: true
  notJudged: [berth makes pods from its KafkaNodePool and not from it]
