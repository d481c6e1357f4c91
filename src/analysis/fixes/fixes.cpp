#include "analysis/fixes/fixes.h"

#include "admission/chain.h"
#include "admission/policies/review.h"
#include "analysis/fixes/fix_parameter.h"
#include "api/other_object.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/apply/apply_target.h"
#include "simulation/apply_simulation.h"
#include "simulation/operators/expansion.h"
#include "workloads/revision.h"

namespace berth::analysis {
namespace {

std::vector<Edit> edits_of(const FixParameters& parameters, const Setting& setting) {
  std::vector<Edit> edits;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (setting[i]) std::ranges::move(parameters[i].edits(*setting[i]), std::back_inserter(edits));
  }
  return edits;
}

std::vector<std::string> sentences_of(const FixParameters& parameters, const Setting& setting) {
  std::vector<std::string> sentences;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (setting[i]) sentences.push_back(parameters[i].sentence(*setting[i]));
  }
  return sentences;
}

int64_t values_in(const Manifest& manifest) { return manifest.document->root().slot()->extent; }

// Of copying, decoding and admitting it.
int64_t reading_work(const Manifest& manifest) {
  constexpr int64_t kValuesInAUnit = 6;
  constexpr int64_t kBytesInAUnit = 4096;
  int64_t bytes = 0;
  for (const Value::Slot& slot : std::span(manifest.document->root().slot(), values_in(manifest)))
    bytes += std::ssize(slot.key) + std::ssize(slot.text);
  const int64_t sets = manifest.expansion ? std::ssize(manifest.expansion->sets) : 1;
  return (values_in(manifest) / kValuesInAUnit + bytes / kBytesInAUnit) * sets;
}

// Of looking so many things up, each in a list of that length.
int64_t lookup_work(int64_t count, int64_t length) {
  constexpr int64_t kStepsInAUnit = 1000;
  return count * length / kStepsInAUnit;
}

// What is proved is the patched document, so the patch cannot differ from what passed.
class Patcher {
 public:
  Patcher(const Manifest& manifest, FixBudget& budget, Proof passes)
      : manifest_(manifest), budget_(budget), passes_(passes) {}

  void try_each(const FixParameters& parameters) {
    for (const Setting& setting :
         turn_each(parameters, [&](const Setting& tried) { return test(parameters, tried); }))
      add(parameters, setting);
  }

  void try_together(const FixParameters& parameters) {
    const std::optional<Setting> setting =
        turn_together(parameters, [&](const Setting& tried) { return test(parameters, tried); });
    if (setting) add(parameters, *setting);
  }

  std::vector<Fix>& fixes() { return fixes_; }

 private:
  // A pod set is fixed in its resource.
  const Manifest& target() const { return manifest_.expansion ? manifest_.expansion->given : manifest_; }

  Result<Manifest> changed_to(const DocumentPtr& document) const {
    return manifest_.expansion ? with_resource_document(manifest_, document)
                               : with_document(manifest_, document);
  }

  bool test(const FixParameters& parameters, const Setting& setting) const {
    if (!budget_.spend(reading_work_)) return false;
    const std::vector<Edit> edits = edits_of(parameters, setting);
    if (!budget_.spend(std::ssize(edits) + lookup_work(std::ssize(edits), values_in(manifest_))))
      return false;
    const Result<Patched> patched = apply_edits(target().document, edits);
    if (!patched || patched->patch.empty()) return false;
    const Result<Manifest> changed = changed_to(patched->document);
    return changed && passes_(*changed);
  }

  void add(const FixParameters& parameters, const Setting& setting) {
    const Object& object = *target().object;
    Patched patched = *apply_edits(target().document, edits_of(parameters, setting));
    fixes_.push_back({join(sentences_of(parameters, setting), ", and "), object.kind, shown_key(object),
                      std::move(patched.patch), *changed_to(patched.document)});
  }

  const Manifest& manifest_;
  int64_t reading_work_ = reading_work(manifest_);
  FixBudget& budget_;
  Proof passes_;
  std::vector<Fix> fixes_;
};

// It starts at an amount that is enough for all replicas, whichever key was the first to run out.
FixParameter quota_parameter(const ApplyFailure& failure, const Symbol& key, const Quantity& hard) {
  const Step step(key.view());
  double each = step.count(hard) + step.count(failure.quota->used.get(key)) + 1;
  for (const QuotaShortfall& shortfall : failure.refusal->shortfalls) {
    if (shortfall.resource == key) each += step.count(shortfall.requested);
  }
  const double enough = std::min(each * (2.0 * failure.replicas + 1), 1e12);
  return {.origin = step.count(hard), .starts = {static_cast<int64_t>(enough)}, .sentence = [=](int64_t to) {
            return fmt::format("{} to {}", key, step.times(to).text());
          }};
}

void add_quota_fix(std::vector<Fix>& fixes, const ApplyFailure& failure, FixBudget& budget, Proof passes) {
  const Quota& quota = *failure.quota;
  const int64_t size = std::ranges::distance(quota.hard);
  const int64_t work = size / 4 + lookup_work(size, size);
  if (!budget.spend(work)) return;
  FixParameters parameters;
  std::vector<Symbol> keys;
  for (const auto& [key, hard] : quota.hard) {
    parameters.push_back(quota_parameter(failure, key, hard));
    keys.push_back(key);
  }
  const auto raised = [&](const Setting& setting) {
    ResourceList amounts;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (setting[i]) amounts[keys[i]] = Step(keys[i].view()).times(*setting[i]);
    }
    return amounts;
  };
  const auto manifest_with = [&](const Setting& setting) {
    auto changed = std::make_shared<Quota>(quota);
    changed->used = {};
    changed->hard = raised(setting);
    fill_in(changed->hard, quota.hard);
    return Manifest{changed};
  };
  const std::optional<Setting> setting = turn_together(
      parameters, [&](const Setting& tried) { return budget.spend(work) && passes(manifest_with(tried)); });
  if (!setting) return;
  Fix fix{fmt::format("in {} {}, raise {}", info(quota.kind).name, quota.meta.name,
                      join(sentences_of(parameters, *setting), ", and ")),
          quota.kind,
          quota.meta.key(),
          {},
          manifest_with(*setting)};
  const Path hard = quota.kind == Kind::ResourceQuota ? Path{"spec", "hard"} : Path{"spec", "quota", "hard"};
  for (const auto& [key, amount] : raised(*setting))
    fix.patch.push_back({"replace", json_pointer(hard / key.view()), json_string(amount.text())});
  fixes.push_back(std::move(fix));
}

