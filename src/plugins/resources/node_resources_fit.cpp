// Keeps a pod off nodes that have too little free of anything that it requests.
#include "base/format.h"
#include "base/vectorize.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"
#include "plugins/resources/node_resources_fit_args.h"
#include "plugins/resources/scored_resources.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace berth::plugins {
namespace {

using enum ReasonCode::Preemption;

constexpr ReasonCode kTooManyPods{
    "TooManyPods", "Too many pods", MayHelp, wake_on(ClusterEvent::PodLeft), kubelet_refuses_too, true};
constexpr ReasonCode kInsufficient{"InsufficientResource",         "Insufficient {}",   MayHelp,
                                   wake_on(ClusterEvent::PodLeft), kubelet_refuses_too, true};
constexpr ReasonCode kTooSmall{"InsufficientResource",         "Insufficient {}",   Useless,
                               wake_on(ClusterEvent::PodLeft), kubelet_refuses_too, true};

// Each resource can be a reason on each node, which an explanation then holds.
constexpr uint64_t kStepsPerReason = 64;
constexpr size_t kUsualNeeds = 32;

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)
BERTH_AVX512 void mark_below_avx512(const int64_t* values, int64_t bound, std::span<uint64_t> words) {
  constexpr size_t kLanes = 8;
  const __m512i bounds = _mm512_set1_epi64(bound);
  // One byte of the set at a time, on a little-endian machine.
#pragma GCC unroll 8
  for (std::byte& bits : std::as_writable_bytes(words)) {
    bits = std::byte{_mm512_cmplt_epi64_mask(_mm512_loadu_si512(values), bounds)};
    values += kLanes;
  }
}
// NOLINTEND(portability-simd-intrinsics)
#endif

BERTH_VECTORIZED void mark_below(const std::vector<int64_t>& column, int64_t bound, NodeSet& nodes) {
  nodes.resize(column.size());
#ifdef __x86_64__
  if (has_avx512()) return mark_below_avx512(column.data(), bound, nodes.words());
#endif
  const int64_t* values = column.data();
  for (uint64_t& word : nodes.words()) {
    // Most words have no node that is short, and that is quicker to see than which are.
    int64_t signs = 0;
    for (size_t i = 0; i < Bitset::kWordBits; ++i) signs |= values[i] - bound;
    uint64_t bits = 0;
    if (signs < 0) {
      for (uint64_t i = 0; i < Bitset::kWordBits; ++i)
        bits |= static_cast<uint64_t>(values[i] - bound) >> 63U << i;
    }
    word = bits;
    values += Bitset::kWordBits;
  }
}

struct Need {
  const Amount* amount;
  const ResourceColumn* column;
  bool has_class = false;  // whose devices stand in for it on the nodes that offer none

  const Symbol& resource() const { return amount->resource; }
  bool is_pod_slot() const { return resource() == resource::pods(); }
  int64_t free(NodeId node) const { return column->free[node]; }
  bool is_left_to_class(NodeId node) const { return has_class && column->allocatable[node] == 0; }
  bool is_short(NodeId node) const { return !is_left_to_class(node) && amount->value > free(node); }
  bool is_too_big(NodeId node) const { return amount->value > column->allocatable[node]; }
};

