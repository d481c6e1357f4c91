#include "cluster/volumes/free_volumes.h"

#include <bit>
#include <map>

namespace berth::cluster {
namespace {

uintptr_t address_of(const VolumePool& pool) { return std::bit_cast<uintptr_t>(&pool); }

}  // namespace

void FreeVolumes::Stock::drop_sites() {
  if (!std::exchange(sites_version, std::nullopt)) return;
  sites = {};
  boost::unordered::erase_if(pools, [](const auto& entry) { return entry.second->empty(); });
}

const VolumeSites* FreeVolumes::sites(const Symbol& storage_class) const {
  Stock* stock = lookup(by_class_, storage_class);
  if (stock == nullptr) return nullptr;
  if (stock->sites_version != nodes_.version()) {
    stock->drop_sites();
    stock->sites = draw_sites(*stock);
    stock->sites_version = nodes_.version();
  }
  return &stock->sites;
}

VolumeSites FreeVolumes::draw_sites(const Stock& stock) const {
  std::vector<std::vector<const VolumePool*>> reached(nodes_.capacity());
  for (const auto& [affinity, pool] : stock.pools) {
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
  Stock& stock = by_class_[volume.terms.storage_class];
  if (!stock.pools.contains(volume.node_affinity)) {
    stock.drop_sites();
    stock.pools.emplace(volume.node_affinity, std::make_unique<VolumePool>());
  }
  VolumePool& pool = *stock.pools[volume.node_affinity];
  if (!pool.insert(&volume).second) return;
  ++stock.volumes;
  stock.sites.changed_pools.record(address_of(pool));
}

void FreeVolumes::erase(const PersistentVolume& volume) {
  Stock* stock = lookup(by_class_, volume.terms.storage_class);
  const std::unique_ptr<VolumePool>* pool =
      stock != nullptr ? lookup(stock->pools, volume.node_affinity) : nullptr;
  if (pool == nullptr || (*pool)->erase(&volume) == 0) return;
  stock->sites.changed_pools.record(address_of(**pool));
  if (--stock->volumes == 0) {
    by_class_.erase(volume.terms.storage_class);
  } else if ((*pool)->empty() && !stock->sites_version) {
    stock->pools.erase(volume.node_affinity);
  }
}

}  // namespace berth::cluster
