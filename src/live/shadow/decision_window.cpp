#include "live/shadow/decision_window.h"

#include "live/change.h"

namespace berth::live {

DecisionWindow::DecisionWindow(const ObservedCluster& observed, Duration lag, const WaitingPod* first)
    : observed_(observed),
      waiting_(*observed.bound_by(observed.ahead().front())),
      first_(first != nullptr ? *first : waiting_),
      node_(as<Pod>(observed.ahead().front().object)->node_name),
      lag_(lag),
      bound_at_(observed.ahead().front().at),
      start_(std::max(first_.since, bound_at_ - kLongestBinding) - lag) {
  gather_nodes(&first_ == &waiting_);
}

void DecisionWindow::gather_nodes(bool knows_own_node) {
  const std::deque<NodeHistoryEntry>& history = observed_.node_history();
  auto change = std::ranges::lower_bound(history, start_, {}, &NodeHistoryEntry::at);
  // A scheduler that chose a new node had seen all that came before it on the same watch.
  const auto own = std::ranges::find(change, history.end(), node_, &NodeHistoryEntry::name);
  if (knows_own_node && own != history.end() && !own->before) change = own + 1;
  for (; change != history.end(); ++change) {
    std::vector<NodePtr>& versions = changed_nodes_[change->name];
    if (versions.empty()) versions.push_back(change->before);
    versions.push_back(change->after);
  }

  const NodeTable& nodes = observed_.cluster().nodes();
  for (const Observation& seen : observed_.ahead()) {
    if (seen.at > bound_at_ + lag_) break;
    if (seen.kind != Kind::Node) continue;
    const NodePtr after = as<Node>(seen.object);
    if (!changed_nodes_.contains(seen.key.name)) {
      const NodeId id = nodes.find(seen.key.name);
      if (id != kNoNode && after && is_alike_to_filters(nodes[id], *after)) continue;
      changed_nodes_[seen.key.name].push_back(id == kNoNode ? nullptr : nodes.object(id));
    }
    changed_nodes_[seen.key.name].push_back(after);
  }
}

bool DecisionWindow::is_watched() const {
  const bool may_predate_list = first_.listed && bound_at_ - first_.since < kLongestBinding &&
                                (binds_slowly(*first_.pod) || observed_.has_first_backlog());
  // An interruption in its middle only delayed what it holds.
  return !may_predate_list && !observed_.has_lost(Kind::Node, start_) &&
         !observed_.was_interrupted(start_, start_ + lag_) &&
         !observed_.was_interrupted(bound_at_, bound_at_ + lag_);
}

bool DecisionWindow::is_quiet() const {
  const std::deque<PodHistoryEntry>& changes = observed_.pod_history();
  const std::deque<PodHistoryEntry>& bindings = observed_.latest_bindings();
  return changed_nodes_.empty() && observed_.waiting().size() == 1 &&
         (changes.empty() || changes.back().at < start_) &&
         (bindings.empty() || bindings.back().order < first_.order) &&
         std::ranges::none_of(all_kinds(), [this](const KindInfo& each) {
           return each.kind != Kind::Pod && each.kind != Kind::Node && has_changed(each.kind);
         });
}

bool DecisionWindow::has_changed(Kind kind) const {
  if (observed_.may_have_changed(kind, start_)) return true;
  for (const Observation& seen : observed_.ahead()) {
    if (seen.at > bound_at_ + lag_) break;
    if (seen.kind == kind) return true;
  }
  return false;
}

std::vector<NodePtr> DecisionWindow::versions(const Symbol& node) const {
  std::vector<NodePtr> found;
  const NodeTable& nodes = observed_.cluster().nodes();
  if (const auto* changed = lookup(changed_nodes_, node)) {
    found = *changed;
    std::erase(found, nullptr);
  } else if (const NodeId id = nodes.find(node); id != kNoNode) {
    found.push_back(nodes.object(id));
  }
  return found;
}

bool DecisionWindow::keeps_labels(const Symbol& node) const {
  const auto* changed = lookup(changed_nodes_, node);
  if (changed == nullptr) return observed_.cluster().nodes().find(node) != kNoNode;
  return std::ranges::all_of(*changed, [changed](const NodePtr& each) {
    return each && each->meta.labels == changed->front()->meta.labels;
  });
}

Presence DecisionWindow::presence(const PodInfo& other) const {
  const PodStamp* stamp = observed_.stamp(other.meta().key());
  if (stamp == nullptr) return Presence::Certain;
  // Another profile may be another process, or lack the rule.
  if (stamp->by_binding && other.spec().scheduler_name == pod().spec->scheduler_name)
    return stamp->order > first_.order ? Presence::BoundEarlier : Presence::Certain;
  return stamp->at >= start_ ? Presence::Possible : Presence::Certain;
}

std::vector<PodSighting> DecisionWindow::sightings(const PodTerm& term) const {
  std::vector<PodSighting> found;
  if (!term.selector) return found;
  const Cluster& cluster = observed_.cluster();
  cluster.pods().for_each_candidate(term.fixed_namespaces(), *term.selector, [&](const PodInfo& other) {
    if (term.matches(other.meta(), cluster.objects()))
      found.push_back({other.pod.get(), other.pod->node_name, presence(other)});
  });
  const std::deque<PodHistoryEntry>& history = observed_.pod_history();
  for (auto change = history.rbegin(); change != history.rend() && change->at >= start_; ++change) {
    const Pod* before = change->before.get();
    if (before != nullptr && before->meta.uid != pod().meta.uid &&
        term.matches(before->meta, cluster.objects()))
      found.push_back({before, before->node_name, Presence::Possible});
  }
  add_waiting(term, found);
  return found;
}

// A waiting pod may have been assumed already: on the node that it gets next, or on any if that is not known
// or it may have lost one first.
void DecisionWindow::add_waiting(const PodTerm& term, std::vector<PodSighting>& found) const {
  Map<ObjectKey, PodSighting> open;
  for (const auto& [key, other] : observed_.waiting()) {
    if (&other == &waiting_ || !other.pod->spec->scheduling_gates.empty()) continue;
    if (!term.matches(other.pod->meta, observed_.cluster().objects())) continue;
    const bool is_plain = !may_have_lost_a_node(*other.pod) && !other.edited &&
                          other.pod->spec->scheduler_name == pod().spec->scheduler_name;
    if (is_plain) {
      open[key] = {other.pod.get(), {}, Presence::BoundLater};
    } else {
      found.push_back({other.pod.get(), {}, Presence::Possible});
    }
  }
  for (const Observation& seen : observed_.ahead()) {
    if (open.empty()) break;
    PodSighting* sighting = seen.kind == Kind::Pod ? lookup(open, seen.key) : nullptr;
    if (sighting == nullptr) continue;
    const auto* next = static_cast<const Pod*>(seen.object.get());
    if (observed_.bound_by(seen) != nullptr) {
      sighting->node = next->node_name;
    } else if (next == nullptr || next->meta.terminating || may_have_lost_a_node(*next) ||
               next->meta.uid != sighting->pod->meta.uid) {
      sighting->presence = Presence::Possible;
    } else {
      sighting->pod = next;
      continue;
    }
    found.push_back(*sighting);
    open.erase(seen.key);
  }
  // One that was refused, and that nothing holds up, would have been bound by now.
  for (const auto& [key, sighting] : open) {
    if (!is_marked_unschedulable(*sighting.pod)) found.push_back(sighting);
  }
}

}  // namespace berth::live
