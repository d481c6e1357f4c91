#include "api/schema/schema.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <deque>
#include <map>

#include "api/kind.h"
#include "base/map.h"
#include "base/text.h"

namespace berth::api {
namespace {

class OpenApiTable {
 public:
  OpenApiTable() {
    read(openapi_table());
    read(release_changes());
    for (const std::string_view line : split(zero_values(), '\n')) {
      if (!line.empty() && !line.starts_with('#')) take_zero_values(split(line, ' '));
    }
  }

  std::vector<BuiltInKind> kinds;

 private:
  using Words = std::span<const std::string_view>;

  void read(std::string_view text) {
    ObjectType* type = nullptr;
    for (const std::string_view line : split(text, '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      const std::vector<std::string_view> words = split(line, ' ');
      if (words[0] == "type") {
        type = &type_named(words[1]);
        type->is_atomic |= words.back() == "map=atomic";
      } else if (words[0] == "kind") {
        read_kind(words);
      } else {
        assert(type != nullptr);
        read_field(*type, words);
      }
    }
  }

  void read_kind(Words words) {
    const bool is_new = words[3] != "=";
    if (is_new)
      kinds.push_back({words[1], words[2], words[3], words[4] == "Namespaced", schema_of(words[5])});
    const auto kind = std::ranges::find_if(kinds, [&](const BuiltInKind& each) {
      return each.name == words[2] && each.api_version == words[1];
    });
    assert(kind != kinds.end());
    for (const std::string_view trait : words.subspan(is_new ? 6 : 4)) take_trait(kind->schema, trait);
  }

  void read_field(ObjectType& type, Words words) {
    auto field = std::ranges::lower_bound(type.fields, words[1], {}, &ObjectType::Field::name);
    assert((field != type.fields.end() && field->name == words[1]) == (words[2] == "="));
    if (words[2] != "=") field = type.fields.insert(field, {words[1], schema_of(words[2])});
    for (const std::string_view trait : words.subspan(3)) take_trait(field->schema, trait);
  }

  ObjectType& type_named(std::string_view name) {
    return types_.try_emplace(name, ObjectType{name}).first->second;
  }

  Schema schema_of(std::string_view text) {
    using enum Schema::Type;
    static constexpr auto kScalars =
        std::to_array<std::pair<std::string_view, Schema::Type>>({{"any", Any},
                                                                  {"string", String},
                                                                  {"boolean", Boolean},
                                                                  {"int32", Int32},
                                                                  {"int64", Int64},
                                                                  {"number", Number},
                                                                  {"intOrString", IntOrString},
                                                                  {"quantity", Quantity},
                                                                  {"time", Time},
                                                                  {"byte", Bytes}});
    if (text.starts_with("[]") || text.starts_with("{}")) {
      Schema item = schema_of(text.substr(2));
      return {.type = text.starts_with("[]") ? List : Map, .items = &items_.emplace_back(std::move(item))};
    }
    for (const auto& [name, type] : kScalars) {
      if (name == text) return {type};
    }
    return {Object, &type_named(text)};
  }

  void take_zero_values(std::span<const std::string_view> words) {
    std::vector<ObjectType::Field>& fields = type_named(words.front()).fields;
    for (const std::string_view word : words.subspan(1)) {
      const auto field = std::ranges::find(fields, word.substr(0, word.find('=')), &ObjectType::Field::name);
      assert(field != fields.end());
      field->schema.zero = word.ends_with("=kept")     ? Schema::Zero::KeptIfGiven
                           : word.ends_with("=always") ? Schema::Zero::Always
                                                       : Schema::Zero::Null;
    }
  }

  static void take_trait(Schema& schema, std::string_view trait) {
    const std::string_view value = trait.substr(trait.find('=') + 1);
    const auto release = [value] {
      return KubernetesRelease{static_cast<int32_t>(parse_integer(value).value()), 0};
    };
    if (trait.starts_with("from=")) schema.releases.from = release();
    if (trait.starts_with("until=")) schema.releases.until = release();
    if (trait.starts_with("gate=")) schema.gate = feature_of_gate(value).value();
    if (constexpr std::string_view kGated = "enum:"; trait.starts_with(kGated)) {
      schema.choices_gate =
          feature_of_gate(trait.substr(kGated.size(), trait.find('=') - kGated.size())).value();
      schema.gated_choices = split(value, ',');
    }
    if (trait.starts_with("keys=")) schema.list_keys = split(value, ',');
    if (trait.starts_with("enum=")) schema.choices = split(value, ',');
    if (trait.starts_with("patchKey=")) schema.patch_key = value;
    if (trait == "list=set") schema.list_type = Schema::ListType::Set;
    if (trait == "list=map") schema.list_type = Schema::ListType::Map;
    schema.required |= trait == "required";
    if (trait.starts_with("map=")) schema.atomic = value == "atomic";
    schema.patch_merges |= trait.starts_with("patch=merge");
    schema.patch_replaces |= trait == "patch=replace";
    schema.patch_retains_keys |= trait.starts_with("patch=") && trait.ends_with("retainKeys");
  }

  std::map<std::string_view, ObjectType> types_;
  std::deque<Schema> items_;
};

}  // namespace

const Schema* Schema::member(std::string_view name) const {
  if (type == Type::Map) return items;
  if (object == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(object->fields, name, {}, &ObjectType::Field::name);
  return found != object->fields.end() && found->name == name ? &found->schema : nullptr;
}

bool Schema::is_atomic_map() const {
  return atomic.value_or(object != nullptr ? object->is_atomic : type == Type::Any);
}

const std::vector<BuiltInKind>& built_in_kinds() {
  static const OpenApiTable table;
  return table.kinds;
}

const BuiltInKind* find_built_in(std::string_view api_version, std::string_view name) {
  static const auto by_name = [] {
    Map<std::pair<std::string_view, std::string_view>, const BuiltInKind*> kinds;
    for (const BuiltInKind& each : built_in_kinds()) kinds.try_emplace({each.api_version, each.name}, &each);
    return kinds;
  }();
  const auto* found = lookup(by_name, std::pair(api_version, name));
  return found != nullptr ? *found : nullptr;
}

ApiService service_of(std::string_view api_version, std::string_view name, const KubernetesRelease& release) {
  if (const BuiltInKind* kind = find_built_in(api_version, name))
    return kind->schema.releases.includes(release) ? ApiService::Served : ApiService::NotServed;
  // Of a kind that was stable before the oldest release, the tables have every version that is left.
  const auto is_long_stable = [&](const BuiltInKind& each) {
    return each.name == name && group_of(each.api_version) == group_of(api_version) &&
           each.api_version.ends_with("v1") && each.schema.releases.from < kOldestRelease;
  };
  const bool is_gone =
      group_of(api_version) == "extensions" || std::ranges::any_of(built_in_kinds(), is_long_stable);
  return is_gone ? ApiService::NotServed : ApiService::Unknown;
}

bool is_built_in_group(std::string_view group) {
  const auto is_in_it = [group](const BuiltInKind& each) { return group_of(each.api_version) == group; };
  return group == "extensions" || (!group.empty() && std::ranges::any_of(built_in_kinds(), is_in_it));
}

}  // namespace berth::api
