#include "plugins/devices/allocation_details.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::plugins {
namespace {

// An expression may span lines, and run to ten kilobytes.
std::string quoted_expression(std::string_view expression) {
  constexpr size_t kLongest = 120;
  std::string line;
  for (const std::string_view part : split(expression, '\n'))
    line.append(line.empty() ? "" : " ").append(trim(part));
  return fmt::format("`{}{}`", line.substr(0, kLongest), line.size() > kLongest ? "..." : "");
}

std::string holder_text(const Cluster& cluster, const ObjectKey& claim) {
  std::vector<Symbol> pods;
  if (const auto* stored = cluster.objects().find<ResourceClaim>(claim))
    std::ranges::transform(stored->reserved_for, std::back_inserter(pods), &ClaimConsumer::name);
  for (const PodInfo* pod : cluster.devices().assumed_users(claim)) {
    if (std::ranges::count(pods, pod->meta().name) == 0) pods.push_back(pod->meta().name);
  }
  if (pods.empty()) return fmt::format("claim {} (which no pod uses)", claim.text());
  if (pods.size() == 1) return fmt::format("pod {}/{}", claim.ns, pods.front());
  return fmt::format("claim {} ({})", claim.text(), counted(std::ssize(pods), "pod"));
}

// What becomes of each of the node's devices under one alternative.
class DeviceCount {
 public:
  DeviceCount(const Cluster& cluster, const DeviceNeeds& needs, const DeviceNeeds::Alternative& asked,
              const FreeDevices& free)
      : cluster_(cluster), asked_(asked) {
    for (size_t device = 0; device < free.size(); ++device) {
      const DeviceMismatch mismatch = needs.examine(asked, free[device]);
      const bool by_selector = mismatch.cause == DeviceMismatch::Cause::Selector ||
                               mismatch.cause == DeviceMismatch::Cause::SelectorError;
      if (by_selector && mismatch.selector < asked.class_selectors) continue;
      ++of_class_;
      if (mismatch.cause == DeviceMismatch::Cause::None || mismatch.cause == DeviceMismatch::Cause::Taint)
        ++matching_;
      if (mismatch.cause != DeviceMismatch::Cause::None) {
        rule_out(mismatch_text(mismatch));
      } else {
        count_match(free[device], free.shortage({device, asked.request, needs.is_shareable(free[device])}));
      }
    }
  }

  int64_t wanted() const {
    return asked_.request->wants_all ? std::max<int64_t>(matching_, 1) : asked_.request->count;
  }
  int64_t lacking() const { return wanted() - free_; }

  // "request gpu needs 2 of class gpu, and the node has 8 with 1 free to it: 4 ruled out by ...".
  std::string text() const {
    const ExactDeviceRequest& request = *asked_.request;
    const std::string needs = fmt::format(
        "request {} needs {} of class {}", request.name,
        request.wants_all ? "all matching devices" : counted(request.count, "device"), request.device_class);
    if (of_class_ == 0) return needs + ", and the node reaches none";
    std::vector<std::string> parts;
    for (const auto& [cause, count] : causes_) parts.push_back(fmt::format("{} {}", count, cause));
    if (taken_ > 0) parts.push_back(fmt::format("{} held by {}", taken_, holders_text()));
    return fmt::format("{}; of the node's {}, {} matched and {} free{}{}", needs, of_class_, matching_,
                       free_ == 1 ? "1 is" : fmt::format("{} are", free_), parts.empty() ? "" : ": ",
                       join(parts, ", "));
  }

 private:
  std::string mismatch_text(const DeviceMismatch& mismatch) const {
    using Cause = DeviceMismatch::Cause;
    if (mismatch.cause == Cause::FeatureOff) return "in need of a feature gate that is off";
    if (mismatch.cause == Cause::IncompletePool) return "in a pool that is being updated";
    if (mismatch.cause == Cause::Capacity) return "without the capacity that it requests";
    if (mismatch.cause == Cause::Taint) return "tainted " + mismatch.taint->text();
    return fmt::format("{} selector #{} {}", mismatch.cause == Cause::Selector ? "ruled out by" : "failing",
                       mismatch.selector - asked_.class_selectors,
                       quoted_expression(asked_.selectors[mismatch.selector]->expression.view()));
  }

