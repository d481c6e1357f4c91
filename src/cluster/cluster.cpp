#include "cluster/cluster.h"

#include <array>
#include <cassert>

#include "base/prefetch.h"

namespace berth::cluster {
namespace {

bool holds_alike_for_scores(const Demand& a, const Demand& b) {
  const auto is_alike = [&](const Symbol& name) {
    return amount_of(a.non_zero(), name) == amount_of(b.non_zero(), name);
  };
  return is_alike(resource::cpu()) && is_alike(resource::memory());
}

// Most updates of a running pod, and the binding of an assumed one, change nothing that is counted.
bool counted_alike(const PodInfo& a, const PodInfo& b) {
  return a.pod->spec == b.pod->spec && a.meta().labels == b.meta().labels && a.meta().uid == b.meta().uid &&
         a.meta().terminating == b.meta().terminating && a.demand->requested == b.demand->requested &&
         holds_alike_for_scores(*a.demand, *b.demand) && a.demand->host_ports == b.demand->host_ports &&
         a.volumes == b.volumes && a.devices == b.devices &&
         (a.spec().gang.empty() || a.meta().controller == b.meta().controller);
}

PodPtr with_topology_labels(const PodPtr& pod, const Node& node) {
  static const std::array kKeys = {Symbol(kZoneLabel), Symbol(kRegionLabel)};
  const Labels& given = *node.meta.labels;
  if (std::ranges::none_of(kKeys, [&given](const Symbol& key) { return given.contains(key); })) return pod;
  auto bound = std::make_shared<Pod>(*pod);
  bound->meta.labels = pod->meta.labels.edited([&given](Labels& labels) {
    for (const Symbol& key : kKeys) {
      if (const Symbol* value = given.find(key)) labels[key] = *value;
    }
  });
  return bound;
}

}  // namespace

class Cluster::Demands {
 public:
  // A pod is described for its decision, and then at once to be assumed.
  const std::shared_ptr<const Demand>& of(const Pod& pod, const Features& features) {
    if (last_.is_of(pod)) return last_.demand;
    prepare(pod, features);
    std::swap(last_, next_);
    return last_.demand;
  }

  void prepare(const Pod& pod, const Features& features) {
    if (next_.is_of(pod) || last_.is_of(pod)) return;
    Key key{pod.spec, pod.status.containers, pod.status.resize_infeasible};
    const auto make = [&] { return demand_of(pod, features); };
    const bool is_kept = repeats_.note(key.hash()) || cache_.find(key) != nullptr;
    next_.demand = is_kept ? cache_.get(key, make) : std::make_shared<Demand>(make());
    next_.key = std::move(key);
  }

 private:
  struct Key {
    Interned<PodSpec> spec;
    Interned<std::vector<ContainerStatus>> containers;
    bool resize_infeasible = false;

    uint64_t hash() const { return spec.hash() + 3 * containers.hash(); }
    size_t weight() const { return spec.weight() + containers.weight(); }
    bool operator==(const Key&) const = default;
  };

  struct Recent {
    Key key;
    std::shared_ptr<const Demand> demand;

    bool is_of(const Pod& pod) const {
      return key.spec == pod.spec && key.containers == pod.status.containers &&
             key.resize_infeasible == pod.status.resize_infeasible && demand;
    }
  };

  Cache<Key, Demand> cache_;
  Repeats<8192> repeats_;
  Recent last_;
  Recent next_;
};

// The cached value keeps the counts alive, so their address is not reused.
struct Cluster::DomainKey {
  uintptr_t counts;
  Symbol topology_key;

