{{- if and .Values.scheduler.enabled .Values.serviceMonitor.enabled }}
{{- $metrics := list . "metrics" }}
{{- $name := include "berth.name" $metrics }}
{{- $role := print "berth:metrics:" .Values.scheduler.name }}
{{- include "berth.account" (list . "metrics" $role "- {nonResourceURLs: [/metrics], verbs: [get]}") }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
{{ include "berth.metadata" $metrics }}
  annotations:
    kubernetes.io/service-account.name: {{ $name }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "berth.metadata" $metrics }}
  {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "berth.selector" (list . "scheduler") | nindent 6 }}
  endpoints:
    - port: https
      scheme: https
      interval: {{ .Values.serviceMonitor.interval }}
      # The scheduler signs its own certificate, so it is sent a token that can only read metrics.
      tlsConfig: {insecureSkipVerify: true}
      authorization:
        credentials: {name: {{ $name }}, key: token}
{{- end }}
