// The rules of a pod's spec that look at several fields, of those that berth does not decode.
#include "admission/validation/syntax.h"
#include "admission/validation/type_rules.h"
#include "admission/validation/value_rules.h"
#include "api/core/taint.h"
#include "api/names.h"
#include "api/text_rules.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

constexpr std::string_view kOneHandler = "may not specify more than 1 handler type";
constexpr std::string_view kOneField = "may not have more than one field specified at a time";

void forbid_fields(const Place& place, std::string_view fields, std::string_view reason) {
  if (!place.is_set()) return;
  for (const std::string_view field : split(fields, ' ')) {
    const Place each = place[field];
    if (each.is_set() && !(each.value().is_list() && each.empty())) each.forbidden(reason);
  }
}

// What the containers' rules need of their pod.
class ContainerRules {
 public:
  explicit ContainerRules(const Place& pod)
      : grace_(pod["terminationGracePeriodSeconds"].number(30)),
        os_(pod["os"]["name"].text()),
        shares_users_(!pod["hostUsers"].is_false()),
        never_restarts_(pod["restartPolicy"].text() == "Never") {
    for (const Value volume : pod.value()["volumes"])
      is_claim_[volume["name"].text()] =
          volume["persistentVolumeClaim"].is_map() || volume["ephemeral"].is_map();
    // A StatefulSet's claims become volumes.
    for (const Value claim : pod.parent().parent().value()["volumeClaimTemplates"])
      is_claim_[claim["metadata"]["name"].text()] = true;
    for (const Value claim : pod.value()["resourceClaims"]) resource_claims_.insert(claim["name"].text());
  }

  static void check_restart_policy(const Place& restart, bool is_init) {
    if (restart.has(Feature::ContainerRestartRules)) return expect_one_of(restart, "Always Never OnFailure");
    if (restart.has(Feature::OtherRestartPoliciesAreDropped)) return;
    is_init ? expect_one_of(restart, "Always") : restart.forbidden("may not be set for non-init containers");
  }

  void check(const Place& container, bool is_init) const {
    const Place restart = container["restartPolicy"];
    if (restart.is_set() && !(is_init && restart.text() == "Always")) check_restart_policy(restart, is_init);
    if (container.value()["restartPolicyRules"].is_list() && container.has(Feature::ContainerRestartRules) &&
        !restart.is_set())
      restart.required("must specify restartPolicy when restart rules are used");
    if (is_init && restart.text() != "Always") {
      forbid_fields(container, "lifecycle livenessProbe readinessProbe startupProbe",
                    "may not be set for init containers without restartPolicy=Always");
    }
    for (const Place& hook : container["lifecycle"].entries()) {
      const Value sleep = hook.value()["sleep"];
      const int64_t seconds = whole_number(sleep["seconds"]).value_or(0);
      if (!sleep.is_map() || (seconds > 0 && seconds <= grace_)) continue;
      const bool may_be_zero = hook.has(Feature::PodLifecycleSleepActionAllowZero);
      if (seconds == 0 && may_be_zero) continue;
      container["lifecycle"][hook.key()]["sleep"].invalid(
          std::to_string(seconds), fmt::format("must be {} and less than terminationGracePeriodSeconds ({})",
                                               may_be_zero ? "non-negative" : "greater than 0", grace_));
    }
    for (const Place& policy : container["resizePolicy"].items()) {
      if (never_restarts_ && policy["restartPolicy"].text() == "RestartContainer")
        policy.parent().invalid(R"("RestartContainer")",
                                "must be 'NotRequired' when `restartPolicy` is 'Never'");
    }
    for (const Place& claim : container["resources"]["claims"].items()) {
      if (!resource_claims_.contains(claim["name"].text()))
        claim.holding(claim.value()["name"])
            .not_found(fmt::format("must be one of the names in pod.spec.resourceClaims{}",
                                   resource_claims_.empty() ? " which is empty" : ""));
    }
    check_mounts(container);
    check_context(container["securityContext"]);
  }

