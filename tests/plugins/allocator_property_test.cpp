// Holds the allocator, and what it keeps from one pod to the next, to an exhaustive search on small random
// inventories. The model shares no code with it.
#include <gmock/gmock.h>

#include <bit>

#include "base/random.h"
#include "cluster/cluster.h"
#include "config/loading.h"
#include "engine/engine.h"
#include "support/devices_yaml.h"

namespace berth {
namespace {

constexpr int kModelNodes = 2;
constexpr int kNetworkPool = kModelNodes;
constexpr int kCounterLimit = 3;
constexpr int kShareLimit = 4;

struct ModelDevice {
  int pool = 0;  // a node's, or the network's
  int colour = 0;
  int numa = -1;  // it may have none
  int size = 1;
  int draws = 0;  // on its pool's one counter
  bool is_shareable = false;
  bool is_tainted = false;
  int used = 0;  // of kShareLimit; all of it if it is not shareable
};

struct ModelAsk {
  std::string name;
  unsigned colours = 7;
  int count = 1;  // 0 for all
  int share = 0;  // if it asks for an amount
  bool tolerates = false;
  bool is_admin = false;
  bool is_constrained = false;
};

struct ModelRequest {
  size_t claim = 0;
  std::vector<ModelAsk> asks;
};

// A request's alternative, with a set of devices.
struct ModelPick {
  size_t ask = 0;
  unsigned devices = 0;
};

class Inventory {
 public:
  explicit Inventory(uint64_t seed) : random_(seed) {
    const bool is_plain = chance(2);
    devices.resize(4 + random_.below(6));
    for (ModelDevice& device : devices) {
      device = {chance(8) ? kNetworkPool : number(kModelNodes), number(3), chance(8) ? -1 : number(3),
                1 + number(3)};
      if (is_plain) continue;
      device.draws = chance(3) ? 1 + number(2) : 0;
      device.is_shareable = chance(5);
      device.is_tainted = chance(8);
    }
  }

  bool chance(uint64_t one_in) { return random_.below(one_in) == 0; }
  int number(int bound) { return static_cast<int>(random_.below(static_cast<uint64_t>(bound))); }

  std::string yaml() const {
    std::string text = device_class_yaml("gpu") + node_yaml("n0") + node_yaml("n1");
    for (int pool = 0; pool <= kNetworkPool; ++pool) {
      std::string listed;
      for (size_t i = 0; i < devices.size(); ++i) listed += devices[i].pool == pool ? device_yaml(i) : "";
      text += slice_yaml(
          fmt::format("n{}", pool), listed,
          fmt::format("sharedCounters: [{{name: s, counters: {{c: {{value: {}}}}}}}], {}", kCounterLimit,
                      pool == kNetworkPool ? "allNodes: true" : fmt::format("nodeName: n{}", pool)));
    }
    return text;
  }

  // Makes up a pod's requests, and returns its claims. They are named STEM-0 and so on.
  std::string new_claims(const std::string& stem) {
    requests.clear();
    distinct_.assign(chance(3) ? 2 : 1, false);
    std::string text;
    for (size_t claim = 0; claim < distinct_.size(); ++claim) {
      distinct_[claim] = chance(3);
      std::string listed;
      std::string constrained;
      for (int left = 1 + number(claim == 0 ? 3 : 1); left > 0; --left)
        listed += new_request(claim, constrained);
      text += device_claim_yaml(
          fmt::format("{}-{}", stem, claim),
          fmt::format("requests: [{}], constraints: [{}]", listed,
                      constrained.empty()
                          ? ""
                          : fmt::format("{{requests: [{}], {}Attribute: gpu.example.com/numa}}", constrained,
                                        distinct_[claim] ? "distinct" : "match")));
    }
    return text;
  }
  size_t claims() const { return distinct_.size(); }

  // Whether the picks, which are for the first requests, are valid and can be completed. The next request may
  // use only its first `asks` alternatives.
  bool can_complete(int node, std::vector<ModelPick> picks, size_t asks = SIZE_MAX) const {
    if (!is_valid(node, picks)) return false;
    if (picks.size() == requests.size()) return true;
    const std::vector<ModelAsk>& options = requests[picks.size()].asks;
    picks.emplace_back();
    for (size_t ask = 0; ask < std::min(asks, options.size()); ++ask) {
      const unsigned all = matching(node, options[ask]);
      for (unsigned set = all; set != 0; set = (set - 1) & all) {
        picks.back() = {ask, set};
        if (has_size(node, options[ask], set) && can_complete(node, picks)) return true;
      }
    }
    return false;
  }

  void take(const std::vector<ModelPick>& picks) { devices = after(picks); }

  std::vector<ModelDevice> devices;
  std::vector<ModelRequest> requests;

