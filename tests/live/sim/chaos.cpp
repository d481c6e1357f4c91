#include "live/sim/chaos.h"

#include <fmt/core.h>
#include <set>

namespace berth::sim {
namespace {

using namespace std::chrono_literals;

constexpr int kWorkSteps = 50;
constexpr int kGangSteps = 12;
constexpr int kFaultSteps = 9;
constexpr Duration kStorm = 60s;
// Longer than any fault and the backoff after it, and far shorter than the five minutes after which a pod
// that missed its wake would be tried anyway.
constexpr Duration kCalm = 75s;

template <class T>
T one_of(World& world, std::initializer_list<T> choices) {
  return choices.begin()[world.random.below(choices.size())];
}

template <class Model>
std::optional<Model> any(World& world, const std::map<std::string, Model>& models) {
  if (models.empty()) return std::nullopt;
  return std::next(models.begin(), static_cast<int64_t>(world.random.below(models.size())))->second;
}

// Names come from a small pool, so that some pods are replaced by namesakes.
void add_replicas(World& world) {
  PodModel pod{.millicores = one_of(world, {100, 300, 500, 900}),
               .priority = one_of(world, {0, 0, 0, 5, 10})};
  pod.app = one_of(world, {"plain", "plain", "lone", "web"});
  pod.avoids = pod.app == "lone" ? one_of(world, {"lone", "web"}) : "";
  pod.follows = pod.app == "plain" && world.chance(0.15) ? "web" : "";
  pod.gated = world.chance(0.05);
  const bool wants_devices = world.chance(0.5);
  const std::string shared = world.chance(0.3) ? fmt::format("shared-{}", world.random.below(2)) : "";
  for (int count = one_of(world, {1, 1, 2, 4}); count > 0; --count) {
    pod.name = fmt::format("pod-{}", world.random.below(40));
    if (wants_devices) {
      pod.claim = shared.empty() ? "claim-of-" + pod.name : shared;
      if (!world.api.devices().claims().contains(pod.claim))
        world.api.devices().put({pod.claim, one_of(world, {1, 1, 2})});
    }
    if (world.api.pods().contains(pod.name)) world.api.remove_pod(pod.name);
    world.api.put(pod);
  }
}

// A gang's members are alike. They come within moments, before or after their PodGroup, and some not at all.
void add_gang(World& world, int number) {
  const std::string name = fmt::format("gang-{}", number);
  PodModel pod{.millicores = one_of(world, {100, 300, 500, 900}),
               .priority = one_of(world, {0, 0, 5, 10}),
               .gang = name};
  if (world.chance(0.2)) pod.app = pod.avoids = name;
  const int size = one_of(world, {2, 2, 3, 4, 6});
  const int minimum = size + one_of(world, {0, 0, 0, 0, -1, 1});
  const bool wants_devices = world.chance(0.2);
  world.after(world.up_to(2s), [&world, name, minimum] { world.api.put_group(name, minimum); });
  for (int index = 0; index < size; ++index) {
    pod.name = fmt::format("{}-{}", name, index);
    pod.gated = world.chance(0.02);
    if (wants_devices) world.api.devices().put({pod.claim = "claim-of-" + pod.name, 1});
    world.after(world.up_to(2s), [&world, pod] { world.api.put(pod); });
  }
}

// As after a drain, its controller makes another.
void replace_member(World& world, const PodModel& old) {
  const PodModel pod{.name = old.name + "r",
                     .millicores = old.millicores,
                     .priority = old.priority,
                     .app = old.app,
                     .avoids = old.avoids,
                     .claim = old.claim.empty() ? "" : old.claim + "r",
                     .gang = old.gang};
  world.api.remove_pod(old.name);
  if (!pod.claim.empty()) world.api.devices().put({pod.claim, 1});
  world.after(world.up_to(2s), [&world, pod] { world.api.put(pod); });
}

void do_gang_work(World& world, int step) {
  std::map<std::string, PodModel> members = world.api.pods();
  std::erase_if(members, [](const auto& each) { return each.second.gang.empty(); });
  const std::optional<PodModel> member = any(world, members);
  const double choice = world.random.fraction();
  if (choice < 0.45 || !member) return add_gang(world, step);
  if (choice < 0.8) return replace_member(world, *member);
  for (const auto& [name, each] : members) {
    if (each.gang == member->gang) world.api.remove_pod(name);
  }
  if (world.api.groups().contains(member->gang)) world.api.remove_group(member->gang);
}

// A node that returns has its old size and no new taint, so only a scheduler can break a rule.
void add_node(World& world, int number, bool tainted) {
  world.api.devices().publish(fmt::format("node-{}", number), number % 3);
  world.api.put(NodeModel{fmt::format("node-{}", number), 1000 + (500 * (number % 3)),
                          number % 2 == 0 ? 3 : 110, tainted});
}

void do_work(World& world) {
  std::optional<PodModel> pod = any(world, world.api.pods());
  const double choice = world.random.fraction();
  if (choice < 0.4 || !pod) return add_replicas(world);
  if (choice < 0.7) return world.api.remove_pod(pod->name);
  if (choice < 0.88) {
    pod->gated = false;
    return world.api.put(*pod);
  }
  if (choice < 0.97) return add_node(world, static_cast<int>(world.random.below(6)), false);
  if (const auto node = any(world, world.api.nodes())) world.api.remove_node(node->name);
}

void start_replica(World& world) {
  world.start_replica({.rate = {one_of(world, {0.0, 0.0, 3.0}), 2},
                       .delay_cache_until_active = world.chance(0.1),
                       .cycle = {.gang_hold_time = 4s}});
}

void end_replica(World& world, Replica& replica) {
  if (!replica.is_alive()) return;
  world.chance(0.5) ? replica.kill() : replica.scheduler->stop();
  world.after(world.up_to(5s), [&world] { start_replica(world); });
}

// The leader fills a node while the standbys' watches lag, and ends before the node opens to the pods that
// wait. It never touches those pods, so their versions fence nothing. Chance alone would seldom line this up.
void hand_over_blindly(World& world, Replica& leader) {
  NodeModel node{.name = fmt::format("spare-{}", world.api.history().size()), .tainted = true};
  world.api.put(node);
  PodModel filler{.name = "filler-of-" + node.name, .millicores = 900, .tolerates = true};
  if (world.chance(0.5)) {
    // What it fills is the node's devices, which a rival waits for.
    constexpr int kMoreThanOthersHave = 5;
    const PodModel rival{.name = "rival-for-" + node.name, .claim = "rival-for-" + node.name};
    filler.claim = filler.name;
    world.api.devices().publish(node.name, kMoreThanOthersHave);
    for (const std::string& claim : {filler.claim, rival.claim})
      world.api.devices().put({claim, kMoreThanOthersHave});
    world.api.put(rival);
  }
  for (Replica& each : world.replicas) {
    if (&each == &leader) continue;
    for (const Kind kind : {Kind::Pod, Kind::ResourceClaim}) each.stall(kind, world.up_to(35s));
  }
  world.api.put(filler);
  world.after(1s, [&world, &leader] { end_replica(world, leader); });
  node.tainted = false;
  world.after(2s, [&world, node] { world.api.put(node); });
}

void do_harm(World& world) {
  std::vector<Replica*> living;
  for (Replica& each : world.replicas) {
    if (each.is_alive()) living.push_back(&each);
  }
  if (living.empty()) return;
  Replica& anyone = *living[world.random.below(living.size())];
  Replica& target = world.leader() != nullptr && world.chance(0.8) ? *world.leader() : anyone;
  const double choice = world.random.fraction();
  if (choice < 0.08) return hand_over_blindly(world, target);
  if (choice < 0.25) return end_replica(world, target);
  if (choice < 0.4) return target.pause_for(world.up_to(25s));
  if (choice < 0.7)
    return anyone.stall(one_of(world, {Kind::Pod, Kind::Pod, Kind::Node, Kind::ResourceClaim}),
                        world.up_to(35s));
  if (choice < 0.8) world.faults.outage_until = world.now() + world.up_to(15s);
  if (world.chance(0.6)) world.api.compact();
  target.break_watches(world.chance(0.5) ? Reply{.status = 200} : Reply{.failure = "reset"});
}

// Returns the gangs that lack their minimum, whose members may wait though each would fit by itself.
std::set<std::string> audit_gangs(const ApiServer& api, std::vector<std::string>& faults) {
  std::map<std::string, int> bound;
  std::map<std::string, std::vector<PodModel>> waiting;
  for (const auto& [name, pod] : api.pods()) {
    if (pod.gang.empty() || pod.gated || pod.terminating) continue;
    pod.node.empty() ? waiting[pod.gang].push_back(pod) : void(++bound[pod.gang]);
  }
  std::set<std::string> short_of_members;
  for (const auto& [gang, members] : waiting) {
    const int missing = api.groups().contains(gang) ? api.groups().at(gang) - bound[gang] : INT32_MAX;
    if (missing <= 0) continue;
    short_of_members.insert(gang);
    // Nodes may share their devices, so of pods with claims only one is sure to fit.
    const PodModel& pod = members.front();
    int room = 0;
    for (const auto& [name, node] : api.nodes())
      room = pod.claim.empty() ? room + api.room_for(pod, node) : std::max(room, api.fits(pod, node) ? 1 : 0);
    if (std::min<int64_t>(room, std::ssize(members)) >= missing) {
      faults.push_back(fmt::format("{} has {} bound, though the {} that it lacks fit: {}", gang, bound[gang],
                                   missing, pod.message));
    }
  }
  return short_of_members;
}

void audit_pods(const ApiServer& api, std::vector<std::string>& faults) {
  const std::set<std::string> short_of_members = audit_gangs(api, faults);
  for (const auto& [name, pod] : api.pods()) {
    if (!pod.node.empty() || pod.gated) continue;
    for (const auto& [node_name, node] : api.nodes()) {
      if (api.fits(pod, node) && !short_of_members.contains(pod.gang))
        faults.push_back(fmt::format("{} fits {} but is not bound: {}", name, node_name, pod.message));
    }
    if (pod.reason != "Unschedulable")
      faults.push_back(fmt::format("{} waits with the reason \"{}\"", name, pod.reason));
  }
}

// Nothing would ever free them.
void audit_claims(const ApiServer& api, std::vector<std::string>& faults) {
  for (const auto& [name, claim] : api.devices().claims()) {
    if (!claim.devices.empty() && claim.reserved_for.empty())
      faults.push_back(name + " holds devices for no pod");
  }
}

// A write whose outcome is unknown may take effect for as long as the claim keeps its version, and a standby
// may not change that. So it rightly keeps the write's devices.
bool may_await_write(const Replica& standby, const ApiServer& api, const std::string& claim) {
  const auto found = api.devices().claims().find(claim);
  return found != api.devices().claims().end() && found->second.devices.empty() &&
         std::ranges::any_of(standby.sent, [&](const Request& each) {
           return each.path.ends_with(fmt::format("/resourceclaims/{}/status", claim));
         });
}

// Empty if there are none.
std::string differences_from_a_fresh_list(const Replica& replica, bool leads, const ApiServer& api) {
  const Cluster& cache = replica.scheduler->cluster();
  std::map<std::string, std::string> listed;
  std::map<std::string, std::string> cached;
  for (const auto& [name, node] : api.nodes()) listed[name] = std::to_string(node.version);
  for (const auto& [name, pod] : api.pods()) {
    if (!pod.node.empty()) listed[name] = pod.node + std::to_string(pod.version);
  }
  for (const NodeId id : cache.nodes().present())
    cached[cache.nodes().name(id).str()] = cache.nodes()[id].meta.resource_version.str();
  cache.pods().for_each([&](const PodInfo& pod) {
    cached[pod.meta().name.str()] =
        pod.assumed ? "assumed" : cache.nodes().name(pod.node).str() + pod.meta().resource_version.str();
  });
  for (const auto& [name, claim] : api.devices().claims()) {
    for (const std::string& device : claim.devices) listed["d/" + device] = name;
  }
  cache.devices().for_each_held([&](const ObjectKey& claim, const DeviceId& device) {
    if (leads || !may_await_write(replica, api, claim.name.str())) cached[device.text()] += claim.name.str();
  });
  std::string text;
  for (const auto& [name, value] : cached) listed.try_emplace(name);
  for (const auto& [name, value] : listed) {
    if (value != cached[name]) text += fmt::format(" {} is \"{}\", not \"{}\";", name, cached[name], value);
  }
  return text;
}

}  // namespace

void run_chaos(World& world) {
  world.api.devices().publish(std::string(DeviceModel::kNetwork), one_of(world, {0, 0, 1, 2}));
  for (int number = 0; number < 4; ++number) add_node(world, number, world.chance(0.3));
  for (int count = one_of(world, {2, 2, 3}); count > 0; --count) start_replica(world);
  world.faults.rate = one_of(world, {0.0, 0.05, 0.15, 0.3});
  for (int step = 0; step < kWorkSteps; ++step)
    world.after(world.up_to(kStorm), [&world] { do_work(world); });
  for (int step = 0; step < kGangSteps; ++step)
    world.after(world.up_to(kStorm), [&world, step] { do_gang_work(world, step); });
  for (int step = 0; step < kFaultSteps; ++step)
    world.after(world.up_to(kStorm), [&world] { do_harm(world); });
  world.run_for(kStorm);
  world.faults.rate = 0;
  world.run_for(kCalm);
}

std::vector<std::string> audit(World& world) {
  std::vector<std::string> faults = world.api.violations();
  audit_pods(world.api, faults);
  audit_claims(world.api, faults);
  if (world.leader() == nullptr) faults.emplace_back("nobody leads");
  for (const Replica& replica : world.replicas) {
    const bool watches = std::ranges::any_of(
        replica.sent, [](const Request& each) { return collection_of(each).has_value(); });
    if (!replica.is_alive() || !watches) continue;
    const std::string differences =
        differences_from_a_fresh_list(replica, &replica == world.leader(), world.api);
    if (!differences.empty())
      faults.push_back(
          fmt::format("the cache of {} differs from a fresh list:{}", replica.identity, differences));
  }
  return faults;
}

}  // namespace berth::sim
