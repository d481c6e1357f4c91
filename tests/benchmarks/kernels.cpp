// The engine's inner loops on 5,000 nodes in use, each with the bytes that it must move. Copy shows how fast
// the machine can move as many.
#include <benchmark/benchmark.h>

#include <cstring>

#include "cluster/cluster.h"
#include "engine/engine.h"
#include "plugins/registry.h"
#include "support/rooms.h"

namespace berth {
namespace {

constexpr int kNodes = 5000;

PodPtr random_pod(Random& random, const std::string& name, const Symbol& node) {
  Container container;
  ResourceList& requests = container.resources.requests;
  requests[resource::cpu()] = Quantity::of_millis(1 + static_cast<int64_t>(random.below(4000)));
  requests[resource::memory()] = Quantity::of_units(1 + static_cast<int64_t>(random.below(8'000'000'000)));
  auto pod = std::make_shared<Pod>();
  pod->kind = Kind::Pod;
  pod->meta.name = Symbol(name);
  pod->spec = Interned<PodSpec>({.containers = {container}});
  pod->node_name = node;
  return pod;
}

struct Fleet {
  Fleet() {
    for (int64_t i = 0; i < kNodes; ++i) {
      auto node = std::make_shared<Node>();
      node->kind = Kind::Node;
      node->meta.name = Symbol(std::to_string(i));
      node->allocatable[resource::cpu()] = Quantity::of_millis(7900 << (i % 3));
      node->allocatable[resource::memory()] = Quantity::of_units(int64_t{30'000'000'000} << (i % 2));
      node->allocatable[resource::pods()] = Quantity::of_units(110);
      cluster.put(node);
      cluster.put(random_pod(random, std::to_string(i), node->meta.name));
    }
  }

  size_t capacity() const { return cluster.nodes().capacity(); }

  Random random{1};
  Cluster cluster;
};

void moved(benchmark::State& state, size_t bytes) {
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(bytes));
}

template <class Work>
void repeat(benchmark::State& state, Work work) {
  while (state.KeepRunning()) {
    work();
    benchmark::ClobberMemory();
  }
}

void copy(benchmark::State& state) {
  const std::vector<char> from(static_cast<size_t>(state.range()) / 2);
  std::vector<char> to(from.size());
  benchmark::DoNotOptimize(to.data());
  repeat(state, [&] { std::memcpy(to.data(), from.data(), from.size()); });
  moved(state, 2 * from.size());
}

void intersect_sets(benchmark::State& state) {
  const NodeSet a(kNodes);
  const NodeSet b(kNodes);
  NodeSet common;
  repeat(state, [&] { common.assign_common(a, b); });
  moved(state, 3 * a.size() / 8);
}

void score_all(benchmark::State& state, std::string_view plugin) {
  Fleet fleet;
  const PodInfo pod = fleet.cluster.describe(random_pod(fleet.random, "new", {}));
  const std::unique_ptr<LocalScorer> scorer = find_plugin(plugin)->local_scorer(fleet.cluster, {});
  LocalScorer::Shape shape;
  scorer->prescore(pod, fleet.cluster.nodes().present(), shape);
  std::vector<uint8_t> scores(fleet.capacity());
  repeat(state, [&] { scorer->score_all(scores); });
  moved(state, fleet.capacity() * (4 * sizeof(uint16_t) + 1));
}

void keep_highest(benchmark::State& state) {
  Fleet fleet;
  BytePlanes planes;
  planes.resize(fleet.capacity(), UINT8_MAX);
  for (uint8_t& sum : planes.plane(0)) sum = static_cast<uint8_t>(fleet.random.below(200));
  NodeSet nodes;
  repeat(state, [&] { planes.keep_highest(nodes = fleet.cluster.nodes().present()); });
  moved(state, fleet.capacity() + 4 * fleet.capacity() / 8);
}

void add_two_scores(benchmark::State& state) {
  NodeSet unsure(kNodes);
  std::vector<uint8_t> sums(unsure.size());
  const std::vector<uint8_t> more(unsure.size());
  repeat(state, [&] { add_unmarked(sums, more, unsure); });
  moved(state, 3 * sums.size() + sums.size() / 8);
}

void decide_among_shapes(benchmark::State& state) {
  Fleet fleet;
  Engine engine(fleet.cluster, default_profile(), 0);
  std::vector<PodPtr> pods(static_cast<size_t>(state.range()));
  for (PodPtr& pod : pods) pod = random_pod(fleet.random, "new", {});
  size_t turn = 0;
  repeat(state, [&] { benchmark::DoNotOptimize(engine.decide(pods[turn++ % pods.size()])); });
}

BENCHMARK(copy)->Arg(1896)->Arg(7584)->Arg(15800)->Arg(45504);
BENCHMARK(intersect_sets);
BENCHMARK_CAPTURE(score_all, fit, "NodeResourcesFit");
BENCHMARK_CAPTURE(score_all, balance, "NodeResourcesBalancedAllocation");
BENCHMARK(add_two_scores);
BENCHMARK(keep_highest);
BENCHMARK(decide_among_shapes)->Arg(1)->Arg(20000);

}  // namespace
}  // namespace berth

BENCHMARK_MAIN();