 private:
  void check_context(const Place& context) const {
    if (!context.is_set()) return;
    if (shares_users_ && context["procMount"].text() == "Unmasked")
      context["procMount"].invalid("`hostUsers` must be false to use `Unmasked`");
    if (os_ == "linux")
      forbid_fields(context, "windowsOptions", "windows options cannot be set for a linux pod");
    if (os_ == "windows") {
      forbid_fields(
          context,
          "appArmorProfile seLinuxOptions seccompProfile capabilities readOnlyRootFilesystem privileged "
          "allowPrivilegeEscalation procMount runAsUser runAsGroup",
          "cannot be set for a windows pod");
    }
  }

  void check_mounts(const Place& container) const {
    const bool is_privileged = container.value()["securityContext"]["privileged"].is_true();
    Set<std::string_view> names;
    Set<std::string_view> paths;
    for (const Place& mount : container["volumeMounts"].items()) {
      const Place name = mount["name"];
      names.insert(name.text());
      if (!is_claim_.contains(name.text())) name.not_found();
      if (!paths.insert(mount["mountPath"].text()).second) mount["mountPath"].invalid("must be unique");
      // The API server gives no index for these.
      const auto unindexed = [&](std::string_view key) {
        return mount.parent().field(key, mount.value()[key]);
      };
      expect_descending_path(unindexed("subPath"));
      expect_descending_path(unindexed("subPathExpr"));
      if (!mount["subPath"].empty() && !mount["subPathExpr"].empty())
        mount["subPathExpr"].invalid("subPathExpr and subPath are mutually exclusive");
      const std::string_view propagation = mount["mountPropagation"].text_or("None");
      if (propagation == "Bidirectional" && !is_privileged)
        unindexed("mountPropagation")
            .forbidden("Bidirectional mount propagation is available only to privileged containers");
      if (!is_listed(mount["recursiveReadOnly"].text(), "Enabled IfPossible")) continue;
      if (!mount["readOnly"].is_true())
        unindexed("recursiveReadOnly").forbidden("may only be specified when readOnly is true");
      if (propagation != "None")
        unindexed("recursiveReadOnly")
            .forbidden("may only be specified when mountPropagation is None or not specified");
    }
    Set<std::string_view> devices;
    Set<std::string_view> device_paths;
    for (const Place& device : container["volumeDevices"].items()) {
      const Place name = device["name"];
      const Place path = device["devicePath"];
      const bool* is_claim = lookup(is_claim_, name.text());
      if (!shares_users_) device.parent().forbidden("when `hostUsers` is false");
      if (!devices.insert(name.text()).second) name.invalid("must be unique");
      if (is_claim == nullptr) name.not_found();
      if (is_claim != nullptr && !*is_claim)
        name.invalid("can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode");
      if (!device_paths.insert(path.text()).second) path.invalid("must be unique");
      if (names.contains(name.text())) name.invalid("must not already exist in volumeMounts");
      if (paths.contains(path.text())) path.invalid("must not already exist as a path in volumeMounts");
    }
  }

  int64_t grace_;
  std::string_view os_;
  bool shares_users_;
  bool never_restarts_;
  Map<std::string_view, bool> is_claim_;  // by volume
  Set<std::string_view> resource_claims_;
};

void check_host_namespaces(const Place& pod) {
  const Place context = pod["securityContext"];
  for (const std::string_view field : {"hostNetwork", "hostPID", "hostIPC"}) {
    if (pod.value()[field].is_true() && pod["hostUsers"].is_false() &&
        (field != "hostNetwork" || !pod.has(Feature::UserNamespacesHostNetworkSupport)))
      pod[field].forbidden("when `hostUsers` is false");
  }
  const bool host_network = pod["hostNetwork"].is_true();
  const bool host_ipc = pod["hostIPC"].is_true();
  if (pod["hostPID"].is_true() && pod["shareProcessNamespace"].is_true())
    context["shareProcessNamespace"].invalid("true",
                                             "ShareProcessNamespace and HostPID cannot both be enabled");
  for (const Place& sysctl : context["sysctls"].items()) {
    const Place name = sysctl["name"];
    std::string dotted(name.text());
    std::ranges::replace(dotted, '/', '.');
    if (host_network && dotted.starts_with("net."))
      name.invalid("may not be specified when 'hostNetwork' is true");
    if (host_ipc && (dotted.starts_with("kernel.shm") || dotted.starts_with("kernel.msg") ||
                     dotted == "kernel.sem" || dotted.starts_with("fs.mqueue.")))
      name.invalid("may not be specified when 'hostIPC' is true");
    std::ranges::replace(dotted, '_', '-');
    if (!dotted.empty() && (dotted.size() > 253 || !is_dns_subdomain(dotted)))
      name.invalid(
          R"(must have at most 253 characters and match regex ^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$)");
  }
}

