#include "records/record_json.h"

#include <array>

#include "api/json_fields.h"

namespace berth::records {
namespace {

constexpr std::array<std::string_view, 3> kOutcomeNames = {"placed", "unschedulable", "error"};

void write_reasoning(JsonWriter& json, const DecisionRecord& record) {
  json.field("nodes", record.nodes).field("feasible", record.feasible).field("tied", record.tied);
  json.field("byNomination", record.by_nomination).field("withExtenders", record.with_extenders);
  json.key("rejections").open_list();
  for (const DecisionRecord::Rejected& each : record.rejections) {
    json.open_map().field("plugin", each.plugin).field("code", each.code).field("message", each.message());
    json.field("nodes", each.nodes).close_map();
  }
  json.close_list().key("best").open_list();
  for (const DecisionRecord::Scored& each : record.best) {
    json.open_map().field("name", each.node).field("total", each.total()).key("scores").open_map();
    for (const auto& [plugin, score, weight] : *each.scores) json.field(plugin.view(), score * weight);
    json.close_map().close_map();
  }
  json.close_list().key("weights").open_map();
  if (!record.best.empty()) {
    for (const DecisionRecord::Score& part : *record.best.front().scores)
      json.field(part.plugin.view(), part.weight);
  }
  json.close_map();
}

// Reads a record's fields, and notes whether any is not what the format says.
class RecordFields {
 public:
  std::optional<DecisionRecord> read(Value tree) {
    const std::optional<Time> time = parse_time(tree["time"].text());
    const auto* outcome = std::ranges::find(kOutcomeNames, tree["outcome"].text());
    if (!time || outcome == kOutcomeNames.end()) return std::nullopt;
    DecisionRecord record{*time, key(tree), std::string(tree["uid"].text()), text(tree["profile"]),
                          static_cast<DecisionRecord::Outcome>(outcome - kOutcomeNames.begin())};
    if (record.outcome == DecisionRecord::Outcome::Placed) record.node = text(tree["node"]);
    record.message = Symbol(tree["message"].text());
    if (record.outcome != DecisionRecord::Outcome::Error) read_reasoning(tree, record);
    if (const Value preemption = tree["preemption"]; !preemption.is_null()) {
      record.preempted_node = text(preemption["node"]);
      record.victim_count = count(preemption["victimCount"]);
      for (const Value victim : preemption["victims"]) record.victims.push_back(key(victim));
    }
    return sound_ ? std::optional(std::move(record)) : std::nullopt;
  }

 private:
  void read_reasoning(Value tree, DecisionRecord& record) {
    record.nodes = count(tree["nodes"]);
    record.feasible = count(tree["feasible"]);
    record.tied = count(tree["tied"]);
    record.by_nomination = tree["byNomination"].is_true();
    record.with_extenders = tree["withExtenders"].is_true();
    for (const Value each : tree["rejections"]) {
      record.rejections.push_back({text(each["plugin"]), text(each["code"]), text(each["message"]),
                                   std::nullopt, count(each["nodes"])});
    }
    for (const Value each : tree["best"]) record.best.push_back(scored(each, tree["weights"]));
  }

  DecisionRecord::Scored scored(Value node, Value weights) {
    // Far above any score, and far enough below 2^63 for sums and differences.
    constexpr int64_t kMostPoints = int64_t{1} << 48;
    constexpr size_t kMostPlugins = 1024;
    std::vector<DecisionRecord::Score> scores;
    for (const Value plugin : weights) {
      const int64_t weight = number(plugin, 0, kMostPoints);
      const int64_t points = number(node["scores"][plugin.key()], -kMostPoints, kMostPoints);
      scores.push_back({Symbol(plugin.key()), weight == 0 ? 0 : points / weight, weight});
    }
    DecisionRecord::Scored result{text(node["name"]), Interned(std::move(scores))};
    sound_ = sound_ && result.scores->size() <= kMostPlugins && node["total"].integer() == result.total();
    return result;
  }

  ObjectKey key(Value tree) { return {text(tree["namespace"]), text(tree["name"])}; }
  int count(Value value) { return static_cast<int>(number(value, 0, INT32_MAX)); }

  Symbol text(Value value) {
    sound_ = sound_ && value.kind() == Value::Kind::String;
    return Symbol(value.text());
  }

  int64_t number(Value value, int64_t least, int64_t most) {
    const std::optional<int64_t> read = value.integer();
    if (read && *read >= least && *read <= most) return *read;
    sound_ = false;
    return 0;
  }

  bool sound_ = true;
};

}  // namespace

void write_record(JsonWriter& json, const DecisionRecord& record) {
  json.open_map().field("version", kRecordVersion).field("time", format_micro_time(record.time));
  write_identity(json, record.pod);
  json.field("uid", record.uid).field("profile", record.profile);
  json.field("outcome", kOutcomeNames[static_cast<size_t>(record.outcome)]);
  write_optional(json, "node", record.node.view());
  write_optional(json, "message", record.message.view());
  if (record.outcome != DecisionRecord::Outcome::Error) write_reasoning(json, record);
  if (!record.preempted_node.empty()) {
    json.key("preemption").open_map().field("node", record.preempted_node);
    json.field("victimCount", record.victim_count).key("victims").open_list();
    for (const ObjectKey& victim : record.victims) {
      write_identity(json.open_map(), victim);
      json.close_map();
    }
    json.close_list().close_map();
  }
  json.close_map();
}

std::string record_line(const DecisionRecord& record) {
  JsonWriter json;
  write_record(json, record);
  return json.take() + '\n';
}

std::optional<DecisionRecord> read_record(Value tree) { return RecordFields().read(tree); }

}  // namespace berth::records
