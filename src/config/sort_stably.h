// A stable sort. The standard one in libstdc++ 12 draws a deprecation warning from clang 19.
#pragma once

#include <map>
#include <vector>

namespace berth {

template <class T, class Key>
void sort_stably(std::vector<T>& items, Key key) {
  std::multimap<std::invoke_result_t<Key, const T&>, T> sorted;
  for (T& item : items) {
    auto place = key(item);
    sorted.emplace(std::move(place), std::move(item));
  }
  items.clear();
  for (auto& entry : sorted) items.push_back(std::move(entry.second));
}

}  // namespace berth
