// The items of a list that merges by key.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/document.h"
#include "base/map.h"
#include "simulation/room.h"

namespace berth::simulation {

class ListItems {
 public:
  struct Item {
    Value value;
    // The keys as JSON, as managedFields spells them; or a scalar itself, if there are no keys.
    std::string key;
    // Unique in the list: items with one key, such as a port under TCP and UDP, pair up in their order.
    std::string identity;
    bool is_repeat = false;
  };

  // Anything but a list has no items.
  ListItems(Value list, std::span<const std::string_view> keys);

  const std::vector<Item>& all() const { return items_; }
  std::optional<size_t> place_of(const Item& item) const;
  bool contains(const Item& item) const { return place_of(item).has_value(); }
  // The one that pairs with an item of another list, or Null.
  Value operator[](const Item& item) const;
  // A snapshot may have dropped them.
  bool lacks_keys() const { return lacks_keys_; }

 private:
  std::vector<Item> items_;
  Map<std::string, size_t> places_;
  bool lacks_keys_ = false;
};

}  // namespace berth::simulation