void pod_spec_rules(const Place& pod, Value stored) {
  const ContainerRules rules(pod);
  for (const Place& each : pod["containers"].items()) rules.check(each, false);
  for (const Place& each : pod["initContainers"].items()) rules.check(each, true);
  check_host_namespaces(pod);
  // A StatefulSet's controller writes these two itself.
  const bool is_stateful = pod.parent().parent().parent()["kind"].text() == "StatefulSet";
  for (const Place& name : {pod["hostname"], pod["subdomain"]}) {
    if (!is_stateful && !name.empty()) expect_dns_label(name);
  }
  if (const Place debug = pod["ephemeralContainers"]; !debug.empty()) {
    if (pod.parent().key() == "template") {
      debug.forbidden("ephemeral containers not allowed in pod template");
    } else if (stored.is_null()) {
      debug.forbidden("cannot be set on create; use the ephemeralcontainers updates instead");
    }
  }
  if (const Place config = pod["dnsConfig"]; pod["dnsPolicy"].text() == "None") {
    if (!config.is_set()) config.required("must provide `dnsConfig` when `dnsPolicy` is None");
    if (config.is_set() && config["nameservers"].empty())
      config["nameservers"].required("must provide at least one DNS nameserver when `dnsPolicy` is None");
  }
  if (const Place alias = pod["serviceAccount"]; !alias.empty() && pod["serviceAccountName"].empty())
    expect_dns_subdomain(pod["serviceAccountName"].holding(alias.value()));
  const std::string_view os = pod["os"]["name"].text();
  if (os == "linux")
    forbid_fields(pod["securityContext"], "windowsOptions", "windows options cannot be set for a linux pod");
  if (os != "windows") return;
  constexpr std::string_view kNotForWindows = "cannot be set for a windows pod";
  forbid_fields(pod["securityContext"],
                "appArmorProfile seLinuxOptions seccompProfile fsGroup fsGroupChangePolicy sysctls runAsUser "
                "runAsGroup "
                "supplementalGroups supplementalGroupsPolicy seLinuxChangePolicy",
                kNotForWindows);
  forbid_fields(pod, "hostUsers shareProcessNamespace resources", kNotForWindows);
  for (const std::string_view field : {"hostPID", "hostIPC"}) {
    if (pod[field].is_true()) pod[field].forbidden(kNotForWindows);
  }
}

void dns_config_rules(const Place& config, Value /*stored*/) {
  if (config["nameservers"].size() > 3)
    config["nameservers"].invalid("must not have more than 3 nameservers");
  if (config["searches"].size() > 32) config["searches"].invalid("must not have more than 32 search paths");
  for (const Place& search : config["searches"].items()) {
    const bool is_relaxed = search.text() == "." || search.text().find('_') != std::string_view::npos;
    if (is_relaxed && !search.has(Feature::RelaxedDNSSearchValidation)) {
      expect_dns_subdomain(search);
      continue;
    }
    if (search.text() == ".") continue;
    std::string name(search.text().substr(0, search.text().size() - search.text().ends_with('.')));
    // A part may begin with one underscore, and have more inside.
    for (size_t i = 0; i < name.size(); ++i) {
      if (name[i] == '_') name[i] = i == 0 || name[i - 1] == '.' ? 'x' : '-';
    }
    if (name.size() > 253 || !is_dns_subdomain(name)) expect_dns_subdomain(search);
  }
}

void probe_rules(const Place& probe, Value /*stored*/) {
  if (count_alternatives(probe, "exec httpGet tcpSocket grpc", kOneHandler) == 0)
    probe.required("must specify a handler type");
  if (probe.key() == "readinessProbe") {
    if (const Place grace = probe["terminationGracePeriodSeconds"]; grace.is_set())
      grace.invalid("must not be set for readinessProbes");
  } else if (const Place threshold = probe["successThreshold"]; threshold.number() > 1) {
    threshold.invalid("must be 1");
  }
}