bool is_admissible(const Cluster& cluster, const AdmissionSettings& settings, const Manifest& manifest) {
  const auto is_final = [](const std::optional<Refusal>& refusal) { return refusal && !refusal->may_pass(); };
  if (manifest.new_pod) return !is_final(admit_pod(cluster, settings, *manifest.new_pod).refusal);
  AdmissionRequest request = creation_of(*manifest.object);
  request.document = manifest.document;
  if (!manifest.expansion && review_object(cluster, settings, request).refusal) return false;
  const Revision revision(cluster, as<WorkloadResource>(manifest.object));
  const std::optional<NewPod> deployer = revision.deployer();
  return !(manifest.expansion ? manifest.refusal != nullptr
                              : is_final(admit_object(cluster, manifest.object).refusal)) &&
         !is_final(admit_pod(cluster, settings, revision.pod(0)).refusal) &&
         !(deployer && is_final(admit_pod(cluster, settings, *deployer).refusal));
}

FixParameters pod_parameters(const Cluster& cluster, const Manifest& manifest, const ApplyFailure& failure) {
  const std::vector<std::string_view> to_template = template_path(manifest.object->kind);
  const Path spec = Path(to_template.begin(), to_template.end()) / "spec";
  FixParameters parameters = resource_parameters(manifest, spec, failure);
  std::ranges::move(placement_parameters(cluster, manifest, spec, failure), std::back_inserter(parameters));
  // Other amounts or rules could at most send such a pod to a better node by chance.
  if (!failure.start_failures.empty()) {
    for (FixParameter& parameter : parameters) parameter.probes.clear();
  }
  std::ranges::move(start_parameters(cluster, manifest, spec, failure), std::back_inserter(parameters));
  return parameters;
}

}  // namespace

std::string_view Fix::target_kind() const {
  return kind == Kind::Other ? kind_name(*patched.object) : info(kind).name;
}

ApplyFailure failure_in(const Cluster& cluster, const Symbol& ns, std::optional<Refusal> refusal) {
  ApplyFailure failure{std::move(refusal)};
  for (const auto& [key, range] : cluster.objects().all(Kind::LimitRange)) {
    if (key.ns == ns) std::ranges::copy(as<LimitRange>(range)->items, std::back_inserter(failure.limits));
  }
  if (failure.refusal && !failure.refusal->shortfalls.empty()) {
    const QuotaShortfall& first = failure.refusal->shortfalls.front();
    failure.quota = as<Quota>(cluster.objects().find(first.kind, first.quota));
  }
  return failure;
}

std::vector<Fix> smallest_fixes(const Cluster& cluster, const Manifest& manifest, const ApplyFailure& failure,
                                FixBudget& budget, Proof passes) {
  // Making the parameters looks each up in the manifest.
  if (!budget.spend(lookup_work(values_in(manifest), values_in(manifest)))) return {};
  FixParameters parameters;
  FixParameters of_rollout;
  if (manifest.expansion) {
    parameters = pod_set_parameters(manifest, [&](const Manifest& set) {
      return budget.spend(reading_work(set)) ? pod_parameters(cluster, set, failure) : FixParameters();
    });
    of_rollout = pod_set_parameters(manifest, [&](const Manifest& set) {
      ApplyFailure of_set = failure;
      of_set.replicas = as<WorkloadResource>(set.object)->replicas.value_or(0);
      return rollout_parameters(*as<WorkloadResource>(set.object), of_set);
    });
  } else {
    parameters = pod_parameters(cluster, manifest, failure);
    if (manifest.object->kind != Kind::Pod)
      of_rollout = rollout_parameters(*as<WorkloadResource>(manifest.object), failure);
  }

  Patcher patcher(manifest, budget, passes);
  std::vector<Fix>& fixes = patcher.fixes();
  patcher.try_each(parameters);
  if (fixes.empty()) patcher.try_together(parameters);
  patcher.try_each(of_rollout);
  if (failure.quota) add_quota_fix(fixes, failure, budget, passes);
  if (fixes.empty() && !of_rollout.empty()) {
    std::ranges::copy(of_rollout, std::back_inserter(parameters));
    patcher.try_together(parameters);
  }
  return std::move(fixes);
}

std::vector<Fix> admission_fixes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Manifest& manifest, const Refusal& refusal) {
  ApplyFailure failure = failure_in(cluster, manifest.object->meta.ns, refusal);
  failure.quota = nullptr;
  // The API server waits for this, and so do other reviews.
  constexpr int64_t kMostWork = 100'000;
  FixBudget budget(kMostWork);
  std::vector<Fix> fixes = smallest_fixes(cluster, manifest, failure, budget, [&](const Manifest& changed) {
    const int64_t before = policy_work(cluster);
    const bool passes = is_admissible(cluster, settings, changed);
    return budget.spend(policy_work(cluster) - before) && passes;
  });
  if (budget.is_exhausted()) fixes.clear();
  return fixes;
}

}  // namespace berth::analysis
