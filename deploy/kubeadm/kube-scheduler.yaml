# berth in kube-scheduler's place, as /etc/kubernetes/manifests/kube-scheduler.yaml.
# It is what kubeadm 1.34 writes when given the folder of patches beside this file.
apiVersion: v1
kind: Pod
metadata:
  name: kube-scheduler
  namespace: kube-system
  labels: {component: kube-scheduler, tier: control-plane}
spec:
  hostNetwork: true
  priority: 2000001000
  priorityClassName: system-node-critical
  securityContext:
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: kube-scheduler
      # Load the image that you built onto the node; or name it in your registry, with IfNotPresent.
      image: berth:0.1.0
      imagePullPolicy: Never
      command:
        - kube-scheduler
        - --authentication-kubeconfig=/etc/kubernetes/scheduler.conf
        - --authorization-kubeconfig=/etc/kubernetes/scheduler.conf
        - --bind-address=127.0.0.1
        - --kubeconfig=/etc/kubernetes/scheduler.conf
        - --leader-elect=true
      ports:
        - {name: probe-port, containerPort: 10259, protocol: TCP}
      startupProbe:
        httpGet: {scheme: HTTPS, host: 127.0.0.1, port: probe-port, path: /livez}
        initialDelaySeconds: 10
        periodSeconds: 10
        timeoutSeconds: 15
        failureThreshold: 24
      livenessProbe:
        httpGet: {scheme: HTTPS, host: 127.0.0.1, port: probe-port, path: /livez}
        initialDelaySeconds: 10
        periodSeconds: 10
        timeoutSeconds: 15
        failureThreshold: 8
      readinessProbe:
        httpGet: {scheme: HTTPS, host: 127.0.0.1, port: probe-port, path: /readyz}
        periodSeconds: 1
        timeoutSeconds: 15
        failureThreshold: 3
      resources:
        requests: {cpu: 100m}
      securityContext:
        # Only root can read scheduler.conf.
        runAsUser: 0
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: kubeconfig, mountPath: /etc/kubernetes/scheduler.conf, readOnly: true}
  volumes:
    - name: kubeconfig
      hostPath: {path: /etc/kubernetes/scheduler.conf, type: FileOrCreate}
