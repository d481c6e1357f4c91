---
- group: kubeflow.org
  kind: PyTorchJob
  let:
    specs: /spec/pytorchReplicaSpecs
    operator: pytorchjob-controller
    restartPolicy: OnFailure
    workerInit:
      $if: $specs/Master
      then:
        name: init-pytorch
        image: alpine:3.10
        resources: {requests: {cpu: 50m, memory: 10Mi}, limits: {cpu: 100m, memory: 20Mi}}
  suspended: /spec/runPolicy/suspend
  finished: &has_ended
    $each: /status/conditions
    as: state
    give: {$if: {$all: [{$is: [$state/type, Succeeded, Failed]}, {$is: [$state/status, "True"]}]}, then: true}
  podSets: &replica_specs
    $each: $specs
    as: spec
    give:
      $let: {type: {$dnsName: [$specKey]}}
      give:
        name: $type
        replicas: $spec/replicas | 1
        owner: {kind: $kind}
        podName: "{$name}-{$type}"
        selector: {training.kubeflow.org/replica-type: $type}
        numbers: &by_index {labels: [training.kubeflow.org/replica-index]}
        update: OnDelete
        runsOnce: true
        # A flag of the operator turns gangs on, and these are the signs that it has.
        gang: &if_scheduled_together
          $let:
            policy: /spec/runPolicy/schedulingPolicy
            schedulers: {$each: $specs, as: each, give: $each/template/spec/schedulerName}
          give:
            $if: {$any: [$policy, {$is: [volcano, $schedulers]}, {$is: [scheduler-plugins-scheduler, $schedulers]}]}
            then: {name: $name, volcano: {$any: [$policy/queue, {$is: [volcano, $schedulers]}]}, minMember: $policy/minAvailable}
        template:
          $merge:
            - &restarting
              $merge:
                - $spec/template
                - metadata: {labels: {training.kubeflow.org/operator-name: $operator, training.kubeflow.org/job-name: $name}}
                  spec:
                    restartPolicy: {$if: {$is: [$spec/restartPolicy, ExitCode]}, then: Never, else: $spec/restartPolicy | $restartPolicy}
            - metadata: {labels: {training.kubeflow.org/job-role: {$if: {$is: [$type, master, chief]}, then: master}}}
              spec: {initContainers: [{$if: {$is: [$type, worker]}, then: $workerInit}]}

- group: kubeflow.org
  kind: TFJob
  let: {specs: /spec/tfReplicaSpecs, operator: tfjob-controller, restartPolicy: Never}
  suspended: /spec/runPolicy/suspend
  finished: *has_ended
  podSets: *replica_specs

- group: kubeflow.org
  kind: XGBoostJob
  let: {specs: /spec/xgbReplicaSpecs, operator: xgboostjob-controller, restartPolicy: Never}
  suspended: /spec/runPolicy/suspend
  finished: *has_ended
  podSets: *replica_specs

- group: kubeflow.org
  kind: PaddleJob
  let: {specs: /spec/paddleReplicaSpecs, operator: paddlejob-controller, restartPolicy: OnFailure}
  suspended: /spec/runPolicy/suspend
  finished: *has_ended
  podSets: *replica_specs

- group: kubeflow.org
  kind: JAXJob
  let: {specs: /spec/jaxReplicaSpecs, operator: jaxjob-controller, restartPolicy: Never}
  suspended: /spec/runPolicy/suspend
  finished: *has_ended
  podSets: *replica_specs

# v1 is the training operator's, and v2beta1 the MPI operator's.
- group: kubeflow.org
  kind: MPIJob
  let:
    specs: /spec/mpiReplicaSpecs
    isV1: {$is: [$apiVersion, kubeflow.org/v1]}
    operator: {$if: $isV1, then: mpijob-controller, else: mpi-operator}
    deliverySize: {cpu: 100m, memory: 512Mi, ephemeral-storage: 5Gi}
  suspended: /spec/runPolicy/suspend
  finished: *has_ended
  podSets:
    - $let:
        spec: /spec/mpiReplicaSpecs/Launcher
        restartPolicy: OnFailure
      give:
        name: launcher
        replicas: 1
        owner: {$if: $isV1, then: {kind: MPIJob}, else: {apiVersion: batch/v1, kind: Job, name: "{$name}-launcher"}}
        podName: "{$name}-launcher"
        selector: {$if: $isV1, then: {training.kubeflow.org/replica-type: launcher}, else: {training.kubeflow.org/job-role: launcher}}
        job: {completions: 1, backoffLimit: /spec/runPolicy/backoffLimit}
        update: OnDelete
        gang: *if_scheduled_together
        addsVolumes: true
        template:
          $merge:
            - *restarting
            - $if: $isV1
              then:
                spec:
                  initContainers:
                    - name: kubectl-delivery
                      image: kubeflow/kubectl-delivery
                      resources: {requests: $deliverySize, limits: $deliverySize}
    - $let:
        spec: /spec/mpiReplicaSpecs/Worker
        restartPolicy: Never
      give:
        $if: $spec
        then:
          name: worker
          replicas: $spec/replicas | 0
          owner: {kind: MPIJob}
          podName: "{$name}-worker"
          selector: {$if: $isV1, then: {training.kubeflow.org/replica-type: worker}, else: {training.kubeflow.org/job-role: worker}}
          numbers: *by_index
          update: OnDelete
          runsOnce: true
          gang: *if_scheduled_together
          addsVolumes: true
          template: *restarting
  notJudged:
    - $if: {$all: [{$is: [/spec/launcherCreationPolicy, WaitForWorkersReady]}, *if_scheduled_together]}
      then: its launcher is made only once its workers are ready, so its gang never starts if its minimum needs the launcher
