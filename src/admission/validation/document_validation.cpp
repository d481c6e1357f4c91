#include "admission/validation/document_validation.h"

#include "admission/validation/custom_resource.h"
#include "admission/validation/object_validation.h"
#include "admission/validation/syntax.h"
#include "admission/validation/type_rules.h"
#include "admission/validation/update_rules.h"
#include "admission/validation/validation.h"
#include "admission/validation/value_rules.h"
#include "api/other_object.h"
#include "api/text_rules.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

class DocumentValidator {
 public:
  explicit DocumentValidator(const DocumentRequest& request)
      : request_(request),
        object_(request.object),
        kind_(kind_name(object_)),
        name_(shown_key(object_).name),
        built_in_(find_built_in(request.api_version, kind_)) {}

  DocumentVerdict run() {
    verdict_.refusal = check_version();
    if (!verdict_.refusal) verdict_.refusal = check_decoding();
    if (!verdict_.refusal) verdict_.refusal = check_values();
    if (!verdict_.refusal && built_in_ != nullptr && is_workload(object_.kind))
      verdict_.refusal = check_made();
    verdict_.depends_on_release = asked_of_release_;
    return std::move(verdict_);
  }

 private:
  void leave_unjudged(std::string reason) {
    verdict_.not_judged.push_back(
        {fmt::format("{}/{}", kind_, shown_key(object_).text()), std::move(reason)});
  }

  Refusal undecodable(std::string_view reason) const {
    const std::string_view version = request_.api_version.substr(request_.api_version.find('/') + 1);
    return {Refusal::Cause::Invalid, fmt::format("{} in version {} cannot be handled as a {}: {}", kind_,
                                                 in_quotes(version), kind_, reason)};
  }

  Inspection inspect() const { return {request_.features, asked_of_release_}; }

  Refusal no_matches(std::string explanation) const {
    return {Refusal::Cause::Invalid,
            fmt::format("no matches for kind {} in version {}", in_quotes(kind_),
                        in_quotes(request_.api_version)),
            {std::move(explanation)}};
  }

  // Only a release that is known, and is in the tables, can be sure not to serve a version.
  std::optional<Refusal> check_version() {
    if (built_in_ != nullptr && built_in_->schema.releases == ReleaseSpan()) return std::nullopt;
    asked_of_release_ = true;
    const ClusterRelease& release = request_.features.release();
    if (release.is_assumed() || release.is_older_than_known() || !request_.definition.is_null() ||
        service_of(request_.api_version, kind_, release.followed()) != ApiService::NotServed)
      return std::nullopt;
    std::string explanation = fmt::format("Kubernetes {} does not serve that version", release.number.text());
    for (const BuiltInKind& each : built_in_kinds()) {
      if (each.name == kind_ && each.api_version.ends_with("v1") &&
          each.schema.releases.includes(release.followed()))
        return no_matches(fmt::format("{}; it serves {}", explanation, each.api_version));
    }
    return no_matches(std::move(explanation));
  }

  // Returns false if the definition does not serve the version.
  bool find_custom_schema() {
    const Value versions = request_.definition["spec"]["versions"];
    for (const Value version : versions) {
      if (version["name"].text() != request_.api_version.substr(request_.api_version.find('/') + 1)) continue;
      custom_version_ = version;
      custom_schema_ = version["schema"]["openAPIV3Schema"];
      return version["served"].text() != "false";
    }
    return versions.begin() == versions.end();
  }

  std::optional<Refusal> check_decoding() {
    if (built_in_ == nullptr && !find_custom_schema())
      return no_matches("its CustomResourceDefinition does not serve that version");
    Inspection types = inspect();
    UnknownFields unknown;
    const Place given = types.root(request_.given);
    if (built_in_ != nullptr) {
      check_structure(given, built_in_->schema, unknown);
    } else {
      check_structure(given["metadata"], metadata_schema(), unknown);
    }
    if (built_in_ == nullptr && is_workload(object_.kind)) {  // a DeploymentConfig, or a version that is gone
      Place pod = given;
      for (const std::string_view key : template_path(object_.kind)) pod = pod[key];
      check_structure(pod, *find_built_in("v1", "PodTemplate")->schema.member("template"), unknown);
    }
    if (custom_schema_.is_map()) find_unknown_fields(given, custom_schema_, unknown);
    if (request_.field_validation != FieldValidation::Ignore) verdict_.warnings = std::move(unknown.warnings);
    if (!types.faults().empty()) return undecodable(join(types.faults(), ", "));
    if (built_in_ != nullptr && !unknown.paths.empty() && given.features().release().is_newer_than_known()) {
      leave_unjudged(fmt::format("berth does not know whether Kubernetes {} has the field {}",
                                 request_.features.release().number.text(), unknown.paths.front()));
      return std::nullopt;
    }
    if (request_.field_validation != FieldValidation::Strict || unknown.paths.empty()) return std::nullopt;
    for (std::string& path : unknown.paths) path = "unknown field " + in_quotes(path);
    Refusal refusal = undecodable("strict decoding error: " + join(unknown.paths, ", "));
    refusal.explanation = {
        "correct or remove the field; with --validate=warn, kubectl and berth only warn of it"};
    return refusal;
  }

