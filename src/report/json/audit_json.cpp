#include "report/audit_report.h"
#include "report/census_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

void write_moves(JsonWriter& json, const std::vector<Move>& moves) {
  json.key("moves").open_list();
  for (const Move& move : moves) {
    write_identity(json.open_map(), move.pod->meta);
    write_optional(json.field("from", move.pod->node_name).field("to", move.to), "caveat", move.caveat);
    json.close_map();
  }
  json.close_list();
}

void write_finding(JsonWriter& json, const Finding& finding) {
  json.open_map().field("code", finding.code).field("severity", name_of(finding.severity));
  json.field("subject", finding.subject).field("message", finding.message);
  write_list(json, "evidence", finding.evidence);
  json.field("remedy", finding.remedy);
  if (!finding.moves.empty()) write_moves(json, finding.moves);
  write_new_nodes(json, finding.new_nodes);
  if (!finding.workloads.empty()) {
    json.key("workloads").open_list();
    for (const auto& [owner, pods] : finding.workloads) {
      write_identity(json.open_map().field("kind", owner.kind), owner.key);
      json.field("pending", pods).close_map();
    }
    json.close_list();
  }
  if (!finding.pods.empty()) {
    json.key("pods").open_list();
    for (const PodPtr& pod : finding.pods) {
      write_identity(json.open_map(), pod->meta);
      json.close_map();
    }
    json.close_list();
  }
  json.close_map();
}

}  // namespace

std::string audit_json(const Audit& audit) {
  JsonWriter json;
  json.open_map().key("findings").open_list();
  for (const Finding& finding : audit.findings) write_finding(json, finding);
  write_not_judged(json.close_list(), audit.not_judged);
  write_census(json, audit.census);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
