// What may let in a pod that a filter refused. A needless wake costs one decision, and a missed one five
// minutes, so a reason that declares nothing is woken by everything.
#pragma once

#include "engine/room.h"

#include <compare>
#include <cstdint>
#include <initializer_list>

namespace berth::engine {

enum class ClusterEvent : uint8_t {
  NodeChanged,  // added, or its labels, taints, conditions or allocatable changed
  NodeRemoved,
  PodArrived,  // a pod was placed, or a placed one has new labels or began to terminate
  PodLeft,     // a pod left a node or shrank, lost its nomination, or lost its old labels
  Selection,   // a namespace's labels, or a service's or controller's selector
  Storage,
  Devices,      // one was freed or published, or a class or a taint changed
  DeviceClaim,  // one of the pod's own
};
constexpr size_t kClusterEventCount = static_cast<size_t>(ClusterEvent::DeviceClaim) + 1;

// A set of them.
using ClusterEvents = uint32_t;

constexpr ClusterEvents events_of(std::initializer_list<ClusterEvent> events) {
  ClusterEvents set = 0;
  for (const ClusterEvent event : events) set |= 1U << static_cast<unsigned>(event);
  return set;
}

constexpr ClusterEvents kAllEvents = (1U << kClusterEventCount) - 1;

struct WakeEvents {
  // Besides NodeChanged, which may help any pod.
  ClusterEvents events = 0;
  // Whether the rule reads the pod's labels, and pods on other nodes.
  bool about_labels = false;
  // Whether a pod that leaves can help by more than the resources that it frees.
  bool beyond_room = false;

  constexpr bool has(ClusterEvent event) const { return (events & events_of({event})) != 0; }
  constexpr WakeEvents operator|(const WakeEvents& other) const {
    return {events | other.events, about_labels || other.about_labels, beyond_room || other.beyond_room};
  }
  auto operator<=>(const WakeEvents&) const = default;
};

constexpr WakeEvents wake_on(ClusterEvent event) { return {events_of({event})}; }

constexpr WakeEvents kWakeOnNodes{};
constexpr WakeEvents kWakeOnAnything{kAllEvents, true, true};
// For something that one pod holds, such as a port.
constexpr WakeEvents kWakeOnRelease{events_of({ClusterEvent::PodLeft}), false, true};
// For a rule that counts pods by topology domain.
constexpr WakeEvents kWakeOnRecount{
    events_of({ClusterEvent::NodeRemoved, ClusterEvent::PodLeft, ClusterEvent::Selection}), true, true};

}  // namespace berth::engine
