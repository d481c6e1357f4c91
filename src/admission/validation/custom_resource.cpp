#include "admission/validation/custom_resource.h"

#include <cmath>

#include "admission/validation/custom_formats.h"
#include "admission/validation/custom_rules.h"
#include "base/format.h"

namespace berth::admission {
namespace {

constexpr size_t kMostCustomFaults = 100;

std::string_view json_type(Value value) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"null", "boolean", "number", "string", "array", "object"});
  return whole_number(value) ? "integer" : kNames[static_cast<size_t>(value.kind())];
}

struct SchemaFault {
  std::string path;
  std::string_view type;
  std::string detail;
  bool stops_rules = false;  // x-kubernetes-validations are then not evaluated
};

// OpenAPI's keywords. No value is printed: a custom resource may hold secrets anywhere.
class KeywordChecker {
 public:
  KeywordChecker(SchemaIndex& index, CustomVerdict& verdict) : index_(index), verdict_(verdict) {}

  std::vector<SchemaFault> faults_of(const Place& place, Value schema, Value stored) {
    std::vector<SchemaFault> outer = std::exchange(faults_, {});
    check(place, schema, stored);
    return std::exchange(faults_, std::move(outer));
  }

 private:
  void check(const Place& place, Value schema, Value stored) {
    const SchemaNode& node = index_[schema];
    const Value value = place.value();
    if (value.is_null() ? node.words["nullable"].is_true() : !stored.is_null() && same_value(value, stored))
      return;
    if (faults_.size() >= kMostCustomFaults) return;
    const std::string_view actual = json_type(value);
    const std::string_view type =
        node.words["x-kubernetes-int-or-string"].is_true() ? "integer string" : node.words["type"].text();
    if (!type.empty() && !is_listed(actual, type) && !(type == "number" && actual == "integer"))
      return stop(place, "Invalid value",
                  fmt::format("must be of type {}: \"{}\"",
                              type == "integer string" ? "integer,string" : type, actual));
    if (!value.is_null()) check_combinations(place, node);
    if (value.kind() == Value::Kind::Number) check_number(place, node);
    if (value.kind() == Value::Kind::String) check_string(place, node);
    if (value.is_list()) check_list(place, node, stored);
    if (!node.choices.empty() && !node.choices.contains(shown_value(value)))
      stop(place, "Unsupported value", "supported values: " + node.shown_choices);
    if (value.is_map()) check_map(place, node, stored);
  }

  void add(SchemaFault fault) {
    if (faults_.size() < kMostCustomFaults) faults_.push_back(std::move(fault));
  }
  void refuse(const Place& place, std::string rule) { add({place.path(), "Invalid value", std::move(rule)}); }
  void stop(const Place& place, std::string_view type, std::string detail) {
    add({place.path(), type, std::move(detail), true});
  }

  void leave_unjudged(std::string_view sort, const Place& place) {
    ++gaps_;
    verdict_.leave_unjudged(sort, place);
  }

  void check_combinations(const Place& place, const SchemaNode& node) {
    for (const std::string_view word : {"anyOf", "oneOf", "allOf", "not"}) {
      const Value choices = node.words[word];
      std::vector<Value> schemas;
      if (choices.is_map()) schemas.push_back(choices);
      for (auto each = choices.begin(); choices.is_list() && each != choices.end(); ++each)
        schemas.push_back(*each);
      if (!schemas.empty()) check_combination(place, word, schemas);
    }
  }

  void check_combination(const Place& place, std::string_view word, const std::vector<Value>& schemas) {
    const int gaps_before = gaps_;
    size_t valid = 0;
    std::vector<SchemaFault> nearest;
    for (const Value schema : schemas) {
      if ((visits_left_ -= place.value().slot()->extent) < 0) return leave_unjudged(word, place);
      std::vector<SchemaFault> found = faults_of(place, schema, {});
      valid += found.empty() ? 1 : 0;
      if (word == "allOf") {
        for (SchemaFault& fault : found) add(std::move(fault));
      } else if (!found.empty() && (nearest.empty() || found.size() < nearest.size())) {
        nearest = std::move(found);
      }
    }
    // A schema that was not judged whole may seem valid, and not be.
    if (gaps_ != gaps_before && valid > 0) return;
    const auto breaks = [&](std::string_view rule) {
      add({{}, R"(Invalid value: "")", fmt::format("{} {}", in_quotes(place.path()), rule)});
    };
    if (word == "anyOf" && valid == 0) breaks("must validate at least one schema (anyOf)");
    if (word == "oneOf" && valid != 1)
      breaks("must validate one and only one schema (oneOf). Found " +
             (valid == 0 ? "none valid" : fmt::format("{} valid alternatives", valid)));
    if (word == "allOf" && valid != schemas.size())
      breaks(fmt::format("must validate all the schemas (allOf){}", valid == 0 ? ". None validated" : ""));
    if (word == "not" && valid == 1) breaks("must not validate the schema (not)");
    if (word == "not" || valid > 0) return;
    for (SchemaFault& fault : nearest) add(std::move(fault));
  }

  void check_count(const Place& place, const SchemaNode& node, std::string_view what, int64_t count,
                   std::string_view unit) {
    if (const auto least = node.words[fmt::format("min{}", what)].integer(); least && count < *least)
      refuse(place, fmt::format("should have at least {} {}", *least, unit));
    if (const auto most = node.words[fmt::format("max{}", what)].integer(); most && count > *most)
      stop(place, "Invalid value", fmt::format("should have at most {} {}", *most, unit));
  }

