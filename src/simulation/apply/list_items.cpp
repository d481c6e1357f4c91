#include "simulation/apply/list_items.h"

#include "base/format.h"
#include "base/json_writer.h"

namespace berth::simulation {

ListItems::ListItems(Value list, std::span<const std::string_view> keys) {
  if (!list.is_list()) return;
  std::vector<std::string_view> sorted(keys.begin(), keys.end());
  std::ranges::sort(sorted);
  Map<std::string, int> repeats;
  for (const Value item : list) {
    JsonWriter json;
    keys.empty() ? json.value(item) : json.open_map();
    for (const std::string_view key : sorted) {
      if (!item[key].is_null()) {
        json.field(key, item[key]);
      } else if (key == "protocol") {
        json.field(key, "TCP");
      } else {
        lacks_keys_ = true;
      }
    }
    const std::string key = (keys.empty() ? json : json.close_map()).take();
    const int earlier = repeats[key]++;
    items_.push_back({item, key, fmt::format("{}{}", key, earlier), earlier > 0});
    places_[items_.back().identity] = items_.size() - 1;
  }
}

std::optional<size_t> ListItems::place_of(const Item& item) const {
  const size_t* place = lookup(places_, item.identity);
  return place != nullptr ? std::optional(*place) : std::nullopt;
}

Value ListItems::operator[](const Item& item) const {
  const std::optional<size_t> place = place_of(item);
  return place ? items_[*place].value : Value();
}

}  // namespace berth::simulation
