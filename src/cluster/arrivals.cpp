#include "cluster/arrivals.h"

namespace berth::cluster {

Arrivals::Id Arrivals::id_of(const Pod& pod, const Symbol& node) {
  return mix(mix(mix(pod.meta.ns.hash(), pod.meta.name.hash()), node.hash()),
             pod.meta.uid.empty() ? 0 : hash_text(pod.meta.uid));
}

// Entries from after now are those of a clock that has been set back.
void Arrivals::advance(Time now) {
  using Step = std::chrono::duration<int64_t, std::ratio<10>>;
  now_ = now;
  const Time step = std::chrono::floor<Step>(now);
  if (std::exchange(step_, step) == step) return;
  boost::unordered::erase_if(entries_, [this](const auto& each) {
    const Entry& entry = each.second;
    if (is_recent(entry.when) && entry.when < now_ + kWindow) return false;
    drop(entry);
    return true;
  });
}

bool Arrivals::add(Id id, const Symbol& node, Time when) {
  if (!is_recent(when)) return false;
  const auto [slot, is_new] = entries_.try_emplace(id);
  if (!is_new) return false;
  const Entry& entry = slot->second = {std::min(when, now_), nodes_.reserve(node)};
  fit_capacity();
  nodes_.hold(entry.node);
  placed_.add(entry.node, 1);
  usage_.touch(entry.node);
  return true;
}

std::optional<Time> Arrivals::remove(Id id) {
  const auto found = entries_.find(id);
  if (found == entries_.end()) return std::nullopt;
  const Entry entry = found->second;
  entries_.erase(found);
  drop(entry);
  return entry.when;
}

void Arrivals::drop(const Entry& entry) {
  placed_.add(entry.node, -1);
  usage_.touch(entry.node);
  nodes_.release(entry.node);
}

void Arrivals::count_starting(const PodInfo& pod, int sign) {
  if (!is_starting(*pod.pod)) return;
  starting_.add(pod.node, sign);
  usage_.touch(pod.node);
}

void Arrivals::fit_capacity() {
  placed_.resize(nodes_.capacity());
  starting_.resize(nodes_.capacity());
}

}  // namespace berth::cluster
