#include "admission/validation/update_rules.h"

#include "admission/validation/type_rules.h"
#include "admission/validation/validation.h"
#include "admission/validation/value_rules.h"
#include "base/format.h"
#include "base/members.h"
#include "base/text.h"

namespace berth::admission {
namespace {

// Compares two values as the API server does once both have their defaults.
class Comparison {
 public:
  // If the old one is not whole, only what both have is compared. Fields that are free have spaces between
  // them, each as "Type.field".
  Comparison(const Features& features, bool is_whole, bool is_pod, std::string_view free = {})
      : features_(features), is_whole_(is_whole), is_pod_(is_pod), free_(free) {}

  // The path of the first difference below the two, such as ".ports[0].name".
  std::optional<std::string> difference(Value now, Value old, const Schema& schema) const {
    if ((now.is_null() && old.is_null()) || (old.is_null() && !is_whole_)) return std::nullopt;
    if (schema.object != nullptr) return of_objects(now, old, schema);
    if (schema.type == Schema::Type::List) return of_lists(now, old, *schema.items);
    if (schema.type == Schema::Type::Map) return of_maps(now, old, *schema.items, {});
    if (schema.type == Schema::Type::Quantity) {
      const auto amount = [](Value of) { return quantity_in(of).value_or(Quantity()).rounded_to_millis(); };
      return unless(std::is_eq(amount(now) <=> amount(old)));
    }
    if (now.is_null() || old.is_null()) return unless(is_zero(now) && is_zero(old));
    return unless(same_value(now, old) || (whole_number(now) && whole_number(now) == whole_number(old)));
  }

 private:
  static std::optional<std::string> unless(bool same) {
    return same ? std::nullopt : std::optional<std::string>("");
  }
  static bool is_zero(Value value) {
    return value.text().empty() ||
           (value.kind() != Value::Kind::String && is_listed(value.text(), "0 false"));
  }

  bool drops_restart_policy() const { return !features_.has(Feature::ContainerRestartRules); }
  static bool has_restart_policy(Value containers) {
    bool found = false;
    for (const Value each : containers) found = found || !each["restartPolicy"].is_null();
    return found;
  }

  // Fields whose zero value is not the same as none.
  static bool is_pointer(std::string_view type, std::string_view field) {
    return type.ends_with("SecurityContext") ||
           is_listed(
               field,
               "optional automountServiceAccountToken shareProcessNamespace hostUsers setHostnameAsFQDN mode "
               "defaultMode terminationGracePeriodSeconds activeDeadlineSeconds tolerationSeconds "
               "storageClassName backoffLimitPerIndex completions enableServiceLinks attachRequired");
  }

  std::string_view default_in(Value object, const ObjectType& type, std::string_view field) const {
    if (field == "imagePullPolicy") {
      const std::string_view image = object["image"].text();
      const std::string_view name = image.substr(0, image.find('@'));
      const bool has_tag = name.substr(name.rfind('/') + 1).find(':') != std::string_view::npos;
      return name.ends_with(":latest") || (!has_tag && name == image) ? "Always" : "IfNotPresent";
    }
    if (field == "serviceAccountName") return object["serviceAccount"].text();
    if (field == "enableServiceLinks" && is_pod_) return "true";
    return default_of(type, field);
  }

  std::optional<std::string> of_objects(Value now, Value old, const Schema& schema) const {
    const ObjectType& type = *schema.object;
    const std::string_view type_name = type.name.substr(type.name.rfind('.') + 1);
    for (const auto& [name, part] : type.fields) {
      const Value a = now[name];
      const Value b = old[name];
      if ((a.is_null() && b.is_null()) || (b.is_null() && !is_whole_) || name == "serviceAccount" ||
          is_listed(fmt::format("{}.{}", type_name, name), free_))
        continue;
      if (drops_restart_policy() && type_name == "Container" && name == "restartPolicy" && b.is_null() &&
          a.text() != "Always")
        continue;
      std::optional<std::string> found;
      const bool is_scalar =
          part.object == nullptr && part.items == nullptr && part.type != Schema::Type::Quantity;
      const bool has_zero = !is_pointer(type_name, name);
      const auto is_unset = [&](Value value) { return value.is_null() || (has_zero && is_zero(value)); };
      if (is_scalar && is_unset(a) != is_unset(b)) {
        found = unless(default_in(is_unset(a) ? now : old, type, name) == (is_unset(a) ? b : a).text() &&
                       (has_zero || !(is_unset(a) ? b : a).text().empty()));
      } else if (is_pod_ && name == "requests" && type_name == "ResourceRequirements") {
        found = of_maps(a, b, *part.items, now["limits"]);
      } else if (name == "containers" && drops_restart_policy() && !has_restart_policy(b)) {
        // The API server dropped it from them before, and will again.
        const std::string free = fmt::format("{} Container.restartPolicy", free_);
        found = Comparison(features_, is_whole_, is_pod_, free).difference(a, b, part);
      } else {
        found = difference(a, b, part);
      }
      if (found) return fmt::format(".{}{}", name, *found);
    }
    return std::nullopt;
  }

