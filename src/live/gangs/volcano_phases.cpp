#include "live/gangs/volcano_phases.h"

#include "base/log.h"
#include "client/wire.h"
#include "engine/gangs/gang_decision.h"
#include "live/writes.h"

namespace berth::live {
namespace {

constexpr Duration kBetweenPhaseChecks = std::chrono::seconds(1);
constexpr Duration kAfterPhaseWrite = std::chrono::seconds(10);
constexpr Duration kAfterPhaseForbidden = std::chrono::minutes(5);

bool is_pending_phase(const Symbol& phase) { return phase.empty() || phase == "Pending"; }

}  // namespace

void VolcanoPhases::group_changed(const ObjectKey& key) {
  const auto group = as<PodGroup>(cluster_.objects().find(Kind::VolcanoPodGroup, key));
  if (!group || !(is_pending_phase(group->phase) || group->phase == "Inqueue")) {
    open_.erase(key);
    return;
  }
  constexpr Duration kGathering = std::chrono::milliseconds(20);
  open_[key] = Instant::min();
  check_.set_by(loop_.now() + kGathering);
}

void VolcanoPhases::set_paused(bool paused) {
  paused_ = paused;
  if (!open_.empty()) check_.set_soon();
}

// With a priority it may preempt, which only its pods can show.
std::string_view VolcanoPhases::next_phase(const PodGroup& group) const {
  const GangIndex::Members& placed = cluster_.gangs().placed({group.meta.ns, group.name()});
  const auto bound = std::ranges::count_if(placed, [](const auto& each) { return !each.second->assumed; });
  if (bound >= std::max(group.minimum, 1)) return "Running";
  if (!is_pending_phase(group.phase)) return {};
  const bool may_start =
      bound > 0 || !group.priority_class_name.empty() || shortage_of(cluster_, group.min_resources).empty();
  return may_start ? "Inqueue" : "";
}

void VolcanoPhases::check() {
  constexpr int kPausePerCost = 50;
  if (paused_ || open_.empty()) return;
  const Instant now = loop_.now();
  if (now < forbidden_until_) return check_.set(forbidden_until_);
  std::vector<Instant*> looked_at;
  for (auto& [key, due] : open_) {
    if (due > now) continue;
    const auto group = as<PodGroup>(cluster_.objects().find(Kind::VolcanoPodGroup, key));
    const std::string_view phase = next_phase(*group);
    if (phase.empty()) {
      looked_at.push_back(&due);
    } else {
      due = now + kAfterPhaseWrite;
      write(*group, phase);
    }
  }
  const Instant next = now + std::max(kBetweenPhaseChecks, kPausePerCost * (loop_.now() - now));
  for (Instant* due : looked_at) *due = next;
  check_.set(now + kBetweenPhaseChecks);
}

// The PodGroup has no status subresource.
void VolcanoPhases::write(const PodGroup& group, std::string_view phase) {
  JsonWriter json = start_patch(group.meta);
  json.close_map().key("status").open_map().field("phase", phase).close_map();
  const Request request{.method = Method::Patch,
                        .path = object_path(group.kind, group.meta.key()),
                        .body = json.close_map().take(),
                        .content_type = kMergePatchType};
  dispatcher_.submit(
      Urgency::Status,
      [this, request] { return loop_.now() < forbidden_until_ ? std::nullopt : std::optional(request); },
      [this](const Reply& reply) {
        if (reply.status != kStatusForbidden || loop_.now() < forbidden_until_) return;
        forbidden_until_ = loop_.now() + kAfterPhaseForbidden;
        log_warning("May not set the phase of Volcano's PodGroups, so that is left to another scheduler",
                    {{"err", reply.message()}});
      });
}

}  // namespace berth::live
