{{- define "berth.webhookRules" }}
{{ include "berth.schedulingKinds" . }}
{{ include "berth.podGroupKinds" . }}
- {apiGroups: [""], resources: [limitranges, resourcequotas, serviceaccounts], verbs: [list, watch]}
- {apiGroups: [apps], resources: [daemonsets, deployments], verbs: [list, watch]}
- {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [list, watch]}
- {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [devicetaintrules, resourceclaimtemplates], verbs: [list, watch]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list, watch]}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings, mutatingwebhookconfigurations,
              validatingadmissionpolicies, validatingadmissionpolicybindings]
  verbs: [list, watch]
{{- range .Values.webhook.policyParameters }}
- {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [list]}
{{- end }}
- {apiGroups: [apps.openshift.io], resources: [deploymentconfigs], verbs: [list, watch]}
- {apiGroups: [config.openshift.io], resources: [schedulers], verbs: [list, watch]}
- {apiGroups: [operator.autoscaling.openshift.io], resources: [clusterresourceoverrides], verbs: [list, watch]}
- {apiGroups: [quota.openshift.io], resources: [clusterresourcequotas], verbs: [list, watch]}
- {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], verbs: [list, watch]}
{{- end }}

{{- if .Values.webhook.enabled }}
{{- $role := include "berth.name" (list . "webhook") }}
{{- include "berth.account" (list . "webhook" $role (include "berth.webhookRules" .)) }}
{{- end }}
