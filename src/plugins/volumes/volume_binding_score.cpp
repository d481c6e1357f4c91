// Scores a node by how much of their storage the pod's unbound claims would use there: of the existing
// volumes that they would get, or if there are none, of the capacity that is reported for the node.
#include "plugins/volumes/volume_binding_score.h"

#include <cmath>

#include "cluster/volumes/known_claims.h"
#include "plugins/resources/score_curve.h"
#include "plugins/volumes/delayed_claims.h"

namespace berth::plugins {
namespace {

class StorageUseScorer : public NormalizedScorer {
 public:
  StorageUseScorer(const Cluster& cluster, const VolumeBindingArgs& args)
      : cluster_(cluster), curve_(curve_through(args.shape, kMaxNodeScore)), delayed_(cluster) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    if (pod.spec().volumes.empty()) return false;
    delayed_.clear();
    for (const PodClaim& used : known_claims_of(cluster_, *pod.pod)) {
      const auto* claim = cluster_.objects().find<PersistentVolumeClaim>(used.key);
      if (claim == nullptr || claim->is_bound()) continue;
      if (const auto* storage = cluster_.objects().find<StorageClass>({{}, claim->terms.storage_class}))
        delayed_.add(*claim, *storage, used.mentions);
    }
    if (!delayed_.has_measured_storage()) return false;
    std::map<int, NodeSet> by_score;
    for (const NodeId node : feasible)
      by_score.try_emplace(score_on(node), feasible.size()).first->second.insert(node);
    scores.reset(feasible);
    for (const auto& [value, nodes] : by_score) {
      if (value > 0) scores.add(nodes, value);
    }
    return true;
  }

 private:
  struct Use {
    __int128_t requested = 0;
    __int128_t capacity = 0;
  };

  // By storage class.
  Dictionary<Use> uses_on(NodeId node) const {
    Dictionary<Use> existing;
    Dictionary<Use> provisioned;
    for (const VolumeChoice& choice : delayed_.plan(node).choices) {
      const StorageTerms& wanted = cluster_.objects().find<PersistentVolumeClaim>(choice.claim)->terms;
      if (const auto* volume = cluster_.objects().find<PersistentVolume>({{}, choice.volume})) {
        existing[wanted.storage_class].requested += wanted.size.units();
        existing[wanted.storage_class].capacity += volume->terms.size.units();
      } else if (delayed_.needs_capacity(choice.claim)) {
        provisioned[wanted.storage_class].requested += wanted.size.units();
        provisioned[wanted.storage_class].capacity =
            cluster_.volumes().capacity().total_on(wanted.storage_class, node);
      }
    }
    return existing.empty() ? provisioned : existing;
  }

  int score_on(NodeId node) const {
    double sum = 0;
    int classes = 0;
    for (const auto& [name, use] : uses_on(node)) {
      const bool is_full = use.capacity <= 0 || use.requested > use.capacity;
      sum += curve_[is_full ? kFullUse : static_cast<size_t>(use.requested * kFullUse / use.capacity)];
      ++classes;
    }
    return classes == 0 ? 0 : static_cast<int>(std::lround(sum / classes));
  }

  const Cluster& cluster_;
  Curve curve_;
  DelayedClaims delayed_;
};

}  // namespace

std::unique_ptr<NormalizedScorer> volume_binding_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<StorageUseScorer>(cluster, args.of<VolumeBindingArgs>());
}

}  // namespace berth::plugins
