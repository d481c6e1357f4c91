// The rules of claims, volumes, classes, ConfigMaps and Secrets that look at several fields.
#include <set>

#include "admission/validation/json_syntax.h"
#include "admission/validation/syntax.h"
#include "admission/validation/type_rules.h"
#include "admission/validation/value_rules.h"
#include "api/text_rules.h"
#include "base/format.h"
#include "base/members.h"
#include "base/text.h"

namespace berth::admission {
namespace {

void check_access_modes(const Place& modes) {
  bool is_exclusive = false;
  bool has_others = false;
  for (const Value mode : modes.value()) {
    expect_one_of(modes.holding(mode), "ReadOnlyMany ReadWriteMany ReadWriteOnce ReadWriteOncePod");
    (mode.text() == "ReadWriteOncePod" ? is_exclusive : has_others) = true;
  }
  if (is_exclusive && has_others) modes.forbidden("may not use ReadWriteOncePod with other access modes");
}

void check_data_source(const Place& source) {
  for (const std::string_view field : {"name", "kind"}) {
    if (source[field].empty()) source[field].required();
  }
  if (!source["apiGroup"].empty()) {
    expect_dns_subdomain(source["apiGroup"]);
  } else if (source["kind"].text() != "PersistentVolumeClaim") {
    source.holding(source.value()["kind"])
        .invalid("must be 'PersistentVolumeClaim' when referencing the default apiGroup");
  }
}

void claim_rules(const Place& spec, Value /*stored*/) {
  if (spec["accessModes"].empty()) spec["accessModes"].required("at least 1 access mode is required");
  check_access_modes(spec["accessModes"]);
  const Place size = spec["resources"].entry("storage", spec.value()["resources"]["requests"]["storage"]);
  if (!size.is_set()) size.required();
  if (const std::optional<Quantity> amount = quantity_in(size.value()); amount && *amount <= Quantity())
    size.invalid(in_quotes(amount->text()), "must be greater than zero");

  const Place source = spec["dataSource"];
  const Place reference = spec["dataSourceRef"];
  const auto origin = [](const Place& of) {
    return std::tuple(of["apiGroup"].text(), of["kind"].text(), of["name"].text());
  };
  const std::string type = fmt::format("{}/{}", source["apiGroup"].text(), source["kind"].text());
  // Of a claim, though not of a template, the API server drops a lone dataSource of any other type.
  const bool is_dropped = spec.path() == "spec" && !reference.is_set() &&
                          !is_listed(type, "/PersistentVolumeClaim snapshot.storage.k8s.io/VolumeSnapshot");
  if (source.is_set() && !is_dropped) check_data_source(source);
  if (reference.is_set()) check_data_source(reference);
  if (source.is_set() && reference.is_set() && origin(source) != origin(reference))
    spec.invalid("{}", "must match dataSourceRef");
}

void claim_template_rules(const Place& claim, Value /*stored*/) {
  const Place metadata = claim["metadata"];
  expect_labels(metadata["labels"]);
  expect_annotations(metadata["annotations"]);
  for (const std::string_view field :
       {"name", "generateName", "namespace", "finalizers", "ownerReferences"}) {
    if (!metadata[field].empty()) metadata[field].forbidden("cannot be set");
  }
}

void persistent_volume_rules(const Place& spec, Value /*stored*/) {
  check_access_modes(spec["accessModes"]);
  if (count_alternatives(
          spec,
          "hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte cephfs iscsi "
          "cinder "
          "fc flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk scaleIO local "
          "storageos csi",
          "may not specify more than 1 volume type") == 0)
    spec.required("must specify a volume type");
  if (spec["local"].is_set() && !spec["nodeAffinity"].is_set())
    spec["nodeAffinity"].required("Local volume requires node affinity");
}

void nfs_rules(const Place& nfs, Value /*stored*/) {
  if (!nfs["path"].text().starts_with('/')) nfs["path"].invalid("must be an absolute path");
}

void csi_rules(const Place& csi, Value /*stored*/) {
  const Place driver = csi["driver"];
  if (driver.text().size() > 63) driver.fault("Too long", "may not be more than 63 bytes");
  if (!driver.empty()) driver.check(check_dns_subdomain, lower_case(driver.text()));
  if (const Place secret = csi["nodePublishSecretRef"]; secret.is_set())
    secret["name"].empty() ? secret["name"].required() : expect_dns_subdomain(secret["name"]);
}

void storage_class_rules(const Place& storage, Value /*stored*/) {
  const Place provisioner = storage["provisioner"];
  if (!provisioner.empty()) provisioner.check(check_qualified_name, lower_case(provisioner.text()));
  // Order does not count, and an empty term is a duplicate from the start.
  using TopologyTerm = std::set<std::pair<std::string_view, std::string_view>>;
  std::set<TopologyTerm> terms = {TopologyTerm()};
  for (const Place& term : storage["allowedTopologies"].items()) {
    const Place expressions = term["matchLabelExpressions"];
    TopologyTerm labels;
    for (const Value expression : expressions.value()) {
      labels.emplace(expression["key"].text(), "");
      for (const Value value : expression["values"]) labels.emplace(expression["key"].text(), value.text());
    }
    if (!terms.insert(std::move(labels)).second) expressions.holding({}).duplicate();
  }
}

// Of a ConfigMap or a Secret. Its values are never printed.
void check_data(const Place& object, std::string_view encoded_field, std::string_view plain_field) {
  constexpr size_t kMostBytes = 1048576;
  const bool is_secret = encoded_field == "data";
  const Members plain(object.value()[plain_field]);
  size_t bytes = 0;
  for (const Place& each : object[encoded_field].entries()) {
    expect_config_key(each, each.key());
    if (!plain.find(each.key())) {
      bytes += from_base64(each.text()).value_or("").size();
    } else if (!is_secret) {
      each.invalid(in_quotes(each.key()), "duplicate of key present in data");
    }
  }
  for (const Place& each : object.field("data", object.value()[plain_field]).entries()) {
    expect_config_key(each, each.key());
    bytes += each.text().size();
  }
  if (bytes > kMostBytes) object["data"].fault("Too long", "may not be more than 1048576 bytes");
}

void secret_rules(const Place& secret, Value /*stored*/) {
  check_data(secret, "data", "stringData");
  const Members encoded(secret.value()["data"]);
  const Members plain(secret.value()["stringData"]);
  const auto has = [&](std::string_view key) { return encoded.find(key) || plain.find(key); };
  const std::string_view type = secret["type"].text();
  for (const auto& [of, key] : std::to_array<std::pair<std::string_view, std::string_view>>(
           {{"kubernetes.io/tls", "tls.crt"},
            {"kubernetes.io/tls", "tls.key"},
            {"kubernetes.io/dockercfg", ".dockercfg"},
            {"kubernetes.io/dockerconfigjson", ".dockerconfigjson"},
            {"kubernetes.io/ssh-auth", "ssh-privatekey"}})) {
    if (type != of) continue;
    const Place entry = secret["data"].entry(key, {});
    if (!has(key)) {
      entry.required();
    } else if (key.starts_with(".docker") &&
               !is_json_object(plain.find(key) ? std::string(plain[key].text())
                                               : from_base64(encoded[key].text()).value_or("{}"))) {
      // The API server's own words quote a character of it.
      entry.invalid(R"("<secret contents redacted>")", "must be a JSON object");
    }
  }
  if (type == "kubernetes.io/basic-auth" && !has("username") && !has("password"))
    secret["data"].entry("username", {}).required();
  constexpr std::string_view kAccount = "kubernetes.io/service-account.name";
  if (const Place notes = secret["metadata"]["annotations"];
      type == "kubernetes.io/service-account-token" && notes[kAccount].empty())
    notes.entry(kAccount, {}).required();
}

}  // namespace

std::span<const TypeRule> storage_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"core.v1.CSIPersistentVolumeSource", csi_rules},
      {"core.v1.CSIVolumeSource", csi_rules},
      {"core.v1.ConfigMap",
       [](const Place& map, Value /*stored*/) { check_data(map, "binaryData", "data"); }},
      {"core.v1.NFSVolumeSource", nfs_rules},
      {"core.v1.PersistentVolumeClaimSpec", claim_rules},
      {"core.v1.PersistentVolumeClaimTemplate", claim_template_rules},
      {"core.v1.PersistentVolumeSpec", persistent_volume_rules},
      {"core.v1.Secret", secret_rules},
      {"storage.v1.StorageClass", storage_class_rules},
  });
  return kRules;
}

}  // namespace berth::admission
