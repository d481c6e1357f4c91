#include "cluster/arrivals.h"

namespace berth::cluster {

Arrivals::Id Arrivals::id_of(const Pod& pod, const Symbol& node) {
  return mix(mix(mix(pod.meta.ns.hash(), pod.meta.name.hash()), node.hash()), pod.meta.uid.hash());
}

// Entries from after now are those of a clock that has been set back.
void Arrivals::advance(Time now) {
  using Step = std::chrono::duration<int64_t, std::ratio<10>>;
  now_ = now;
  const Time step = std::chrono::floor<Step>(now);
  if (std::exchange(step_, step) == step) return;
  std::vector<Id> ended;
  entries_.for_each([&](Id id, const Entry& entry) {
    if (!is_recent(entry.when) || entry.when >= now_ + kWindow) ended.push_back(id);
  });
  for (const Id id : ended) remove(id);
}

const Arrivals::Entry* Arrivals::find(Id id) const {
  return entries_.find(id, [](const Entry& /*entry*/) { return true; });
}

bool Arrivals::add(Id id, const Symbol& node, Time when) {
  if (!is_recent(when) || find(id) != nullptr) return false;
  const NodeId index = nodes_.reserve(node);
  entries_.insert(id, {std::min(when, now_), index});
  fit_capacity();
  nodes_.hold(index);
  placed_.add(index, 1);
  usage_.touch(index);
  return true;
}

std::optional<Time> Arrivals::remove(Id id) {
  const Entry* found = find(id);
  if (found == nullptr) return std::nullopt;
  const Entry entry = entries_.extract(found);
  placed_.add(entry.node, -1);
  usage_.touch(entry.node);
  nodes_.release(entry.node);
  return entry.when;
}

void Arrivals::count_starting(const PodInfo& pod, int sign) {
  if (!is_starting(*pod.pod)) return;
  starting_.add(pod.node, sign);
  usage_.touch(pod.node);
}

}  // namespace berth::cluster
