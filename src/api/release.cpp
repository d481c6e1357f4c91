#include "api/release.h"

#include <array>
#include <vector>

#include "base/format.h"
#include "base/text.h"

namespace berth::api {

std::string KubernetesRelease::text() const {
  return patch_number == kLatestPatch ? fmt::format("1.{}", minor_number)
                                      : fmt::format("1.{}.{}", minor_number, patch_number);
}

std::optional<KubernetesRelease> parse_release(std::string_view text) {
  constexpr int64_t kLargestPart = 9999;
  if (text.starts_with('v')) text.remove_prefix(1);
  std::vector<int32_t> numbers;
  for (const std::string_view part : split(text.substr(0, text.find_first_of("-+")), '.')) {
    const std::optional<int64_t> number = parse_integer(part);
    if (!number || *number > kLargestPart) return std::nullopt;
    numbers.push_back(static_cast<int32_t>(*number));
  }
  if (numbers.size() < 2 || numbers.size() > 3 || numbers[0] != 1) return std::nullopt;
  return KubernetesRelease{numbers[1], numbers.size() == 3 ? numbers[2] : KubernetesRelease::kLatestPatch};
}

KubernetesRelease ClusterRelease::followed() const {
  if (is_older_than_known()) return {kOldestRelease.minor_number};
  return is_newer_than_known() ? kNewestRelease : number;
}

std::string_view ClusterRelease::source_text() const {
  static constexpr auto kSources = std::to_array<std::string_view>(
      {"the default", "a flag", "the settings", "the API server", "the snapshot", "the newest kubelet"});
  return kSources[static_cast<size_t>(source)];
}

std::string ClusterRelease::warning() const {
  if (followed() == number) return {};
  return fmt::format("Kubernetes {} is {} than berth knows, so it follows the rules of {}", number.text(),
                     is_newer_than_known() ? "newer" : "older", followed().text());
}

}  // namespace berth::api
