{{- if (.Values.shadow).enabled }}
{{- $shadow := list . "shadow" }}
{{- include "berth.account" (concat $shadow (list (include "berth.name" $shadow) (include "berth.schedulingKinds" .))) }}
---
{{- /* Probes come to the pod's address. It serves only counts, and reviewing callers would take a right to create. */}}
{{- $args := list "--bind-address=0.0.0.0" }}
{{- if .Values.shadow.stock }}{{ $args = append $args "--stock" }}{{ end }}
{{- $config := deepCopy (.Values.shadow.config | default dict) }}
{{ include "berth.server" (append $shadow (dict "command" "shadow" "args" $args "port" 10260 "config" $config)) }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "berth.metadata" $shadow }}
  {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "berth.selector" $shadow | nindent 6 }}
  endpoints:
    - port: https
      scheme: https
      interval: {{ .Values.serviceMonitor.interval }}
      # It signs its own certificate, and is sent no token.
      tlsConfig: {insecureSkipVerify: true}
{{- end }}
{{- end }}
