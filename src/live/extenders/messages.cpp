#include "live/extenders/messages.h"

#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "cluster/cluster.h"

namespace berth::live {
namespace {

// Go reads keys in any case, and extenders rely on that.
Value member(Value map, std::string_view lower_case_key) {
  if (!map.is_map()) return {};
  for (const Value each : map) {
    if (each.key().size() == lower_case_key.size() && lower_case(each.key()) == lower_case_key) return each;
  }
  return {};
}

Result<> check_answer(Value answer) {
  if (!answer.is_map()) return fail(fmt::format("the extender answered with {}", describe(answer.kind())));
  if (const std::string_view error = member(answer, "error").text(); !error.empty())
    return fail(std::string(error));
  return {};
}

void write_victims(JsonWriter& json, std::span<const Candidate> candidates, Form form,
                   const WholeObjects& objects) {
  json.open_map();
  for (const Candidate& candidate : candidates) {
    json.key(candidate.node.view()).open_map().key("Pods").open_list();
    for (const Victim& victim : candidate.victims) {
      if (form == Form::Names) {
        json.open_map().field("UID", victim.pod->meta.uid).close_map();
      } else {
        json.raw(objects.text(Kind::Pod, victim.pod->meta.key()));
      }
    }
    json.close_list().field("NumPDBViolations", candidate.budget_violations).close_map();
  }
  json.close_map();
}

Result<Victim> find_victim(std::string_view uid, const Candidate& asked, const Cluster& cluster) {
  for (const Victim& victim : asked.victims) {
    if (victim.pod->meta.uid == uid) return victim;
  }
  if (const NodeId node = cluster.nodes().find(asked.node); node != kNoNode) {
    for (const PodInfo* pod : cluster.nodes().pods(node)) {
      if (pod->meta().uid == uid) return Victim{pod->pod};
    }
  }
  return fail(
      fmt::format("the extender would preempt pod {} on node {}, which has no such pod", uid, asked.node));
}

}  // namespace

std::string nodes_message(const Pod& pod, std::span<const Symbol> nodes, Form form,
                          const WholeObjects& objects) {
  JsonWriter json;
  json.open_map().key("Pod").raw(objects.text(Kind::Pod, pod.meta.key()));
  if (form == Form::Names) {
    json.field("Nodes", nullptr).key("NodeNames").open_list();
    for (const Symbol& node : nodes) json.value(node);
    json.close_list();
  } else {
    json.key("Nodes").open_map().key("metadata").raw("{}").key("items").open_list();
    for (const Symbol& node : nodes) json.raw(objects.text(Kind::Node, {{}, node}));
    json.close_list().close_map().field("NodeNames", nullptr);
  }
  return json.close_map().take();
}

std::string preempt_message(const Pod& pod, std::span<const Candidate> candidates, Form form,
                            const WholeObjects& objects) {
  const bool names = form == Form::Names;
  JsonWriter json;
  json.open_map().key("Pod").raw(objects.text(Kind::Pod, pod.meta.key()));
  write_victims(json.key(names ? "NodeNameToMetaVictims" : "NodeNameToVictims"), candidates, form, objects);
  return json.field(names ? "NodeNameToVictims" : "NodeNameToMetaVictims", nullptr).close_map().take();
}

std::string bind_message(const Pod& pod, const Symbol& node) {
  JsonWriter json;
  json.open_map()
      .field("PodName", pod.meta.name)
      .field("PodNamespace", pod.meta.ns)
      .field("PodUID", pod.meta.uid);
  return json.field("Node", node).close_map().take();
}

Result<FilterAnswer> read_filter_answer(Value answer, std::span<const Symbol> asked, Form form) {
  if (const Result<> checked = check_answer(answer); !checked) return fail(checked.error());
  Map<Symbol, bool> passed;
  for (const Symbol& node : asked) passed[node] = false;
  const Value names = member(answer, "nodenames");
  const bool by_name = form == Form::Names && names.is_list();
  FilterAnswer read;
  for (const Value item : by_name ? names : member(member(answer, "nodes"), "items")) {
    const Symbol node((by_name ? item : member(member(item, "metadata"), "name")).text());
    bool* seen = lookup(passed, node);
    if (seen == nullptr)
      return fail(fmt::format(R"(the extender passed node "{}", which it was not asked about)", node));
    if (!std::exchange(*seen, true)) read.nodes.push_back(node);
  }
  // A node's first objection counts.
  for (const Value each : member(answer, "failedandunresolvablenodes")) {
    read.objections.push_back({Symbol(each.key()), Symbol(each.text()), ReasonCode::Preemption::Useless});
  }
  for (const Value each : member(answer, "failednodes"))
    read.objections.push_back({Symbol(each.key()), Symbol(each.text())});
  return read;
}

Result<Map<Symbol, int64_t>> read_priorities(Value answer) {
  if (!answer.is_list() && !answer.is_null())
    return fail(fmt::format("the extender answered with {}", describe(answer.kind())));
  Map<Symbol, int64_t> scores;
  for (const Value item : answer)
    scores[Symbol(member(item, "host").text())] = member(item, "score").integer().value_or(0);
  return scores;
}

Result<std::vector<Candidate>> read_preempt_answer(Value answer, std::span<const Candidate> asked,
                                                   const Cluster& cluster) {
  if (const Result<> checked = check_answer(answer); !checked) return fail(checked.error());
  std::vector<Candidate> candidates;
  for (const Value entry : member(answer, "nodenametometavictims")) {
    const auto before = std::ranges::find(asked, Symbol(entry.key()), &Candidate::node);
    if (before == asked.end())
      return fail(fmt::format(R"(the extender chose node "{}", which it was not asked about)", entry.key()));
    Candidate candidate{before->node, {}, member(entry, "numpdbviolations").integer().value_or(0)};
    for (const Value pod : member(entry, "pods")) {
      Result<Victim> victim = find_victim(member(pod, "uid").text(), *before, cluster);
      if (!victim) return fail(victim.error());
      candidate.victims.push_back(std::move(*victim));
    }
    if (!candidate.victims.empty()) candidates.push_back(std::move(candidate));
  }
  return candidates;
}

Result<> read_bind_answer(Value answer) { return answer.is_null() ? Result<>() : check_answer(answer); }

}  // namespace berth::live
