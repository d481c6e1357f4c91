#include "plugins/node_affinity_args.h"

#include "api/names.h"
#include "base/format.h"
#include "base/text.h"
#include "plugins/argument_fields.h"

namespace berth::plugins {
namespace {

// A pod's rule that cannot be parsed matches nothing, but the scheduler's own is refused.
void check_term(const Fields& f, const NodeSelectorTerm& term) {
  for (const Requirement& each : term.expressions) {
    const bool compares = each.op == Requirement::Operator::Gt || each.op == Requirement::Operator::Lt;
    f.require(each.key.empty() || is_qualified_name(each.key.view()), "addedAffinity",
              fmt::format("the key \"{}\" {}", each.key, kBadName));
    f.require(!compares || each.values.size() != 1 || parse_integer(each.values.front().view()),
              "addedAffinity", fmt::format("{} needs an integer", each.text()));
  }
}

}  // namespace

void read_node_affinity_args(Fields& f, PluginArgs& args, ArgumentWarner /*warn*/) {
  NodeAffinityRules& affinity = args.of<NodeAffinityArgs>().added_affinity;
  f("addedAffinity", affinity);
  const NodeSelector required = affinity.required.value_or(NodeSelector());
  for (const NodeSelectorTerm& term : required.terms) check_term(f, term);
  for (const PreferredSchedulingTerm& term : affinity.preferred) check_term(f, term.preference);
}

// To be read by people, so in kubectl's notation.
void write_node_affinity_args(JsonWriter& json, const PluginArgs& args, Point point) {
  const NodeAffinityRules& affinity = args.of<NodeAffinityArgs>().added_affinity;
  json.key("addedAffinity").open_list();
  if (point == Point::Score) {
    for (const auto& [weight, term] : affinity.preferred) {
      json.open_map().field("weight", weight).field("preference", term.text()).close_map();
    }
  } else if (affinity.required) {
    for (const NodeSelectorTerm& term : affinity.required->terms) json.value(term.text());
  }
  json.close_list();
}

}  // namespace berth::plugins
