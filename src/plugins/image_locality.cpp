// Favours nodes that hold the pod's images already. A rare image counts for less, so that pods do not crowd
// its holders.
#include <cmath>

#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr int64_t kMebibyte = 1 << 20;
constexpr int64_t kWorthNothing = 23 * kMebibyte;
constexpr int64_t kMostPerContainer = 1000 * kMebibyte;

Symbol with_tag(const Symbol& image) {
  const size_t last = image.view().find_last_of(":/");
  return last != std::string_view::npos && image.view()[last] == ':' ? image
                                                                     : Symbol(image.str() + ":latest");
}

class ImageLocality : public NormalizedScorer {
 public:
  explicit ImageLocality(const Cluster& cluster) : cluster_(cluster) {}

  std::optional<int64_t> same_everywhere() const override {
    return cluster_.images().empty() ? std::optional<int64_t>(0) : std::nullopt;
  }

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    scores.reset(feasible);
    const PodSpec& spec = pod.spec();
    for (const Container& container : spec.init_containers) add_image(container.image, scores);
    for (const Container& container : spec.containers) add_image(container.image, scores);
    int64_t images = std::ssize(spec.init_containers) + std::ssize(spec.containers);
    for (const Symbol& image : spec.volume_images) {
      if (cluster_.features().has(Feature::ImageVolumesAreLocal)) add_image(image, scores);
      if (cluster_.features().has(Feature::ImageVolumesRaiseThreshold)) ++images;
    }
    const int64_t most = kMostPerContainer * std::max<int64_t>(images, 1);
    scores.transform([most](double bytes) {
      const auto held =
          static_cast<int64_t>(std::clamp(bytes, double{kWorthNothing}, static_cast<double>(most)));
      const int64_t score = kMaxNodeScore * (held - kWorthNothing) / (most - kWorthNothing);
      return static_cast<double>(score);
    });
    return true;
  }

 private:
  void add_image(const Symbol& image, Levels& scores) const {
    const auto holders = cluster_.images().holders(with_tag(image));
    if (!holders) return;
    cluster_.work().spend(scores.steps_to_add());
    const double spread = static_cast<double>(holders->count) / cluster_.nodes().count();
    scores.add(holders->nodes, std::trunc(static_cast<double>(holders->size) * spread));
  }

  const Cluster& cluster_;
};

// In 1.9 a name must match exactly, and neither init containers nor an image's rarity count.
class LegacyImageLocality : public NormalizedScorer {
 public:
  LegacyImageLocality(const Cluster& cluster, int top) : cluster_(cluster), top_(top) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    scores.reset(feasible);
    for (const Container& container : pod.spec().containers) {
      const auto holders = cluster_.images().holders(container.image);
      cluster_.work().spend(scores.steps_to_add());
      if (holders) scores.add(holders->nodes, static_cast<double>(holders->size));
    }
    scores.transform([this](double bytes) {
      if (bytes < kWorthNothing) return 0.0;
      const auto held = static_cast<int64_t>(std::min(bytes, double{kMostPerContainer}));
      return static_cast<double>(
          std::min(top_, top_ * (held - kWorthNothing) / (kMostPerContainer - kWorthNothing) + 1));
    });
    return true;
  }

 private:
  const Cluster& cluster_;
  int64_t top_;
};

std::unique_ptr<NormalizedScorer> image_locality_scorer(const Cluster& cluster, const PluginArgs& args) {
  if (args.legacy) return std::make_unique<LegacyImageLocality>(cluster, args.top_score());
  return std::make_unique<ImageLocality>(cluster);
}

}  // namespace

PluginInfo image_locality_plugin() {
  return {.name = "ImageLocality", .normalized_scorer = image_locality_scorer};
}

}  // namespace berth::plugins