  std::optional<std::string> of_lists(Value now, Value old, const Schema& items) const {
    auto a = now.begin();
    auto b = old.begin();
    std::optional<std::string> first;
    for (size_t index = 0; a != now.end() && b != old.end(); ++a, ++b, ++index) {
      if (first || (!is_whole_ && (*a)["name"].text() != (*b)["name"].text())) continue;
      if (const auto found = difference(*a, *b, items)) first = fmt::format("[{}]{}", index, *found);
    }
    return a == now.end() && b == old.end() ? first : unless(!is_whole_);
  }

  // defaults stand in for entries that the new one lacks.
  std::optional<std::string> of_maps(Value now, Value old, const Schema& items, Value defaults) const {
    const Members a(now);
    const Members b(old);
    const Members fallback(defaults);
    for (const Value each : b) {
      const std::optional<Value> other = a.find(each.key()) ? a.find(each.key()) : fallback.find(each.key());
      if (!other || difference(*other, each, items)) return fmt::format("[{}]", each.key());
    }
    for (const Value each : a) {
      if (is_whole_ && !b.find(each.key())) return fmt::format("[{}]", each.key());
    }
    return std::nullopt;
  }

  const Features& features_;
  bool is_whole_;
  bool is_pod_;
  std::string_view free_;
};

struct ImmutableField {
  std::string_view kind;
  std::string_view path;
  std::string_view forbidden;  // the API server's words, unless they are "field is immutable"
};

constexpr auto kImmutableFields = std::to_array<ImmutableField>({
    {"CSIDriver", "spec.attachRequired", ""},
    {"ClusterRoleBinding", "roleRef", "cannot change roleRef"},
    {"CustomResourceDefinition", "spec.scope", ""},
    {"DaemonSet", "spec.selector", ""},
    {"Deployment", "spec.selector", ""},
    {"EndpointSlice", "addressType", ""},
    {"IngressClass", "spec.controller", ""},
    {"Job", "spec.backoffLimitPerIndex", ""},
    {"Job", "spec.completionMode", ""},
    {"Job", "spec.managedBy", ""},
    {"Job", "spec.podFailurePolicy", ""},
    {"Job", "spec.selector", ""},
    {"Job", "spec.successPolicy", ""},
    {"PersistentVolume", "spec.volumeMode", ""},
    {"PersistentVolume", "spec.hostPath", "spec.persistentvolumesource is immutable after creation"},
    {"PersistentVolume", "spec.local", "spec.persistentvolumesource is immutable after creation"},
    {"PersistentVolume", "spec.nfs", "spec.persistentvolumesource is immutable after creation"},
    {"PersistentVolume", "spec.csi.driver", "spec.persistentvolumesource is immutable after creation"},
    {"PersistentVolume", "spec.csi.volumeHandle", "spec.persistentvolumesource is immutable after creation"},
    {"PersistentVolume", "spec.csi.volumeAttributes",
     "spec.persistentvolumesource is immutable after creation"},
    {"PriorityClass", "preemptionPolicy", ""},
    {"ReplicaSet", "spec.selector", ""},
    {"RoleBinding", "roleRef", "cannot change roleRef"},
    {"RuntimeClass", "handler", ""},
    {"Secret", "type", ""},
    {"StorageClass", "parameters", "updates to parameters are forbidden."},
    {"StorageClass", "reclaimPolicy", "updates to reclaimPolicy are forbidden."},
    {"StorageClass", "volumeBindingMode", ""},
    {"VolumeAttributesClass", "driverName", "updates to driverName are forbidden."},
    {"VolumeAttributesClass", "parameters", "updates to parameters are forbidden."},
});

class UpdateRules {
 public:
  UpdateRules(Faults& faults, const DocumentRequest& request, const BuiltInKind& kind)
      : faults_(faults),
        kind_(kind),
        now_(request.merged),
        old_(request.stored),
        is_whole_(request.stored_is_whole),
        features_(request.features) {}

  bool check() {
    for (const ImmutableField& each : kImmutableFields) {
      if (each.kind == kind_.name && change_at(each.path)) refuse(each.path, each.forbidden);
    }
    if (kind_.name == "StatefulSet") check_stateful_set();
    if (kind_.name == "Job") check_job();
    if (kind_.name == "PersistentVolumeClaim") check_claim();
    if (kind_.name == "Service") check_service();
    if (kind_.name == "ResourceQuota") check_quota();
    if (kind_.name == "PersistentVolume" && !old_["spec"]["nodeAffinity"].is_null() &&
        change_at("spec.nodeAffinity"))
      refuse("spec.nodeAffinity");
    if (old_["immutable"].is_true()) check_frozen();
    return kind_.name != "Pod" || check_pod();
  }

