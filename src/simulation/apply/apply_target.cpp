#include "simulation/apply/apply_target.h"

#include "admission/policies/served_form.h"
#include "api/decode/decode.h"
#include "api/other_object.h"
#include "base/format.h"
#include "base/members.h"
#include "simulation/apply/dropped_fields.h"
#include "simulation/apply/server_side_merge.h"
#include "simulation/apply/three_way_merge.h"

namespace berth::simulation {
namespace {

std::string_view kept_digest(Value tree, Kind kind) {
  if (!is_workload(kind)) return {};
  return template_in(tree, kind)["metadata"]["annotations"][kTemplateDigestAnnotation].text();
}

// is_left_out gets a map and its member, down to that depth.
void copy_without(Document& out, Value map, std::string_view key, FunctionRef<bool(Value, Value)> is_left_out,
                  int depth) {
  if (depth == 0 || !map.is_map()) return out.copy(map, key);
  out.open(Value::Kind::Map, out.store(key), map.line());
  for (const Value member : map) {
    if (!is_left_out(map, member)) copy_without(out, member, member.key(), is_left_out, depth - 1);
  }
  out.close();
}

// The API server keeps the stored status, and the fields of the metadata that are its own.
Document without_server_fields(Value given) {
  constexpr auto kOwn = std::to_array<std::string_view>(
      {"creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"});
  Document out;
  copy_without(
      out, given, {},
      [&](Value map, Value member) {
        if (map.slot() == given.slot()) return member.key() == "status";
        return map.key() == "metadata" && std::ranges::count(kOwn, member.key()) > 0;
      },
      2);
  return out;
}

// Most objects are their manifest's alone, so the unknown earlier version is taken to have given all of the
// spec, but for what commands and controllers are known to write.
Document assumed_base(Value stored, Kind kind) {
  constexpr std::array kWrittenByOthers = {
      Kind::ClusterResourceQuota,  Kind::Job, Kind::Namespace,     Kind::Node,   Kind::PersistentVolume,
      Kind::PersistentVolumeClaim, Kind::Pod, Kind::ResourceQuota, Kind::Service};
  constexpr auto kSetByCommands =
      std::to_array<std::string_view>({"annotations", "paused", "replicas", "suspend"});
  Document out;
  if (std::ranges::count(kWrittenByOthers, kind) > 0) return out;
  copy_without(
      out, stored, {},
      [&](Value map, Value member) {
        return map.slot() == stored.slot() ? member.key() != "spec"
                                           : std::ranges::count(kSetByCommands, member.key()) > 0;
      },
      4);
  return out;
}

class ManifestMerger {
 public:
  explicit ManifestMerger(Manifest given)
      : result_{std::move(given)},
        target_(*result_.manifest.target),
        object_(result_.manifest.object),
        given_(result_.manifest.document->root()),
        stored_(root_of(target_.stored)) {
    if (const BuiltInKind* kind = find_built_in(target_.api_version, kind_name(*object_)))
      schema_ = &kind->schema;
  }

  MergedManifest run() {
    // A Node with a status is a question about other hardware, not an apply.
    const bool merges = target_.stored && (object_->kind != Kind::Node || given_["status"].is_null());
    // A field that the stored object has is kept, whatever the gate.
    const bool drops = schema_ != nullptr && has_dropped_fields(given_, *schema_, target_.features) &&
                       !has_dropped_fields(stored_, *schema_, target_.features);
    Manifest& manifest = result_.manifest;
    const DocumentPtr sent =
        drops ? std::make_shared<Document>(without_dropped_fields(given_, *schema_, target_.features))
              : manifest.document;
    if (merges)
      manifest.merged = std::make_shared<Document>(merge(without_server_fields(sent->root()).root()));
    const DocumentPtr whole = merges ? manifest.merged : sent;
    const ObjectPtr object = merges ? decoded(whole->root()) : object_;
    // A Pod cannot change in what placement reads, and as it is given it can be admitted again.
    if (object->kind != Kind::Pod) manifest.object = object;
    if (is_cut(given_, object_->kind)) return std::move(result_);
    manifest.object = with_whole_document(manifest.object, whole, root_of(target_.definition));
    manifest.changes_nothing = merges && !target_.stored_is_cut && is_as_stored(whole->root());

    DocumentVerdict verdict =
        validate_document({*object, target_.api_version, given_, whole->root(), merges ? stored_ : Value(),
                           target_.stored_is_whole, root_of(target_.definition),
                           target_.options.field_validation, target_.features});
    if (verdict.refusal && !result_.manifest.refusal) refuse(std::move(*verdict.refusal));
    result_.warnings = std::move(verdict.warnings);
    add_new(result_.not_judged, verdict.not_judged);
    return std::move(result_);
  }

 private:
  bool is_as_stored(Value merged) const {
    const auto served = [this](Value tree) {
      return served_form(Editable(tree), target_.api_version, kind_name(*object_),
                         root_of(target_.definition));
    };
    return same_value(merged, stored_) || served(merged) == served(stored_);
  }

