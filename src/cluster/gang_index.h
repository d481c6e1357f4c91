// Each gang's members that have a node or have succeeded, and what that makes of the gang.
#pragma once

#include <optional>
#include <span>

#include "cluster/object_store.h"
#include "cluster/pod_info.h"

namespace berth::cluster {

inline GangKey gang_of(const Pod& pod) { return {pod.meta.ns, pod.spec->gang}; }

struct GangStanding {
  const PodGroup* group = nullptr;  // null if the cluster lacks it
  int placed = 0;                   // bound or assumed, and not being deleted
  int succeeded = 0;

  int minimum() const { return group != nullptr ? group->minimum : 0; }
  int present() const { return placed + succeeded; }
  int missing() const { return std::max(minimum() - present(), 0); }
  // Its further members are placed one by one.
  bool is_whole() const { return group != nullptr && missing() == 0; }
  // How many members it can lose, and go on.
  int spare() const {
    return group != nullptr && group->is_disrupted_whole ? 0 : std::clamp(present() - minimum(), 0, placed);
  }
};

// Room that is kept for a waiting gang as it comes free, from pods of no higher priority.
struct GangHold {
  struct Room {
    Symbol node;
    Amounts amounts;
    bool is_whole_node = false;  // what keeps the gang out is no amount, but a port or a rule
  };

  GangKey gang;
  int32_t priority = 0;
  bool has_devices = false;
  std::vector<Room> rooms;  // by node
};

using GangHoldPtr = std::shared_ptr<const GangHold>;

class GangIndex {
 public:
  using Members = Map<Symbol, const PodInfo*>;
  enum class Waiting : uint8_t { All, Some };
  struct Succeeded {
    GangName gang;
    Interned<OwnerReference> controller;
  };

  explicit GangIndex(const ObjectStore& objects) : objects_(objects) {}

  bool empty() const { return gangs_.empty(); }
  // Null if there is none.
  const PodGroup* group(const GangKey& key) const;
  // By name. Valid until the cluster changes.
  const Members& placed(const GangKey& key) const;
  // The gangs with a placed or a succeeded member, in order.
  std::vector<GangKey> all() const;
  // An earlier run may have left succeeded pods under the same PodGroup. So they count if their controller
  // has a placed or a waiting member too, and the others only if the gang has started and cannot do without.
  GangStanding standing(const GangKey& key, std::span<const PodPtr> waiting = {},
                        Waiting given = Waiting::All) const;
  // The most that standing() could give as present.
  int most_present(const GangKey& key) const;
  const Succeeded* succeeded(const ObjectKey& pod) const { return lookup(succeeded_, pod); }

  void count(const PodInfo& pod, int sign);
  void set_succeeded(const ObjectKey& pod, const std::optional<Succeeded>& member);

 private:
  using ByController = Map<Interned<OwnerReference>, int>;
  struct Gang {
    Members placed;
    ByController placed_by;
    ByController succeeded_by;
    int succeeded = 0;
  };

  void count_succeeded(const Symbol& ns, const Succeeded& member, int sign);
  void drop_if_empty(const GangKey& key, const Gang& gang);

  const ObjectStore& objects_;
  Map<GangKey, Gang> gangs_;
  Map<ObjectKey, Succeeded> succeeded_;
};

}  // namespace berth::cluster
