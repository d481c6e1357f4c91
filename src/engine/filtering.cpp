#include "engine/filtering.h"

#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/gangs/gang_filters.h"

namespace berth::engine {
namespace {

constexpr ReasonCode kLeftOut{"LeftOut", "node(s) didn't satisfy plugin(s) [{}]",
                              ReasonCode::Preemption::Useless, kWakeOnNodes};
constexpr ReasonCode kLeftOutUnlisted{
    .name = kLeftOut.name, .message = kLeftOut.message, .wake = kLeftOut.wake, .is_unlisted = true};
// It comes after every filter, and so hides none of their reasons.
constexpr ReasonCode kUnknownField{"UnknownField",
                                   "node(s) may not suit the pod's field {}, which berth does not know",
                                   ReasonCode::Preemption::Useless, kWakeOnNodes};
// In place of a plugin's.
constexpr std::string_view kPodSpecName = "PodSpec";
// There is one for each node, so it must not grow with the pod.
constexpr size_t kLongestDetail = 2000;

}  // namespace

Miss miss_of(std::span<const ExplainedReason> reasons) {
  Miss sum;
  for (const ExplainedReason& each : reasons) sum.add(Miss::of(each.reason, each.detail));
  return sum;
}

Filtering::Filtering(const Cluster& cluster, const Profile& profile) : cluster_(cluster) {
  filters_.push_back({std::string(kGangsName), gang_topology_filter(cluster, &confined_to_)});
  for (const Profile::FilterEntry& entry : profile.filters)
    filters_.push_back({entry.name, entry.make(cluster)});
  filters_.push_back({std::string(kGangsName), gang_hold_filter(cluster)});
}

Rejection Filtering::start(const PodInfo& pod) {
  pod_ = &pod;
  steps_to_fit_ = pod.pod->spec.weight() / 4;
  refusal_ = {};
  active_.clear();
  narrowing_.clear();
  const bool has_volumes = !pod.spec().volumes.empty();
  for (Entry& entry : filters_) {
    if (entry.is_about_volumes && !has_volumes) continue;
    Prefilter result = entry.filter->prefilter(pod);
    if (result.rejection) {
      if (!refusal_.fits() && result.rejection->code->effect != ReasonCode::Effect::Wait) continue;
      refusal_ = {entry.name, {std::move(*result.rejection)}};
      refuser_ = entry.filter.get();
      continue;
    }
    if (result.applies) active_.push_back(&entry);
    if (result.only == nullptr) continue;
    if (narrowing_.empty()) only_ = cluster_.nodes().present();
    only_ &= *result.only;
    narrowing_.push_back(entry.name);
  }
  find_nominees();
  return refusal_;
}

void Filtering::find_nominees() {
  if (cluster_.nominations().empty() && nominees_.empty()) return;
  // Both versions only rise, so their sum changes if either does.
  const std::pair state(cluster_.nodes().version() + cluster_.nominations_version(), pod_->pod->priority());
  const bool is_nominee = cluster_.nominations().contains(pod_->meta().key());
  if (!is_nominee && nominees_for_ == state) return;
  nominees_for_ = is_nominee ? std::nullopt : std::optional(state);
  nominees_.clear();
  nominated_nodes_.clear(cluster_.nodes().capacity());
  for (const auto& [key, nomination] : cluster_.nominations()) {
    const bool is_self = key.name == pod_->meta().name && key.ns == pod_->meta().ns;
    if (is_self || nomination.pod.pod->priority() < pod_->pod->priority()) continue;
    const NodeId node = cluster_.nodes().find(nomination.node);
    if (node == kNoNode) continue;
    nominees_[node].push_back(&nomination.pod);
    nominated_nodes_.insert(node);
  }
}

void Filtering::add_nominees(NodeId node, Overlay& overlay) const {
  if (const auto* nominees = lookup(nominees_, node)) {
    for (const PodInfo* nominee : *nominees) overlay.add(*nominee);
  }
}

// kube-scheduler's list also names the plugin that failed the pod's nominated node.
Reason Filtering::narrowed_reason() {
  std::vector<std::string> plugins = narrowing_;
  if (const NodeId node = cluster_.nodes().find(pod_->pod->status.nominated_node); node != kNoNode) {
    Overlay none;
    const Rejection rejection = fits(node, none);
    if (!rejection.fits() && std::ranges::find(plugins, rejection.plugin) == plugins.end())
      plugins.emplace_back(rejection.plugin);
  }
  std::ranges::sort(plugins);
  const bool is_listed = cluster_.features().has(Feature::MessageCountsLeftOutNodes);
  return {is_listed ? &kLeftOut : &kLeftOutUnlisted, Symbol(join(plugins, " "))};
}

void Filtering::filter_with_nominees() {
  crowded_.assign_common(nominated_nodes_, verdicts_.feasible());
  for (const NodeId node : crowded_) {
    Overlay none;
    const Rejection rejection = fits(node, none);
    verdicts_.start_plugin(rejection.plugin);
    verdicts_.reject(node, rejection.reasons);
  }
}

Verdicts& Filtering::filter(Verdicts::Keep keep) {
  verdicts_.start(cluster_.nodes().present(), keep);
  if (!narrowing_.empty()) {
    verdicts_.start_plugin(narrowing_.front());
    verdicts_.reject_all_but(only_, verdicts_.wants_reasons() ? narrowed_reason() : Reason{&kLeftOut});
  }
  // The order shows only in reasons and errors. Most nominated nodes are full, so it is quicker to ask last.
  const bool nominees_first =
      !nominees_.empty() &&
      (verdicts_.wants_reasons() ||
       std::ranges::any_of(active_, [](const Entry* entry) { return entry->filter->may_err(); }));
  if (nominees_first) filter_with_nominees();
  for (Entry* entry : active_) {
    verdicts_.start_plugin(entry->name);
    entry->filter->filter(verdicts_);
  }
  if (!nominees_first && !nominees_.empty()) filter_with_nominees();
  if (const Symbol& field = pod_->spec().unknown_field; !field.empty()) {
    verdicts_.start_plugin(kPodSpecName);
    verdicts_.reject(cluster_.nodes().present(), {&kUnknownField, field});
  }
  return verdicts_;
}

Rejection Filtering::first_failure(NodeId node, const Overlay& overlay) {
  cluster_.work().spend(steps_to_fit_);
  for (Entry* entry : active_) {
    if (Reasons reasons = entry->filter->fits(node, overlay); !reasons.empty())
      return {entry->name, std::move(reasons)};
  }
  if (const Symbol& field = pod_->spec().unknown_field; !field.empty())
    return {kPodSpecName, {{&kUnknownField, field}}};
  return {};
}

// The pod must fit with the nominees, which may come, and without them, which its affinity must not lean on.
Rejection Filtering::fits(NodeId node, Overlay& overlay) {
  if (const auto* nominees = lookup(nominees_, node)) {
    for (const PodInfo* nominee : *nominees) overlay.add(*nominee);
    Rejection rejection = first_failure(node, overlay);
    for (const PodInfo* nominee : *nominees) overlay.remove(*nominee);
    if (!rejection.fits()) return rejection;
  }
  return first_failure(node, overlay);
}

bool Filtering::node_allows(const PodInfo& pod, NodeId node) {
  return std::ranges::all_of(filters_, [&](const Entry& entry) {
    if (entry.filter->reach() != Filter::Reach::NodeObject) return true;
    const Prefilter result = entry.filter->prefilter(pod);
    return !result.rejection && (!result.applies || entry.filter->fits(node, {}).empty());
  });
}

std::vector<ExplainedReason> Filtering::explain(NodeId node) {
  std::vector<ExplainedReason> found;
  for (const Reason& reason : refusal_.reasons) {
    found.push_back({std::string(refusal_.plugin), reason,
                     refuser_ != nullptr ? refuser_->rejection_detail() : Detail()});
  }
  const Overlay none;
  Overlay crowded;
  add_nominees(node, crowded);
  for (Entry* entry : active_) {
    const Overlay& overlay = !crowded.empty() && !entry->filter->fits(node, crowded).empty() ? crowded : none;
    for (const Reason& reason : entry->filter->fits(node, overlay)) {
      Detail detail = entry->filter->detail(node, overlay, reason);
      if (detail.text.size() > kLongestDetail) detail.text = detail.text.substr(0, kLongestDetail) + "...";
      if (!overlay.empty())
        detail.text +=
            fmt::format(", counting {} nominated for it", counted(std::ssize(overlay.changes()), "pod"));
      found.push_back({entry->name, reason, std::move(detail)});
    }
  }
  if (const Symbol& field = pod_->spec().unknown_field; found.empty() && !field.empty())
    found.push_back({std::string(kPodSpecName), {&kUnknownField, field}});
  return found;
}

std::vector<Miss> Filtering::misses(const NodeSet& nodes) {
  Miss of_all;
  for (const Reason& reason : refusal_.reasons) of_all.add(Miss::of(reason, refuser_->rejection_detail()));
  std::vector<Miss> all(cluster_.nodes().capacity(), of_all);
  for (Entry* entry : active_) {
    verdicts_.start(nodes, Verdicts::Keep::FeasibleOnly);
    verdicts_.start_plugin(entry->name);
    entry->filter->filter(verdicts_);
    NodeSet rejected = nodes;
    entry->filter->add_misses(rejected -= verdicts_.feasible(), all);
  }
  for (const auto& entry : nominees_) all[entry.first] = miss_of(explain(entry.first));
  if (pod_->spec().unknown_field.empty()) return all;
  for (const NodeId node : nodes) all[node] = miss_of(explain(node));
  return all;
}

Amounts Filtering::needs() const {
  Amounts needs;
  for (const Entry* entry : active_) entry->filter->add_needs(needs);
  return needs;
}

void Filtering::reserve(NodeId node, Placement& placement) {
  Overlay crowded;
  add_nominees(node, crowded);
  for (Entry* entry : active_) entry->filter->reserve(node, crowded, placement);
}

Postfilter Filtering::postfilter() {
  if (!refusal_.fits()) return refuser_ != nullptr ? refuser_->postfilter() : Postfilter();
  for (Entry* entry : active_) {
    if (Postfilter result = entry->filter->postfilter(); !result.remark.empty()) return result;
  }
  return {};
}

bool Filtering::awaits_release(NodeId node) {
  Overlay crowded;
  add_nominees(node, crowded);
  return refusal_.fits() && std::ranges::any_of(active_, [&](Entry* entry) {
           return entry->filter->awaits_release(node, crowded);
         });
}

bool Filtering::add_grounds(std::string_view plugin, std::vector<NodeCountsPtr>& counts) const {
  const auto entry = std::ranges::find_if(active_, [&](const Entry* each) { return each->name == plugin; });
  return entry != active_.end() && (*entry)->filter->add_grounds(counts);
}

bool Filtering::must_keep_budgets(NodeId node) {
  Overlay crowded;
  add_nominees(node, crowded);
  return std::ranges::any_of(active_, [&](Entry* entry) {
    const Reasons reasons = entry->filter->fits(node, crowded);
    return !reasons.empty() && reasons.front().code->preemption == ReasonCode::Preemption::WithinBudgets;
  });
}

}  // namespace berth::engine