  void refuse(Refusal refusal) { result_.manifest.refusal = std::make_shared<Refusal>(std::move(refusal)); }
  void leave_unjudged(std::string reason) {
    result_.not_judged.push_back({subject_of(*object_), std::move(reason)});
  }

  Document merge(Value given) {
    const ApplyOptions& options = target_.options;
    if (options.server_side && stored_["metadata"]["managedFields"].is_list()) return merge_on_server(given);
    if (options.server_side) {
      leave_unjudged(
          "the cluster's input has no managedFields for it, so conflicts are unknown, and it was merged "
          "client-side; kubectl get prints them with --show-managed-fields");
    }
    Document merged = three_way_merge(stored_, root_of(target_.base), given, schema_);
    if (target_.why_base_is_unknown.empty()) return merged;
    if (object_->kind == Kind::Job && kept_digest(stored_, Kind::Job).empty() &&
        as<WorkloadResource>(object_)->pod.digest != template_digest(template_in(merged.root(), Kind::Job))) {
      leave_unjudged(fmt::format(
          "its stored template has fields that the manifest lacks, and a Job's cannot lose any: {}",
          target_.why_base_is_unknown));
    }
    Document replaced = three_way_merge(stored_, assumed_base(stored_, object_->kind).root(), given, schema_);
    const auto spec_in = [&](const Document& document) {
      return as<WorkloadResource>(decoded(document.root()))->pod.spec;
    };
    if (is_workload(object_->kind) && spec_in(merged) != spec_in(replaced)) {
      leave_unjudged(
          fmt::format("its stored template has fields that the manifest lacks, and berth took them to go: {}",
                      target_.why_base_is_unknown));
    }
    return replaced;
  }

  Document merge_on_server(Value given) {
    const ApplyOptions& options = target_.options;
    ServerSideMerge merge = server_side_merge(
        {stored_, target_.stored_is_whole, root_of(target_.base), given, schema_,
         options.field_manager.empty() ? "kubectl" : std::string_view(options.field_manager)});
    if (options.force_conflicts) return std::move(merge.merged);
    if (!merge.conflicts.empty()) {
      refuse({Refusal::Cause::Conflict,
              merge.conflicts,
              {"take those fields out of the manifest, give them their present values, or take them over "
               "with --force-conflicts"}});
    } else if (merge.may_conflict) {
      leave_unjudged(
          "another manager owns a field that it gives, and a snapshot does not keep that field's value");
    }
    return std::move(merge.merged);
  }

  ObjectPtr decoded(Value merged) {
    if (object_->kind == Kind::Other) return object_;
    const Decoded read = decode_object(object_->kind, merged, object_->meta.ns.view());
    if (read.problem) {
      add_new(result_.not_judged,
              {{subject_of(*object_),
                "it was judged without its stored self, which cannot be read: " + read.problem->cause}});
      return object_;
    }
    if (!is_workload(object_->kind)) return read.object;
    const auto workload = std::make_shared<WorkloadResource>(*as<WorkloadResource>(read.object));
    const PodSet& pods = workload_info(workload->kind).pods;
    if (!workload->replicas && !pods.count.empty()) workload->replicas = pods.default_count;
    if (!digest_holds()) workload->pod.digest = template_digest(template_in(merged, workload->kind));
    return workload;
  }

  // Whether the digest that a snapshot has in place of the whole template is still that of the merged one.
  bool digest_holds() const {
    const std::string_view kept = kept_digest(stored_, object_->kind);
    if (kept.empty() || !kept_digest(given_, object_->kind).empty()) return true;
    const std::string& given = as<WorkloadResource>(object_)->pod.digest;
    const Value annotations = stored_["metadata"]["annotations"];
    // What a snapshot has of kubectl's last version is cut down too, but --previous is whole.
    const bool is_as_previous = target_.base && annotations[kLastAppliedAnnotation].is_null() &&
                                given == template_digest(template_in(target_.base->root(), object_->kind));
    return given == kept || is_as_previous || given == annotations[kAppliedDigestAnnotation].text();
  }

  MergedManifest result_;
  const ApplyTarget& target_;
  const ObjectPtr object_;
  const Value given_;
  const Value stored_;
  const Schema* schema_ = nullptr;
};

}  // namespace

MergedManifest merge_manifest(Manifest given) { return ManifestMerger(std::move(given)).run(); }

Result<Manifest> with_document(const Manifest& manifest, DocumentPtr document) {
  Result<Manifest> changed =
      manifest_of(manifest.object->kind, std::move(document), manifest.object->meta.ns);
  if (!changed) return changed;
  if (manifest.is_stored_pod()) changed->new_pod = nullptr;
  if (changed->object->meta.name != manifest.object->meta.name)
    changed->object = renamed(changed->object, manifest.object->meta.name);
  changed->source = manifest.source;
  changed->turn = manifest.turn;
  changed->target = manifest.target;
  return manifest.target ? merge_manifest(std::move(*changed)).manifest : changed;
}

}  // namespace berth::simulation