 private:
  std::string device_yaml(size_t index) const {
    const ModelDevice& device = devices[index];
    return fmt::format(
        "{{name: d{}, attributes: {{colour: {{int: {}}}, {}}}, capacity: {{memory: {{value: {}}}}}, "
        "allowMultipleAllocations: {}, taints: [{}], consumesCounters: [{}]}}, ",
        index, device.colour, device.numa < 0 ? "" : fmt::format("numa: {{int: {}}}", device.numa),
        size_of(device), device.is_shareable, device.is_tainted ? "{key: k, effect: NoSchedule}" : "",
        device.draws == 0 ? ""
                          : fmt::format("{{counterSet: s, counters: {{c: {{value: {}}}}}}}", device.draws));
  }

  // A request for all devices that misses a constraint is an error, which the model leaves out.
  std::string new_request(size_t claim, std::string& constrained) {
    const std::string name = fmt::format("r{}", requests.size());
    ModelRequest& request =
        requests.emplace_back(ModelRequest{claim, std::vector<ModelAsk>(chance(3) ? 2 : 1)});
    const bool has_subrequests = request.asks.size() > 1;
    std::string listed;
    for (size_t i = 0; i < request.asks.size(); ++i) {
      ModelAsk& ask = request.asks[i];
      ask = {has_subrequests ? fmt::format("{}/s{}", name, i) : name,
             chance(2) ? 7U : 1U + static_cast<unsigned>(number(6)),
             chance(10)  ? 0
             : chance(3) ? 2 + number(2)
                         : 1,
             chance(5) ? 1 + number(3) : 0,
             chance(2),
             !has_subrequests && chance(12)};
      ask.is_constrained = ask.count > 0 && chance(3);
      if (ask.is_constrained) constrained += ask.name + ", ";
      listed += has_subrequests ? fmt::format("{{name: s{}, {}}}, ", i, ask_yaml(ask)) : ask_yaml(ask);
    }
    return has_subrequests ? fmt::format("{{name: {}, firstAvailable: [{}]}}, ", name, listed)
                           : fmt::format("{{name: {}, exactly: {{{}}}}}, ", name, listed);
  }

  static std::string ask_yaml(const ModelAsk& ask) {
    return fmt::format(
        "deviceClassName: gpu, {}, adminAccess: {}, tolerations: [{}], capacity: {{requests: {{{}}}}}, "
        "selectors: [{{cel: "
        "{{expression: \"[{}, {}, {}][device.attributes['gpu.example.com'].colour]\"}}}}]",
        ask.count == 0 ? "allocationMode: All" : fmt::format("count: {}", ask.count), ask.is_admin,
        ask.tolerates ? "{operator: Exists}" : "", ask.share == 0 ? "" : fmt::format("memory: {}", ask.share),
        (ask.colours & 1U) != 0, (ask.colours & 2U) != 0, (ask.colours & 4U) != 0);
  }

  static int size_of(const ModelDevice& device) { return device.is_shareable ? kShareLimit : device.size; }

  unsigned matching(int node, const ModelAsk& ask) const {
    unsigned set = 0;
    for (size_t i = 0; i < devices.size(); ++i) {
      const ModelDevice& device = devices[i];
      const bool is_reached = device.pool == node || device.pool == kNetworkPool;
      if (is_reached && (ask.colours >> device.colour & 1U) != 0 && ask.share <= size_of(device))
        set |= 1U << i;
    }
    return set;
  }

  bool has_size(int node, const ModelAsk& ask, unsigned set) const {
    return ask.count == 0 ? set == matching(node, ask) && set != 0 : std::popcount(set) == ask.count;
  }

  template <class Visit>
  void for_each_pick(const std::vector<ModelPick>& picks, Visit visit) const {
    for (size_t request = 0; request < picks.size(); ++request) {
      for (size_t device = 0; device < devices.size(); ++device) {
        if ((picks[request].devices >> device & 1U) != 0)
          visit(requests[request].claim, requests[request].asks[picks[request].ask], device);
      }
    }
  }

  std::vector<ModelDevice> after(const std::vector<ModelPick>& picks) const {
    std::vector<ModelDevice> later = devices;
    for_each_pick(picks, [&](size_t /*claim*/, const ModelAsk& ask, size_t device) {
      if (!ask.is_admin)
        later[device].used += later[device].is_shareable && ask.share > 0 ? ask.share : kShareLimit;
    });
    return later;
  }

