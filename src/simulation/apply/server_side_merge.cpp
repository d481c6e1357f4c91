#include "simulation/apply/server_side_merge.h"

#include <map>

#include "admission/faults.h"
#include "base/format.h"
#include "base/members.h"
#include "base/text.h"
#include "simulation/apply/list_items.h"

namespace berth::simulation {
namespace {

struct FieldManager {
  Value entry;
  bool is_self = false;
  bool is_taken_over = false;  // its fields become the applier's
};

// The managers that own something at or under one place, each with its part of fieldsV1.
class Owners {
 public:
  struct Owner {
    const FieldManager* manager;
    Value fields;
    Members members;

    // It owns the place itself, and not only something under it.
    bool owns_place() const { return members.empty() || members.find("."); }
  };

  void add(const FieldManager& manager, Value fields) { all.push_back({&manager, fields, Members(fields)}); }

  Owners under(std::string_view prefix, std::string_view step) const {
    Owners inner;
    const std::string key = all.empty() ? "" : fmt::format("{}{}", prefix, step);
    for (const Owner& each : all) {
      if (const std::optional<Value> fields = each.members.find(key)) inner.add(*each.manager, *fields);
    }
    return inner;
  }

  // Whether the place is the applier's, and no other's. An item lives by its own owner, a field by any
  // part's.
  bool is_given_up(bool is_item) const {
    const auto is_own = [](const Owner& each) {
      return each.manager->is_self || each.manager->is_taken_over;
    };
    const auto holds = [&](const Owner& each) { return !is_item || each.owns_place(); };
    return std::ranges::any_of(all, [&](const Owner& each) { return is_own(each) && holds(each); }) &&
           std::ranges::none_of(all, [&](const Owner& each) { return !is_own(each) && holds(each); });
  }

  // The names of an item's keys, from k:{"name":"app"}; none for a set. Nothing if the list is owned whole.
  std::optional<std::vector<std::string_view>> list_keys(Value stored) const {
    for (const Owner& each : all) {
      for (const Value step : each.members) {
        if (step.key().starts_with("v:")) return std::vector<std::string_view>();
        if (step.key().starts_with("k:") && stored.begin() != stored.end())
          return keys_in(step.key(), *stored.begin());
      }
    }
    return std::nullopt;
  }

  std::vector<Owner> all;

 private:
  static std::vector<std::string_view> keys_in(std::string_view step, Value item) {
    std::vector<std::string_view> keys;
    for (const Value member : item) {
      if (step.find(fmt::format("\"{}\":", member.key())) != std::string_view::npos)
        keys.push_back(member.key());
    }
    return keys;
  }
};

struct MergePlace {
  Value stored;
  Value last_applied;
  std::optional<Value> given;
  const Schema* schema;
  Owners owners;
  std::string path;   // as a conflict shows it
  std::string order;  // sorts as the API server lists conflicts: a map's leaves come before its branches
};

// [containerPort=80,protocol="TCP"]
std::string item_step(const ListItems::Item& item, std::span<const std::string_view> keys) {
  if (keys.empty()) return fmt::format("[={}]", item.key);
  std::vector<std::string> pairs;
  for (const std::string_view key : keys) {
    const Value value = item.value[key];
    const bool is_bare = !value.is_null() && value.kind() != Value::Kind::String;
    pairs.push_back(
        fmt::format("{}={}", key,
                    is_bare ? std::string(value.text()) : in_quotes(value.is_null() ? "TCP" : value.text())));
  }
  std::ranges::sort(pairs);
  return "[" + join(pairs, ",") + "]";
}

std::string manager_text(Value entry) {
  std::string text = in_quotes(entry["manager"].text());
  if (const std::string_view part = entry["subresource"].text(); !part.empty())
    text += " with subresource " + in_quotes(part);
  if (entry["operation"].text() == "Update") text += fmt::format(" using {}", entry["apiVersion"].text());
  return text;
}

class ServerSideApply {
 public:
  explicit ServerSideApply(const ServerSideRequest& request) : request_(request) {
    for (const Value entry : request.stored["metadata"]["managedFields"]) {
      const bool is_apply = entry["operation"].text() == "Apply" && entry["subresource"].text().empty();
      const Value annotations = entry["fieldsV1"]["f:metadata"]["f:annotations"];
      const bool is_client_side = !annotations[fmt::format("f:{}", kLastAppliedAnnotation)].is_null();
      managers_.push_back(
          {entry, is_apply && entry["manager"].text() == request.manager, !is_apply && is_client_side});
    }
  }

  ServerSideMerge run() {
    MergePlace root{request_.stored, request_.last_applied, request_.given, request_.schema};
    for (const FieldManager& each : managers_) root.owners.add(each, each.entry["fieldsV1"]);
    merge(root, {});
    result_.conflicts = conflicts_text();
    return std::move(result_);
  }

 private:
  Document& out() { return result_.merged; }

  void merge(const MergePlace& at, std::string_view key) {
    const Value given = at.given.value_or(Value());
    const Value shape = given.is_null() ? at.stored : given;
    const bool agree = at.stored.is_null() || at.stored.kind() == shape.kind();
    if (agree && shape.is_map() && !is_atomic_map(at)) return merge_map(at, key);
    if (agree && shape.is_list()) {
      if (const auto keys = list_keys(at); keys && !ListItems(at.stored, *keys).lacks_keys())
        return merge_list(at, key, *keys);
    }
    if (!at.given) return out().copy(at.stored, key);
    if (!same_value(at.stored, given)) note_change(at);
    if (!given.is_null()) out().copy(given, key);
  }

