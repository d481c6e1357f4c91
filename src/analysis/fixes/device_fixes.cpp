#include "analysis/fixes/device_fixes.h"

#include "analysis/fixes/fix_parameter.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

bool is_name_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Each `device.attributes["DOMAIN"].NAME`, or the same of capacity, that the expression has no has() for.
std::vector<std::string> unguarded_members(std::string_view expression) {
  std::vector<std::string> members;
  for (const std::string_view start : {"device.attributes[", "device.capacity["}) {
    for (size_t at = expression.find(start); at != std::string_view::npos;
         at = expression.find(start, at + 1)) {
      const size_t close = expression.find(']', at);
      if (close == std::string_view::npos || !expression.substr(close).starts_with("].")) continue;
      const std::string_view rest = expression.substr(close + 2);
      const auto length =
          static_cast<size_t>(std::ranges::find_if_not(rest, is_name_character) - rest.begin());
      const std::string guard = fmt::format("has({})", expression.substr(at, close + 2 + length - at));
      if (length > 0 && !rest.substr(length).starts_with('(') &&
          expression.find(guard) == std::string_view::npos && std::ranges::count(members, guard) == 0)
        members.push_back(guard);
    }
  }
  return members;
}

// The parameters of one claim or template, each with what it does to the decoded claim.
class ClaimChanges {
 public:
  explicit ClaimChanges(const Manifest& source) : source_(source), claim_(**device_claim_of(*source.object)) {
    const Path devices = source.object->kind == Kind::ResourceClaim ? Path{"spec", "devices"}
                                                                    : Path{"spec", "spec", "devices"};
    for (size_t request = 0; request < claim_.requests.size(); ++request) {
      const Path path = devices / "requests" / std::to_string(request);
      const DeviceRequest& each = claim_.requests[request];
      // In v1beta1 a request has no `exactly`.
      const bool is_inline = source.document && value_at(source.document->root(), path / "exactly").is_null();
      for (size_t i = 0; i < each.alternatives.size(); ++i) {
        add_request(request, i,
                    each.has_subrequests ? path / "firstAvailable" / std::to_string(i)
                    : is_inline          ? path
                                         : path / "exactly");
      }
    }
    for (size_t i = claim_.constraints.size(); i-- > 0;) {
      add(switch_parameter(fmt::format("drop the constraint on {}", claim_.constraints[i].attribute),
                           {{devices / "constraints" / std::to_string(i)}}),
          [i](DeviceClaim& claim, int64_t) {
            claim.constraints.erase(claim.constraints.begin() + static_cast<ptrdiff_t>(i));
          });
    }
  }

  const FixParameters& parameters() const { return parameters_; }

  // It has a uid of its own, since a claim's spec can change only by making the object anew.
  Manifest with(const Setting& setting) const {
    DeviceClaim claim = claim_;
    for (size_t i = 0; i < setting.size(); ++i) {
      if (setting[i]) changes_[i](claim, *setting[i]);
    }
    const auto remade = [&](auto object) -> Manifest {
      object->kind = source_.object->kind;
      object->meta = source_.object->meta;
      object->meta.uid = "remade";
      object->devices = Interned<DeviceClaim>(std::move(claim));
      return {object};
    };
    if (source_.object->kind == Kind::ResourceClaim) return remade(std::make_shared<ResourceClaim>());
    return remade(std::make_shared<ResourceClaimTemplate>());
  }

  Fix fix(const Setting& setting, bool is_stored) const {
    const Object& object = *source_.object;
    Fix fix{.kind = object.kind, .target = object.meta.key(), .patched = with(setting)};
    std::vector<std::string> sentences;
    for (size_t i = 0; i < setting.size(); ++i) {
      if (!setting[i]) continue;
      sentences.push_back(parameters_[i].sentence(*setting[i]));
      for (const Edit& edit : parameters_[i].edits(*setting[i]))
        fix.patch.push_back({edit.value.empty() ? "remove" : "replace", json_pointer(edit.path), edit.value});
    }
    fix.summary =
        fmt::format("in {} {}, {}{}", info(object.kind).name, object.meta.name, join(sentences, ", and "),
                    is_stored ? "; its spec cannot change, so delete it and create it again" : "");
    return fix;
  }

 private:
  using Change = std::function<void(DeviceClaim&, int64_t)>;

  void add(FixParameter parameter, Change change) {
    parameters_.push_back(std::move(parameter));
    changes_.push_back(std::move(change));
  }

