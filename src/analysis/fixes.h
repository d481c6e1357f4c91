// The least changes that get a workload's pods admitted and placed. Each is proved by trying it.
// For the cluster's thread.
#pragma once

#include "admission/refusal.h"
#include "admission/settings.h"
#include "analysis/patch.h"
#include "api/limit_range.h"
#include "api/quota.h"
#include "cluster/cluster.h"

namespace berth {

struct Fix {
  std::string summary;  // "raise the memory limit of container cache to 250Mi"
  // What to patch: the workload, or a quota.
  Kind kind;
  ObjectKey target;
  std::vector<PatchOperation> patch;
  Manifest patched;  // the target with the patch applied
};

// What went wrong, which says what is worth changing.
struct Trouble {
  std::optional<Refusal> refusal;
  std::string pending_message;
  int32_t replicas = 1;
  bool has_old_pods = false;
  // The rules that it met.
  std::vector<LimitRangeItem> limits;
  std::shared_ptr<const Quota> quota;  // the one that refused it
};

// With the rules of the namespace as the cluster now has them.
Trouble trouble_in(const Cluster& cluster, const Symbol& ns, std::optional<Refusal> refusal);

// Whether all is well if this is applied in place of the object of its kind and name.
using Proof = FunctionRef<bool(const Manifest& changed)>;

// Alternatives, changes to the pod first. An amount is the nearest to the original that passes: one step (1m,
// 1Mi or one replica) nearer fails. The manifest must have its document.
std::vector<Fix> smallest_fixes(const Cluster& cluster, const Manifest& manifest, const Trouble& trouble,
                                Proof passes);

// For a workload or Pod that admission alone refuses: the changes to it after which nothing refuses it, or
// only what may pass. The cluster is only read. The manifest is from manifest_of(kind, copy_document(tree),
// ns).
std::vector<Fix> admission_fixes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Manifest& manifest, const Refusal& refusal);

}  // namespace berth
