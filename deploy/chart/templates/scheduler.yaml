{{- if .Values.scheduler.enabled }}
{{- if has "default-scheduler" .Values.scheduler.otherNames }}
{{- fail "scheduler.otherNames cannot have default-scheduler: berth would race kube-scheduler for every pod" }}
{{- end }}
{{- if eq .Values.scheduler.name "default-scheduler" }}
{{- fail "scheduler.name cannot be default-scheduler: with a Lease of its own, berth would race kube-scheduler for every pod. To replace kube-scheduler, see deploy/kubeadm" }}
{{- end }}
{{- $more := deepCopy (.Values.scheduler.config | default dict) }}
{{- if $more.profiles }}{{ fail "give the profile's fields in scheduler.profile, not in scheduler.config.profiles" }}{{ end }}
{{- $lease := include "berth.name" (list . "scheduler") }}
{{- $election := dict "leaderElect" true "resourceNamespace" .Release.Namespace "resourceName" $lease }}
{{- $config := merge (dict "leaderElection" $election "profiles" (include "berth.profiles" . | fromYamlArray)) $more }}
{{- /* Callers then show a token, and berth needs no right in kube-system. */}}
{{- $args := list "--authentication-skip-lookup" }}
{{- include "berth.server" (list . "scheduler" (dict "command" "run" "args" $args "port" 10259 "config" $config)) }}
{{- end }}
