#include "cluster/gang_index.h"

namespace berth::cluster {
namespace {

void count_controller(Map<Interned<OwnerReference>, int>& counts, const Interned<OwnerReference>& controller,
                      int sign) {
  if ((counts[controller] += sign) == 0) counts.erase(controller);
}

}  // namespace

const PodGroup* GangIndex::group(const GangKey& key) const {
  const ObjectPtr* found = lookup(objects_.all(key.gang.kind), key.group());
  return found != nullptr ? static_cast<const PodGroup*>(found->get()) : nullptr;
}

const GangIndex::Members& GangIndex::placed(const GangKey& key) const {
  static const Members none;
  const Gang* gang = lookup(gangs_, key);
  return gang != nullptr ? gang->placed : none;
}

std::vector<GangKey> GangIndex::all() const {
  std::vector<GangKey> keys;
  keys.reserve(gangs_.size());
  for (const auto& entry : gangs_) keys.push_back(entry.first);
  std::sort(keys.begin(), keys.end());
  return keys;
}

GangStanding GangIndex::standing(const GangKey& key, std::span<const PodPtr> waiting, Waiting given) const {
  GangStanding standing{group(key)};
  const Gang* gang = lookup(gangs_, key);
  if (gang == nullptr) return standing;
  standing.placed = static_cast<int>(gang->placed.size());
  if (gang->succeeded == 0) return standing;

  Set<Interned<OwnerReference>> of_waiting;
  for (const PodPtr& pod : waiting) of_waiting.insert(pod->meta.controller);
  for (const auto& [controller, count] : gang->succeeded_by) {
    if (gang->placed_by.contains(controller) || of_waiting.contains(controller)) standing.succeeded += count;
  }
  if (given == Waiting::All && standing.present() > 0 && standing.missing() > std::ssize(waiting))
    standing.succeeded = gang->succeeded;
  return standing;
}

int GangIndex::most_present(const GangKey& key) const {
  const Gang* gang = lookup(gangs_, key);
  return gang != nullptr ? static_cast<int>(gang->placed.size()) + gang->succeeded : 0;
}

void GangIndex::count(const PodInfo& pod, int sign) {
  if (pod.spec().gang.empty() || pod.meta().terminating) return;
  const GangKey key = gang_of(*pod.pod);
  Gang& gang = gangs_[key];
  if (sign > 0) {
    gang.placed[pod.meta().name] = &pod;
  } else {
    gang.placed.erase(pod.meta().name);
  }
  count_controller(gang.placed_by, pod.meta().controller, sign);
  drop_if_empty(key, gang);
}

void GangIndex::set_succeeded(const ObjectKey& pod, const std::optional<Succeeded>& member) {
  if (const Succeeded* before = succeeded(pod)) {
    count_succeeded(pod.ns, *before, -1);
    succeeded_.erase(pod);
  }
  if (!member) return;
  count_succeeded(pod.ns, *member, 1);
  succeeded_[pod] = *member;
}

void GangIndex::count_succeeded(const Symbol& ns, const Succeeded& member, int sign) {
  const GangKey key{ns, member.gang};
  Gang& gang = gangs_[key];
  gang.succeeded += sign;
  count_controller(gang.succeeded_by, member.controller, sign);
  drop_if_empty(key, gang);
}

void GangIndex::drop_if_empty(const GangKey& key, const Gang& gang) {
  if (gang.placed.empty() && gang.succeeded == 0) gangs_.erase(key);
}

}  // namespace berth::cluster
