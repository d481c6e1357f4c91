#include "admission/validation/custom_rules.h"

#include <unordered_map>

#include "admission/validation/custom_formats.h"
#include "api/text_rules.h"
#include "base/format.h"
#include "base/text.h"
#include "cel/program.h"
#include "cel/property_names.h"

namespace berth::admission {
namespace {

// Values as a rule sees them: with the schema's types, and properties under names that CEL can spell.
class SchemaValues {
 public:
  explicit SchemaValues(SchemaIndex& index) : index_(index) {}

  Val of(Value value, Value schema, bool is_root = false) {
    const SchemaNode& node = index_[schema];
    if (value.kind() == Value::Kind::String) return of_string(value, node.words["format"].text());
    if (value.kind() == Value::Kind::Number) {
      const std::optional<int64_t> whole =
          node.words["type"].text() == "number" ? std::nullopt : whole_number(value);
      return whole ? Val::of_int(*whole) : Val::of_double(real_number(value));
    }
    if (!schema.is_map() || (!value.is_list() && !value.is_map())) return Val::of_tree(value);
    if (const auto found = made_.find(value.slot()); found != made_.end()) return found->second;
    Val made = value.is_list() ? of_list(value, node) : of_map(value, node, is_root || node.is_resource());
    return made_[value.slot()] = std::move(made);
  }

 private:
  static Val of_string(Value value, std::string_view format) {
    const std::string_view text = value.text();
    std::optional<Val> typed;
    if (format == "date-time" || format == "date") {
      typed = Val::of_timestamp(format == "date" ? fmt::format("{}T00:00:00Z", text) : std::string(text));
    } else if (format == "duration") {
      if (const std::optional<int64_t> length = parse_schema_duration(text))
        typed = Val::of_duration(*length);
    } else if (format == "byte") {
      // The API server checks it in one alphabet, and decodes it in another.
      if (const auto bytes = from_base64(text); bytes && text.find_first_of("+/") == std::string_view::npos)
        typed = Val::of_bytes(*bytes);
    } else {
      return Val::of_tree(value);
    }
    return typed && !typed->is_error() ? *typed
                                       : Val::unknown(fmt::format("an unusual value of format {}", format));
  }

  Val of_list(Value list, const SchemaNode& node) {
    std::vector<Val> items;
    for (const Value item : list) items.push_back(of(item, node.words["items"]));
    if (!is_listed(node.words["x-kubernetes-list-type"].text(), "set map"))
      return Val::of_list(std::move(items));
    std::vector<std::string> keys;
    for (const Value key : node.words["x-kubernetes-list-map-keys"]) keys.emplace_back(key.text());
    return Val::of_unordered_list(std::move(items), std::move(keys));
  }

  Val of_map(Value map, const SchemaNode& node, bool is_resource) {
    const bool is_object = !node.properties.empty();
    std::vector<std::pair<std::string, Val>> members;
    for (const Value member : map) {
      const std::string_view key = member.key();
      if (is_object && member.is_null()) continue;
      const Val value =
          is_resource && key == "metadata" ? of_metadata(member) : of(member, node.schema_of(key));
      members.emplace_back(key, value);
      if (std::string escaped = escaped_property_name(key); is_object && escaped != key)
        members.emplace_back(std::move(escaped), value);
    }
    return Val::of_map(std::move(members));
  }

  // A rule sees only the name, and generateName.
  static Val of_metadata(Value metadata) {
    if (!metadata["name"].text().empty() || metadata["generateName"].is_null()) return Val::of_tree(metadata);
    return Val::of_map({{"name", Val::unknown("a name that is yet to be generated")},
                        {"generateName", Val::of_tree(metadata["generateName"])}});
  }

  SchemaIndex& index_;
  std::unordered_map<const Value::Slot*, Val> made_;
};

class ValidationRuleChecker {
 public:
  ValidationRuleChecker(const ValidationRulesInput& input, SchemaIndex& index, CustomVerdict& verdict)
      : input_(input), index_(index), verdict_(verdict), values_(index) {}

  void run() { visit({input_.object, input_.schema, input_.stored}, input_.schema); }

 private:
  static constexpr std::string_view kSort = "x-kubernetes-validations";
  static constexpr size_t kOldSelf = 1;

  struct Subject {
    Place place;
    Value schema;
    Value stored;
    bool is_unchanged = false;
  };

  // rules is the subject's schema, or the part of an allOf that is about the subject.
  void visit(Subject subject, Value rules) {
    const Value value = subject.place.value();
    if (value.is_null() || !rules.is_map() || !subject.schema.is_map()) return;
    subject.is_unchanged =
        subject.is_unchanged || (!subject.stored.is_null() && same_value(value, subject.stored));
    const SchemaNode& ruled = index_[rules];
    const SchemaNode& node = index_[subject.schema];
    for (const Value rule : ruled.words[kSort]) check(subject, rule);
    for (const Value part : ruled.words["allOf"]) visit(subject, part);

    const StoredChildren before(subject.stored, node);
    size_t position = 0;
    for (const Value child : value) {
      if (value.is_list()) {
        visit({subject.place.item(position++, child), node.words["items"], before.of_item(child),
               subject.is_unchanged},
              ruled.words["items"]);
        continue;
      }
      const std::string_view key = child.key();
      visit({node.properties.find(key) ? subject.place.field(key, child) : subject.place.entry(key, child),
             node.schema_of(key), before.of_member(key), subject.is_unchanged},
            ruled.schema_of(key));
    }
  }

