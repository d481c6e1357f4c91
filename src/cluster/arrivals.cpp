#include "cluster/arrivals.h"

namespace berth::cluster {

// Entries from after now are those of a clock that has been set back.
void Arrivals::advance(Time now) {
  using Step = std::chrono::duration<int64_t, std::ratio<10>>;
  now_ = now;
  const Time step = std::chrono::floor<Step>(now);
  if (std::exchange(step_, step) == step) return;
  std::vector<std::pair<Id, Symbol>> ended;
  entries_.for_each([&](Id id, const Entry& entry) {
    if (!is_recent(entry.when) || entry.when >= now_ + kWindow)
      ended.emplace_back(id, nodes_.name(entry.node));
  });
  for (const auto& [id, node] : ended) remove(id, node);
}

const Arrivals::Entry* Arrivals::find(Id id, const Symbol& node) const {
  return entries_.find(id, [&](const Entry& entry) { return nodes_.name(entry.node) == node; });
}

bool Arrivals::add(Id id, const Symbol& node, Time when) {
  if (!is_recent(when) || find(id, node) != nullptr) return false;
  const NodeId index = nodes_.reserve(node);
  entries_.insert(id, {std::min(when, now_), index});
  fit_capacity();
  nodes_.hold(index);
  placed_.add(index, 1);
  usage_.touch(index);
  return true;
}

std::optional<Time> Arrivals::remove(Id id, const Symbol& node) {
  const Entry* found = find(id, node);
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
