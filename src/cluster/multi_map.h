// Two small containers that indexes are made of. Neither keeps a key that has no values left.
#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

#include "base/map.h"
#include "cluster/node_set.h"

namespace berth::cluster {

// For a few values under each key, in no particular order.
template <class Key, class Item>
class MultiMap {
 public:
  std::span<const Item> at(const Key& key) const {
    const std::vector<Item>* items = lookup(items_, key);
    return items != nullptr ? std::span(*items) : std::span<const Item>();
  }

  // A sign of 1 adds the item, and -1 takes away one that is equal.
  void count(const Key& key, const Item& item, int sign) {
    std::vector<Item>& items = items_[key];
    if (sign > 0) return items.push_back(item);
    assert(std::ranges::find(items, item) != items.end());
    // From the back, since a transaction takes its items away in reverse order.
    std::iter_swap(std::find(items.rbegin(), items.rend(), item), items.rbegin());
    items.pop_back();
    if (items.empty()) items_.erase(key);
  }

 private:
  Map<Key, std::vector<Item>> items_;
};

// How many of each key every node has.
template <class Key>
class CountsByNode {
 public:
  // No count is zero.
  const Map<NodeId, int>& at(const Key& key) const {
    const Map<NodeId, int>* nodes = lookup(counts_, key);
    return nodes != nullptr ? *nodes : none_;
  }

  int on(const Key& key, NodeId node) const {
    const int* count = lookup(at(key), node);
    return count != nullptr ? *count : 0;
  }

  void count(const Key& key, NodeId node, int sign) {
    Map<NodeId, int>& nodes = counts_[key];
    if ((nodes[node] += sign) == 0) nodes.erase(node);
    if (nodes.empty()) counts_.erase(key);
  }

 private:
  Map<Key, Map<NodeId, int>> counts_;
  Map<NodeId, int> none_;
};

}  // namespace berth::cluster
