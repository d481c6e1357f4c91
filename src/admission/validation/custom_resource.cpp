#include "admission/validation/custom_resource.h"

#include <cmath>
#include <map>

#include "admission/validation/pattern.h"
#include "admission/validation/value_rules.h"
#include "base/format.h"
#include "base/members.h"
#include "base/time.h"

namespace berth::admission {
namespace {

std::string_view json_type(Value value) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"null", "boolean", "number", "string", "array", "object"});
  return whole_number(value) ? "integer" : kNames[static_cast<size_t>(value.kind())];
}

// No value is printed: a custom resource may hold secrets anywhere.
class CustomRules {
 public:
  explicit CustomRules(UnknownFields& unknown) : unknown_(unknown) {}

  void check(const Place& place, Value schema, bool is_resource) {
    const Node& node = node_of(schema);
    const Value value = place.value();
    const std::string_view actual = json_type(value);
    const std::string_view type =
        node.words["x-kubernetes-int-or-string"].is_true() ? "integer string" : node.words["type"].text();
    if (value.is_null() && (node.words["nullable"].is_true() || !node.words["default"].is_null())) return;
    if (!type.empty() && !is_listed(actual, type) && !(type == "number" && actual == "integer"))
      return refuse(place, fmt::format("must be of type {}: \"{}\"",
                                       type == "integer string" ? "integer,string" : type, actual));
    if (node.words["x-kubernetes-validations"].is_list()) has_expressions_ = true;
    if (!node.choices.empty() && !node.choices.contains(shown_value(value)))
      place.fault("Unsupported value", "supported values: " + node.shown_choices);
    if (value.kind() == Value::Kind::Number) check_number(place, node);
    if (value.kind() == Value::Kind::String) check_string(place, node);
    if (value.is_list()) check_list(place, node);
    if (value.is_map())
      check_map(place, node, is_resource || node.words["x-kubernetes-embedded-resource"].is_true());
    // Beside int-or-string they only spell that out.
    if (type != "integer string" && (node.words.find("oneOf") || node.words.find("anyOf") ||
                                     node.words.find("allOf") || node.words.find("not")))
      note(combination_, place);
  }

  std::vector<std::string> unjudged() const {
    std::vector<std::string> parts;
    if (has_expressions_) parts.emplace_back("its x-kubernetes-validations");
    if (pattern_) parts.push_back("its pattern for " + *pattern_);
    if (combination_) parts.push_back("its oneOf, anyOf, allOf or not for " + *combination_);
    return parts;
  }

 private:
  // One schema, indexed once however many values it meets.
  struct Node {
    explicit Node(Value schema) : words(schema), properties(words["properties"]) {
      for (const Value each : words["enum"]) {
        choices.insert(shown_value(each));
        shown_choices += (shown_choices.empty() ? "" : ", ") + shown_value(each);
      }
      for (const Value each : properties) names.push_back(each.key());
      for (const Value each : words["required"]) {
        if (properties[each.text()]["default"].is_null()) required.push_back(each.text());
      }
    }

    Members words;
    Members properties;
    std::vector<std::string_view> names;
    std::vector<std::string_view> required;  // and without a default
    Set<std::string> choices;
    std::string shown_choices;
  };

  const Node& node_of(Value schema) { return nodes_.try_emplace(schema.slot(), schema).first->second; }

  static void refuse(const Place& place, std::string_view rule) { place.fault("Invalid value", rule); }
  static void note(std::optional<std::string>& first, const Place& place) {
    if (!first) first = place.path().empty() ? "the whole object" : place.path();
  }

  static void check_count(const Place& place, const Node& node, std::string_view what, int64_t count,
                          std::string_view unit) {
    if (const auto least = node.words[fmt::format("min{}", what)].integer(); least && count < *least)
      refuse(place, fmt::format("should have at least {} {}", *least, unit));
    if (const auto most = node.words[fmt::format("max{}", what)].integer(); most && count > *most)
      refuse(place, fmt::format("should have at most {} {}", *most, unit));
  }

