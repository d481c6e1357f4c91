{{- if .Values.webhook.enabled }}
{{- $webhook := list . "webhook" }}
{{- $values := .Values.webhook }}
{{- /* For the warnings about room, it knows the default scheduler and this chart's. */}}
{{- $profiles := list (dict "schedulerName" "default-scheduler") }}
{{- if .Values.scheduler.enabled }}{{ $profiles = concat $profiles (include "berth.profiles" . | fromYamlArray) }}{{ end }}
{{- $proof := "--token-file=/etc/berth/callers/tokens" }}
{{- if ($values.callers).clientCA }}{{ $proof = "--client-ca-file=/etc/berth/callers/ca.crt" }}{{ end }}
{{- $args := list $proof (print "--mode=" $values.mode) }}
{{- if $values.noPodSecurityExemptions }}{{ $args = append $args "--no-pod-security-exemptions" }}{{ end }}
{{- range $values.ignoredMutators }}{{ $args = append $args (print "--ignore-mutator=" .) }}{{ end }}
{{- $secret := include "berth.name" $webhook }}
{{- if eq $values.certificate.source "secret" }}
{{- $secret = required "set webhook.certificate.secretName" $values.certificate.secretName }}
{{- else if eq $values.certificate.source "cert-manager" }}
{{- $secret = print $secret "-issued" }}
{{- end }}
{{- $server := dict "command" "webhook" "args" $args "port" $values.port "config" (dict "profiles" $profiles) "tlsSecret" $secret }}
{{- $_ := set $server "callersSecret" (include "berth.name" (list . "webhook-callers")) }}
{{- include "berth.server" (append $webhook $server) }}
{{- with $values.allowFrom }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "berth.metadata" $webhook }}
spec:
  podSelector:
    matchLabels: {{- include "berth.selector" $webhook | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: https}]
      from: {{- toYaml . | nindent 8 }}
{{- end }}
{{- end }}
