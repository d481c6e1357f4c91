// Kubernetes' releases, and how berth came to know which one a cluster runs.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "api/room.h"

namespace berth::api {

// 1.MINOR.PATCH.
struct KubernetesRelease {
  static constexpr int32_t kLatestPatch = INT32_MAX;

  int32_t minor_number = 0;
  int32_t patch_number = kLatestPatch;

  // "1.34" or "1.34.3".
  std::string text() const;
  auto operator<=>(const KubernetesRelease&) const = default;
};

constexpr KubernetesRelease kOldestRelease{30, 0};
constexpr KubernetesRelease kDefaultRelease{34};
constexpr KubernetesRelease kNewestRelease{37};

// "1.34", "v1.34.3", or a distribution's "v1.34.3-eks-1f2e" or "v1.34.3+k3s1".
std::optional<KubernetesRelease> parse_release(std::string_view text);
// What to say of text that parse_release() does not take.
constexpr std::string_view kReleaseForm = R"(expected a release such as "1.34" or "1.34.3")";

// From one release, up to but not including another.
struct ReleaseSpan {
  KubernetesRelease from{0, 0};
  KubernetesRelease until{INT32_MAX};

  bool includes(const KubernetesRelease& release) const { return from <= release && release < until; }
  bool operator==(const ReleaseSpan&) const = default;
};

struct ClusterRelease {
  enum class Source : uint8_t { Default, Flag, Settings, Server, Snapshot, Nodes };

  KubernetesRelease number = kDefaultRelease;
  Source source = Source::Default;

  bool is_assumed() const { return source == Source::Default; }
  bool is_older_than_known() const { return number < kOldestRelease; }
  bool is_newer_than_known() const { return number > kNewestRelease; }
  // Whose rules apply: this release, or the nearest that berth knows.
  KubernetesRelease followed() const;
  // Such as "the API server".
  std::string_view source_text() const;
  // Empty unless followed() is another release.
  std::string warning() const;
  bool operator==(const ClusterRelease&) const = default;
};

}  // namespace berth::api