 private:
  static Value value_at(Value tree, std::string_view path) {
    for (const std::string_view key : split(path, '.')) tree = tree[key];
    return tree;
  }

  // The path of the first change at or below path.
  std::optional<std::string> change_at(std::string_view path, std::string_view free = {}) const {
    const Schema* parent = nullptr;
    const Schema* schema = &kind_.schema;
    std::string_view field;
    for (const std::string_view key : split(path, '.')) {
      if (schema == nullptr) return std::nullopt;
      parent = std::exchange(schema, schema->member(field = key));
    }
    if (schema == nullptr || parent == nullptr) return std::nullopt;
    const Value now = value_at(now_, path);
    const Value old = value_at(old_, path);
    const std::string_view fallback = default_of(*parent->object, field);
    if (!fallback.empty() && (now.text().empty() || old.text().empty()) &&
        fallback == (now.text().empty() ? old : now).text())
      return std::nullopt;
    const auto found =
        Comparison(features_, is_whole_, kind_.name == "Pod", free).difference(now, old, *schema);
    return found ? std::optional(fmt::format("{}{}", path, *found)) : std::nullopt;
  }

  void refuse(std::string_view path, std::string_view forbidden = {}) {
    if (!forbidden.empty()) return faults_.add(fmt::format("{}: Forbidden: {}", path, forbidden));
    faults_.invalid(path, shown_value(value_at(now_, path)), "field is immutable");
  }

  void explain(const std::string& path) { faults_.explain(fmt::format("it changes {}", path)); }

  void check_stateful_set() {
    if (!is_whole_) return;  // the typed rule has all that a snapshot keeps
    if (change_at(
            "spec",
            "StatefulSetSpec.replicas StatefulSetSpec.ordinals StatefulSetSpec.template "
            "StatefulSetSpec.updateStrategy "
            "StatefulSetSpec.revisionHistoryLimit StatefulSetSpec.persistentVolumeClaimRetentionPolicy "
            "StatefulSetSpec.minReadySeconds PersistentVolumeClaim.apiVersion PersistentVolumeClaim.kind "
            "PersistentVolumeClaim.status ObjectMeta.creationTimestamp"))
      refuse_stateful_set_change(faults_);
  }

  void check_job() {
    const Value spec = now_["spec"];
    // An Indexed Job may be resized, if all its pods run at once.
    const bool is_indexed = spec["completionMode"].text() == "Indexed";
    const bool is_default = spec["completions"].is_null() && spec["parallelism"].is_null() &&
                            old_["spec"]["completions"].integer() == 1;
    if (!is_default && change_at("spec.completions")) {
      if (!is_indexed) {
        refuse("spec.completions");
      } else if (spec["completions"].integer() != spec["parallelism"].integer().value_or(1)) {
        faults_.invalid("spec.completions", shown_value(spec["completions"]),
                        "can only be modified in tandem with spec.parallelism");
      }
    }
    if (is_whole_ && change_at("spec.template", free_in_job_template())) refuse_job_template_change(faults_);
  }

  std::string free_in_job_template() const {
    const bool is_suspended = old_["spec"]["suspend"].is_true();
    const bool is_unstarted = is_suspended && old_["status"]["startTime"].is_null();
    const bool is_idle = is_suspended && old_["status"]["active"].integer().value_or(0) == 0;
    std::string free = "ObjectMeta.creationTimestamp";
    if (is_unstarted || (is_idle && features_.has(Feature::MutableSchedulingDirectivesForSuspendedJobs)))
      free +=
          " PodTemplateSpec.metadata PodSpec.nodeSelector PodSpec.tolerations PodSpec.schedulingGates "
          "Affinity.nodeAffinity";
    if (is_idle && features_.has(Feature::MutablePodResourcesForSuspendedJobs))
      free += " Container.resources";
    return free;
  }

  void check_claim() {
    const Value old = old_["spec"];
    std::string free = "PersistentVolumeClaimSpec.volumeAttributesClassName";
    for (const std::string_view field : {"volumeName", "storageClassName"}) {
      if (old[field].is_null()) free += fmt::format(" PersistentVolumeClaimSpec.{}", field);
    }
    // Each of these two is filled in from the other.
    if (now_["spec"]["dataSource"].is_null()) free += " PersistentVolumeClaimSpec.dataSource";
    if (!now_["spec"]["dataSource"].is_null() && old["dataSourceRef"].is_null() &&
        now_["spec"]["dataSourceRef"].is_null())
      free += " PersistentVolumeClaimSpec.dataSource";
    if (!is_whole_ || old_["status"]["phase"].text() == "Bound")
      free += " VolumeResourceRequirements.requests";
    if (const auto path = change_at("spec", free)) {
      refuse("spec",
             "spec is immutable after creation except resources.requests and volumeAttributesClassName for "
             "bound claims");
      explain(*path);
    }
  }

