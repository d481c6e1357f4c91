{{/* Each of these takes a list: the root, the component ("scheduler", "webhook", "shadow"), and what else it says. */}}

{{- define "berth.name" -}}
{{ (first .).Release.Name }}-{{ index . 1 }}
{{- end }}

{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "berth.labels" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "berth.metadata" -}}
metadata:
  name: {{ include "berth.name" . }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
{{- end }}

{{/* A ServiceAccount, bound to a new ClusterRole. Also takes the role's name, and its rules as text. */}}
{{- define "berth.account" -}}
apiVersion: v1
kind: ServiceAccount
{{ include "berth.metadata" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ index . 2 }}
  labels: {{- include "berth.labels" . | nindent 4 }}
rules: {{- index . 3 | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ index . 2 }}
  labels: {{- include "berth.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ index . 2 | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "berth.name" . }}, namespace: {{ (first .).Release.Namespace | quote }}}
{{- end }}

{{/* Rules for the kinds that a decision reads. Takes nothing. */}}
{{- define "berth.schedulingKinds" -}}
- apiGroups: [""]
  resources: [namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, replicationcontrollers, services]
  verbs: [list, watch]
- {apiGroups: [apps], resources: [replicasets, statefulsets], verbs: [list, watch]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceclaims, resourceslices], verbs: [list, watch]}
- apiGroups: [storage.k8s.io]
  resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments]
  verbs: [list, watch]
{{- end }}

{{/* Rules for gangs. Takes nothing. */}}
{{- define "berth.podGroupKinds" -}}
- {apiGroups: [scheduling.k8s.io, scheduling.volcano.sh, scheduling.x-k8s.io], resources: [podgroups], verbs: [list, watch]}
{{- end }}

{{/* The scheduler's profiles, one for each of its names. Takes the root alone. */}}
{{- define "berth.profiles" -}}
{{- $profiles := list }}
{{- range prepend (.Values.scheduler.otherNames | default list) .Values.scheduler.name | uniq }}
{{- $profiles = append $profiles (merge (dict "schedulerName" .) (deepCopy ($.Values.scheduler.profile | default dict))) }}
{{- end }}
{{- toYaml $profiles }}
{{- end }}
