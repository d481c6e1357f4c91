// The search for a gang's nodes. It is greedy: members take their turns, the largest first. Members that
// differ get a few more tries in other orders, and a topology one for each domain.
#pragma once

#include <queue>

#include "engine/gangs/gang_decision.h"
#include "engine/harm.h"

namespace berth::engine {

// One try at placing the members.
struct GangTrial {
  std::vector<Placement> placements;
  std::vector<Victim> victims;
  Map<Symbol, int> preemptions;  // by node
  std::set<GangKey> broken_gangs;
  Decision refusal;  // of the first that failed, if that was asked for
  PodPtr failed;
  bool is_enough = false;
};

class GangSearch {
 public:
  struct Domain {
    DomainId id = kNoDomain;
    int64_t slots = 0;  // for the largest member
    bool has_enough_free = false;
    bool has_enough_allocatable = false;
  };

  // It drops the members' nominations and any hold that does not bind them, so the caller must have a
  // transaction. None of the members is gated, and at least `wanted` of them wait.
  GangSearch(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang, std::vector<PodPtr> members,
             int wanted);

  // The trial that places the most.
  GangTrial place();
  // Nothing unless enough members then fit. No victim could stay, with the members where they are.
  std::optional<GangTrial> preempt();
  // Whether a member's nominated node is still being cleared for it.
  bool awaits_victims();

  // The largest first.
  const std::vector<PodPtr>& members() const { return members_; }
  bool is_uniform() const { return is_uniform_; }
  // Of the key by which the members must stay together, unless one is placed already. The fewest slots first.
  std::vector<Domain> domains(int count) const;
  NodeSet nodes_of(const Domain& domain) const;
  bool must_choose_domain() const { return has_own_topology_ && topology_ != nullptr; }

 private:
  struct Method {
    std::span<const PodPtr> order;
    const NodeSet* first_within = nullptr;  // the first member then draws the others there
    int wanted = 0;
    bool packs = false;
    bool preempts = false;
    int diagnoses_from = INT32_MAX;  // so many placed members
  };

  // For members of one spec: each node with the harm of preempting there when that was last asked, the least
  // first.
  using HarmOnNode = std::pair<Harm, NodeId>;
  using NodesByHarm = std::priority_queue<HarmOnNode, std::vector<HarmOnNode>, std::greater<>>;

  void sort_members();
  void choose_topology(const GangKey& gang);
  Amounts least_total(int count) const;
  Decision decide(const PodPtr& pod, const MemberTerms& terms);
  bool place_member(const PodPtr& pod, const Method& method, GangTrial& trial);
  // For a member that fits nowhere. Nothing if that would not help.
  std::optional<Preemption> plan_preemption(const PodPtr& pod, const NodeSet* only);
  std::optional<Preemption> least_harmful_of(NodesByHarm& nodes, const PodPtr& pod);
  void evict_for(const Preemption& plan, GangTrial& trial);
  GangTrial run(const Method& method, std::span<const Victim> gone = {});
  bool try_orders(const NodeSet* first_within, int wanted, bool has_enough_free, GangTrial& best);
  bool try_domains(int wanted, GangTrial& best);

  std::optional<GangTrial> preempt_within(const NodeSet* first_within);
  void spare_gangs(const Method& method, GangTrial& trial);
  void spare_pods(GangTrial& trial);
  void spare_nodes(GangTrial& trial);
  bool move_members(std::span<Placement* const> members, const NodeSet& within);
  void adopt_if_possible(std::span<const Placement> planned, std::vector<Victim> victims, GangTrial& trial);
  std::optional<std::vector<Placement>> place_as_planned(std::span<const Placement> planned,
                                                         std::span<const Victim> gone);

  Cluster& cluster_;
  EngineOfMember engine_of_;
  std::vector<PodPtr> members_;
  const int wanted_;
  Map<Interned<PodSpec>, int> members_of_spec_;        // once it preempts
  Map<Interned<PodSpec>, NodesByHarm> nodes_by_harm_;  // within one trial
  bool is_uniform_ = true;
  bool members_attract_ = false;  // one may fit only once another is placed
  std::shared_ptr<const Topology> topology_;
  bool has_own_topology_ = false;  // and not that of the members' pod affinity
};

// The key of the first required pod affinity among them. Empty if they have none.
Symbol affinity_key_of(std::span<const PodPtr> members);

// For all the work on one gang.
uint64_t steps_for_gang(const Cluster& cluster, size_t members);

}  // namespace berth::engine
