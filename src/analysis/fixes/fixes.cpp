#include "analysis/fixes/fixes.h"

#include "admission/chain.h"
#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"
#include "base/text.h"
#include "workloads/revision.h"

namespace berth {
namespace {

std::vector<Edit> edits_of(const Knobs& knobs, const Setting& setting) {
  std::vector<Edit> edits;
  for (size_t i = 0; i < knobs.size(); ++i) {
    if (setting[i]) std::ranges::move(knobs[i].edits(*setting[i]), std::back_inserter(edits));
  }
  return edits;
}

std::vector<std::string> sentences_of(const Knobs& knobs, const Setting& setting) {
  std::vector<std::string> sentences;
  for (size_t i = 0; i < knobs.size(); ++i) {
    if (setting[i]) sentences.push_back(knobs[i].sentence(*setting[i]));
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
  return values_in(manifest) / kValuesInAUnit + bytes / kBytesInAUnit;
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

  void try_each(const Knobs& knobs) {
    for (const Setting& setting : turn_each(knobs, [&](const Setting& tried) { return test(knobs, tried); }))
      add(knobs, setting);
  }

  void try_together(const Knobs& knobs) {
    const std::optional<Setting> setting =
        turn_together(knobs, [&](const Setting& tried) { return test(knobs, tried); });
    if (setting) add(knobs, *setting);
  }

  std::vector<Fix>& fixes() { return fixes_; }

 private:
  Result<Manifest> read(const DocumentPtr& document) const {
    Result<Manifest> changed = manifest_of(manifest_.object->kind, document, manifest_.object->meta.ns);
    if (changed && manifest_.is_stored_pod()) changed->new_pod = nullptr;
    return changed;
  }

  bool test(const Knobs& knobs, const Setting& setting) const {
    if (!budget_.spend(reading_work_)) return false;
    const std::vector<Edit> edits = edits_of(knobs, setting);
    if (!budget_.spend(std::ssize(edits) + lookup_work(std::ssize(edits), values_in(manifest_))))
      return false;
    const Result<Patched> patched = apply_edits(manifest_.document, edits);
    if (!patched || patched->patch.empty()) return false;
    const Result<Manifest> changed = read(patched->document);
    return changed && passes_(*changed);
  }

  void add(const Knobs& knobs, const Setting& setting) {
    const Object& target = *manifest_.object;
    Patched patched = *apply_edits(manifest_.document, edits_of(knobs, setting));
    fixes_.push_back({join(sentences_of(knobs, setting), ", and "), target.kind, target.meta.key(),
                      std::move(patched.patch), *read(patched.document)});
  }

  const Manifest& manifest_;
  int64_t reading_work_ = reading_work(manifest_);
  FixBudget& budget_;
  Proof passes_;
  std::vector<Fix> fixes_;
};

// It starts at an amount that is enough for all replicas, whichever key was the first to run out.
Knob quota_knob(const Trouble& trouble, const Symbol& key, const Quantity& hard) {
  const Step step(key.view());
  double each = step.count(hard) + step.count(trouble.quota->used.get(key)) + 1;
  for (const QuotaShortfall& shortfall : trouble.refusal->shortfalls) {
    if (shortfall.resource == key) each += step.count(shortfall.requested);
  }
  const double enough = std::min(each * (2.0 * trouble.replicas + 1), 1e12);
  return {.origin = step.count(hard), .starts = {static_cast<int64_t>(enough)}, .sentence = [=](int64_t to) {
            return fmt::format("{} to {}", key, step.times(to).text());
          }};
}

void add_quota_fix(std::vector<Fix>& fixes, const Trouble& trouble, FixBudget& budget, Proof passes) {
  const Quota& quota = *trouble.quota;
  const int64_t size = std::ranges::distance(quota.hard);
  const int64_t work = size / 4 + lookup_work(size, size);
  if (!budget.spend(work)) return;
  Knobs knobs;
  std::vector<Symbol> keys;
  for (const auto& [key, hard] : quota.hard) {
    knobs.push_back(quota_knob(trouble, key, hard));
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
      knobs, [&](const Setting& tried) { return budget.spend(work) && passes(manifest_with(tried)); });
  if (!setting) return;
  Fix fix{fmt::format("in {} {}, raise {}", info(quota.kind).name, quota.meta.name,
                      join(sentences_of(knobs, *setting), ", and ")),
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
  const Revision revision(cluster, as<Workload>(manifest.object));
  const std::optional<NewPod> deployer = revision.deployer();
  return !is_final(admit_object(cluster, manifest.object).refusal) &&
         !is_final(admit_pod(cluster, settings, revision.pod(0)).refusal) &&
         !(deployer && is_final(admit_pod(cluster, settings, *deployer).refusal));
}

}  // namespace

Trouble trouble_in(const Cluster& cluster, const Symbol& ns, std::optional<Refusal> refusal) {
  Trouble trouble{std::move(refusal)};
  for (const auto& [key, range] : cluster.objects().all(Kind::LimitRange)) {
    if (key.ns == ns) std::ranges::copy(as<LimitRange>(range)->items, std::back_inserter(trouble.limits));
  }
  if (trouble.refusal && !trouble.refusal->shortfalls.empty()) {
    const QuotaShortfall& first = trouble.refusal->shortfalls.front();
    trouble.quota = as<Quota>(cluster.objects().find(first.kind, first.quota));
  }
  return trouble;
}

std::vector<Fix> smallest_fixes(const Cluster& cluster, const Manifest& manifest, const Trouble& trouble,
                                FixBudget& budget, Proof passes) {
  // Making the knobs looks each up in the manifest.
  if (!budget.spend(lookup_work(values_in(manifest), values_in(manifest)))) return {};
  const Kind kind = manifest.object->kind;
  const std::vector<std::string_view> to_template = template_path(kind);
  const Path spec = Path(to_template.begin(), to_template.end()) / "spec";
  Knobs knobs = resource_knobs(manifest, spec, trouble);
  std::ranges::move(placement_knobs(cluster, manifest, spec, trouble), std::back_inserter(knobs));
  const Knobs of_rollout =
      kind == Kind::Pod ? Knobs() : rollout_knobs(*as<Workload>(manifest.object), trouble);

  Patcher patcher(manifest, budget, passes);
  std::vector<Fix>& fixes = patcher.fixes();
  patcher.try_each(knobs);
  if (fixes.empty()) patcher.try_together(knobs);
  patcher.try_each(of_rollout);
  if (trouble.quota) add_quota_fix(fixes, trouble, budget, passes);
  if (fixes.empty() && !of_rollout.empty()) {
    std::ranges::copy(of_rollout, std::back_inserter(knobs));
    patcher.try_together(knobs);
  }
  return std::move(fixes);
}

std::vector<Fix> admission_fixes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Manifest& manifest, const Refusal& refusal) {
  Trouble trouble = trouble_in(cluster, manifest.object->meta.ns, refusal);
  trouble.quota = nullptr;
  // The API server waits for this, and so do other reviews.
  constexpr int64_t kMostWork = 100'000;
  FixBudget budget(kMostWork);
  std::vector<Fix> fixes = smallest_fixes(cluster, manifest, trouble, budget, [&](const Manifest& changed) {
    return is_admissible(cluster, settings, changed);
  });
  if (budget.is_exhausted()) fixes.clear();
  return fixes;
}

}  // namespace berth