  void check_own_name(const Place& metadata) const {
    const bool is_generated = metadata["name"].empty();
    const Place name = metadata[is_generated ? "generateName" : "name"];
    if (name.empty()) return metadata["name"].required("name or generateName is required");
    const std::string text = is_generated ? as_name_prefix(name.text()) : std::string(name.text());
    if (is_workload(object_.kind) || object_.kind == Kind::Pod) {
      // The typed rules take such a name for a prefix.
      if (text.ends_with('-'))
        name.check(object_.kind == Kind::StatefulSet ? check_dns_label : check_dns_subdomain, text);
    } else if (built_in_ != nullptr && is_listed(kind_, "Namespace Service")) {
      const bool is_strict = kind_ == "Service" && !name.has(Feature::RelaxedServiceNameValidation);
      name.check(is_strict ? check_dns_1035_label : check_dns_label, text);
    } else if (built_in_ != nullptr
                   ? is_listed(
                         kind_,
                         "Role ClusterRole RoleBinding ClusterRoleBinding PodDisruptionBudget APIService "
                         "CertificateSigningRequest ClusterTrustBundle CSIDriver Event IPAddress "
                         "LeaseCandidate")
                   : !custom_schema_.is_map()) {
      expect_path_segment(name);
    } else {
      name.check(check_dns_subdomain, text);
    }
  }

  std::vector<std::string> faults_in(Value tree, Value stored) const {
    Inspection inspection = inspect();
    const Place root = inspection.root(tree);
    const Place metadata = root["metadata"];
    check_own_name(metadata);
    if (!object_.meta.ns.empty() && !metadata["namespace"].empty()) expect_dns_label(metadata["namespace"]);
    if (!is_workload(object_.kind) && object_.kind != Kind::Pod) expect_labels(metadata["labels"]);
    expect_annotations(metadata["annotations"]);
    for (const Value each : metadata.value()["finalizers"])
      expect_qualified_name(metadata.field("finalizers", each));
    if (built_in_ != nullptr) check_types(root, built_in_->schema, stored);
    return inspection.faults();
  }

  std::vector<std::string> faults_of_fields() const {
    std::vector<std::string> faults = faults_in(request_.merged, request_.stored);
    if (faults.empty() || request_.stored.is_null()) return faults;
    // The API server puts up with a fault that the stored object has already. If that one is not whole, a
    // fault may come of what it lacks, and so counts only if the manifest has it too.
    const std::vector<std::string> others =
        faults_in(request_.stored_is_whole ? request_.stored : request_.given, request_.stored);
    std::erase_if(faults, [&](const std::string& each) {
      if (!request_.stored_is_whole &&
          (each.starts_with("spec.strategy") || each.starts_with("spec.updateStrategy")))
        return false;  // a snapshot has those whole
      return (std::ranges::count(others, each) > 0) == request_.stored_is_whole;
    });
    return faults;
  }

  std::vector<std::string> faults_by_definition() {
    const auto verdict_on = [&](Value tree) {
      return check_custom_resource({custom_version_, tree, request_.stored, request_.stored_is_whole});
    };
    CustomVerdict verdict = verdict_on(request_.merged);
    for (const auto& [sort, part] : verdict.unjudged)
      leave_unjudged(fmt::format("its CustomResourceDefinition was checked without {}", part));
    // As above, a fault may come of what the stored object lacks.
    if (!verdict.faults.empty() && !request_.stored.is_null() && !request_.stored_is_whole) {
      const std::vector<std::string> own = verdict_on(request_.given).faults;
      std::erase_if(verdict.faults,
                    [&](const std::string& each) { return std::ranges::count(own, each) == 0; });
    }
    return std::move(verdict.faults);
  }

  std::optional<Refusal> check_values() {
    Faults faults;
    for (std::string& each : faults_of_fields()) faults.add(std::move(each));
    if (custom_schema_.is_map()) {
      for (std::string& each : faults_by_definition()) faults.add(std::move(each));
    }
    if (object_.kind == Kind::Pod && !request_.stored.is_null())
      check_mutable_pod_fields(faults, static_cast<const Pod&>(object_));
    if (built_in_ != nullptr && !request_.stored.is_null() && !check_changes(faults, request_, *built_in_))
      leave_unjudged(
          "a Pod cannot change, and the cluster's input lacks fields that the manifest gives this one");
    if (faults.empty()) return std::nullopt;
    // Admission will not get to the typed rules, and the API server lists all faults at once.
    if (is_workload(object_.kind)) {
      check_workload(faults, static_cast<const WorkloadResource&>(object_));
    } else if (object_.kind == Kind::Pod) {
      const Pod& pod = static_cast<const Pod&>(object_);
      check_labels(faults, "metadata.labels", *pod.meta.labels);
      check_resources(faults, "spec", *pod.spec, {});
      check_pod_spec(faults, "spec", *pod.spec, {});
    } else {
      check_new_object(faults, object_);
    }
    return faults.as_invalid(kind_, group_of(request_.api_version), name_.view());
  }

  std::optional<Refusal> check_made() const {
    Inspection inspection = inspect();
    const Kind made = check_what_is_made(inspection.root(request_.merged), object_.kind);
    if (inspection.faults().empty()) return std::nullopt;
    if (auto refusal = validate_workload(static_cast<const WorkloadResource&>(object_), nullptr))
      return refusal;
    Faults faults;
    for (const std::string& each : inspection.faults()) faults.add(each);
    faults.explain(fmt::format("the API server takes the {}, but no {} that its controller makes", kind_,
                               info(made).name));
    return faults.as_invalid(made, name_.str() + "-");
  }

  const DocumentRequest& request_;
  const Object& object_;
  const std::string_view kind_;
  const Symbol name_;
  const BuiltInKind* const built_in_;
  Value custom_version_;
  Value custom_schema_;
  mutable bool asked_of_release_ = false;
  DocumentVerdict verdict_;
};

}  // namespace

DocumentVerdict validate_document(const DocumentRequest& request) { return DocumentValidator(request).run(); }

}  // namespace berth::admission
