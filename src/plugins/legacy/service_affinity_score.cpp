// ServiceAffinity's score: spreads the pods of a pod's first Service over the values of certain labels.
#include <cmath>

#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/pod_siblings.h"

namespace berth::plugins {
namespace {

class ServiceAntiAffinity : public NormalizedScorer {
 public:
  ServiceAntiAffinity(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        keys_(args.of<ServiceAffinityArgs>().anti_affinity_labels_preference),
        top_(args.top_score()) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    if (keys_.empty()) return false;
    const std::vector<const SelectingObject*> services =
        cluster_.objects().selecting(Kind::Service, pod.meta());
    PodQuery query;
    if (!services.empty()) query.terms.push_back({{pod.meta().ns}, {}, services.front()->selector});
    pods_ = cluster_.pod_counts().of(query);
    const double all = cluster_.by_domain(pods_, {})->total();

    scores.reset(feasible);
    const auto counted = std::make_shared<const NodeSet>(feasible);
    for (const Symbol& key : keys_) {
      DomainCounts counts(pods_, cluster_.node_index().topology(key), {counted});
      counts.refresh();
      scores.add(counts, counts.topology().labelled(),
                 [&](int here) { return all == 0 ? top_ : top_ * ((all - here) / all); });
    }
    scores.transform([this](double sum) { return std::trunc(sum / static_cast<double>(keys_.size())); });
    return true;
  }

 private:
  const Cluster& cluster_;
  std::vector<Symbol> keys_;
  double top_;
  NodeCountsPtr pods_;
};

}  // namespace

std::unique_ptr<NormalizedScorer> service_affinity_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<ServiceAntiAffinity>(cluster, args);
}

}  // namespace berth::plugins