  void count_match(const ReachedDevice& device, FreeDevices::Shortage shortage) {
    using Shortage = FreeDevices::Shortage;
    if (shortage == Shortage::None) {
      ++free_;
    } else if (shortage == Shortage::Counters) {
      rule_out("overlapping partitions that are in use");
    } else if (device.holders->empty()) {
      rule_out(shortage == Shortage::Taken ? "kept for a nominated pod" : "with too little capacity left");
    } else {
      ++taken_;
      for (const DeviceHolder& holder : *device.holders) {
        if (std::ranges::count(holders_, holder.claim) == 0) holders_.push_back(holder.claim);
      }
    }
  }

  void rule_out(std::string cause) {
    const auto known = std::ranges::find_if(causes_, [&](const auto& each) { return each.first == cause; });
    ++(known != causes_.end() ? *known : causes_.emplace_back(std::move(cause), 0)).second;
  }

  std::string holders_text() const {
    constexpr size_t kMostHolders = 4;
    std::vector<std::string> texts;
    for (const ObjectKey& claim : std::span(holders_).first(std::min(holders_.size(), kMostHolders)))
      texts.push_back(holder_text(cluster_, claim));
    if (holders_.size() > kMostHolders)
      texts.push_back(fmt::format("{} more", holders_.size() - kMostHolders));
    return join(texts, " and ");
  }

  const Cluster& cluster_;
  const DeviceNeeds::Alternative& asked_;
  int64_t of_class_ = 0;
  int64_t matching_ = 0;
  int64_t free_ = 0;
  int64_t taken_ = 0;
  std::vector<std::pair<std::string, int64_t>> causes_;
  std::vector<ObjectKey> holders_;
};

// Empty unless the claims could be allocated without one constraint.
std::string constraint_to_blame(const DeviceClaims& claims, std::span<const std::string> names,
                                FunctionRef<bool(const DeviceClaims&)> can_allocate) {
  for (size_t claim = 0; claim < claims.size(); ++claim) {
    for (size_t index = 0; index < claims[claim]->constraints.size(); ++index) {
      DeviceClaims looser = claims;
      looser[claim] = claims[claim].edited([&](DeviceClaim& each) {
        each.constraints.erase(each.constraints.begin() + static_cast<ptrdiff_t>(index));
      });
      if (!can_allocate(looser)) continue;
      const DeviceConstraint& constraint = claims[claim]->constraints[index];
      return fmt::format("{}: enough devices are free, but no set of them meets constraint #{}, {} {}",
                         names[claim], index, constraint.is_distinct ? "distinctAttribute" : "matchAttribute",
                         constraint.attribute);
    }
  }
  return {};
}

}  // namespace

Detail allocation_detail(const Cluster& cluster, const DeviceNeeds& needs, std::span<const std::string> names,
                         NodeId node, const FreeDevices& free,
                         FunctionRef<bool(const DeviceClaims&)> can_allocate) {
  constexpr double kNearMiss = 0.1;
  std::vector<std::string> counts;
  for (const DeviceNeeds::Request& request : needs.requests()) {
    if (!needs.applies_on(request, node)) continue;
    std::vector<std::string> texts;
    double distance = 1;
    for (size_t i = request.begin; i < request.end; ++i) {
      const DeviceCount count(cluster, needs, needs.alternatives()[i], free);
      distance =
          std::min(distance, static_cast<double>(count.lacking()) / static_cast<double>(count.wanted()));
      texts.push_back(count.text());
    }
    counts.push_back(fmt::format("{}: {}", names[request.claim], join(texts, "; or else ")));
    if (distance > 0) return {counts.back(), distance};
  }
  if (std::string text = constraint_to_blame(needs.claims(), names, can_allocate); !text.empty())
    return {std::move(text), kNearMiss};
  return {"enough devices are free, but they cannot all be had together; " + join(counts, "; "), kNearMiss};
}

}  // namespace berth::plugins
