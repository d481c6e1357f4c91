#include "analysis/check/mistakes.h"

#include "admission/quota/quota_usage.h"
#include "analysis/fixes/patch.h"
#include "base/format.h"
#include "workloads/revision.h"

namespace berth::analysis {
namespace {

class Mistakes {
 public:
  Mistakes(const Cluster& cluster, const Manifest& manifest) : cluster_(cluster), manifest_(manifest) {}

  std::vector<Warning> take() {
    const std::vector<std::string_view> path = template_path(manifest_.object->kind);
    const Value spec = value_at(manifest_.document->root(), Path(path.begin(), path.end()))["spec"];
    for (const Value containers : {spec["initContainers"], spec["containers"]}) {
      for (const Value container : containers) check_amounts(container["resources"]);
    }
    check_amounts(spec["resources"]);
    check_empty_values(spec["nodeSelector"], "empty text");
    if (manifest_.object->kind != Kind::Pod) {
      const WorkloadPtr workload = as<WorkloadResource>(manifest_.object);
      check_deadline(*workload);
      if (controller_type(workload->kind) == ControllerType::DeploymentConfig)
        check_next_name(Revision(cluster_, workload));
    }
    return std::move(found_);
  }

 private:
  void warn(std::string code, std::string message, int line = 0) {
    found_.push_back({std::move(code),
                      subject_of(*manifest_.object),
                      std::move(message),
                      {manifest_.source.file, line > 0 ? line : manifest_.source.line}});
  }

  // It is also what YAML makes of {cpu: 0,5} and {zone:a}.
  void check_empty_values(Value map, std::string_view zero) {
    for (const Value entry : map) {
      if (!entry.is_null()) continue;
      warn("EmptyValue",
           fmt::format("{}[{}] has no value; it was left out, as kubectl apply does, but kubectl create "
                       "takes it for {}",
                       map.key(), entry.key(), zero),
           entry.line());
    }
  }

  void check_amounts(Value resources) {
    for (const Value side : {resources["requests"], resources["limits"]}) {
      check_empty_values(side, "0");
      for (const Value entry : side) {
        const Result<Quantity> amount = Quantity::parse(entry.text());
        if (amount && !amount->is_zero()) check_amount(entry, *amount);
      }
    }
  }

  void check_amount(Value entry, const Quantity& amount) {
    constexpr int64_t kFewBytes = 100'000;
    constexpr int64_t kManyCores = 1000;
    const std::string_view text = entry.text();
    const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
    const bool is_bytes = entry.key() == "memory" || entry.key() == "ephemeral-storage";
    if (is_bytes && amount.units() < kFewBytes && (text == number || text.ends_with('m'))) {
      warn("SuspiciousAmount",
           fmt::format("{} of {} is {} bytes; did you mean {}Mi?", text, entry.key(),
                       static_cast<double>(amount.millis()) / 1000, number),
           entry.line());
    } else if (entry.key() == "cpu" && amount.units() >= kManyCores) {
      warn("SuspiciousAmount",
           fmt::format("{} of cpu is {} cores; did you mean {}m?", text, amount.units(), number),
           entry.line());
    }
  }

  void check_deadline(const WorkloadResource& workload) {
    if (!workload.job.has_deadline || workload.pod.spec->has_deadline) return;
    for (const std::shared_ptr<const Quota>& quota : quotas_over(cluster_, workload.meta.ns)) {
      if (std::ranges::count(quota->scopes, Symbol("Terminating"), &Requirement::key) == 0) continue;
      return warn(
          "DeadlineOnJob",
          fmt::format("activeDeadlineSeconds is on the Job and not on its pods, so quota {}, whose scope is "
                      "Terminating, does not cover them",
                      quota->meta.name));
    }
  }

  void check_next_name(const Revision& revision) {
    if (revision.stored() && !revision.changes_template()) return;
    const ObjectMeta& meta = revision.workload()->meta;
    const int64_t next = (revision.stored() ? revision.stored()->latest_version : 0) + 1;
    const Symbol name(fmt::format("{}-{}", meta.name, next));
    if (!cluster_.objects().find(Kind::ReplicationController, {meta.ns, name})) return;
    warn("LeftoverController",
         fmt::format(
             "ReplicationController {} exists already, and holds the name of the next rollout; delete it",
             name));
  }

  const Cluster& cluster_;
  const Manifest& manifest_;
  std::vector<Warning> found_;
};

}  // namespace

std::vector<Warning> mistakes_in(const Cluster& cluster, const Manifest& manifest) {
  return Mistakes(cluster, manifest).take();
}

}  // namespace berth::analysis