  bool is_valid(int node, const std::vector<ModelPick>& picks) const {
    bool valid = true;
    for (size_t request = 0; request < picks.size(); ++request) {
      const ModelAsk& ask = requests[request].asks[picks[request].ask];
      valid = valid && has_size(node, ask, picks[request].devices) &&
              (picks[request].devices & ~matching(node, ask)) == 0;
    }
    std::array<std::vector<int>, 2> numas;
    std::array<unsigned, 2> picked{};
    for_each_pick(picks, [&](size_t claim, const ModelAsk& ask, size_t index) {
      const ModelDevice& device = devices[index];
      const unsigned blocked = ask.is_admin ? picked.at(claim) : picked[0] | picked[1];
      valid = valid && (ask.tolerates || !device.is_tainted) &&
              (device.is_shareable || (blocked >> index & 1U) == 0);
      picked.at(claim) |= 1U << index;
      if (!ask.is_constrained) return;
      std::vector<int>& seen = numas.at(claim);
      valid = valid && device.numa >= 0 &&
              std::ranges::count(seen, device.numa) == (distinct_[claim] ? 0 : std::ssize(seen));
      seen.push_back(device.numa);
    });
    std::array<int, kNetworkPool + 1> drawn{};
    for (const ModelDevice& device : after(picks)) {
      int& of_pool = drawn.at(static_cast<size_t>(device.pool));
      of_pool += device.used > 0 ? device.draws : 0;
      valid = valid && device.used <= kShareLimit && of_pool <= kCounterLimit;
    }
    return valid;
  }

  Random random_;
  std::vector<bool> distinct_;  // by claim
};

std::vector<ModelPick> picks_in(const Inventory& inventory, const Placement& placement) {
  std::vector<ModelPick> picks(inventory.requests.size());
  for (const DeviceChoice& choice : placement.devices) {
    for (const AllocatedDevice& result : choice.allocation->results) {
      const std::string_view name = result.request.view();
      ModelPick& pick = picks.at(static_cast<size_t>(name[1] - '0'));
      pick.ask = name.size() > 2 ? static_cast<size_t>(name.back() - '0') : 0;
      pick.devices += 1U << static_cast<unsigned>(result.device.name.view()[1] - '0');
    }
  }
  return picks;
}

void expect_as_exhaustive(const Inventory& inventory, const Explanation& explanation) {
  for (int node = 0; node < kModelNodes; ++node) {
    ASSERT_EQ(explanation.nodes.at(static_cast<size_t>(node)).feasible(), inventory.can_complete(node, {}))
        << "on n" << node << ": " << explanation.decision.message();
  }
  if (explanation.decision.failure) return;
  const int node = explanation.decision.placement.node.view().back() - '0';
  std::vector<ModelPick> picks = picks_in(inventory, explanation.decision.placement);
  ASSERT_TRUE(inventory.can_complete(node, picks));
  while (!picks.empty()) {
    const size_t chosen = picks.back().ask;
    picks.pop_back();
    ASSERT_FALSE(inventory.can_complete(node, picks, chosen)) << "a better alternative was to be had";
  }
}

// The same claims come again as well, so that what was kept for their shape is used after a change.
void place_random_pods(uint64_t seed, const Profile& profile, int& placed) {
  Inventory inventory(seed);
  World world(inventory.yaml(), profile, seed);
  std::string claims;
  for (int turn = 0; turn < 6 && !testing::Test::HasFailure(); ++turn) {
    const std::string stem = fmt::format("c{}", turn);
    if (turn == 0 || inventory.chance(2)) claims = inventory.new_claims("cN");
    std::string named = claims;
    for (size_t at = named.find("cN"); at != std::string::npos; at = named.find("cN"))
      named.replace(at, 2, stem);
    SCOPED_TRACE(named);
    world.put(named);
    std::string entries;
    for (size_t claim = 0; claim < inventory.claims(); ++claim)
      entries += fmt::format("{{name: e{0}, resourceClaimName: {1}-{0}}}, ", claim, stem);
    Cluster::Transaction transaction(world.cluster());
    const Explanation explanation =
        world.engine().explain(pod_of(pod_yaml(stem, {.spec = "resourceClaims: [" + entries + "]"})));
    expect_as_exhaustive(inventory, explanation);
    if (explanation.decision.failure) continue;
    ++placed;
    world.cluster().assume(explanation.decision.placement);
    if (inventory.chance(3)) continue;
    transaction.commit();
    inventory.take(picks_in(inventory, explanation.decision.placement));
  }
}

TEST(Allocator, FindsDevicesExactlyWhereAnExhaustiveSearchDoes) {
  const char* wanted = std::getenv("BERTH_PROPERTY_SEEDS");
  const int64_t seeds = parse_integer(wanted != nullptr ? wanted : "").value_or(200);
  const std::string gates = "DRAPartitionableDevices=true,DRADeviceTaints=true,DRAConsumableCapacity=true";
  std::vector<Profile> profiles;
  for (const bool stock : {false, true})
    profiles.push_back(
        load_with_own_plugins(kHead, {.feature_gates = {gates}, .stock = stock}).value().profiles.front());
  int placed = 0;
  for (uint64_t seed = 0; seed < static_cast<uint64_t>(seeds) && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, Inventory(seed).yaml()));
    place_random_pods(seed, profiles[seed % 2], placed);
  }
  RecordProperty("placed", placed);
  EXPECT_GE(placed, seeds / 2);
}

}  // namespace
}  // namespace berth
