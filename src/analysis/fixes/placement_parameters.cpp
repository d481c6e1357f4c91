#include <set>

#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "simulation/passing_taints.h"

namespace berth::analysis {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

class PlacementParameters {
 public:
  PlacementParameters(const Cluster& cluster, const Manifest& manifest, const Path& spec)
      : cluster_(cluster),
        manifest_(manifest),
        path_(spec),
        spec_(value_at(manifest.document->root(), spec)) {}

  FixParameters take(const ApplyFailure& failure) {
    if (failure.refusal && (failure.refusal->cause == Refusal::Cause::Priority ||
                            failure.refusal->cause == Refusal::Cause::QuotaMissing))
      drop_priority_class();
    change_node_selector();
    const size_t for_admission = parameters_.size();
    relax_spread(failure.replicas);
    prefer("nodeAffinity", "nodeSelectorTerms", "preference", "node affinity");
    prefer("podAffinity", {}, "podAffinityTerm", "pod affinity");
    if (failure.has_old_pods && controller_type(manifest_.object->kind) == ControllerType::Deployment)
      tell_revisions_apart();
    prefer("podAntiAffinity", {}, "podAffinityTerm", "pod anti-affinity");
    tolerate();
    // These cannot cure a refusal, but may be needed once that is cured.
    if (failure.refusal && failure.pending_message.empty()) {
      for (FixParameter& parameter : std::span(parameters_).subspan(for_admission)) parameter.probes.clear();
    }
    return std::move(parameters_);
  }

 private:
  void add(std::string sentence, std::vector<Edit> edits, Combination combination = Combination::WithOthers) {
    parameters_.push_back(switch_parameter(std::move(sentence), std::move(edits), combination));
  }

  void drop_priority_class() {
    add(fmt::format("remove priorityClassName {}", spec_["priorityClassName"].text()),
        {{path_ / "priorityClassName"}});
  }

  // The value that is spelt most like the given one, if any is near.
  static std::string near_value(const std::set<std::string_view>& values, std::string_view given) {
    if (values.contains(given)) return {};
    const std::string hint = did_you_mean(given, std::vector(values.begin(), values.end()));
    const auto named = std::ranges::find_if(
        values, [&](std::string_view value) { return hint.ends_with(fmt::format("\"{}\"?", value)); });
    return named != values.end() ? std::string(*named) : std::string();
  }

  // The values that nodes have for the keys of the nodeSelector.
  Map<Symbol, std::set<std::string_view>> selectable_values() const {
    Map<Symbol, std::set<std::string_view>> values;
    for (const Value entry : spec_["nodeSelector"]) values.try_emplace(Symbol(entry.key()));
    if (values.empty()) return values;
    for (const NodeId node : cluster_.nodes().present()) {
      for (const auto& [key, value] : *cluster_.nodes()[node].meta.labels) {
        if (const auto found = values.find(key); found != values.end()) found->second.insert(value.view());
      }
    }
    return values;
  }

  void change_node_selector() {
    const auto values = selectable_values();
    for (const Value entry : spec_["nodeSelector"]) {
      const Path path = path_ / "nodeSelector" / entry.key();
      if (const std::string near = near_value(values.at(Symbol(entry.key())), entry.text()); !near.empty()) {
        add(fmt::format("change the nodeSelector {} from {} to {}", entry.key(), entry.text(), near),
            {{path, json_string(near)}}, Combination::Alone);
      }
      add(fmt::format("remove the nodeSelector {}={}", entry.key(), entry.text()), {{path}});
    }
  }

  void relax_spread(int32_t replicas) {
    int index = 0;
    for (const Value rule : spec_["topologySpreadConstraints"]) {
      const Path path = path_ / "topologySpreadConstraints" / std::to_string(index++);
      if (rule["whenUnsatisfiable"].text() == "ScheduleAnyway") continue;
      const std::string name = fmt::format("the spread over {}", rule["topologyKey"].text());
      add("set nodeTaintsPolicy: Honor on " + name, {{path / "nodeTaintsPolicy", R"("Honor")"}},
          Combination::Alone);
      if (!rule["minDomains"].is_null())
        add("remove minDomains from " + name, {{path / "minDomains"}}, Combination::Alone);
      const int64_t skew = rule["maxSkew"].integer().value_or(1);
      parameters_.push_back(
          {.origin = static_cast<double>(skew),
           .probes = {skew + replicas},
           .edits = [=](int64_t to) { return std::vector<Edit>{{path / "maxSkew", std::to_string(to)}}; },
           .sentence = [=](int64_t to) { return fmt::format("raise the maxSkew of {} to {}", name, to); }});
      add("set whenUnsatisfiable: ScheduleAnyway on " + name,
          {{path / "whenUnsatisfiable", R"("ScheduleAnyway")"}, {path / "minDomains"}});
    }
  }

  void prefer(std::string_view affinity, std::string_view list, std::string_view term_key,
              std::string_view name) {
    const Value required = spec_["affinity"][affinity][kRequired];
    const Path path = path_ / "affinity" / affinity;
    std::vector<Edit> edits;
    for (const Value term : list.empty() ? required : required[list]) {
      edits.push_back(
          {path / kPreferred / "-",
           JsonWriter().open_map().field("weight", 100).field(term_key, term).close_map().take()});
    }
    if (edits.empty()) return;
    edits.push_back({path / kRequired});
    add(fmt::format("make the required {} a preferred one", name), std::move(edits));
  }

  void tell_revisions_apart() {
    std::vector<Edit> edits;
    int index = 0;
    for (const Value term : spec_["affinity"]["podAntiAffinity"][kRequired]) {
      const Path path = path_ / "affinity" / "podAntiAffinity" / kRequired / std::to_string(index++);
      if (term["matchLabelKeys"].is_null())
        edits.push_back({path / "matchLabelKeys", R"(["pod-template-hash"])"});
    }
    if (edits.empty()) return;
    add("add matchLabelKeys: [pod-template-hash] to the pod anti-affinity", std::move(edits),
        Combination::Alone);
  }

  // A taint that tells of a node's state is nothing to tolerate.
  std::vector<Taint> commonest_taints() const {
    constexpr size_t kMostTaints = 8;
    std::vector<Taint> taints;
    Map<Taint, int> nodes;
    for (const NodeId node : cluster_.nodes().present()) {
      for (const Taint& taint : cluster_.nodes()[node].taints) {
        if (taint.blocks_scheduling() && !is_passing_taint(taint) && nodes[taint]++ == 0)
          taints.push_back(taint);
      }
    }
    std::ranges::stable_sort(taints, std::greater(), [&](const Taint& taint) { return nodes[taint]; });
    taints.resize(std::min(taints.size(), kMostTaints));
    return taints;
  }

  void tolerate() {
    for (const Taint& taint : commonest_taints()) {
      JsonWriter json;
      json.open_map().field("key", taint.key).field("operator", taint.value.empty() ? "Exists" : "Equal");
      if (!taint.value.empty()) json.field("value", taint.value);
      json.field("effect", taint.effect == TaintEffect::NoExecute ? "NoExecute" : "NoSchedule").close_map();
      add("tolerate the taint " + taint.text(), {{path_ / "tolerations" / "-", json.take()}});
    }
  }

  const Cluster& cluster_;
  const Manifest& manifest_;
  Path path_;
  Value spec_;
  FixParameters parameters_;
};

}  // namespace

FixParameters placement_parameters(const Cluster& cluster, const Manifest& manifest, const Path& spec,
                                   const ApplyFailure& failure) {
  return PlacementParameters(cluster, manifest, spec).take(failure);
}

}  // namespace berth::analysis
