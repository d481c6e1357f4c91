# For kubeadm's patches directory. Without it, `kubeadm upgrade` puts kube-scheduler back.
spec:
  containers:
    - name: kube-scheduler
      image: berth:0.1.0
      imagePullPolicy: Never
      securityContext:
        runAsUser: 0
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
