#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

constexpr double kUsedUp = 0.95;
constexpr double kMostlyFree = 0.5;

// Nearly every pod needs these, so nothing else on a node is of use once one is gone.
Symbol scarcest(const Footprint& node) {
  return std::ranges::max({resource::cpu(), resource::memory(), resource::pods()}, {},
                          [&](const Symbol& name) { return node.requested_share(name); });
}

std::vector<std::string> idle_amounts(const Footprint& node) {
  std::vector<std::string> idle;
  for (const auto& [name, offered] : node.allocatable) {
    const bool is_paid_for = resource::is_cpu_or_memory(name) || resource::is_extended(name);
    if (!is_paid_for || node.requested_share(name) > kMostlyFree) continue;
    idle.push_back(fmt::format("{} of {} {}", amount_text(name, offered - amount_of(node.requested, name)),
                               amount_text(name, offered), name));
  }
  return idle;
}

}  // namespace

std::vector<Finding> find_stranded_capacity(const Survey& survey) {
  std::vector<Finding> findings;
  for (const Footprint& node : survey.census.nodes) {
    const Symbol scarce = scarcest(node);
    if (node.cordoned || node.requested_share(scarce) < kUsedUp) continue;
    const std::vector<std::string> idle = idle_amounts(node);
    if (idle.empty()) continue;
    const bool by_count = scarce == resource::pods();
    findings.push_back({
        .severity = Severity::Info,
        .subject = fmt::format("Node/{}", node.name),
        .message = fmt::format("it is out of {}, which leaves {} idle",
                               by_count ? "pod slots" : scarce.view(), join(idle, " and ")),
        .evidence = {fmt::format("{}: {} of {} taken", scarce,
                                 amount_text(scarce, amount_of(node.requested, scarce)),
                                 amount_text(scarce, amount_of(node.allocatable, scarce)))},
        .remedy = by_count
                      ? "Raise the kubelet's maxPods, or use smaller nodes."
                      : "Compare these pods' requests with what they use, or choose nodes whose shape is "
                        "nearer to theirs.",
        .weight = node.requested_share(scarce),
    });
  }
  return findings;
}

}  // namespace berth::analysis
