image:
  # Required: where you pushed the image that you built from the Dockerfile.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

scheduler:
  enabled: true
  # The schedulerName by which pods ask for it.
  name: berth
  # Names of schedulers that it replaces, and whose pods it takes too: [volcano, scheduler-plugins-scheduler].
  otherNames: []
  # More fields of its profile: plugins and pluginConfig.
  profile: {}
  # More fields of its KubeSchedulerConfiguration, such as extenders or clientConnection.
  config: {}

  replicas: 2
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  # By default, replicas prefer different nodes.
  affinity: {}
  podAnnotations: {}

webhook:
  enabled: true
  # warn refuses nothing.
  mode: enforce
  port: 8443
  # Their workloads are not judged. Nor are those of the release's namespace.
  excludedNamespaces: [kube-system]
  # Mutating webhook configurations and policies that repair no pod.
  ignoredMutators: []
  # The kinds that admission policies take as parameters, such as [{apiGroups: [""], resources: [configmaps]}].
  # The webhook may then list them. Without that right it does not judge such a policy.
  policyParameters: []
  # NetworkPolicy peers, such as the API servers' ipBlock. If there are any, nobody else can reach the webhook.
  allowFrom: []
  # Set this if the API server's configuration exempts nothing from Pod Security but excludedNamespaces.
  # Workloads that break it are then refused, and not only warned of.
  noPodSecurityExemptions: false

  # How the API server proves itself. By default the chart makes a token, and keeps it over upgrades.
  callers:
    # Any change of this text replaces that token.
    rotation: ""
    # Instead, tokens of your own, of lower-case letters and digits. The API server gets the first; all are accepted.
    tokens: []
    # Instead of a token, the PEM certificate of an authority that signs the API servers' client certificates only.
    clientCA: ""

  certificate:
    # generated: made at the first install, valid for ten years, and kept over upgrades.
    # secret: a kubernetes.io/tls Secret of yours, for the Service's name RELEASE-webhook.NAMESPACE.svc.
    # cert-manager: issued and renewed by cert-manager.
    source: generated
    # For secret: its name, and the PEM certificate of the authority that signed it.
    secretName: ""
    caBundle: ""
    # For cert-manager: an issuer that fills in ca.crt. By default, the chart makes an authority of its own.
    issuerRef: {}

  replicas: 2
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podAnnotations: {}

# Compares the cluster's own scheduler with berth. It only lists and watches.
shadow:
  enabled: false
  # Compares with kube-scheduler's plugins alone. Otherwise, with berth's default profile.
  stock: false
  # The fields of that scheduler's KubeSchedulerConfiguration, if it has one, such as profiles.
  config: {}

  # Each would count the same bindings.
  replicas: 1
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podAnnotations: {}

# Has the Prometheus Operator scrape the scheduler and the shadow.
serviceMonitor:
  enabled: false
  interval: 30s
  # Those by which your Prometheus selects ServiceMonitors.
  labels: {}
