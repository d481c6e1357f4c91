// Label selectors and node selectors, and what they match.
#pragma once

#include <string>
#include <vector>

#include "api/dictionary.h"
#include "api/symbol_set.h"

namespace berth::api {

class Fields;

struct Requirement {
  enum class Operator : uint8_t { In, NotIn, Exists, DoesNotExist, Gt, Lt };

  Symbol key;
  Operator op = Operator::In;
  SymbolSet values;

  // value is the label's, or null if there is no such label.
  bool accepts(const Symbol* value) const;
  std::string_view operator_name() const;
  // In kubectl's notation. A long list of values is cut short.
  std::string text() const;
  bool operator==(const Requirement&) const = default;
};

// All requirements must hold, so an empty selector matches everything. A null one is an empty optional.
struct Selector {
  std::vector<Requirement> requirements;

  static Selector of(const Labels& labels);
  bool empty() const { return requirements.empty(); }
  bool matches(const Labels& labels) const;
  // Adds a requirement, unless it is there already.
  void require(Requirement requirement);
  void require_all(std::vector<Requirement> more);
  std::string text() const;
  bool operator==(const Selector&) const = default;
};

// An empty term matches no node.
struct NodeSelectorTerm {
  std::vector<Requirement> expressions;
  std::vector<Requirement> fields;  // on metadata.name

  bool empty() const { return expressions.empty() && fields.empty(); }
  bool matches(const Symbol& node_name, const Labels& labels) const;
  std::string text() const;
  bool operator==(const NodeSelectorTerm&) const = default;
};

// Any one term must match.
struct NodeSelector {
  std::vector<NodeSelectorTerm> terms;

  bool matches(const Symbol& node_name, const Labels& labels) const;
  bool operator==(const NodeSelector&) const = default;
};

void describe(Fields& f, Selector& selector);
void describe(Fields& f, NodeSelectorTerm& term);
void describe(Fields& f, NodeSelector& selector);

}  // namespace berth::api
