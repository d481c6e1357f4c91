#include "workloads/operators/traced.h"

#include <algorithm>

#include "base/map.h"
#include "base/text.h"

namespace berth::workloads {

struct Traced::Node {
  Value::Kind kind = Value::Kind::Null;
  std::string text;
  std::vector<Member> children;
  int line = 0;
  bool is_written = false;
  int64_t weight = 0;
};

// The root's has no parent.
struct Traced::Step {
  std::shared_ptr<const Step> parent;
  std::string key;
};

Traced Traced::of_node(Node node) {
  constexpr int64_t kBytesInAValue = 64;
  node.weight = 1 + std::ssize(node.text) / kBytesInAValue;
  for (const auto& [key, child] : node.children)
    node.weight += child.weight() + std::ssize(key) / kBytesInAValue;
  Traced made;
  made.node_ = std::make_shared<Node>(std::move(node));
  return made;
}

Traced Traced::of_resource(Value tree) {
  Traced root = of_document(tree);
  root.origin_ = std::make_shared<Step>();
  return root;
}

Traced Traced::of_document(Value tree) {
  if (tree.is_null()) return {};
  Node node{.kind = tree.kind(), .text = std::string(tree.text()), .line = tree.line(), .is_written = true};
  for (const Value child : tree) node.children.emplace_back(child.key(), of_document(child));
  return of_node(std::move(node));
}

Traced Traced::of_scalar(Value::Kind kind, std::string_view text) {
  return kind == Value::Kind::Null ? Traced() : of_node({.kind = kind, .text = std::string(text)});
}

Traced Traced::of_map(std::vector<Member> members) {
  return of_node({.kind = Value::Kind::Map, .children = std::move(members)});
}

Traced Traced::of_list(const std::vector<Traced>& items) {
  Node node{.kind = Value::Kind::List};
  for (const Traced& item : items) {
    for (const Traced& each : item.kind() == Value::Kind::List ? item.items() : std::vector{item}) {
      if (!each.is_null()) node.children.emplace_back("", each);
    }
  }
  return of_node(std::move(node));
}

Value::Kind Traced::kind() const { return node_ ? node_->kind : Value::Kind::Null; }
std::string_view Traced::text() const { return node_ ? std::string_view(node_->text) : std::string_view(); }
bool Traced::is_written() const { return node_ && node_->is_written; }
int64_t Traced::weight() const { return node_ ? node_->weight : 1; }
size_t Traced::size() const { return node_ ? node_->children.size() : 0; }

std::optional<int64_t> Traced::integer() const {
  return kind() == Value::Kind::Number ? parse_integer(text()) : std::nullopt;
}

bool Traced::holds() const {
  if (kind() == Value::Kind::Bool) return text() == "true";
  if (kind() == Value::Kind::Number) return text() != "0";
  return kind() == Value::Kind::Map || size() > 0 || !text().empty();
}

// A map's member could be written there, even if a row gave it. An item that a row added to a list could not.
Traced Traced::part(const Traced& child, std::string_view step) const {
  Traced found = child;
  const bool is_added = kind() == Value::Kind::List && !is_written() && !child.is_null();
  if (origin_ && !found.origin_ && !is_added)
    found.origin_ = std::make_shared<Step>(Step{origin_, std::string(step)});
  return found;
}

std::vector<Traced::Member> Traced::members() const {
  std::vector<Member> all;
  all.reserve(size());
  for (size_t index = 0; index < size(); ++index) {
    const auto& [key, child] = node_->children[index];
    all.emplace_back(key, part(child, kind() == Value::Kind::List ? std::to_string(index) : key));
  }
  return all;
}

std::vector<Traced> Traced::items() const {
  std::vector<Traced> all;
  all.reserve(size());
  for (Member& member : members()) all.push_back(std::move(member.second));
  return all;
}

Traced Traced::operator[](std::string_view step) const {
  if (kind() == Value::Kind::List) {
    const int64_t index = parse_integer(step).value_or(-1);
    return part(index >= 0 && std::cmp_less(index, size()) ? node_->children[index].second : Traced(), step);
  }
  for (size_t index = size(); index > 0; --index) {
    if (node_->children[index - 1].first == step) return part(node_->children[index - 1].second, step);
  }
  return part({}, step);
}

std::optional<std::vector<std::string>> Traced::origin() const {
  if (!origin_) return std::nullopt;
  std::vector<std::string> steps;
  for (const Step* step = origin_.get(); step->parent; step = step->parent.get()) steps.push_back(step->key);
  std::ranges::reverse(steps);
  return steps;
}

Traced Traced::standing_for(const Traced& other) const {
  Traced copy = *this;
  if (!copy.origin_) copy.origin_ = other.origin_;
  return copy;
}

Traced Traced::merged(const Traced& overlay) const {
  if (overlay.is_null()) return standing_for(overlay);
  const bool is_map = kind() == Value::Kind::Map;
  if (kind() != overlay.kind() || (!is_map && kind() != Value::Kind::List))
    return overlay.standing_for(*this);
  const auto name_of_part = [is_map](const Member& each) {
    return is_map ? each.first : std::string(each.second["name"].text());
  };
  Node node{.kind = kind(), .children = members(), .line = std::max(node_->line, overlay.node_->line)};
  Map<std::string, size_t> positions;
  for (size_t index = 0; index < node.children.size(); ++index)
    positions[name_of_part(node.children[index])] = index;
  positions.erase("");
  for (Member& each : overlay.members()) {
    if (const size_t* position = lookup(positions, name_of_part(each))) {
      node.children[*position].second = node.children[*position].second.merged(each.second);
    } else {
      node.children.push_back(std::move(each));
    }
  }
  return of_node(std::move(node)).standing_for(overlay).standing_for(*this);
}

Traced Traced::without(std::span<const std::string_view> keys) const {
  if (kind() != Value::Kind::Map) return *this;
  std::vector<Member> kept = members();
  std::erase_if(kept, [keys](const Member& each) { return std::ranges::count(keys, each.first) > 0; });
  return of_map(std::move(kept)).standing_for(*this);
}

void Traced::add_to(Document& document, std::string_view key) const {
  if (is_null()) return;
  if (kind() != Value::Kind::Map && kind() != Value::Kind::List)
    return document.add(kind(), document.store(key), document.store(text()), node_->line);
  document.open(kind(), document.store(key), node_->line);
  for (const auto& [name, child] : node_->children) child.add_to(document, name);
  document.close();
}

DocumentPtr Traced::document() const {
  auto made = std::make_shared<Document>();
  add_to(*made, {});
  return made;
}

}  // namespace berth::workloads