  const Result<Program>& compiled(Value text) {
    static constexpr auto kVariables = std::to_array<std::string_view>({"self", "oldSelf"});
    const auto found = programs_.find(text.slot());
    if (found != programs_.end()) return found->second;
    return programs_
        .emplace(text.slot(), Program::compile(text.text(), {.variables = kVariables, .is_typed = true}))
        .first->second;
  }

  Val typed(const Subject& subject, Value value) {
    return values_.of(value, subject.schema, subject.schema.slot() == input_.schema.slot());
  }

  // Of a stored object that is not whole, only a scalar that it has is sure.
  Val old_self(const Subject& subject, bool is_optional) {
    const Value stored = subject.stored;
    if (!input_.is_stored_known && (stored.is_null() || stored.is_list() || stored.is_map()))
      return Val::unknown("a stored object that the input does not have whole");
    if (stored.is_null())
      return is_optional ? Val::of_optional({}) : Val::error("no such attribute(s): oldSelf");
    return is_optional ? Val::of_optional(typed(subject, stored)) : typed(subject, stored);
  }

  Val evaluate(const Subject& subject, Value text, bool is_optional) {
    const Result<Program>& program = compiled(text);
    if (!program) return Val::unknown("a rule that does not compile");
    if (cost_left_ < 0) return Val::unknown("rules that cost too much");
    const std::array variables = {typed(subject, subject.place.value()),
                                  program->reads(kOldSelf) ? old_self(subject, is_optional) : Val()};
    Evaluation evaluation = program->evaluate(variables);
    cost_left_ -= evaluation.cost + 1;
    return std::move(evaluation.result);
  }

  void check(const Subject& subject, Value rule) {
    const Result<Program>& program = compiled(rule["rule"]);
    const bool is_transition = program && program->reads(kOldSelf);
    const bool is_optional = rule["optionalOldSelf"].is_true();
    if (is_cancelled_ ||
        (is_transition && !is_optional && subject.stored.is_null() && input_.is_stored_known))
      return;
    const Val result = evaluate(subject, rule["rule"], is_optional);
    if (result.as_bool().value_or(false)) return;
    if (result.is_unknown()) return verdict_.leave_unjudged(kSort, subject.place, result.cause());

    const std::string type = in_quotes(subject.schema["type"].text());
    const std::string_view message = trim(rule["message"].text());
    const std::string_view name = message.empty() ? trim(rule["rule"].text()) : message;
    if (result.is_error())
      return verdict_.add(subject.place.path(), "Invalid value: " + type, error_text(result.cause(), name));
    if (subject.is_unchanged && !is_transition) return;

    const std::string path = blamed_path(subject, rule["fieldPath"].text());
    const std::string detail =
        evaluated_message(subject, rule["messageExpression"])
            .value_or(fmt::format("{}{}", message.empty() ? "failed rule: " : "", name));
    const std::string_view reason = rule["reason"].text();
    if (reason == "FieldValueForbidden") return verdict_.add(path, "Forbidden", detail);
    if (reason == "FieldValueRequired") return verdict_.add(path, "Required value", detail);
    if (reason == "FieldValueDuplicate") return verdict_.add(path, "Duplicate value", type);
    verdict_.add(path, "Invalid value: " + type, detail);
  }

  std::string error_text(std::string_view cause, std::string_view rule) {
    if (cause.starts_with("no such overload"))
      return fmt::format(
          "'{}': call arguments did not match a supported operator, function or macro signature for rule: {}",
          cause, rule);
    is_cancelled_ = cause.starts_with("operation cancelled");
    if (is_cancelled_)
      return fmt::format(
          "'{}': no further validation rules will be run due to call cost exceeds limit for rule: {}", cause,
          rule);
    // Other errors quote the text that they could not parse.
    const size_t quote = cause.find('"');
    return fmt::format("{}{} evaluating rule: {}", cause.substr(0, quote),
                       quote == std::string_view::npos ? "" : "\"...\"", rule);
  }

  std::optional<std::string> evaluated_message(const Subject& subject, Value expression) {
    constexpr size_t kLongestMessage = 5120;
    if (expression.text().empty()) return std::nullopt;
    const Val result = evaluate(subject, expression, false);
    const std::string_view text = trim(result.as_string().value_or(""));
    if (text.empty() || text.size() > kLongestMessage || text.find('\n') != std::string_view::npos)
      return std::nullopt;
    return std::string(text);
  }

  // Each step is .name or ['name'].
  std::string blamed_path(const Subject& subject, std::string_view steps) {
    Place place = subject.place;
    Value schema = subject.schema;
    while (steps.size() > 1) {
      const bool is_quoted = steps.starts_with("['");
      steps.remove_prefix(is_quoted ? 2 : 1);
      const std::string_view name = steps.substr(0, is_quoted ? steps.find("']") : steps.find_first_of(".["));
      steps.remove_prefix(std::min(name.size() + (is_quoted ? 2 : 0), steps.size()));
      const SchemaNode& node = index_[schema];
      if (!node.schema_of(name).is_map()) break;
      place = node.properties.find(name) ? place.field(name, {}) : place.entry(name, {});
      schema = node.schema_of(name);
    }
    return place.path();
  }

  const ValidationRulesInput& input_;
  SchemaIndex& index_;
  CustomVerdict& verdict_;
  SchemaValues values_;
  std::unordered_map<const Value::Slot*, Result<Program>> programs_;
  int64_t cost_left_ = 10 * kCostLimit;
  bool is_cancelled_ = false;
};

}  // namespace

void check_validation_rules(const ValidationRulesInput& input, SchemaIndex& index, CustomVerdict& verdict) {
  ValidationRuleChecker(input, index, verdict).run();
}

}  // namespace berth::admission