  static void check_number(const Place& place, const Node& node) {
    const double number = real_number(place.value());
    const auto check_bound = [&](std::string_view word, std::string_view exclusive, double sign,
                                 std::string_view side) {
      const Value bound = node.words[word];
      const bool is_open = node.words[exclusive].is_true();
      const double room = sign * (number - real_number(bound));
      if (!bound.is_null() && (is_open ? room <= 0 : room < 0))
        refuse(place,
               fmt::format("should be {} than {}{}", side, is_open ? "" : "or equal to ", bound.text()));
    };
    check_bound("minimum", "exclusiveMinimum", 1, "greater");
    check_bound("maximum", "exclusiveMaximum", -1, "less");
    if (const int64_t step = node.words["multipleOf"].integer().value_or(0);
        step > 0 && std::fmod(number, static_cast<double>(step)) != 0)
      refuse(place, fmt::format("should be a multiple of {}", step));
  }

  void check_string(const Place& place, const Node& node) {
    const std::string_view text = place.text();
    check_count(place, node, "Length",
                std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; }),
                "characters");
    const std::string_view pattern = node.words["pattern"].text();
    if (pattern.empty()) return;
    const std::optional<bool> matches = matches_pattern(pattern, text, budget_);
    if (!matches) note(pattern_, place);
    if (!matches.value_or(true)) refuse(place, fmt::format("should match '{}'", pattern));
  }

  void check_list(const Place& place, const Node& node) {
    const std::vector<Place> items = place.items();
    const Value item_schema = node.words["items"];
    check_count(place, node, "Items", std::ssize(items), "items");
    const std::string_view list_type = node.words["x-kubernetes-list-type"].text();
    Set<std::string> seen;
    for (const Place& item : items) {
      if (item_schema.is_map()) check(item, item_schema, false);
      std::string identity = list_type == "set" ? shown_value(item.value()) : "";
      for (const Value key : node.words["x-kubernetes-list-map-keys"]) {
        const Value part = item.value()[key.text()];
        identity +=
            shown_value(part.is_null() ? node_of(item_schema).properties[key.text()]["default"] : part) + ",";
      }
      if (!identity.empty() && !seen.insert(identity).second) item.fault("Duplicate value", {});
    }
  }

  void check_map(const Place& place, const Node& node, bool is_resource) {
    const Value others = node.words["additionalProperties"];
    const bool keeps_all = node.words["x-kubernetes-preserve-unknown-fields"].is_true() || others.is_true();
    for (const Value member : place.value()) {
      const Place inner = place.field(member.key(), member);
      if (is_resource && is_listed(member.key(), "apiVersion kind metadata")) continue;
      const Value schema = node.properties.find(member.key()).value_or(others);
      // The API server drops a null that the schema does not allow.
      if (schema.is_map() && !member.is_null() && (member.key() != "status" || !place.path().empty()))
        check(inner, schema, false);
      if (!schema.is_map() && !keeps_all)
        unknown_.add(inner, std::span(node.names).first(std::min<size_t>(node.names.size(), 200)));
    }
    if (node.words.find("maxProperties")) {
      if (std::cmp_greater(place.size(), node.words["maxProperties"].integer().value_or(0)))
        refuse(place, fmt::format("should have at most {} properties", node.words["maxProperties"].text()));
    }
    if (node.required.empty()) return;
    const Members members(place.value());
    for (const std::string_view name : node.required) {
      const std::optional<Value> member = members.find(name);
      if (member && (!member->is_null() || node.properties[name]["nullable"].is_true())) continue;
      place.field(name, {}).required();
      if (++missing_ > 100) break;
    }
  }

  UnknownFields& unknown_;
  std::map<const Value::Slot*, Node> nodes_;
  int64_t budget_ = 20'000'000;  // of steps for all patterns
  int missing_ = 0;
  bool has_expressions_ = false;
  std::optional<std::string> pattern_;
  std::optional<std::string> combination_;
};

}  // namespace

std::vector<std::string> check_custom_resource(const Place& resource, Value schema, UnknownFields& unknown) {
  CustomRules rules(unknown);
  rules.check(resource, schema, true);
  return rules.unjudged();
}

}  // namespace berth::admission