  // Items of a list are dropped from the last, so that the others keep their places.
  void add_request(size_t request, size_t alternative, const Path& path) {
    const auto in = [=](DeviceClaim& claim) -> ExactDeviceRequest& {
      return claim.requests[request].alternatives[alternative];
    };
    const ExactDeviceRequest& exact = claim_.requests[request].alternatives[alternative];
    for (size_t i = 0; i < exact.selectors.size(); ++i) {
      const std::string_view expression = trim(exact.selectors[i].view());
      const std::string guards = join(unguarded_members(expression), " && ");
      if (guards.empty()) continue;
      const Symbol guarded(fmt::format("{} && ({}{})", guards, expression,
                                       expression.find("//") != std::string_view::npos ? "\n" : ""));
      add(switch_parameter(
              fmt::format("guard selector #{} of request {} with {}", i, exact.name, guards),
              {{path / "selectors" / std::to_string(i) / "cel" / "expression", json_string(guarded.view())}}),
          [=](DeviceClaim& claim, int64_t) { in(claim).selectors[i] = guarded; });
    }
    if (!exact.wants_all && exact.count > 1) {
      FixParameter count{.origin = static_cast<double>(exact.count), .probes = {1}};
      count.starts.fill(1);
      count.edits = [path](int64_t to) { return std::vector<Edit>{{path / "count", std::to_string(to)}}; };
      count.sentence = [name = exact.name](int64_t to) {
        return fmt::format("lower the count of request {} to {}", name, to);
      };
      add(std::move(count), [=](DeviceClaim& claim, int64_t to) { in(claim).count = to; });
    }
    for (size_t i = exact.selectors.size(); i-- > 0;) {
      add(switch_parameter(fmt::format("drop selector #{} of request {}", i, exact.name),
                           {{path / "selectors" / std::to_string(i)}}),
          [=](DeviceClaim& claim, int64_t) {
            in(claim).selectors.erase(in(claim).selectors.begin() + static_cast<ptrdiff_t>(i));
          });
    }
  }

  const Manifest& source_;
  const DeviceClaim& claim_;
  FixParameters parameters_;
  std::vector<Change> changes_;
};

// The claims and templates that the pod names, each once. One that is allocated has pods that need it as it
// is.
std::vector<Manifest> claim_sources(const Cluster& cluster, std::span<const Manifest> manifests,
                                    const Object& user) {
  const PodSpec& spec = user.kind == Kind::Pod ? *static_cast<const Pod&>(user).spec
                                               : *static_cast<const WorkloadResource&>(user).pod.spec;
  std::vector<Manifest> sources;
  for (const PodResourceClaim& entry : spec.resource_claims) {
    const Kind kind = entry.claim_name.empty() ? Kind::ResourceClaimTemplate : Kind::ResourceClaim;
    const ObjectKey key{user.meta.ns, entry.claim_name.empty() ? entry.template_name : entry.claim_name};
    const auto is_it = [&](const Manifest& each) {
      return each.object->kind == kind && each.object->meta.key() == key && !each.is_deletion();
    };
    const ObjectPtr stored = cluster.objects().find(kind, key);
    const auto applied = std::ranges::find_if(manifests, is_it);
    if (std::ranges::any_of(sources, is_it) ||
        (stored && kind == Kind::ResourceClaim && as<ResourceClaim>(stored)->allocation))
      continue;
    if (applied != manifests.end() || stored)
      sources.push_back(applied != manifests.end() ? *applied : Manifest{stored});
  }
  return sources;
}

}  // namespace

std::vector<Fix> device_fixes(const Cluster& cluster, std::span<const Manifest> manifests, size_t index,
                              FixBudget& budget, Proof passes) {
  std::vector<Fix> fixes;
  for (const Manifest& source : claim_sources(cluster, manifests, *manifests[index].object)) {
    const ClaimChanges changes(source);
    const auto work = static_cast<int64_t>(device_claim_of(*source.object)->weight());
    const auto test = [&](const Setting& setting) {
      return budget.spend(work) && passes(changes.with(setting));
    };
    std::vector<Setting> settings = turn_each(changes.parameters(), test);
    if (settings.empty()) {
      if (std::optional<Setting> together = turn_together(changes.parameters(), test))
        settings.push_back(std::move(*together));
    }
    const ObjectPtr stored = cluster.objects().find(source.object->kind, source.object->meta.key());
    for (const Setting& setting : settings)
      fixes.push_back(changes.fix(setting, stored && !stored->meta.uid.empty()));
  }
  return fixes;
}

}  // namespace berth::analysis
