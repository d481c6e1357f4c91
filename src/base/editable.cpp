#include "base/editable.h"

#include <algorithm>
#include <cassert>

#include "base/json_writer.h"
#include "base/members.h"

namespace berth::base {

Editable::Editable(Value tree) : kind_(tree.kind()), text_(tree.text()) {
  if (is_list()) {
    for (const Value item : tree) children_.emplace_back(item);
  }
  for (const Value member : Members(tree)) children_.emplace_back(member).key_ = member.key();
}

Editable::Editable(double number) : kind_(Value::Kind::Number), text_(JsonWriter().value(number).take()) {}

Editable Editable::map(std::initializer_list<std::pair<std::string_view, Editable>> members) {
  Editable made;
  made.kind_ = Value::Kind::Map;
  for (const auto& [key, value] : members) made.set(key, value);
  return made;
}

Editable Editable::list(std::vector<Editable> items) {
  Editable made;
  made.kind_ = Value::Kind::List;
  for (Editable& item : items) made.append(std::move(item));
  return made;
}

void Editable::replace(Editable value) {
  value.key_ = std::move(key_);
  *this = std::move(value);
}

const Editable* Editable::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  const auto found = std::ranges::lower_bound(children_, key, {}, &Editable::key);
  return found != children_.end() && found->key_ == key ? &*found : nullptr;
}

Editable* Editable::find(std::string_view key) {
  return const_cast<Editable*>(std::as_const(*this).find(key));
}

const Editable& Editable::operator[](std::string_view key) const {
  static const Editable none;
  const Editable* found = find(key);
  return found != nullptr ? *found : none;
}

Editable& Editable::at(std::string_view key) {
  if (!is_map()) replace(map());
  const auto place = std::ranges::lower_bound(children_, key, {}, &Editable::key);
  if (place != children_.end() && place->key_ == key) return *place;
  Editable member;
  member.key_ = key;
  return *children_.insert(place, std::move(member));
}

void Editable::fill_in(std::string_view key, Editable value) {
  if ((*this)[key].is_null()) set(key, std::move(value));
}

void Editable::erase(std::string_view key) {
  if (const Editable* found = find(key)) children_.erase(children_.begin() + (found - children_.data()));
}

void Editable::insert(size_t index, Editable item) {
  if (!is_list()) replace(list());
  assert(index <= children_.size());
  item.key_.clear();
  children_.insert(children_.begin() + static_cast<ptrdiff_t>(index), std::move(item));
}

void Editable::add_to(Document& document) const {
  if (!is_list() && !is_map()) return document.add(kind_, document.store(key_), document.store(text_), 0);
  document.open(kind_, document.store(key_), 0);
  for (const Editable& child : children_) child.add_to(document);
  document.close();
}

DocumentPtr Editable::document() const {
  auto made = std::make_shared<Document>();
  add_to(*made);
  return made;
}

std::string Editable::json() const { return JsonWriter().value(document()->root()).take(); }

bool Editable::operator==(const Editable& other) const {
  return kind_ == other.kind_ && text_ == other.text_ &&
         std::ranges::equal(children_, other.children_,
                            [](const Editable& a, const Editable& b) { return a.key_ == b.key_ && a == b; });
}

}  // namespace berth::base