void handler_rules(const Place& handler, Value /*stored*/) {
  if (count_alternatives(handler, "exec httpGet tcpSocket sleep", kOneHandler) == 0)
    handler.required("must specify a handler type");
}

void header_rules(const Place& header, Value /*stored*/) {
  const std::string name = lower_case(header["name"].text());
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    header.parent()
        .holding(header.value()["name"])
        .invalid(
            "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', regex "
            "used for "
            "validation is '[-A-Za-z0-9]+')");
}

void expect_variable_name(const Place& name) {
  const std::string_view text = name.text();
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_plain = [&](char c) {
    return is_digit(c) || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_' || c == '-' ||
           c == '.';
  };
  if (text.empty() || (!is_digit(text.front()) && std::ranges::all_of(text, is_plain))) return;
  const bool is_relaxed = name.has(Feature::RelaxedEnvironmentVariableValidation);
  if (is_relaxed && std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '='; }))
    return;
  // What follows an "=" is most likely the value.
  const size_t sign = text.find('=');
  name.invalid(
      in_quotes(sign == std::string_view::npos ? std::string(text)
                                               : fmt::format("{}=...", text.substr(0, sign))),
      is_relaxed
          ? "a valid environment variable name must consist only of printable ASCII characters other than '='"
          : "a valid environment variable name must consist of alphabetic characters, digits, '_', '-', or "
            "'.', and must not start with a digit");
}

void variable_rules(const Place& variable, Value /*stored*/) {
  expect_variable_name(variable["name"]);
  if (variable.value()["valueFrom"].is_null()) return;
  const Place from = variable["valueFrom"];
  const int sources =
      count_alternatives(from, "fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef", {});
  if (sources == 0) {
    from.invalid(R"("")",
                 "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`");
  } else if (!variable["value"].empty()) {
    from.invalid(R"("")", "may not be specified when `value` is not empty");
  } else if (sources > 1) {
    from.invalid(R"("")", kOneField);
  }
}

void variable_source_rules(const Place& source, Value /*stored*/) {
  expect_variable_name(source["prefix"]);
  const int sources = count_alternatives(source, "configMapRef secretRef", {});
  if (sources != 1)
    source.parent().invalid(R"("")",
                            sources == 0 ? "must specify one of: `configMapRef` or `secretRef`" : kOneField);
  for (const std::string_view field : {"configMapRef", "secretRef"}) {
    // The API server checks it as a prefix of a name.
    const Place name = source[field]["name"];
    if (!name.empty()) name.check(check_dns_subdomain, as_name_prefix(name.text()));
  }
}

void field_reference_rules(const Place& reference, Value /*stored*/) {
  const Place path = reference["fieldPath"];
  const std::string_view text = path.text();
  if (text.empty()) return;
  if (const std::string_view version = reference["apiVersion"].text_or("v1"); version != "v1")
    return path.invalid(fmt::format("error converting fieldPath: unsupported pod version: {}", version));
  for (const std::string_view map : {"metadata.labels['", "metadata.annotations['"}) {
    if (!text.starts_with(map) || !text.substr(map.size()).ends_with("']")) continue;
    const std::string_view key = text.substr(map.size(), text.size() - map.size() - 2);
    return reference.check(check_qualified_name,
                           map == "metadata.labels['" ? std::string(key) : lower_case(key));
  }
  if (reference.parent().key() != "valueFrom")
    return expect_one_of(
        path, "metadata.annotations metadata.labels metadata.name metadata.namespace metadata.uid");
  if (text != "spec.host")
    expect_one_of(
        path,
        "metadata.name metadata.namespace metadata.uid spec.nodeName spec.serviceAccountName status.hostIP "
        "status.hostIPs status.podIP status.podIPs");
}

