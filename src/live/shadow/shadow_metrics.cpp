#include "live/shadow/shadow_metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "live/serving/process_usage.h"

namespace berth::live {

std::string shadow_metrics_text(const ShadowCounts& counts, bool watching) {
  std::vector<prometheus::MetricFamily> families;
  const auto open = [&families](std::string_view name, std::string_view help) {
    families.push_back(
        {std::string(name), std::string(help),
         name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge});
  };
  const auto add = [&families](auto value, const char* label = nullptr, std::string_view of = {}) {
    prometheus::ClientMetric& metric = families.back().metric.emplace_back();
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
    if (label != nullptr) metric.label.push_back({label, std::string(of)});
  };

  open("berth_shadow_bindings_total", "Bindings that were compared with berth's decision.");
  const std::array by_verdict{counts.agreed, counts.outscored, counts.infeasible, counts.unsure()};
  for (size_t i = 0; i < by_verdict.size(); ++i) add(by_verdict.at(i), "verdict", kShadowVerdictNames.at(i));
  open("berth_shadow_broken_rules_total", "Infeasible bindings, by the plugin whose rule they broke.");
  for (const auto& [plugin, count] : counts.broken_rules) add(count, "plugin", plugin);
  open("berth_shadow_unsure_bindings_total", "Unsure bindings, by what could not be known.");
  for (size_t i = 0; i < counts.doubts.size(); ++i)
    add(counts.doubts.at(i), "cause", kShadowDoubtNames.at(i));
  open("berth_shadow_left_pending_but_fits_total", "Pods left Pending that berth could place.");
  add(counts.left_pending);
  open("berth_shadow_other_scheduler_bindings_total", "Bindings of pods that name none of the profiles.");
  add(counts.other_schedulers);
  open("berth_shadow_watching", "1 while every watch is up, else 0.");
  add(watching);
  for (const ProcessFigure& figure : process_usage()) {
    open(figure.name, figure.help);
    add(figure.value);
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace berth::live
