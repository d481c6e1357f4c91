#include "admission/enabled_plugins.h"

#include <algorithm>
#include <array>

#include "admission/faults.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

struct AdmissionPlugin {
  std::string_view name;
  std::string_view unplayed;  // empty if it is on by default, is played, or has no bearing on an apply
};

// All that any release of kube-apiserver has.
constexpr auto kAdmissionPlugins = std::to_array<AdmissionPlugin>({
    {"AlwaysAdmit"},
    {"AlwaysDeny", "it refuses every object"},
    {"AlwaysPullImages"},
    {"CertificateApproval"},
    {"CertificateSigning"},
    {"CertificateSubjectRestriction"},
    {"ClusterTrustBundleAttest"},
    {"DefaultIngressClass"},
    {"DefaultStorageClass"},
    {"DefaultTolerationSeconds"},
    {"DenyServiceExternalIPs", "it refuses a Service that gains externalIPs"},
    {"EventRateLimit"},
    {"ExtendedResourceToleration"},
    {"ImagePolicyWebhook", "its backend may refuse a pod for its images"},
    {"LimitPodHardAntiAffinityTopology",
     "it refuses a required anti-affinity over any key but kubernetes.io/hostname"},
    {"LimitRanger"},
    {"MutatingAdmissionPolicy"},
    {"MutatingAdmissionWebhook"},
    {"NamespaceAutoProvision", "it creates a namespace that is missing"},
    {"NamespaceExists"},
    {"NamespaceLifecycle"},
    {"NodeDeclaredFeatureValidator"},
    {"NodeRestriction"},
    {"OwnerReferencesPermissionEnforcement",
     "it may refuse an object for its ownerReferences, by the caller's rights"},
    {"PersistentVolumeClaimResize"},
    {"PersistentVolumeLabel"},
    {"PodNodeSelector", "its configuration file may add to the nodeSelector of pods, or refuse it"},
    {"PodResizeValidator"},
    {"PodSecurity"},
    {"PodTolerationRestriction", "it may add tolerations to pods, or refuse theirs"},
    {"PodTopologyLabels"},
    {"Priority"},
    {"ResourceQuota"},
    {"RuntimeClass"},
    {"ServiceAccount"},
    {"StorageObjectInUseProtection"},
    {"TaintNodesByCondition"},
    {"ValidatingAdmissionPolicy"},
    {"ValidatingAdmissionWebhook"},
});

}  // namespace

Result<> EnabledPlugins::add(std::string_view name) {
  std::vector<std::string_view> known;
  known.reserve(kAdmissionPlugins.size());
  for (const AdmissionPlugin& each : kAdmissionPlugins) known.push_back(each.name);
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) {
    return fail(
        fmt::format("Kubernetes has no admission plugin {}{}", in_quotes(name), did_you_mean(name, known)));
  }
  if (!has(name)) names_.push_back(*found);
  return {};
}

bool EnabledPlugins::has(std::string_view name) const { return std::ranges::count(names_, name) > 0; }

std::vector<NotJudged> EnabledPlugins::not_judged() const {
  std::vector<NotJudged> unplayed;
  for (const AdmissionPlugin& each : kAdmissionPlugins) {
    if (has(each.name) && !each.unplayed.empty())
      unplayed.push_back({fmt::format("AdmissionPlugin/{}", each.name),
                          fmt::format("{}, and berth does not play that", each.unplayed)});
  }
  return unplayed;
}

}  // namespace berth::admission