class FitFilter : public Filter {
 public:
  FitFilter(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        args_(args.of<NodeResourcesFitArgs>()),
        heeds_classes_(args.features.has(Feature::DRAExtendedResource)) {
    if (args.legacy) implied_ = {{resource::cpu()}, {resource::memory()}, {resource::ephemeral_storage()}};
  }

  Reach reach() const override { return Reach::NodeAndItsPods; }

  Prefilter prefilter(const PodInfo& pod) override {
    demand_ = pod.demand.get();
    needs_.clear();
    if (!positions_.empty()) positions_ = {};
    cluster_.work().spend(kStepsPerReason * (std::max(demand_->to_fit().size(), kUsualNeeds) - kUsualNeeds) *
                          cluster_.nodes().count());
    for (const Amount& amount : demand_->to_fit()) {
      if (!is_ignored(amount.resource)) needs_.push_back({&amount, &cluster_.usage()[amount.resource]});
    }
    if (heeds_classes_ && !cluster_.objects().all(Kind::DeviceClass).empty()) {
      for (Need& need : needs_) need.has_class = cluster_.devices().class_serving(need.resource()) != nullptr;
    }
    for (const Amount& zero : implied_) {
      const bool requests_others =
          demand_->to_fit().size() > 1 && amount_of(demand_->to_fit(), zero.resource) == 0;
      if (requests_others) needs_.push_back({&zero, &cluster_.usage()[zero.resource]});
    }
    return {};
  }

  void filter(Verdicts& verdicts) override {
    scarce_.clear();
    for (const Need& need : needs_) {
      if (need.amount->value > cluster_.usage().least_free(*need.column)) scarce_.push_back(need);
    }
    if (scarce_.empty()) return;
    if (!verdicts.wants_reasons()) return verdicts.reject(refreshed()->nodes, {&kInsufficient});
    for (const Need& need : scarce_) {
      mark_short(need, need.column->free, short_);
      if (need.is_pod_slot()) {
        verdicts.reject_also(short_, {&kTooManyPods});
        continue;
      }
      mark_short(need, need.column->allocatable, too_small_);
      verdicts.reject_also(short_ -= too_small_, {&kInsufficient, need.resource()});
      verdicts.reject_also(too_small_, {too_small_code(), need.resource()});
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    Reasons reasons;
    for (const Need& need : needs_) {
      if (need.is_left_to_class(node)) continue;
      if (!need.is_too_big(node) && need.amount->value <= free(need, node, overlay)) continue;
      reasons.push_back(reason_for(need, need.is_too_big(node)));
    }
    return reasons;
  }

  void add_needs(Amounts& needs) const override {
    for (const Need& need : needs_) {
      if (!need.has_class) needs.push_back(*need.amount);
    }
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    const Symbol& name = reason.code == &kTooManyPods ? resource::pods() : reason.subject;
    for (size_t i = positions_.size(); i < needs_.size(); ++i) positions_[needs_[i].resource()] = i;
    const Need& need = needs_[positions_.at(name)];
    const int64_t size = need.column->allocatable[node];
    if (size == 0 && resource::is_scalar(name)) {
      return {fmt::format("needs {} {}; {} has none", amount_text(name, need.amount->value), name,
                          cluster_.nodes().name(node))};
    }
    const auto left = static_cast<int64_t>(std::max<__int128_t>(free(need, node, overlay), -kLargestAmount));
    if (need.is_pod_slot())
      return {fmt::format("holds {} of at most {} pods", size - left, size), distance(need, left)};
    const int64_t wanted = need.amount->value;
    if (wanted == 0) return {fmt::format("is overcommitted by {} {}", amount_text(name, -left), name)};
    const std::string needs =
        fmt::format("needs {} {}; {} has", amount_text(name, wanted), name, cluster_.nodes().name(node));
    if (size == 0) return {needs + " none"};
    const std::string over = left < 0 ? fmt::format(" (overcommitted by {})", amount_text(name, -left)) : "";
    const int64_t spare = std::max<int64_t>(left, 0);
    return {fmt::format("{} {} of {} free{}", needs, amount_text(name, spare), amount_text(name, size), over),
            distance(need, left)};
  }

  void add_misses(const NodeSet& nodes, std::span<Miss> misses) override {
    for (const Need& need : needs_) {
      const std::array kinds = {Miss::of(reason_for(need, false), {.distance = 0}),
                                Miss::of(reason_for(need, true), {.distance = 0})};
      mark_short(need, need.column->free, short_);
      for (const NodeId node : short_ &= nodes) {
        const Miss& kind = kinds[need.is_too_big(node) ? 1 : 0];
        misses[node].add({kind.likeness, distance(need, need.free(node)) + kind.distance});
      }
    }
  }

 private:
  // The nodes that are short of anything, for one list of amounts.
  struct Full {
    NodeSet nodes;
    uint64_t version = 0;
  };

  const ReasonCode* too_small_code() const {
    return cluster_.features().has(Feature::OversizedPodIsUnresolvable) ? &kTooSmall : &kInsufficient;
  }

  Reason reason_for(const Need& need, bool is_too_big) const {
    if (need.is_pod_slot()) return {&kTooManyPods};
    return {is_too_big ? too_small_code() : &kInsufficient, need.resource()};
  }

  static double distance(const Need& need, int64_t left) {
    if (need.is_pod_slot()) return 0.5;
    const int64_t wanted = need.amount->value;
    return left <= 0 ? 1 : static_cast<double>(wanted - left) / static_cast<double>(wanted);
  }

  bool is_ignored(const Symbol& name) const {
    if (args_.ignored_resources.empty() && args_.ignored_resource_groups.empty()) return false;
    const std::string_view group = name.view().substr(0, name.view().find('/'));
    return resource::is_extended(name) &&
           (std::ranges::count(args_.ignored_resources, name) > 0 ||
            std::ranges::count(args_.ignored_resource_groups, group, &Symbol::view) > 0);
  }

  // A sum that was capped is not known, so taking pods away from it frees nothing for certain.
  static __int128_t free(const Need& need, NodeId node, const Overlay& overlay) {
    const bool capped = need.column->requested[node] == kLargestAmount;
    return need.free(node) - (capped ? 0 : overlay.requested(need.resource()));
  }

  void mark_short(const Need& need, const std::vector<int64_t>& column, NodeSet& nodes) {
    mark_below(column, need.amount->value, nodes);
    if (!need.has_class) return;
    mark_below(need.column->allocatable, 1, left_to_class_);
    nodes -= left_to_class_;
  }

  std::shared_ptr<const Full> refreshed() {
    if (heeds_classes_) full_.expire(cluster_.objects().version(Kind::DeviceClass));
    const std::shared_ptr<Full> full = full_.get(demand_->to_fit(), [] { return Full{}; });
    const Usage& usage = cluster_.usage();
    const bool patched = usage.changes().replay(full->version, usage.worth_patching(), [&](NodeId node) {
      bool is_short = false;
      for (const Need& need : scarce_) is_short |= need.is_short(node);
      full->nodes.set(node, is_short);
    });
    full->version = usage.changes().version();
    if (patched) return full;
    full->nodes.clear(cluster_.nodes().capacity());
    for (const Need& need : scarce_) {
      mark_short(need, need.column->free, short_);
      full->nodes |= short_;
    }
    return full;
  }

  const Cluster& cluster_;
  NodeResourcesFitArgs args_;
  bool heeds_classes_;
  // In 1.9 a pod that requests anything also needs each of these not to be overcommitted.
  Amounts implied_;
  Cache<Amounts, Full> full_;
  const Demand* demand_ = nullptr;
  std::vector<Need> needs_;
  std::vector<Need> scarce_;       // those that some present node may lack
  Map<Symbol, size_t> positions_;  // in needs_, once a detail is asked for
  NodeSet short_;
  NodeSet too_small_;
  NodeSet left_to_class_;
};

std::unique_ptr<Filter> node_resources_fit_filter(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<FitFilter>(cluster, args);
}

}  // namespace

PluginInfo node_resources_fit_plugin() {
  return {.name = "NodeResourcesFit",
          .filter = node_resources_fit_filter,
          .local_scorer = node_resources_fit_scorer,
          .also_at = points(Point::PreFilter, Point::PreScore),
          .read_args = read_node_resources_fit_args,
          .write_args = write_node_resources_fit_args,
          .packs = [](const PluginArgs& args) { return args.of<NodeResourcesFitArgs>().packs(); }};
}

}  // namespace berth::plugins