void resource_reference_rules(const Place& reference, Value /*stored*/) {
  const Place resource = reference["resource"];
  if (reference.parent().key() != "valueFrom" && reference["containerName"].empty())
    reference["containerName"].required();
  if (!resource.empty() && !resource.text().starts_with("limits.hugepages-") &&
      !resource.text().starts_with("requests.hugepages-"))
    expect_one_of(resource,
                  "limits.cpu limits.ephemeral-storage limits.memory requests.cpu requests.ephemeral-storage "
                  "requests.memory");
  const Quantity divisor = quantity_in(reference.value()["divisor"]).value_or(Quantity());
  const bool is_cpu = resource.text().ends_with(".cpu");
  const std::string_view allowed = is_cpu ? "1m 1" : "1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei";
  if (!divisor.is_zero() && !is_listed(divisor.text(), allowed))
    reference["divisor"].invalid(fmt::format("only divisor's values {} are supported with the {} resource",
                                             fmt::join(split(allowed, ' '), is_cpu ? " and " : ", "),
                                             resource.text().substr(resource.text().find('.') + 1)));
}

void security_context_rules(const Place& context, Value /*stored*/) {
  if (!context["allowPrivilegeEscalation"].is_false()) return;
  if (context["privileged"].is_true())
    context.invalid("{...}", "cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
  for (const Value added : context.value()["capabilities"]["add"]) {
    if (added.text() == "CAP_SYS_ADMIN")
      context.invalid("{...}",
                      "cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN");
  }
}

void profile_rules(const Place& profile, Value /*stored*/) {
  const bool is_seccomp = profile.key() == "seccompProfile";
  const std::string_view what = is_seccomp ? "seccomp" : "AppArmor";
  const Place file = profile["localhostProfile"];
  if (profile["type"].text() != "Localhost") {
    if (file.is_set()) file.invalid(fmt::format("can only be set when {} type is Localhost", what));
  } else if (is_seccomp ? !file.is_set() : file.empty()) {
    file.required(fmt::format("must be set when {} type is Localhost", what));
  }
}

void toleration_rules(const Place& toleration, Value /*stored*/) {
  if (toleration["tolerationSeconds"].is_set() && toleration["effect"].text() != "NoExecute")
    toleration["effect"].invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
  if (toleration["operator"].text_or("Equal") == "Equal")
    expect_label_value(toleration["operator"].holding(toleration.value()["value"]));
  if (is_listed(toleration["operator"].text(), "Gt Lt") &&
      toleration.has(Feature::TaintTolerationComparisonOperators) &&
      !comparable_value(toleration["value"].text()))
    toleration["value"].invalid("must be a valid decimal integer in canonical form");
}

void label_selector_rules(const Place& selector, Value /*stored*/) { expect_labels(selector["matchLabels"]); }

// Of a label selector and of a node selector.
void check_requirement(const Place& requirement, std::string_view operators, bool values_are_labels) {
  const Place op = requirement["operator"];
  const Place values = requirement["values"];
  if (!is_listed(op.text(), operators)) {
    op.invalid("not a valid selector operator");
  } else if (is_listed(op.text(), "In NotIn") && values.empty()) {
    values.required("must be specified when `operator` is 'In' or 'NotIn'");
  } else if (is_listed(op.text(), "Exists DoesNotExist") && !values.empty()) {
    values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  } else if (is_listed(op.text(), "Gt Lt") && values.size() != 1) {
    values.required("must be specified single value when `operator` is 'Lt' or 'Gt'");
  }
  expect_qualified_name(requirement["key"]);
  if (values_are_labels) std::ranges::for_each(values.items(), expect_label_value);
}

void node_term_rules(const Place& term, Value /*stored*/) {
  for (const Place& each : term["matchExpressions"].items())
    check_requirement(each, "In NotIn Exists DoesNotExist Gt Lt", term.key() != "preference");
  for (const Place& each : term["matchFields"].items()) {
    if (!is_listed(each["operator"].text(), "In NotIn"))
      each["operator"].invalid("not a valid selector operator");
    if (each["values"].size() != 1)
      each["values"].required(
          "must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
    if (each["key"].text() != "metadata.name") each["key"].invalid("not a valid field selector key");
    std::ranges::for_each(each["values"].items(), expect_dns_subdomain);
  }
}

void affinity_term_rules(const Place& term, Value /*stored*/) {
  const Place mismatched = term["mismatchLabelKeys"];
  if (mismatched.empty()) return;
  if (!term["labelSelector"].is_set())
    mismatched.forbidden("must not be specified when labelSelector is not set");
  Set<std::string_view> keys;
  for (const Value key : mismatched.value()) keys.insert(key.text());
  for (const Place& key : term["matchLabelKeys"].items()) {
    if (keys.contains(key.text())) key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
  }
}

void volume_rules(const Place& volume, Value /*stored*/) {
  count_alternatives(
      volume,
      "emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs flocker "
      "persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap azureFile "
      "vsphereVolume photonPersistentDisk portworxVolume azureDisk storageos projected scaleIO csi ephemeral",
      "may not specify more than 1 volume type");
  if (quantity_in(volume.value()["emptyDir"]["sizeLimit"]).value_or(Quantity()).is_negative())
    volume["emptyDir"]["sizeLimit"].forbidden("SizeLimit field must be a valid resource quantity");
}

void downward_file_rules(const Place& file, Value /*stored*/) {
  const int sources = count_alternatives(file, "fieldRef resourceFieldRef", {});
  const Place volume = file.parent().parent();
  if (sources == 0) volume.required("one of fieldRef and resourceFieldRef is required");
  if (sources > 1)
    volume.invalid(R"("resource")", "fieldRef and resourceFieldRef can not be specified simultaneously");
}

void projection_rules(const Place& volume, Value /*stored*/) {
  Set<std::string_view> paths;
  for (const Place& source : volume["sources"].items()) {
    if (count_alternatives(source, "secret configMap downwardAPI serviceAccountToken", {}) > 1)
      source.forbidden("may not specify more than 1 volume type per source");
    for (const Value projection : source.value()) {
      for (const Value item : projection["items"]) {
        if (!item["path"].text().empty() && !paths.insert(item["path"].text()).second)
          volume.holding(projection["name"].is_null() ? item["path"] : projection["name"])
              .invalid("conflicting duplicate paths");
      }
    }
    const Place seconds = source["serviceAccountToken"]["expirationSeconds"];
    if (seconds.number(3600) < 600) seconds.invalid("may not specify a duration less than 10 minutes");
    if (seconds.number() > int64_t{1} << 32)
      seconds.invalid("may not specify a duration larger than 2^32 seconds");
  }
}

void resource_claim_rules(const Place& claim, Value /*stored*/) {
  if (count_alternatives(claim, "resourceClaimName resourceClaimTemplateName", {}) != 1)
    claim.invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`");
}

void pod_template_rules(const Place& pod, Value /*stored*/) {
  expect_annotations(pod.field("annotations", pod.value()["metadata"]["annotations"]));
}

}  // namespace

std::span<const TypeRule> pod_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"core.v1.AppArmorProfile", profile_rules},
      {"core.v1.DownwardAPIVolumeFile", downward_file_rules},
      {"core.v1.EnvFromSource", variable_source_rules},
      {"core.v1.EnvVar", variable_rules},
      {"core.v1.HTTPHeader", header_rules},
      {"core.v1.LifecycleHandler", handler_rules},
      {"core.v1.NodeSelectorTerm", node_term_rules},
      {"core.v1.ObjectFieldSelector", field_reference_rules},
      {"core.v1.PodAffinityTerm", affinity_term_rules},
      {"core.v1.PodDNSConfig", dns_config_rules},
      {"core.v1.PodResourceClaim", resource_claim_rules},
      {"core.v1.PodSpec", pod_spec_rules},
      {"core.v1.PodTemplateSpec", pod_template_rules},
      {"core.v1.Probe", probe_rules},
      {"core.v1.ProjectedVolumeSource", projection_rules},
      {"core.v1.ResourceFieldSelector", resource_reference_rules},
      {"core.v1.SeccompProfile", profile_rules},
      {"core.v1.SecurityContext", security_context_rules},
      {"core.v1.Toleration", toleration_rules},
      {"core.v1.Volume", volume_rules},
      {"meta.v1.LabelSelector", label_selector_rules},
      {"meta.v1.LabelSelectorRequirement",
       [](const Place& each, Value /*stored*/) {
         check_requirement(each, "In NotIn Exists DoesNotExist", true);
       }},
  });
  return kRules;
}

}  // namespace berth::admission
