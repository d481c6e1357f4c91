#include "plugins/volumes/delayed_claims.h"

#include "api/storage/volume_match.h"
#include "base/format.h"
#include "plugins/volumes/storage_words.h"

namespace berth::plugins {
namespace {

using Volumes = std::vector<const PersistentVolume*>;

// Adds the smallest volume that suits the claim and is not taken yet, and returns whether there is one.
bool take_smallest(const VolumeSite& site, const PersistentVolumeClaim& claim, Volumes& taken) {
  const auto is_usable = [&](const PersistentVolume* volume) {
    return suits(*volume, claim) && std::ranges::count(taken, volume) == 0;
  };
  const PersistentVolume* smallest = nullptr;
  for (const VolumePool* pool : site.pools) {
    const auto found = std::find_if(pool->lower_bound(claim.terms.size), pool->end(), is_usable);
    if (found != pool->end() && (smallest == nullptr || SmallerVolume()(*found, smallest))) smallest = *found;
  }
  if (smallest != nullptr) taken.push_back(smallest);
  return smallest != nullptr;
}

bool reaches(const Node& node, const PersistentVolume& volume) {
  return !volume.node_affinity || volume.node_affinity->matches(node.meta.name, *node.meta.labels);
}

}  // namespace

void DelayedClaims::add(const PersistentVolumeClaim& claim, const StorageClass& storage, int mentions) {
  const VolumeIndex& volumes = cluster_.volumes();
  Claim added{&claim, &storage, claim.meta.annotations->get(kSelectedNodeAnnotation)};
  const VolumeUsers::Choice* choice = volumes.users().choice_for(claim.meta.key());
  if (added.selected_node.empty() && choice != nullptr && choice->volume.empty())
    added.selected_node = choice->node;
  if (added.selected_node.empty()) {
    const Volumes set_aside = volumes.set_aside_for(claim);
    const auto found =
        std::ranges::find_if(set_aside, [&](const auto* volume) { return can_hold(*volume, claim); });
    added.set_aside = found != set_aside.end() ? *found : nullptr;
    added.sites = found != set_aside.end() ? nullptr : volumes.free().sites(storage.meta.name);
  }
  const auto* driver = cluster_.objects().find<CSIDriver>({{}, storage.provisioner});
  added.needs_capacity = driver != nullptr && driver->storage_capacity;
  if (added.needs_capacity) added.capacity = volumes.capacity().largest_volumes(storage.meta.name);

  // Those whose node is chosen come first, in the pod's order.
  const auto rank = [](const Claim& each) {
    return each.selected_node.empty() ? each.object->terms.size.units() : -1;
  };
  const auto after = std::ranges::upper_bound(claims_, rank(added), {}, rank);
  cluster_.work().spend(claims_.end() - after + mentions * cluster_.nodes().capacity() / 4);
  const auto first = claims_.insert(after, added);
  // The volume controller binds a volume that is set aside by itself, and a provisioner needs telling once.
  if (added.sites == nullptr) return;
  added.is_repeat = true;
  claims_.insert(first + 1, static_cast<size_t>(mentions - 1), added);
}

bool DelayedClaims::needs_capacity(const ObjectKey& claim) const {
  return std::ranges::find(claims_, claim.name, [](const Claim& each) { return each.object->meta.name; })
      ->needs_capacity;
}

bool DelayedClaims::has_measured_storage() const {
  return std::ranges::any_of(claims_, [](const Claim& claim) {
    return claim.needs_capacity || claim.set_aside != nullptr || claim.sites != nullptr;
  });
}

const DelayedClaims::Claim* DelayedClaims::selected_elsewhere(NodeId node) const {
  for (const Claim& claim : claims_) {
    if (!claim.selected_node.empty() && claim.selected_node != cluster_.nodes().name(node)) return &claim;
  }
  return nullptr;
}

DelayedClaims::Obstacle DelayedClaims::provisioning_obstacle(const Claim& claim, NodeId node) const {
  if (!provisions(*claim.storage)) return Obstacle::NoProvisioner;
  const NodeSelector& topologies = claim.storage->allowed_topologies;
  if (!topologies.terms.empty() && !topologies.matches({}, *cluster_.nodes()[node].meta.labels)) {
    return Obstacle::OutsideTopologies;
  }
  const bool is_short = claim.needs_capacity && claim.capacity_on(node) < claim.object->terms.size.units();
  return is_short ? Obstacle::NoCapacity : Obstacle::None;
}

DelayedClaims::Plan DelayedClaims::plan(NodeId node) const {
  if (selected_elsewhere(node) != nullptr) return {Obstacle::SelectedOtherNode};
  cluster_.work().spend(claims_.size() * claims_.size() / 8);
  Plan plan;
  Volumes taken;
  for (const Claim& claim : claims_) {
    const VolumeSite* site = claim.sites != nullptr ? claim.sites->by_node[node] : nullptr;
    VolumeChoice choice{claim.object->meta.key()};
    if (claim.set_aside != nullptr && reaches(cluster_.nodes()[node], *claim.set_aside)) {
      choice.volume = claim.set_aside->meta.name;
    } else if (site != nullptr && take_smallest(*site, *claim.object, taken)) {
      choice.volume = taken.back()->meta.name;
    } else {
      plan.obstacle = provisioning_obstacle(claim, node);
    }
    if (plan.obstacle != Obstacle::None) break;
    if (!claim.is_repeat) plan.choices.push_back(std::move(choice));
    ++plan.stuck;
  }
  return plan;
}

void DelayedClaims::serve_from(const VolumeSites& sites, std::vector<NodeSet>& served) const {
  Demands demands{sites.number, {}};
  std::vector<size_t> positions;
  for (size_t i = 0; i < claims_.size(); ++i) {
    if (claims_[i].sites != &sites) continue;
    positions.push_back(i);
    demands.second.emplace_back(claims_[i].object->terms, claims_[i].object->selector);
  }
  const std::shared_ptr<Served> known = served_.get(
      demands, [&] { return Served{std::vector(positions.size(), NodeSet(cluster_.nodes().capacity()))}; });
  Volumes taken;
  const auto match = [&](const VolumeSite& site) {
    taken.clear();
    cluster_.work().spend(1 + positions.size() * positions.size() / 8);
    for (size_t i = 0; i < positions.size(); ++i) {
      const bool is_served = take_smallest(site, *claims_[positions[i]].object, taken);
      if (is_served == known->nodes[i].contains(site.nodes.front())) continue;
      for (const NodeId node : site.nodes) known->nodes[i].set(node, is_served);
    }
  };
  std::vector<uintptr_t> pools;
  if (sites.changed_pools.replay(known->version, sites.all.size(),
                                 [&](uintptr_t pool) { pools.push_back(pool); })) {
    std::ranges::sort(pools);
    pools.erase(std::ranges::unique(pools).begin(), pools.end());
    for (const uintptr_t pool : pools) {
      const auto* reaching = lookup(sites.by_pool, pool);
      for (const VolumeSite* site : reaching != nullptr ? *reaching : std::span<const VolumeSite* const>())
        match(*site);
    }
  } else {
    for (const auto& site : sites.all) match(*site);
  }
  known->version = sites.changed_pools.version();
  for (size_t i = 0; i < positions.size(); ++i) served[positions[i]] = known->nodes[i];
}

std::vector<NodeSet> DelayedClaims::served_statically() const {
  std::vector<NodeSet> served(claims_.size(), NodeSet(cluster_.nodes().capacity()));
  for (size_t i = 0; i < claims_.size(); ++i) {
    const Claim& claim = claims_[i];
    if (claim.set_aside != nullptr) {
      const std::optional<NodeSelector>& affinity = claim.set_aside->node_affinity;
      served[i] = affinity ? cluster_.node_index().matching(*affinity) : cluster_.nodes().present();
    }
    const bool is_first_of_class = &*std::ranges::find(claims_, claim.sites, &Claim::sites) == &claim;
    if (claim.sites != nullptr && is_first_of_class) serve_from(*claim.sites, served);
  }
  return served;
}

DelayedClaims::Unserved DelayedClaims::unserved() const {
  const NodeTable& nodes = cluster_.nodes();
  Unserved unserved{NodeSet(nodes.capacity()), NodeSet(nodes.capacity())};
  if (!claims_.front().selected_node.empty()) {
    unserved.otherwise = nodes.present();
    const NodeId node = nodes.find(claims_.front().selected_node);
    if (node == kNoNode) return unserved;
    const Obstacle obstacle = plan(node).obstacle;
    unserved.for_capacity.set(node, obstacle == Obstacle::NoCapacity);
    unserved.otherwise.set(node, obstacle != Obstacle::NoCapacity && obstacle != Obstacle::None);
    return unserved;
  }

  const std::vector<NodeSet> served = served_statically();
  for (size_t i = 0; i < claims_.size(); ++i) {
    const Claim& claim = claims_[i];
    NodeSet needy = nodes.present();
    ((needy -= served[i]) -= unserved.for_capacity) -= unserved.otherwise;
    NodeSet barred = needy;
    if (provisions(*claim.storage)) {
      const NodeSelector& topologies = claim.storage->allowed_topologies;
      barred -= topologies.terms.empty() ? needy : cluster_.node_index().matching(topologies);
    }
    unserved.otherwise |= barred;
    if (!claim.needs_capacity) continue;
    const int64_t size = claim.object->terms.size.units();
    for (const NodeId node : needy -= barred) unserved.for_capacity.set(node, claim.capacity_on(node) < size);
  }
  return unserved;
}

Detail DelayedClaims::detail(NodeId node) const {
  if (const Claim* claim = selected_elsewhere(node)) {
    return {fmt::format("is not {}, for which claim {} is being provisioned", claim->selected_node,
                        claim->object->meta.name)};
  }
  const Plan failed = plan(node);
  const Claim& claim = claims_[failed.stuck];
  const Quantity& size = claim.object->terms.size;
  const std::string wanted = fmt::format(
      "claim {} ({} of class {}){}", claim.object->meta.name, size.text(), claim.storage->meta.name,
      claim.is_repeat ? " once more, as the pod names it in more than one volume" : "");
  if (failed.obstacle == Obstacle::NoCapacity) {
    const int64_t bytes = claim.capacity_on(node);
    if (bytes <= 0) return {"reports no storage capacity for " + wanted};
    return {fmt::format("can provision at most {} for {}",
                        Quantity::of_units(bytes, Quantity::Format::Binary).text(), wanted),
            1 - static_cast<double>(bytes) / static_cast<double>(size.units())};
  }
  const std::string lack =
      claim.set_aside != nullptr
          ? fmt::format("cannot reach volume {}, which is set aside for", claim.set_aside->meta.name)
          : "has no free volume that suits";
  if (failed.obstacle == Obstacle::NoProvisioner)
    return {fmt::format("{} {}, and the class provisions none", lack, wanted)};
  return {fmt::format("{} {}, and the class provisions only for {}", lack, wanted,
                      either_term(claim.storage->allowed_topologies))};
}

}  // namespace berth::plugins
