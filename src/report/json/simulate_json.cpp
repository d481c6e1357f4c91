#include "report/parts.h"
#include "report/pool_parts.h"
#include "report/simulate_report.h"

namespace berth::report {

void write_simulation(JsonWriter& json, const Simulation& simulation, const Timing& timing,
                      const FormerNodes& former, const PartPrinter& print_part) {
  constexpr ptrdiff_t kPodsInAPart = 4096;
  json.key("pods").open_list();
  for (const Outcome& outcome : simulation.pods) {
    write_identity(json.open_map(), outcome.pod->meta);
    json.field("verdict", outcome.rejected       ? "rejected"
                          : outcome.node.empty() ? "unschedulable"
                                                 : "schedulable");
    write_optional(json, "node", outcome.node.view());
    write_optional(json, "message", outcome.message);
    if (const Symbol* from = former.empty() ? nullptr : lookup(former, outcome.pod->meta.key()))
      json.field("from", *from);
    write_devices(json, outcome.devices);
    if (outcome.pools) write_pool_reasons(json, outcome.pools->reasons);
    write_preemption(json, outcome.node, outcome.victims);
    json.close_map();
    if (print_part && (&outcome + 1 - simulation.pods.data()) % kPodsInAPart == 0) print_part(json.take());
  }
  write_not_judged(json.close_list(), simulation.not_judged);
  write_new_nodes(json, simulation.new_nodes);
  write_groups(json, simulation.groups);
  json.key("timing")
      .open_map()
      .field("loadSeconds", timing.load_seconds)
      .field("admitSeconds", timing.admit_seconds)
      .field("scheduleSeconds", timing.schedule_seconds)
      .close_map();
}

std::string simulate_json(const Simulation& simulation, const Timing& timing, const PartPrinter& print_part) {
  JsonWriter json;
  write_simulation(json.open_map(), simulation, timing, {}, print_part);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
