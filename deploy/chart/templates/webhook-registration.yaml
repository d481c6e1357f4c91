{{- if .Values.webhook.enabled }}
{{- $webhook := list . "webhook" }}
{{- $name := include "berth.name" $webhook }}
{{- $certificate := .Values.webhook.certificate }}
{{- $authority := "" }}
{{- if eq $certificate.source "secret" }}
{{- $authority = required "set webhook.certificate.caBundle" $certificate.caBundle | b64enc }}
{{- else if eq $certificate.source "generated" }}
{{- /* The Secret is in this file because each rendering of genCA makes another key. */}}
{{- $data := (lookup "v1" "Secret" .Release.Namespace $name).data }}
{{- if not $data }}
{{- $ca := genCA $name 3650 }}
{{- $pair := genSignedCert $name nil (list (printf "%s.%s.svc" $name .Release.Namespace)) 3650 $ca }}
{{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
{{- $authority = required (printf "the Secret %s has no ca.crt; delete it" $name) (get $data "ca.crt") -}}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
{{ include "berth.metadata" $webhook }}
data: {{- toYaml $data | nindent 2 }}
---
{{- end }}
{{- /* This Secret is here for the same reason. An upgrade with --reuse-values may have no callers at all. */}}
{{- $callers := .Values.webhook.callers | default dict }}
{{- $tokens := $callers.tokens | default list }}
{{- $proof := dict }}
{{- if and $tokens $callers.clientCA }}
{{- fail "set only one of webhook.callers.tokens and webhook.callers.clientCA" }}
{{- else if $callers.clientCA }}
{{- $proof = dict "ca.crt" (b64enc $callers.clientCA) }}
{{- else if $tokens }}
{{- /* Checked here, since the schema's complaint would quote the token. */}}
{{- range $tokens }}
{{- if not (regexMatch "^[a-z0-9]{32,253}$" .) }}
{{- fail "each of webhook.callers.tokens must be 32 to 253 lower-case letters and digits" }}
{{- end }}
{{- end }}
{{- $proof = dict "tokens" (join "\n" $tokens | b64enc) }}
{{- else }}
{{- /* The pods know the next token before the API server uses it, so a rotation need not wait for the kubelets. */}}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (print $name "-callers")).data | default dict }}
{{- $tokens = get $kept "tokens" | b64dec | splitList "\n" | compact }}
{{- $rotation := $callers.rotation | default "" | toString | sha256sum | b64enc }}
{{- if and (hasKey $kept "rotation") (ne (get $kept "rotation") $rotation) }}{{ $tokens = rest $tokens | default list }}{{ end }}
{{- range until 2 }}{{ $tokens = append $tokens (randAlphaNum 48 | lower) }}{{ end }}
{{- $proof = dict "tokens" (slice $tokens 0 2 | join "\n" | b64enc) "rotation" $rotation }}
{{- end }}
apiVersion: v1
kind: Secret
{{ include "berth.metadata" (list . "webhook-callers") }}
data: {{- toYaml $proof | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {{- include "berth.labels" $webhook | nindent 4 }}
  {{- if eq $certificate.source "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}
  {{- end }}
webhooks:
  - name: workloads.berth.invalid
    admissionReviewVersions: [v1]
    sideEffects: None
    # With this, and no rule for pods, an outage of the webhook stops nothing.
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: {{ quote .Release.Namespace }}
        name: {{ $name }}
        port: {{ .Values.webhook.port }}
        path: /validate{{ with $tokens }}/{{ first . }}{{ end }}
      {{- with $authority }}
      caBundle: {{ . }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ append .Values.webhook.excludedNamespaces .Release.Namespace | uniq | toJson }}
    rules:
      - apiGroups: ["", apps, batch, apps.openshift.io, template.openshift.io]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [cronjobs, daemonsets, deploymentconfigs, deployments, jobs, replicasets,
                    replicationcontrollers, statefulsets, templates]
      - apiGroups: [argoproj.io, jobset.x-k8s.io, kafka.strimzi.io, keda.sh, kubeflow.org, leaderworkerset.x-k8s.io,
                    monitoring.coreos.com, postgresql.cnpg.io, ray.io, serving.knative.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [alertmanagers, clusters, jaxjobs, jobsets, kafkanodepools, kafkas, leaderworkersets, mpijobs,
                    paddlejobs, poolers, prometheusagents, prometheuses, pytorchjobs, rayclusters, rayjobs, rollouts,
                    scaledjobs, services, tfjobs, thanosrulers, xgboostjobs]
{{- end }}