  void check_number(const Place& place, const SchemaNode& node) {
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

  void check_string(const Place& place, const SchemaNode& node) {
    const std::string_view text = place.text();
    check_count(place, node, "Length",
                std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; }),
                "characters");
    if (const std::string_view pattern = node.words["pattern"].text(); !pattern.empty()) {
      const std::optional<bool> matches = patterns_.matches(pattern, text);
      if (!matches) leave_unjudged("pattern", place);
      if (!matches.value_or(true)) refuse(place, fmt::format("should match '{}'", pattern));
    }
    if (const std::string_view format = node.words["format"].text(); !format.empty()) {
      const std::optional<bool> fits = has_schema_format(text, format, patterns_);
      if (!fits) leave_unjudged("format", place);
      if (!fits.value_or(true)) stop(place, "Invalid value", fmt::format("must be of type {}", format));
    }
  }

  void check_list(const Place& place, const SchemaNode& node, Value stored) {
    const std::vector<Place> items = place.items();
    const Value item_schema = node.words["items"];
    check_count(place, node, "Items", std::ssize(items), "items");
    const StoredChildren before(stored, node);
    // A list that has duplicates already may keep them.
    Set<std::string> seen;
    bool had_duplicates = false;
    for (const Value item : stored)
      had_duplicates = !seen.insert(node.identity_of(item)).second || had_duplicates;
    seen.clear();
    for (const Place& item : items) {
      if (item_schema.is_map()) check(item, item_schema, before.of_item(item.value()));
      if (const std::string identity = node.identity_of(item.value());
          !identity.empty() && !had_duplicates && !seen.insert(identity).second)
        add({item.path(), "Duplicate value", {}});
    }
  }

  void check_map(const Place& place, const SchemaNode& node, Value stored) {
    check_count(place, node, "Properties", static_cast<int64_t>(place.size()), "properties");
    const StoredChildren before(stored, node);
    for (const Value member : place.value()) {
      // Of what every resource has, a schema can restrict only what it names.
      const Value schema = is_resource_field(member.key()) && (place.path().empty() || node.is_resource())
                               ? node.properties[member.key()]
                               : node.schema_of(member.key());
      if (schema.is_map()) check(place.field(member.key(), member), schema, before.of_member(member.key()));
    }
    const Value required = node.words["required"];
    if (!required.is_list()) return;
    const Members members(place.value());
    for (const Value name : required) {
      if (faults_.size() >= kMostCustomFaults) break;
      if (!members.find(name.text())) stop(place.field(name.text(), {}), "Required value", {});
    }
  }

  SchemaIndex& index_;
  CustomVerdict& verdict_;
  PatternMatcher patterns_;
  std::vector<SchemaFault> faults_;
  int gaps_ = 0;                     // how many checks were not judged
  int64_t visits_left_ = 2'000'000;  // of values, under combinations
};

bool has_validation_rules(Value schema) {
  return std::ranges::any_of(std::span(schema.slot(), schema.slot()->extent), [](const Value::Slot& slot) {
    return slot.kind == Value::Kind::List && slot.key == "x-kubernetes-validations";
  });
}

}  // namespace

void CustomVerdict::add(std::string_view path, std::string_view type, std::string_view detail) {
  if (faults.size() < kMostCustomFaults)
    faults.push_back(
        fmt::format("{}: {}{}{}", path.empty() ? "<nil>" : path, type, detail.empty() ? "" : ": ", detail));
}

void CustomVerdict::leave_unjudged(std::string_view sort, const Place& place, std::string_view cause) {
  if (unjudged.contains(sort)) return;
  const std::string path = place.path();
  unjudged[sort] = fmt::format("its {} for {}{}{}", sort, path.empty() ? "the whole object" : path,
                               cause.empty() ? "" : ", because of ", cause);
}

CustomVerdict check_custom_resource(const CustomRequest& request) {
  const Value schema = request.version["schema"]["openAPIV3Schema"];
  SchemaIndex index;
  CustomVerdict verdict;
  Inspection inspection;
  // What a stored object that is not whole lacks is unknown, and not the default.
  const std::optional<Document> whole = request.stored_is_whole && request.stored.is_map()
                                            ? with_schema_defaults(request.stored, schema, {}, index)
                                            : std::nullopt;
  const Value stored = whole ? whole->root() : request.stored;
  // Only a subresource can change a status that has one.
  const bool keeps_status = request.version["subresources"]["status"].is_map();
  const std::optional<Document> object = with_schema_defaults(
      request.object, schema, keeps_status ? std::optional(stored["status"]) : std::nullopt, index);
  if (!object) {
    verdict.leave_unjudged("schema", inspection.root({}), "defaults that make it too large");
    return verdict;
  }

  const Place root = inspection.root(object->root());
  const std::vector<SchemaFault> faults = KeywordChecker(index, verdict).faults_of(root, schema, stored);
  for (const SchemaFault& fault : faults) verdict.add(fault.path, fault.type, fault.detail);
  if (!has_validation_rules(schema)) return verdict;
  if (std::ranges::any_of(faults, &SchemaFault::stops_rules)) {
    verdict.add({}, "Invalid value: null",
                "some validation rules were not checked because the object was invalid; correct the existing "
                "errors to complete validation");
  } else {
    check_validation_rules({root, schema, stored, stored.is_null() || whole}, index, verdict);
  }
  return verdict;
}

}  // namespace berth::admission
