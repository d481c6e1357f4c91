{{/*
What every component has: a configuration, a Deployment, its disruption budget and a Service.
Takes the root, the component, and a dict of: command, args, port, config, and perhaps a tlsSecret and a callersSecret.
*/}}
{{- define "berth.server" -}}
{{- $root := first . }}
{{- $values := get $root.Values (index . 1) }}
{{- $server := index . 2 }}
{{- $image := $root.Values.image }}
{{- $repository := required "set image.repository to where you pushed the image that you built" $image.repository }}
{{- $type := dict "apiVersion" "kubescheduler.config.k8s.io/v1" "kind" "KubeSchedulerConfiguration" }}
{{- $config := merge $type $server.config | toYaml -}}
apiVersion: v1
kind: ConfigMap
{{ include "berth.metadata" . }}
data:
  scheduler.yaml: | {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "berth.metadata" . }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "berth.labels" . | nindent 8 }}
      annotations:
        # Not every setting is reloaded, so a change restarts the pods.
        checksum/config: {{ sha256sum $config | quote }}
        {{- with $values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ include "berth.name" . }}
      {{- with $image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $values $field }}{{ dict $field . | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      {{- if not $values.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "berth.selector" . | nindent 20 }}
      {{- end }}
      # The user is the image's, or the one that OpenShift assigns.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: {{ index . 1 }}
          image: {{ printf "%s:%s" $repository ($image.tag | default $root.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $image.pullPolicy }}
          command: [berth, {{ $server.command }}]
          args:
            - --config=/etc/berth/config/scheduler.yaml
            - --secure-port={{ $server.port }}
            {{- if $server.tlsSecret }}
            - --tls-cert-file=/etc/berth/tls/tls.crt
            - --tls-private-key-file=/etc/berth/tls/tls.key
            {{- end }}
            {{- concat $server.args ($values.extraArgs | default list) | toYaml | nindent 12 }}
          ports:
            - {name: https, containerPort: {{ $server.port }}}
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            timeoutSeconds: 10
            periodSeconds: 5
          resources: {{- toYaml $values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/berth/config, readOnly: true}
            {{- if $server.tlsSecret }}
            - {name: tls, mountPath: /etc/berth/tls, readOnly: true}
            {{- end }}
            {{- if $server.callersSecret }}
            - {name: callers, mountPath: /etc/berth/callers, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ include "berth.name" . }}}}
        {{- with $server.tlsSecret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- with $server.callersSecret }}
        - {name: callers, secret: {secretName: {{ quote . }}}}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "berth.metadata" . }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
---
apiVersion: v1
kind: Service
{{ include "berth.metadata" . }}
spec:
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: https, port: {{ $server.port }}, targetPort: https}
{{- end }}
