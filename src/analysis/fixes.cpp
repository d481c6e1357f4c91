#include "analysis/fixes.h"

#include "admission/chain.h"
#include "admission/revision.h"
#include "analysis/knob.h"
#include "base/format.h"
#include "base/text.h"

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

enum class Search : uint8_t { EachAlone, ElseTogether };

// What is proved is the patched document, so the patch cannot differ from what passed.
void add_fixes(std::vector<Fix>& fixes, const Manifest& manifest, const Knobs& knobs, Search search,
               Proof passes) {
  const Object& object = *manifest.object;
  const auto test = [&](const Setting& setting) {
    const Result<Patched> patched = apply_edits(manifest.document, edits_of(knobs, setting));
    if (!patched || patched->patch.empty()) return false;
    const Result<Manifest> changed = manifest_of(object.kind, patched->document, object.meta.ns);
    return changed && passes(*changed);
  };
  std::vector<Setting> settings = turn_each(knobs, test);
  if (settings.empty() && search == Search::ElseTogether) {
    if (std::optional<Setting> setting = turn_together(knobs, test)) settings.push_back(std::move(*setting));
  }
  for (const Setting& setting : settings) {
    fixes.push_back({join(sentences_of(knobs, setting), ", and "), object.kind, object.meta.key(),
                     apply_edits(manifest.document, edits_of(knobs, setting))->patch});
  }
}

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

void add_quota_fix(std::vector<Fix>& fixes, const Trouble& trouble, Proof passes) {
  const Quota& quota = *trouble.quota;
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
  const std::optional<Setting> setting = turn_together(knobs, [&](const Setting& tried) {
    auto changed = std::make_shared<Quota>(quota);
    changed->used = {};
    changed->hard = raised(tried);
    fill_in(changed->hard, quota.hard);
    return passes({changed});
  });
  if (!setting) return;
  Fix fix{fmt::format("in {} {}, raise {}", info(quota.kind).name, quota.meta.name,
                      join(sentences_of(knobs, *setting), ", and ")),
          quota.kind, quota.meta.key()};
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
                                Proof passes) {
  const Kind kind = manifest.object->kind;
  const Path spec = Path(template_path(kind).begin(), template_path(kind).end()) / "spec";
  Knobs of_pod = resource_knobs(manifest, spec, trouble);
  std::ranges::move(placement_knobs(cluster, manifest, spec, trouble), std::back_inserter(of_pod));
  std::vector<Fix> fixes;
  add_fixes(fixes, manifest, of_pod, Search::ElseTogether, passes);
  if (kind != Kind::Pod)
    add_fixes(fixes, manifest, rollout_knobs(*as<Workload>(manifest.object), trouble), Search::EachAlone,
              passes);
  if (trouble.quota) add_quota_fix(fixes, trouble, passes);
  return fixes;
}

std::vector<Fix> admission_fixes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Manifest& manifest, const Refusal& refusal) {
  Trouble trouble = trouble_in(cluster, manifest.object->meta.ns, refusal);
  trouble.quota = nullptr;
  return smallest_fixes(cluster, manifest, trouble,
                        [&](const Manifest& changed) { return is_admissible(cluster, settings, changed); });
}

}  // namespace berth
