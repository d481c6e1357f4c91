#include "api/selector.h"

#include <array>

#include "api/decode/fields.h"
#include "base/format.h"
#include "base/map.h"
#include "base/text.h"

namespace berth::api {
namespace {

using Operator = Requirement::Operator;

constexpr std::array<std::string_view, 6> kOperators = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};

bool all_hold(const std::vector<Requirement>& requirements, const Labels& labels) {
  return std::ranges::all_of(requirements,
                             [&](const Requirement& each) { return each.accepts(labels.find(each.key)); });
}

void append_texts(std::vector<std::string>& texts, const std::vector<Requirement>& requirements) {
  for (const Requirement& requirement : requirements) texts.push_back(requirement.text());
}

// last is the last of the operators that this kind of selector allows.
Requirement read_requirement(Fields& f, Operator last) {
  Requirement requirement;
  bool has_operator = false;
  f("key", 1, requirement.key);
  f.visit("operator", 2, Fields::Shape::One, [&](const Field& field) {
    has_operator = true;
    const auto allowed = std::span(kOperators).first(static_cast<size_t>(last) + 1);
    requirement.op = static_cast<Operator>(field.choice(allowed).value_or(0));
  });
  f("values", 3, requirement.values);
  f.require(!requirement.key.empty(), "key", "required");
  f.require(has_operator, "operator", "required");
  if (requirement.op == Operator::In || requirement.op == Operator::NotIn) {
    f.require(!requirement.values.empty(), "values", "must be specified when `operator` is 'In' or 'NotIn'");
  } else if (requirement.op == Operator::Gt || requirement.op == Operator::Lt) {
    f.require(requirement.values.size() == 1, "values",
              "must be a single value when `operator` is 'Lt' or 'Gt'");
  } else {
    f.require(requirement.values.empty(), "values",
              "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  }
  return requirement;
}

}  // namespace

std::string_view Requirement::operator_name() const { return kOperators.at(static_cast<size_t>(op)); }

bool Requirement::accepts(const Symbol* value) const {
  if (value == nullptr) return op == Operator::NotIn || op == Operator::DoesNotExist;
  if (op == Operator::Exists || op == Operator::DoesNotExist) return op == Operator::Exists;
  if (op == Operator::In || op == Operator::NotIn) {
    return values.contains(*value) == (op == Operator::In);
  }
  const std::optional<int64_t> given = parse_integer(value->view());
  const std::optional<int64_t> bound =
      values.size() == 1 ? parse_integer(values.front().view()) : std::nullopt;
  return given && bound && (op == Operator::Gt ? *given > *bound : *given < *bound);
}

std::string Requirement::text() const {
  constexpr size_t kMostShown = 32;
  std::string list;
  for (const Symbol& value : std::span(values).first(std::min(values.size(), kMostShown)))
    list += (&value == &values.front() ? "" : ",") + value.str();
  if (values.size() > kMostShown) list += fmt::format(", and {} more", values.size() - kMostShown);
  const bool single = values.size() == 1;
  switch (op) {
    case Operator::In:
      return single ? fmt::format("{}={}", key, list) : fmt::format("{} in ({})", key, list);
    case Operator::NotIn:
      return single ? fmt::format("{}!={}", key, list) : fmt::format("{} notin ({})", key, list);
    case Operator::Exists:
      return key.str();
    case Operator::DoesNotExist:
      return "!" + key.str();
    case Operator::Gt:
      return fmt::format("{}>{}", key, list);
    case Operator::Lt:
      return fmt::format("{}<{}", key, list);
  }
  return {};
}

Selector Selector::of(const Labels& labels) {
  Selector selector;
  for (const auto& [key, value] : labels) selector.requirements.push_back({key, Operator::In, {value}});
  return selector;
}

bool Selector::matches(const Labels& labels) const { return all_hold(requirements, labels); }

void Selector::require(Requirement requirement) {
  if (std::ranges::find(requirements, requirement) == requirements.end())
    requirements.push_back(std::move(requirement));
}

void Selector::require_all(std::vector<Requirement> more) {
  if (more.size() == 1) return require(std::move(more.front()));
  if (more.empty()) return;
  Set<Requirement> present(requirements.begin(), requirements.end());
  for (Requirement& requirement : more) {
    if (present.insert(requirement).second) requirements.push_back(std::move(requirement));
  }
}

std::string Selector::text() const {
  std::vector<std::string> texts;
  append_texts(texts, requirements);
  return empty() ? "{}" : join(texts, ",");
}

bool NodeSelectorTerm::matches(const Symbol& node_name, const Labels& labels) const {
  return !empty() && all_hold(expressions, labels) &&
         std::ranges::all_of(fields, [&](const Requirement& each) { return each.accepts(&node_name); });
}

std::string NodeSelectorTerm::text() const {
  std::vector<std::string> texts;
  append_texts(texts, expressions);
  append_texts(texts, fields);
  return empty() ? "{}" : join(texts, ",");
}

bool NodeSelector::matches(const Symbol& node_name, const Labels& labels) const {
  return std::ranges::any_of(terms,
                             [&](const NodeSelectorTerm& term) { return term.matches(node_name, labels); });
}

void describe(Fields& f, Selector& selector) {
  Labels labels;
  f("matchLabels", 1, labels);
  selector = Selector::of(labels);
  f.each("matchExpressions", 2, [&](Fields& item) {
    selector.requirements.push_back(read_requirement(item, Operator::DoesNotExist));
  });
}

void describe(Fields& f, NodeSelectorTerm& term) {
  f.each("matchExpressions", 1,
         [&](Fields& item) { term.expressions.push_back(read_requirement(item, Operator::Lt)); });
  f.each("matchFields", 2, [&](Fields& item) {
    const Requirement& field = term.fields.emplace_back(read_requirement(item, Operator::NotIn));
    item.require(field.key == "metadata.name", "key", "only metadata.name can be matched");
    item.require(field.values.size() <= 1, "values", "must be only one value for a node field selector");
  });
  f.note_any_but({"matchExpressions", "matchFields"});
}

void describe(Fields& f, NodeSelector& selector) { f("nodeSelectorTerms", 1, selector.terms); }

}  // namespace berth::api