  void check_service() {
    const Value now = now_["spec"];
    const Value old = old_["spec"];
    if (now["type"].text() != "ExternalName" && !now["clusterIP"].text().empty() &&
        !old["clusterIP"].text().empty() && change_at("spec.clusterIP"))
      faults_.invalid("spec.clusterIPs[0]", "[" + shown_value(now["clusterIP"]) + "]",
                      "may not change once set");
    if (now["type"].text() == "LoadBalancer" && old["type"].text() == "LoadBalancer" &&
        change_at("spec.loadBalancerClass"))
      faults_.invalid("spec.loadBalancerClass", shown_value(now["loadBalancerClass"]),
                      "may not change once set");
  }

  void check_quota() {
    const auto scopes = [](Value quota) {
      Set<std::string_view> names;
      for (const Value each : quota["spec"]["scopes"]) names.insert(each.text());
      return names;
    };
    if ((is_whole_ || !scopes(old_).empty()) && scopes(now_) != scopes(old_)) refuse("spec.scopes");
  }

  // An immutable ConfigMap or Secret. Data that the stored one lacks was not read.
  void check_frozen() {
    for (const std::string_view field : {"immutable", "data", "binaryData"}) {
      if (!old_[field].is_null() && change_at(field))
        refuse(field, "field is immutable when `immutable` is set");
    }
  }

  void check_kept_tolerations() {
    const auto identity = [](Value each) {
      return fmt::format("{:?}{:?}{:?}{:?}", each["key"].text(), each["operator"].text(),
                         each["value"].text(), each["effect"].text());
    };
    Set<std::string> kept;
    for (const Value each : now_["spec"]["tolerations"]) kept.insert(identity(each));
    Set<std::string_view> resources;
    for (const Value container : now_["spec"]["containers"]) {
      for (const Value limit : container["resources"]["limits"]) resources.insert(limit.key());
    }
    for (const Value each : old_["spec"]["tolerations"]) {
      // Admission adds these again.
      const std::string_view key = each["key"].text();
      if (!key.starts_with("node.kubernetes.io/") && !resources.contains(key) &&
          !kept.contains(identity(each)))
        refuse("spec.tolerations", "existing toleration can not be modified except its tolerationSeconds");
    }
  }

  bool check_pod() {
    const Value now = now_["spec"];
    const Value old = old_["spec"];
    if (const std::optional<int64_t> before = old["activeDeadlineSeconds"].integer()) {
      const std::optional<int64_t> after = now["activeDeadlineSeconds"].integer();
      if (!after || *after > *before)
        faults_.invalid("spec.activeDeadlineSeconds", after ? std::to_string(*after) : "null",
                        after ? "must be less than or equal to previous value"
                              : "must not update from a positive integer to nil value");
    }
    if (is_whole_) check_kept_tolerations();
    Set<std::string_view> gates;
    for (const Value gate : old["schedulingGates"]) gates.insert(gate["name"].text());
    for (const Value gate : now["schedulingGates"]) {
      if (is_whole_ && !gates.contains(gate["name"].text()))
        refuse(
            "spec.schedulingGates",
            fmt::format("only deletion is allowed, but found new scheduling gate '{}'", gate["name"].text()));
    }
    std::string free =
        "Container.image PodSpec.activeDeadlineSeconds PodSpec.tolerations PodSpec.schedulingGates";
    if (!gates.empty()) free += " PodSpec.nodeSelector Affinity.nodeAffinity";
    if (old["terminationGracePeriodSeconds"].integer().value_or(0) < 0)
      free += " PodSpec.terminationGracePeriodSeconds";
    if (const auto path = change_at("spec", free)) {
      refuse("spec",
             "pod updates may not change fields other than "
             "`spec.containers[*].image`,`spec.initContainers[*].image`,"
             "`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),"
             "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)");
      explain(*path);
      faults_.explain("delete the Pod first, or give this one a new name");
      return true;
    }
    return is_whole_ ||
           !Comparison(features_, true, true, free).difference(now, old, *kind_.schema.member("spec"));
  }

  Faults& faults_;
  const BuiltInKind& kind_;
  Value now_;
  Value old_;
  bool is_whole_;
  const Features& features_;
};

}  // namespace

bool check_changes(Faults& faults, const DocumentRequest& request, const BuiltInKind& kind) {
  return UpdateRules(faults, request, kind).check();
}

}  // namespace berth::admission
