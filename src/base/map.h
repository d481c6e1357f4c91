// Open-addressing hash containers. Inserting moves the elements, so keep no reference across it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/hash.h"

namespace berth::base {

template <class Key, class Mapped>
using Map = boost::unordered_flat_map<Key, Mapped, Hash>;

template <class Key>
using Set = boost::unordered_flat_set<Key, Hash>;

// The value at key, or null.
template <class Container, class Key>
auto* lookup(Container& map, const Key& key) {
  const auto found = map.empty() ? map.end() : map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace berth::base