  bool operator==(const DomainKey&) const = default;
};

Cluster::Cluster()
    : demands_(std::make_unique<Demands>()),
      domain_counts_(std::make_unique<Cache<DomainKey, DomainCounts>>()) {}

Cluster::~Cluster() = default;

Cluster::Transaction::Transaction(Cluster& cluster) : cluster_(cluster), start_(cluster.undo_.size()) {
  ++cluster_.transactions_;
}

// The inverses are applied as new changes, so versions only rise and caches stay right.
Cluster::Transaction::~Transaction() {
  assert(cluster_.transactions_ > 0 && cluster_.undo_.size() >= start_);
  const int outer = std::exchange(cluster_.transactions_, 0) - 1;
  for (; !committed_ && cluster_.undo_.size() > start_; cluster_.undo_.pop_back()) cluster_.undo_.back()();
  if (outer == 0) cluster_.undo_.clear();
  cluster_.transactions_ = outer;
}

void Cluster::put(const ObjectPtr& object) {
  if (object->kind == Kind::Pod) return put_pod(as<Pod>(object));
  if (object->kind == Kind::Node) return replace_node(object->meta.name, as<Node>(object));
  replace_object(object->kind, object->meta.key(), object);
}

void Cluster::erase(Kind kind, const ObjectKey& key) {
  if (kind == Kind::Node) return replace_node(key.name, nullptr);
  if (kind != Kind::Pod) return replace_object(kind, key, nullptr);
  replace_nomination(key, std::nullopt);
  replace_pod(key, std::nullopt, {});
}

void Cluster::put_pod(const PodPtr& pod) {
  const ObjectKey key = pod->meta.key();
  if (const std::optional<Time>& when = pod->status.scheduled_time; when && !pod->node_name.empty())
    add_arrival(Arrivals::id_of(*pod), pod->node_name, *when);
  if (pod->is_finished()) return erase(Kind::Pod, key);
  if (!pod->node_name.empty()) {
    replace_nomination(key, std::nullopt);
    replace_pod(key, describe(pod), pod->node_name);
  } else if (const PodInfo* held = pods_.find(key);
             held != nullptr && (!held->assumed || held->meta().uid != pod->meta.uid)) {
    replace_pod(key, std::nullopt, {});
  }
}

void Cluster::assume(const Placement& placement) {
  const ObjectKey key = placement.pod->meta.key();
  PodInfo pod = describe(placement.pod);
  pod.assumed = true;
  if (features_.has(Feature::PodTopologyLabelsAdmission)) {
    if (const NodeId node = nodes_.find(placement.node); node != kNoNode)
      pod.pod = with_topology_labels(pod.pod, nodes_[node]);
  }
  if (!placement.volumes.empty()) pod.volumes = placement.volumes;
  if (!placement.devices.empty()) pod.devices = placement.devices;
  replace_nomination(key, std::nullopt);
  replace_pod(key, std::move(pod), placement.node);
  add_arrival(Arrivals::id_of(*placement.pod), placement.node, now());
}

void Cluster::set_features(const Features& features) {
  assert(!in_transaction());
  if (std::exchange(features_, features).has_same_rules(features)) return;
  demands_ = std::make_unique<Demands>();
  volumes_.count_attachments(features.has(Feature::AttachmentsCountAsVolumes));
  std::vector<PodInfo> changed;
  pods_.for_each([&](const PodInfo& placed) {
    if (const PodInfo now = describe(placed.pod); *now.demand != *placed.demand)
      changed.emplace_back(placed).demand = now.demand;
  });
  for (const PodInfo& pod : changed) replace_pod(pod.meta().key(), pod, Symbol(nodes_.name(pod.node)));
  for (auto& [key, nomination] : nominations_) nomination.pod = describe(nomination.pod.pod);
}

void Cluster::expect_pods(size_t more) {
  if (more <= pods_.size()) return;
  pods_.reserve(pods_.size() + more);
  arrivals_.reserve(more);
}

void Cluster::forget(const ObjectKey& pod) {
  const PodInfo* held = pods_.find(pod);
  if (held == nullptr || !held->assumed) return;
  const Symbol& node = nodes_.name(held->node);
  remove_arrival(Arrivals::id_of(*held->pod), node);
  replace_pod(ObjectKey(pod), std::nullopt, {});
}

void Cluster::count_write(const ObjectKey& claim, const Allocation& allocation, int sign) {
  assert(!in_transaction());
  devices_.count(claim, allocation, sign);
}

void Cluster::nominate(const PodPtr& pod, const Symbol& node) {
  replace_nomination(pod->meta.key(),
                     node.empty() ? std::nullopt : std::optional(Nomination{describe(pod), node}));
}

void Cluster::set_succeeded(const ObjectKey& key, const Pod* pod) {
  const bool counts =
      pod != nullptr && pod->status.phase == PodStatus::Phase::Succeeded && !pod->spec->gang.empty();
  if (counts) return replace_succeeded(key, GangIndex::Succeeded{pod->spec->gang, pod->meta.controller});
  if (!gangs_.empty() && gangs_.succeeded(key) != nullptr) replace_succeeded(key, std::nullopt);
}

void Cluster::replace_succeeded(const ObjectKey& key, const std::optional<GangIndex::Succeeded>& member) {
  if (in_transaction()) {
    const GangIndex::Succeeded* before = gangs_.succeeded(key);
    undo_.emplace_back([this, key, old = before != nullptr ? std::optional(*before) : std::nullopt] {
      replace_succeeded(key, old);
    });
  }
  gangs_.set_succeeded(key, member);
}

void Cluster::set_gang_hold(GangHoldPtr hold) {
  if (in_transaction()) undo_.emplace_back([this, before = gang_hold_] { gang_hold_ = before; });
  gang_hold_ = std::move(hold);
}

void Cluster::replace_node(const Symbol& name, const NodePtr& node) {
  if (!node && nodes_.find(name) == kNoNode) return;
  const NodeId id = nodes_.reserve(name);
  arrivals_.fit_capacity();
  const NodePtr before = nodes_.object(id);
  if (in_transaction()) undo_.emplace_back([this, name, before] { replace_node(name, before); });
  images_.replace(id, before.get(), node.get());
  const uint64_t version = nodes_.version();
  nodes_.set_object(id, node);
  if (!before || !node) volumes_.node_came_or_went(id);
  if (before && node && nodes_.version() == version && before->allocatable == node->allocatable) return;
  devices_.node_changed(id);
  usage_.set_allocatable(id, node ? node->allocatable : ResourceList());
}

void Cluster::replace_pod(const ObjectKey& key, std::optional<PodInfo> pod, const Symbol& node) {
  const PodInfo* before = pods_.find(key);
  if (in_transaction()) {
    undo_.emplace_back([this, key, old = before != nullptr ? std::optional(*before) : std::nullopt,
                        old_node = before != nullptr ? nodes_.name(before->node) : Symbol()] {
      replace_pod(key, old, old_node);
    });
  }
  if (before != nullptr && pod && nodes_.name(before->node) == node && counted_alike(*before, *pod)) {
    pod->node = before->node;
    if (before->pod->status.phase != pod->pod->status.phase) {
      arrivals_.count_starting(*before, -1);
      arrivals_.count_starting(*pod, 1);
    }
    if (before->pod->status.start_time != pod->pod->status.start_time) usage_.touch(before->node);
    return pods_.touch_up(std::move(*pod));
  }
  std::unique_ptr<PodInfo> removed;  // key and node may point into it
  if (before != nullptr) {
    removed = pods_.extract(key);
    count_in_indexes(*removed, -1);
    nodes_.remove_pod(*removed);
    usage_.remove_pod(*removed);
  }
  if (!pod) return;
  pod->node = nodes_.reserve(node);
  if (const auto& others = nodes_.pods(pod->node); !others.empty()) prefetch_line(&others.back());
  arrivals_.fit_capacity();
  const PodInfo& added = pods_.insert(std::move(*pod));
  usage_.add_pod(added);
  nodes_.add_pod(added);
  count_in_indexes(added, 1);
}

void Cluster::count_in_indexes(const PodInfo& pod, int sign) {
  arrivals_.count_starting(pod, sign);
  pod_counts_.count(pod, sign);
  held_terms_.count(pod, sign);
  ports_.count(pod, sign);
  gangs_.count(pod, sign);
  volumes_.count(pod, sign);
  if (!pod.devices.empty()) devices_.count(pod, sign);
}

void Cluster::replace_nomination(const ObjectKey& key, std::optional<Nomination> nomination) {
  const Nomination* before = lookup(nominations_, key);
  if (before == nullptr && !nomination) return;
  if (in_transaction()) {
    undo_.emplace_back([this, key, old = before != nullptr ? std::optional(*before) : std::nullopt] {
      replace_nomination(key, old);
    });
  }
  ++nominations_version_;
  if (nomination) {
    nominations_[key] = std::move(*nomination);
  } else {
    nominations_.erase(key);
  }
}

void Cluster::replace_object(Kind kind, const ObjectKey& key, const ObjectPtr& object) {
  const ObjectPtr before = objects_.find(kind, key);
  if (in_transaction()) undo_.emplace_back([this, kind, key, before] { replace_object(kind, key, before); });
  const bool relabelled =
      kind == Kind::Namespace && (!before || !object || before->meta.labels != object->meta.labels);
  if (relabelled) pod_counts_.count_namespace(key.name, -1);
  if (before) volumes_.count(*before, -1);
  objects_.replace(kind, key, object);
  if (object) volumes_.count(*object, 1);
  devices_.replace(before.get(), object.get());
  if (relabelled) pod_counts_.count_namespace(key.name, 1);
}

void Cluster::add_arrival(Arrivals::Id id, const Symbol& node, Time when) {
  if (arrivals_.add(id, node, when) && in_transaction())
    undo_.emplace_back([this, id, node] { arrivals_.remove(id, node); });
}

void Cluster::remove_arrival(Arrivals::Id id, const Symbol& node) {
  if (const std::optional<Time> when = arrivals_.remove(id, node); when && in_transaction())
    undo_.emplace_back([this, id, node, when] { arrivals_.add(id, node, *when); });
}

void Cluster::prefetch(const Pod& pod) const {
  pods_.prefetch(pod.meta);
  arrivals_.prefetch(Arrivals::id_of(pod));
}

void Cluster::prefetch(const PodInfo& pod, NodeId node) const {
  nodes_.expect(node);
  usage_.prefetch(node, pod.demand->requested);
  arrivals_.placed().prefetch(node);
  arrivals_.starting().prefetch(node);
  if (const PodPtr next = std::move(next_pod_)) demands_->prepare(*next, features_);
}

PodInfo Cluster::describe(const PodPtr& pod) const { return {pod, demands_->of(*pod, features_)}; }

std::shared_ptr<DomainCounts> Cluster::by_domain(const NodeCountsPtr& counts,
                                                 const Symbol& topology_key) const {
  domain_counts_->expire(nodes_.version());
  const DomainKey key{reinterpret_cast<uintptr_t>(counts.get()), topology_key};
  // Pods can name any number of keys that no node has, and those must not crowd out the rest.
  if (domain_counts_->find(key) == nullptr) {
    auto topology = node_index_.topology(topology_key);
    if (topology->size() == 0)
      return std::make_shared<DomainCounts>(counts, std::move(topology), DomainCounts::Options());
  }
  auto summed = domain_counts_->get(key, [&] {
    work_.spend(DomainCounts::steps_to_sum(*counts, nodes_.capacity()));
    return DomainCounts(counts, node_index_.topology(topology_key), {});
  });
  summed->refresh();
  return summed;
}

}  // namespace berth::cluster