  static bool is_atomic_map(const MergePlace& at) {
    return at.schema != nullptr && at.schema->is_atomic_map();
  }

  static std::optional<std::vector<std::string_view>> list_keys(const MergePlace& at) {
    if (at.schema == nullptr) return at.owners.list_keys(at.stored);
    if (at.schema->list_type == Schema::ListType::Atomic) return std::nullopt;
    return at.schema->list_keys;
  }

  void merge_map(const MergePlace& at, std::string_view key) {
    const Members stored(at.stored);
    const Members last(at.last_applied);
    const Members given(at.given.value_or(Value()));
    const auto place = [&](std::string_view name) {
      return MergePlace{stored[name],
                        last[name],
                        given.find(name),
                        at.schema != nullptr ? at.schema->member(name) : nullptr,
                        at.owners.under("f:", name),
                        fmt::format("{}.{}", at.path, name),
                        at.order + '\2' + std::string(name)};
    };
    out().open(Value::Kind::Map, out().store(key), at.given.value_or(Value()).line());
    for (const Value member : given) {
      if (!at.path.empty() || member.key() != "status") merge(place(member.key()), member.key());
    }
    for (const Value member : stored) {
      const bool is_status = at.path.empty() && member.key() == "status";
      if (!is_status && given.find(member.key())) continue;
      const MergePlace inner = place(member.key());
      if (is_status || inner.owners.all.empty()) {
        out().copy(member, member.key());
      } else if (at.path.empty() || !inner.owners.is_given_up(false)) {
        merge(inner, member.key());
      }
    }
    out().close();
  }

  // The given items keep their order. Another's item stays where it is, unless the next given item that was
  // there before has to come first.
  void merge_list(const MergePlace& at, std::string_view key, std::span<const std::string_view> keys) {
    const ListItems stored(at.stored, keys);
    const ListItems last(at.last_applied, keys);
    const ListItems given(at.given.value_or(Value()), keys);
    const auto take = [&](const ListItems::Item& item) {
      const std::string step = item_step(item, keys);
      const MergePlace inner{stored[item],
                             last[item],
                             given.contains(item) ? std::optional(given[item]) : std::nullopt,
                             at.schema != nullptr ? at.schema->items : nullptr,
                             at.owners.under(keys.empty() ? "v:" : "k:", item.key),
                             at.path + step,
                             at.order + '\2' + step};
      if (inner.given || !inner.owners.is_given_up(true)) merge(inner, {});
    };
    size_t next = 0;
    const auto take_others_until = [&](std::optional<size_t> shared) {
      for (; next < stored.all().size() && next != shared; ++next) {
        if (!given.contains(stored.all()[next])) take(stored.all()[next]);
      }
    };
    out().open(Value::Kind::List, out().store(key), at.given.value_or(Value()).line());
    auto shared = given.all().begin();
    for (auto item = given.all().begin(); item != given.all().end(); ++item) {
      shared = std::find_if(std::max(shared, item), given.all().end(),
                            [&](const auto& each) { return stored.contains(each); });
      take_others_until(shared != given.all().end() ? stored.place_of(*shared) : std::nullopt);
      take(*item);
    }
    take_others_until(std::nullopt);
    out().close();
  }

  // kubectl may change what its own client-side apply set, if nobody has changed it since.
  void note_change(const MergePlace& at) {
    const bool is_unknown =
        !request_.stored_is_whole && (at.stored.is_null() || at.stored.slot()->extent > 1);
    const bool is_kubectl = request_.manager == "kubectl";
    if (is_kubectl && !at.last_applied.is_null() && same_value(at.last_applied, at.stored)) return;
    std::string order = at.order;
    order[order.rfind('\2')] = '\1';
    for (const Owners::Owner& each : at.owners.all) {
      if (each.manager->is_self || !each.owns_place()) continue;
      if (!is_unknown) {
        conflicts_[manager_text(each.manager->entry)].emplace(order, at.path);
      } else if (!is_kubectl || !each.manager->is_taken_over) {
        result_.may_conflict = true;
      }
    }
  }

  std::string conflicts_text() const {
    std::vector<std::string> lines;
    size_t count = 0;
    for (const auto& [manager, paths] : conflicts_) {
      if (conflicts_.size() == 1 && paths.size() == 1)
        return fmt::format("Apply failed with 1 conflict: conflict with {}: {}", manager,
                           paths.begin()->second);
      lines.push_back(fmt::format("conflicts with {}:", manager));
      for (const auto& [order, path] : paths) lines.push_back("- " + path);
      count += paths.size();
    }
    return count == 0 ? "" : fmt::format("Apply failed with {} conflicts: {}", count, join(lines, "\n"));
  }

  const ServerSideRequest& request_;
  std::vector<FieldManager> managers_;
  std::map<std::string, std::map<std::string, std::string>> conflicts_;
  ServerSideMerge result_;
};

}  // namespace

ServerSideMerge server_side_merge(const ServerSideRequest& request) { return ServerSideApply(request).run(); }

bool is_applied_by(Value stored, std::string_view manager) {
  for (const Value entry : stored["metadata"]["managedFields"]) {
    if (entry["manager"].text() == manager && entry["operation"].text() == "Apply") return true;
  }
  return false;
}

}  // namespace berth::simulation
