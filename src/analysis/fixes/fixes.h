// The least changes that get a workload's pods admitted and placed. Each is proved by trying it.
// For the cluster's thread.
#pragma once

#include "admission/refusal.h"
#include "admission/settings.h"
#include "analysis/fixes/patch.h"
#include "api/policy/limit_range.h"
#include "api/policy/quota.h"
#include "cluster/cluster.h"
#include "simulation/pod_start.h"

namespace berth::analysis {

struct Fix {
  std::string summary;  // "raise the memory limit of container cache to 250Mi"
  // What to patch: the workload, or a quota. With no patch, what the first step is about.
  Kind kind;
  ObjectKey target;
  std::vector<PatchOperation> patch;
  Manifest patched;                    // the target with the patch applied
  std::vector<std::string> commands;   // for the steps of the summary that are no patch
  bool takes_dedicated_nodes = false;  // such as those with GPUs, and so it comes last

  // Also of a custom resource, whose kind is Other and whose patched is one of its pod sets.
  std::string_view target_kind() const;
};

enum class Fixes : uint8_t { Search, Skip };

// What went wrong, which says what is worth changing.
struct ApplyFailure {
  std::optional<Refusal> refusal;
  std::string pending_message;
  int32_t replicas = 1;
  int32_t spare_members = INT32_MAX;  // of its gang
  bool has_old_pods = false;
  // The rules that it met.
  std::vector<LimitRangeItem> limits;
  std::shared_ptr<const Quota> quota;  // the one that refused it
  std::vector<StartFailure> start_failures;
  int32_t dead_nodes = 0;  // that hold its rollout up

  // Null if no pod failed to start for that cause.
  const StartFailure* start_failure(StartFailure::Cause cause) const {
    const auto found = std::ranges::find(start_failures, cause, &StartFailure::cause);
    return found != start_failures.end() ? &*found : nullptr;
  }
};

// With the rules of the namespace as the cluster now has them.
ApplyFailure failure_in(const Cluster& cluster, const Symbol& ns, std::optional<Refusal> refusal);

// Whether all is well if this is applied in place of the object of its kind and name.
using Proof = FunctionRef<bool(const Manifest& changed)>;

// A measure of a search's time that is the same in every run. The unit is placing one ordinary pod.
class FixBudget {
 public:
  explicit FixBudget(int64_t most) : most_(most) {}

  // Returns whether there was enough left. A step is paid for before it is taken, where its cost is known.
  bool spend(int64_t work) { return (spent_ += work) <= most_; }
  void exhaust() { spent_ = most_ + 1; }
  int64_t spent() const { return spent_; }
  bool is_exhausted() const { return spent_ > most_; }
  bool is_half_spent() const { return spent_ > most_ / 2; }

 private:
  int64_t most_;
  int64_t spent_ = 0;
};

// Alternatives, changes to the pod first. An amount is the nearest to the original that passes: one step (1m,
// 1Mi or one replica) nearer fails. The manifest must have its document. If the budget
// is exhausted afterwards, the result is not the smallest and must be dropped.
std::vector<Fix> smallest_fixes(const Cluster& cluster, const Manifest& manifest, const ApplyFailure& failure,
                                FixBudget& budget, Proof passes);

// For a workload or Pod that admission alone refuses: the changes to it after which nothing refuses it, or
// only what may pass. The cluster is only read. The manifest is from manifest_of(kind, copy_document(tree),
// ns). There are none if the search would take long.
std::vector<Fix> admission_fixes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Manifest& manifest, const Refusal& refusal);

}  // namespace berth::analysis
