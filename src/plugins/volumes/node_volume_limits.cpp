// Keeps a pod off nodes where a CSI driver could not attach all its volumes, or is not installed.
#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kTooManyVolumes{"TooManyVolumes", "node(s) exceed max volume count",
                                     ReasonCode::Preemption::MayHelp,
                                     kWakeOnRelease | wake_on(ClusterEvent::Storage)};
constexpr ReasonCode kDriverMissing{"DriverNotInstalled", "{} CSI driver is not installed on the node",
                                    ReasonCode::Preemption::MayHelp, wake_on(ClusterEvent::Storage)};

// The pod's volumes of one driver.
struct DriverNeed {
  Symbol driver;
  std::vector<CsiVolume> volumes;
};

struct Load {
  Symbol driver;
  int used = 0;
  int added = 0;
  int limit = 0;
};

// What an overlay's pods change on its node.
struct ImaginedMounts {
  Map<CsiVolume, int> pods;
  Map<Symbol, int> slots;  // by driver
};

class NodeVolumeLimits : public Filter {
 public:
  explicit NodeVolumeLimits(const Cluster& cluster)
      : cluster_(cluster), attached_(cluster.volumes().attached()) {}

  bool is_about_volumes() const override { return true; }

  bool add_grounds(std::vector<NodeCountsPtr>& counts) const override {
    counts.push_back(cluster_.volumes().pods());
    return true;
  }

