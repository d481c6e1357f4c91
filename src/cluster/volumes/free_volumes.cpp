#include "cluster/volumes/free_volumes.h"

#include <bit>
#include <map>

namespace berth::cluster {
namespace {

uintptr_t address_of(const VolumePool& pool) { return std::bit_cast<uintptr_t>(&pool); }

}  // namespace

void FreeVolumes::OfClass::drop_sites() {
  if (!std::exchange(sites_version, std::nullopt)) return;
  sites = {};
  boost::unordered::erase_if(pools, [](const auto& entry) { return entry.second->empty(); });
}

const VolumeSites* FreeVolumes::sites(const Symbol& storage_class) const {
  OfClass* of_class = lookup(by_class_, storage_class);
  if (of_class == nullptr) return nullptr;
  if (of_class->sites_version != nodes_.version()) {
    of_class->drop_sites();
    of_class->sites = draw_sites(*of_class);
    of_class->sites_version = nodes_.version();
  }
  return &of_class->sites;
}

VolumeSites FreeVolumes::draw_sites(const OfClass& of_class) const {
  std::vector<std::vector<const VolumePool*>> reached(nodes_.capacity());
  for (const auto& [affinity, pool] : of_class.pools) {
    for (const NodeId node : affinity ? index_.matching(*affinity) : nodes_.present()) {
      reached[node].push_back(pool.get());
    }
  }
  VolumeSites sites{.by_node = std::vector<const VolumeSite*>(nodes_.capacity()), .number = ++drawings_};
  std::map<std::vector<const VolumePool*>, VolumeSite*> by_pools;
  for (const NodeId node : nodes_.present()) {
    if (reached[node].empty()) continue;
    VolumeSite*& site = by_pools[reached[node]];
    if (site == nullptr) {
      site = sites.all.emplace_back(std::make_unique<VolumeSite>(VolumeSite{reached[node]})).get();
      for (const VolumePool* pool : site->pools) sites.by_pool[address_of(*pool)].push_back(site);
    }
    site->nodes.push_back(node);
    sites.by_node[node] = site;
  }
  return sites;
}

void FreeVolumes::insert(const PersistentVolume& volume) {
  OfClass& of_class = by_class_[volume.terms.storage_class];
  if (!of_class.pools.contains(volume.node_affinity)) {
    of_class.drop_sites();
    of_class.pools.emplace(volume.node_affinity, std::make_unique<VolumePool>());
  }
  VolumePool& pool = *of_class.pools[volume.node_affinity];
  if (!pool.insert(&volume).second) return;
  ++of_class.volumes;
  of_class.sites.changed_pools.record(address_of(pool));
}

void FreeVolumes::erase(const PersistentVolume& volume) {
  OfClass* of_class = lookup(by_class_, volume.terms.storage_class);
  const std::unique_ptr<VolumePool>* pool =
      of_class != nullptr ? lookup(of_class->pools, volume.node_affinity) : nullptr;
  if (pool == nullptr || (*pool)->erase(&volume) == 0) return;
  of_class->sites.changed_pools.record(address_of(**pool));
  if (--of_class->volumes == 0) {
    by_class_.erase(volume.terms.storage_class);
  } else if ((*pool)->empty() && !of_class->sites_version) {
    of_class->pools.erase(volume.node_affinity);
  }
}

}  // namespace berth::cluster
