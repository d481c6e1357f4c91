#include "admission/validation/type_rules.h"

#include <cassert>

#include "admission/validation/value_rules.h"
#include "base/text.h"

namespace berth::admission {
namespace {

// One word of field_rules.txt.
struct FieldRule {
  std::string_view field;
  std::string_view name;
  std::string_view argument;
  bool even_if_empty = false;
  void (*check)(const Place&) = nullptr;  // of a rule with no argument
};

struct RulesOfType {
  std::vector<FieldRule> fields;
  void (*check)(const Place&, Value) = nullptr;
};

FieldRule field_rule(std::string_view field, std::string_view word) {
  static const Map<std::string_view, void (*)(const Place&)> plain = {
      {"amounts", expect_no_negative_amounts},
      {"cidr", expect_cidr},
      {"configKey", [](const Place& place) { expect_config_key(place, place.text()); }},
      {"countOrPercent", expect_count_or_percent},
      {"descending", expect_descending_path},
      {"file", expect_file_path},
      {"id", [](const Place& place) { expect_between(place, 0, INT32_MAX); }},
      {"ip", expect_ip_address},
      {"label", expect_dns_label},
      {"labels", expect_labels},
      {"mode",
       [](const Place& place) {
         if (place.number() < 0 || place.number() > 0777)
           place.invalid("must be a number between 0 and 0777 (octal), both inclusive");
       }},
      {"noBacksteps", expect_no_backsteps},
      {"port", expect_port},
      {"portName", expect_port_name},
      {"qualified", expect_qualified_name},
      {"schedule", expect_schedule},
      {"segment", expect_path_segment},
      {"subdomain", expect_dns_subdomain},
      {"timeZone", expect_time_zone}};
  FieldRule rule{.field = field, .even_if_empty = word.ends_with('!')};
  if (rule.even_if_empty) word.remove_suffix(1);
  rule.name = word.substr(0, word.find('='));
  if (rule.name != word) rule.argument = word.substr(rule.name.size() + 1);
  if (const auto* check = lookup(plain, rule.name)) rule.check = *check;
  assert(rule.check != nullptr || is_listed(rule.name, "required default unique enum in min range"));
  return rule;
}

const Map<std::string_view, RulesOfType>& rules_by_type() {
  static const Map<std::string_view, RulesOfType> all = [] {
    Map<std::string_view, RulesOfType> rules;
    for (const std::string_view line : split(field_rules(), '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      const size_t colon = line.find(':');
      for (const std::string_view clause : split(line.substr(colon + 1), ';')) {
        const std::vector<std::string_view> words = split(trim(clause), ' ');
        for (const std::string_view field : split(words[0], ',')) {
          for (const std::string_view word : std::span(words).subspan(1))
            rules[line.substr(0, colon)].fields.push_back(field_rule(field, word));
        }
      }
    }
    for (const auto some : {pod_rules(), workload_rules(), network_rules(), policy_rules(), storage_rules(),
                            device_rules(), expression_rules()}) {
      for (const TypeRule& each : some) rules[each.type].check = each.check;
    }
    return rules;
  }();
  return all;
}

void apply_to_value(const FieldRule& rule, const Place& place, const Schema& schema) {
  if (place.empty() && !rule.even_if_empty) return;
  if (rule.check != nullptr) return rule.check(place);
  const std::vector<std::string_view> words =
      rule.name == "enum" ? schema.choices : split(rule.argument, ',');
  assert(!words.empty());
  const auto bound = [&](size_t index) { return parse_integer(words[index]).value_or(0); };
  if (rule.name == "min") return expect_at_least(place, bound(0));
  if (rule.name == "range") return expect_between(place, bound(0), bound(1));
  if (std::ranges::count(words, place.text()) > 0) return;
  if (std::ranges::count(schema.gated_choices, place.text()) == 0 || !place.has(*schema.choices_gate))
    place.unsupported(words);
}

void apply_to_field(const FieldRule& rule, const Place& object, const Schema& schema) {
  const Value value = object.value()[rule.field];
  const bool is_required = rule.name == "required";
  if ((value.is_null() && !is_required) || rule.name == "default") return;
  const Place place = object.field(rule.field, value);
  if (is_required) {
    if (!place.empty() || value.is_map()) return;
    // The API server reads a missing struct as an empty one, and blames what that lacks.
    const size_t before = place.fault_count();
    check_types(place, *schema.member(rule.field), {});
    if (place.fault_count() == before) place.required();
    return;
  }
  if (rule.name == "unique") return expect_unique(place, rule.argument);
  const Schema* member = schema.member(rule.field);
  assert(member != nullptr);
  if (!value.is_list()) return apply_to_value(rule, place, *member);
  for (const Place& item : place.items()) apply_to_value(rule, item, *member->items);
}

// What the API server drops or does not look into.
bool is_passed_over(std::string_view type, std::string_view field) {
  return field == "status" || field == "openAPIV3Schema" || type == "autoscaling.v2.MetricIdentifier" ||
         (type == "core.v1.ServiceSpec" && field == "sessionAffinityConfig");
}

}  // namespace

void check_types(const Place& place, const Schema& schema, Value stored) {
  if (schema.type == Schema::Type::List && schema.items->object != nullptr) {
    for (const Place& item : place.items()) check_types(item, *schema.items, stored);
  }
  if (schema.object == nullptr) return;
  for (const Value member : place.value()) {
    const Schema* known = schema.member(member.key());
    if (known != nullptr && (member.is_map() || member.is_list()) &&
        !is_passed_over(schema.object->name, member.key()))
      check_types(place.field(member.key(), member), *known, stored);
  }
  const RulesOfType* rules = lookup(rules_by_type(), schema.object->name);
  if (rules == nullptr) return;
  for (const FieldRule& rule : rules->fields) apply_to_field(rule, place, schema);
  if (rules->check != nullptr) rules->check(place, stored);
}

std::string_view default_of(const ObjectType& type, std::string_view field) {
  if (const RulesOfType* rules = lookup(rules_by_type(), type.name)) {
    for (const FieldRule& rule : rules->fields) {
      if (rule.field == field && rule.name == "default") return rule.argument;
    }
  }
  return {};
}

}  // namespace berth::admission
