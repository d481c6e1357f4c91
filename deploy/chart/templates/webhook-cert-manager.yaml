{{- if and .Values.webhook.enabled (eq .Values.webhook.certificate.source "cert-manager") }}
{{- $name := include "berth.name" (list . "webhook") }}
{{- $issuer := .Values.webhook.certificate.issuerRef }}
{{- if not $issuer }}
{{- /* An authority that outlives the certificate, so that a renewal does not change the caBundle. */}}
{{- $issuer = dict "name" (print $name "-ca") -}}
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "berth.metadata" (list . "webhook-root") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "berth.metadata" (list . "webhook-ca") }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  duration: 87600h
  secretName: {{ $name }}-ca
  issuerRef: {name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "berth.metadata" (list . "webhook-ca") }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "berth.metadata" (list . "webhook") }}
spec:
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  secretName: {{ $name }}-issued
  issuerRef: {{ toJson $issuer }}
{{- end }}