  Prefilter prefilter(const PodInfo& pod) override {
    needs_.clear();
    required_drivers_.clear();
    imagined_.restart({});
    for (const CsiVolume& volume : attached_.volumes_of(*pod.pod)) {
      const Symbol& driver = volume.driver.name;
      auto need = std::ranges::find(needs_, driver, &DriverNeed::driver);
      if (need == needs_.end()) {
        need = needs_.insert(need, {driver});
        if (must_be_installed(volume)) required_drivers_.push_back(driver);
      }
      need->volumes.push_back(volume);
    }
    std::erase_if(needs_, [this](const DriverNeed& need) { return !attached_.is_limited(need.driver); });
    return {.applies = !needs_.empty() || !required_drivers_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    for (const Symbol& driver : required_drivers_)
      verdicts.reject_all_but(*nodes_with(driver), {&kDriverMissing, driver});
    for (const DriverNeed& need : needs_) {
      const NodeSet& doubtful = attached_.maybe_short(need.driver, need.volumes.size());
      if (doubtful.empty()) continue;
      const std::span<const AttachedVolumes::Slots> slots = attached_.slots(need.driver);
      cluster_.work().spend(need.volumes.size() * slots.size() / 16);
      short_.clear(cluster_.nodes().capacity());
      const auto wanted = static_cast<int>(need.volumes.size());
      for (const NodeId node : doubtful) {
        if (node < slots.size() && slots[node].used + wanted > slots[node].limit) short_.insert(node);
      }
      for (const NodeId node : needing_fewer(need)) short_.set(node, excess(need, node, {}).has_value());
      verdicts.reject(short_, {&kTooManyVolumes});
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    for (const Symbol& driver : required_drivers_) {
      if (!is_installed(driver, node)) return {{&kDriverMissing, driver}};
    }
    return first_excess(node, overlay) ? Reasons{{&kTooManyVolumes}} : Reasons{};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& reason) override {
    if (reason.code == &kDriverMissing)
      return {fmt::format("does not have the CSI driver {}", reason.subject)};
    const Load load = *first_excess(node, overlay);
    return {fmt::format("holds {} of at most {} of {}, and the pod adds {}", load.used,
                        counted(load.limit, "volume"), load.driver, load.added),
            std::min(1.0, static_cast<double>(load.used + load.added - load.limit) / load.added) / 2};
  }

 private:
  // A disk that is migrated only where its driver runs needs none elsewhere.
  bool must_be_installed(const CsiVolume& volume) const {
    const Features& features = cluster_.features();
    if (!features.has(Feature::VolumeLimitScaling) || !volume.driver.optional_for.empty()) return false;
    const auto* driver = cluster_.objects().find<CSIDriver>({{}, volume.driver.name});
    return driver != nullptr &&
           (driver->prevents_scheduling_if_missing || !features.has(Feature::MissingDriverIsOptIn));
  }

  bool is_installed(const Symbol& driver, NodeId node) const {
    const auto* found = cluster_.objects().find<CSINode>({{}, cluster_.nodes().name(node)});
    if (found != nullptr) return std::ranges::count(found->drivers, driver) > 0;
    if (!cluster_.unknown().may_include(Kind::CSINode, {{}, cluster_.nodes().name(node)})) return false;
    cluster_.unknown().note_needed(Kind::CSINode);
    return true;
  }

  std::shared_ptr<const NodeSet> nodes_with(const Symbol& driver) {
    installed_.expire(cluster_.nodes().version() + cluster_.objects().version(Kind::CSINode));
    return installed_.get(driver, [&] {
      NodeSet nodes(cluster_.nodes().capacity());
      for (const NodeId node : cluster_.nodes().present()) nodes.set(node, is_installed(driver, node));
      return nodes;
    });
  }

  // The nodes on which some of the volumes may take no new slot.
  NodeSet needing_fewer(const DriverNeed& need) const {
    NodeSet nodes(short_.size());
    for (const CsiVolume& volume : need.volumes) {
      if (!volume.driver.optional_for.empty()) return short_;
      for (const auto& [node, pods] : attached_.mounts().at(volume)) nodes.insert(node);
    }
    return nodes &= short_;
  }

  std::optional<Load> first_excess(NodeId node, const Overlay& overlay) {
    for (const DriverNeed& need : needs_) {
      if (std::optional<Load> load = excess(need, node, overlay)) return load;
    }
    return std::nullopt;
  }

  // As in kube-scheduler, a volume that is attached but that no pod there uses counts twice.
  std::optional<Load> excess(const DriverNeed& need, NodeId node, const Overlay& overlay) {
    const std::span<const AttachedVolumes::Slots> slots = attached_.slots(need.driver);
    if (node >= slots.size()) return std::nullopt;
    Load load{need.driver, slots[node].used, 0, slots[node].limit};
    if (load.used + std::ssize(need.volumes) + most_added_by(overlay) <= load.limit) return std::nullopt;

    cluster_.work().spend(8 * need.volumes.size());
    const ImaginedMounts& imagined = imagined_mounts(node, overlay);
    if (const int* change = lookup(imagined.slots, need.driver)) load.used += *change;
    for (const CsiVolume& volume : need.volumes) {
      const int* change = lookup(imagined.pods, volume);
      const int pods = attached_.mounts().on(volume, node) + (change != nullptr ? *change : 0);
      if (pods == 0 && attached_.counts_on(volume, node)) ++load.added;
    }
    return load.added > 0 && load.used + load.added > load.limit ? std::optional(load) : std::nullopt;
  }

  static int64_t most_added_by(const Overlay& overlay) {
    int64_t volumes = 0;
    for (const auto& [pod, sign] : overlay.changes())
      volumes += sign > 0 ? std::ssize(pod->spec().volumes) : 0;
    return volumes;
  }

  const ImaginedMounts& imagined_mounts(NodeId node, const Overlay& overlay) {
    return imagined_.of(overlay, [&](ImaginedMounts& sum, const PodInfo& pod, int sign) {
      for (const CsiVolume& volume : attached_.volumes_of(*pod.pod)) {
        if (!attached_.counts_on(volume, node)) continue;
        const int holders = attached_.mounts().on(volume, node) + attached_.attachments().on(volume, node) +
                            (sum.pods[volume] += sign);
        sum.slots[volume.driver.name] += static_cast<int>(holders > 0) - static_cast<int>(holders - sign > 0);
      }
    });
  }

  const Cluster& cluster_;
  const AttachedVolumes& attached_;
  std::vector<DriverNeed> needs_;
  std::vector<Symbol> required_drivers_;
  Cache<Symbol, NodeSet> installed_;
  NodeSet short_;
  OverlaySum<ImaginedMounts> imagined_;
};

std::unique_ptr<Filter> node_volume_limits_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<NodeVolumeLimits>(cluster);
}

}  // namespace

PluginInfo node_volume_limits_plugin() {
  return {
      .name = "NodeVolumeLimits", .filter = node_volume_limits_filter, .also_at = points(Point::PreFilter)};
}

}  // namespace berth::plugins
