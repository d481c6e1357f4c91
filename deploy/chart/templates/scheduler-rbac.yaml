{{- define "berth.schedulerRules" }}
{{ include "berth.schedulingKinds" . }}
{{ include "berth.podGroupKinds" . }}
{{- if has "volcano" (prepend (.Values.scheduler.otherNames | default list) .Values.scheduler.name) }}
# To let Volcano's jobs make their pods. Beside Volcano's own scheduler, that would bypass its queues.
- {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: [patch]}
{{- end }}
- {apiGroups: [""], resources: [pods/binding], verbs: [create]}
- {apiGroups: [""], resources: [pods/status], verbs: [patch]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
# To preempt.
- {apiGroups: [""], resources: [pods], verbs: [delete]}
# To give a claim its volume or its node.
- {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [patch]}
# To allocate devices.
- {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get, patch, update]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims/status], verbs: [patch, update]}
{{- $flags := join " " .Values.scheduler.extraArgs }}
{{- $recent := semverCompare ">=1.36.0-0" .Capabilities.KubeVersion.Version }}
{{- if $recent }}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims/binding], verbs: [patch, update]}
{{- end }}
{{- if or $recent (contains "DRAExtendedResource" $flags) }}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [create]}
{{- end }}
{{- if or $recent (contains "DRADeviceTaint" $flags) }}
- {apiGroups: [resource.k8s.io], resources: [devicetaintrules], verbs: [list, watch]}
{{- end }}
# To see who may read the metrics.
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
{{- if (.Values.scheduler.config).extenders }}
# To send extenders whole objects.
- {apiGroups: [""], resources: [nodes, pods], verbs: [get]}
{{- end }}
{{- end }}

{{- if .Values.scheduler.enabled }}
{{- $scheduler := list . "scheduler" }}
{{- $name := include "berth.name" $scheduler }}
{{- /* The role has the scheduler's name, so that Helm refuses a second release that would take the same pods. */}}
{{- $role := print "berth:scheduler:" .Values.scheduler.name }}
{{- include "berth.account" (list . "scheduler" $role (include "berth.schedulerRules" .)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "berth.metadata" $scheduler }}
rules:
  # RBAC cannot limit create to a name.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "berth.metadata" $scheduler }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
{{- end }}
