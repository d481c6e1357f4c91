// What admission needs to know that is not an object of the cluster.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "admission/enabled_plugins.h"
#include "admission/external_admission.h"
#include "api/features.h"
#include "api/policy/openshift.h"
#include "base/document.h"
#include "base/error.h"

namespace berth::admission {

struct Injections;

struct OpenShiftVersion {
  int64_t major_number = 4;
  int64_t minor_number = 0;

  auto operator<=>(const OpenShiftVersion&) const = default;
};

struct AdmissionSettings {
  // The same as the cluster's.
  Features features;
  // From --admission-config. Without them, the cluster's ClusterResourceOverride object counts.
  std::optional<OverridePercents> override_percents;
  Labels default_node_selector;
  OpenShiftVersion openshift;
  EnabledPlugins plugins;
  // The subjects that the user has looked at, and knows not to matter.
  std::set<std::string> trusted;

  // Kinds that were forbidden, or are known to be missing from the input. A pod that names an object of such
  // a kind is not refused for the lack of it: caveats_of() says that it was not judged.
  std::vector<Kind> unread;
  // Whether the cluster's input holds any ServiceAccount. If not, a missing one is a refusal only in a
  // namespace whose account "default" is known.
  bool lists_service_accounts = false;
  // False for a snapshot that lacks what only an apply reads, such as a Service's type.
  bool has_apply_fields = true;
  // Whether the namespaces were listed from a live cluster, so that a missing one does not exist.
  bool knows_all_namespaces = false;
  // False for a snapshot that lacks what only policies read: all of a Namespace's annotations, and paramRef.
  bool has_namespace_annotations = true;
  bool has_param_refs = true;
  // The parameters of which the cluster has all, by parameters_key().
  std::set<std::string> known_parameters;
  // Either may be null.
  std::shared_ptr<ExternalAdmission> external;
  std::shared_ptr<const Injections> injections;

  bool trusts(const NotJudged& item) const { return trusted.contains(item.subject); }
  bool is_unread(Kind kind) const { return std::ranges::find(unread, kind) != unread.end(); }
};

// From the tree of --admission-config, null if there is none, and the value of --openshift-version.
// Errors have a line but no file.
Result<AdmissionSettings> read_admission_settings(Value config, std::string_view version);

// "k=v,k2=v2". Nothing if it is malformed.
std::optional<Labels> parse_node_selector(std::string_view text);

}  // namespace berth::admission
