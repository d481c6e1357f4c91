// A default that is missing from these tables makes an unchanged template look changed, which is the safe
// side.
#include <fmt/core.h>

#include <array>

#include "api/core/pod_defaults.h"
#include "api/workloads/pod_template.h"
#include "base/text.h"

namespace berth::api {
namespace {

struct Default {
  std::string_view key;
  std::string_view text;
};

constexpr auto kDefaults = std::to_array<Default>({
    {"apiVersion", "v1"},
    {"defaultMode", "420"},
    {"divisor", "0"},
    {"dnsPolicy", "ClusterFirst"},
    {"expirationSeconds", "3600"},
    {"failureThreshold", "0"},
    {"failureThreshold", "3"},
    {"hostIPC", "false"},
    {"hostNetwork", "false"},
    {"hostPID", "false"},
    {"hostPort", "0"},
    {"initialDelaySeconds", "0"},
    {"periodSeconds", "0"},
    {"periodSeconds", "10"},
    {"protocol", "TCP"},
    {"readOnly", "false"},
    {"scheme", "HTTP"},
    {"schedulerName", kDefaultScheduler},
    {"stdin", "false"},
    {"stdinOnce", "false"},
    {"successThreshold", "0"},
    {"successThreshold", "1"},
    {"terminationMessagePath", "/dev/termination-log"},
    {"terminationMessagePolicy", "File"},
    {"timeoutSeconds", "0"},
    {"timeoutSeconds", "1"},
    {"tty", "false"},
    {"volumeMode", "Filesystem"},
});

// Maps of the user's own keys, where nothing is a default.
constexpr auto kFreeMaps = std::to_array<std::string_view>(
    {"annotations", "labels", "matchLabels", "nodeSelector", "options", "volumeAttributes"});

// Maps that mean the same when empty as when absent.
constexpr auto kOptionalMaps =
    std::to_array<std::string_view>({"emptyDir", "limits", "metadata", "requests", "resources"});

// What controllers and tools write into the metadata of a template.
constexpr auto kForeignKeys = std::to_array<std::string_view>(
    {"pod-template-hash", "kubectl.kubernetes.io/restartedAt", kTemplateDigestAnnotation,
     "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name", "controller-uid", "job-name"});

bool is_among(std::string_view key, std::span<const std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

bool is_pod_spec(Value map) { return map["containers"].is_list(); }

bool is_default(Value member, Value map) {
  const std::string_view key = member.key();
  const std::string_view text = member.text();
  if (text.empty()) return key != "storageClassName";
  if (key == "imagePullPolicy") return text == default_pull_policy(map["image"].text());
  if (key == "path") return text == "/" && map.key() == "httpGet";
  if (key == "restartPolicy") return text == "Always" && is_pod_spec(map);
  if (key == "terminationGracePeriodSeconds") return text == "30" && is_pod_spec(map);
  if (key == "serviceAccount") return !map["serviceAccountName"].text().empty();
  return std::ranges::any_of(kDefaults,
                             [&](const Default& each) { return each.key == key && each.text == text; });
}

uint64_t hash_scalar(Value value, Value map) {
  const bool is_amount = map.key() == "limits" || map.key() == "requests" || map.key() == "overhead" ||
                         value.key() == "sizeLimit" || value.key() == "divisor";
  if (is_amount) {
    if (const Result<Quantity> amount = Quantity::parse(value.text())) return hash_of(amount->millis());
  }
  return hash_text(value.text());
}

// Nothing, for a value that the API server would store as if it were absent.
std::optional<uint64_t> digest(Value value, Value parent);

std::optional<uint64_t> digest_map(Value map, Value parent) {
  const bool free = is_among(map.key(), kFreeMaps);
  std::optional<uint64_t> sum;
  for (const Value member : map) {
    if (member.is_null()) continue;
    if (free && parent.key() == "metadata" && is_among(member.key(), kForeignKeys)) continue;
    const std::optional<uint64_t> content = free ? hash_text(member.text()) : digest(member, map);
    if (!content) continue;
    const std::string_view key = member.key() == "serviceAccount" ? "serviceAccountName" : member.key();
    sum = sum.value_or(0) + mix(hash_text(key), mix(1, *content));
  }
  const bool optional =
      free || is_among(map.key(), kOptionalMaps) || (map.key() == "securityContext" && is_pod_spec(parent));
  return optional ? sum : sum.value_or(0);
}

std::optional<uint64_t> digest(Value value, Value parent) {
  if (value.is_map()) return digest_map(value, parent);
  if (!value.is_list()) {
    if (parent.is_map() && (value.is_null() || is_default(value, parent))) return std::nullopt;
    return hash_scalar(value, parent);
  }
  std::optional<uint64_t> chain;
  for (const Value item : value) chain = mix(mix(2, chain.value_or(0)), digest(item, value).value_or(0));
  return chain;
}

}  // namespace

std::string template_digest(Value pod_template) {
  return fmt::format("{:016x}", digest(pod_template, {}).value_or(0));
}

}  // namespace berth::api
