// Gives each object of -f its target, and works out from the objects which tool applies them.
#include "api/policy/quota.h"
#include "base/format.h"
#include "load/applied.h"
#include "load/last_applied.h"
#include "load/late_references.h"
#include "load/unjudged.h"
#include "simulation/apply/server_side_merge.h"

namespace berth::load {
namespace {

Value annotations_in(const DocumentPtr& document) {
  return document ? document->root()["metadata"]["annotations"] : Value();
}

bool is_helms(const DocumentPtr& stored) { return !annotations_in(stored)[kHelmReleaseAnnotation].is_null(); }

bool is_definition(const Manifest& manifest) {
  return kind_name(*manifest.object) == "CustomResourceDefinition";
}

ApplyTarget target_of(const Manifest& manifest, const StoredDocuments& documents,
                      const ClusterSnapshot& snapshot, const Release* release, const DocumentPtr& previous) {
  const StoredDocument& stored = documents.of(*manifest.object);
  ApplyTarget target{.options = release != nullptr ? release->options : ApplyOptions(),
                     .api_version = manifest.target->api_version,
                     .is_absent = stored.is_absent,
                     .features = snapshot.features()};
  if (manifest.object->kind == Kind::Other)
    target.definition = documents.definition_of(*as<OtherObject>(manifest.object));
  // Other commands take a Pod as if it were made anew.
  const bool is_made_anew =
      is_hook(manifest.document->root()) || (manifest.object->kind == Kind::Pod && release == nullptr);
  if (!stored.document || stored.api_version != target.api_version || is_made_anew) return target;

  const Value tree = stored.document->root();
  target.stored = stored.document;
  target.stored_is_cut = !documents.are_uncut;
  target.stored_is_whole = documents.are_uncut && !tree["metadata"]["uid"].is_null() &&
                           !tree["metadata"]["resourceVersion"].is_null();
  const bool has_previous = release != nullptr && release->previous != nullptr;
  target.base = has_previous ? previous : last_applied(tree);
  if (!has_previous && !target.base) {
    if (!snapshot.settings().has_apply_fields)
      target.why_base_is_unknown = "this snapshot does not have what was last applied";
    if (is_helms(stored.document))
      target.why_base_is_unknown = "give --previous what helm get manifest prints";
  }
  // Helm 4 goes on as it began a release.
  if (is_applied_by(tree, "helm") && target.options.field_manager.empty() && !target.options.server_side) {
    target.options.server_side = true;
    target.options.field_manager = "helm";
  }
  return target;
}

// The scope of a custom kind was guessed from its name, before the cluster was read.
ObjectPtr in_its_scope(const ObjectPtr& object, const DocumentPtr& definition,
                       const ClusterSnapshot& snapshot) {
  if (object->kind != Kind::Other || object->meta.ns.empty()) return object;
  const std::optional<CustomNames> names = names_in(definition);
  if (names ? names->is_namespaced : !snapshot.cluster().objects().find(Kind::Other, {{}, object->meta.name}))
    return object;
  const auto moved = std::make_shared<OtherObject>(*as<OtherObject>(object));
  moved->meta.ns = {};
  return moved;
}

// A quota that begins to count a kind needs all objects of that kind, and not only those of the apply.
std::vector<NotJudged> uncounted_kinds(std::span<const Manifest> manifests, const ClusterSnapshot& snapshot) {
  Set<std::pair<Symbol, std::string>> applied;
  for (const Manifest& each : manifests) {
    if (each.object->kind == Kind::Other)
      applied.emplace(each.object->meta.ns, resource_name_of(*each.object));
  }
  std::vector<NotJudged> found;
  for (const Manifest& each : manifests) {
    const Symbol& ns = each.object->meta.ns;
    if (each.object->kind != Kind::ResourceQuota || !snapshot.knows_namespace(ns)) continue;
    const auto stored = as<Quota>(snapshot.stored(*each.object));
    for (const auto& [key, hard] : as<Quota>(each.object)->hard) {
      const std::string resource(key.view().substr(key.view().find('/') + 1));
      if (applied.contains({ns, resource}) && !(stored && stored->hard.contains(key)))
        found.push_back(
            {subject_of(*each.object),
             fmt::format("it begins to count {}, and berth counted only those of the apply", resource)});
    }
  }
  return found;
}

}  // namespace

void Applied::want_stored(StoredDocuments& stored) const {
  for (const Manifest& each : manifests_) {
    if (each.target) stored.want(each.object);
    if (const ObjectPtr related = related_to(each)) stored.want(related);
  }
}

void Applied::resolve(StoredDocuments& stored, const ClusterSnapshot& snapshot, const Release* release) {
  const Applied* previous = release != nullptr ? release->previous : nullptr;
  for (const Manifest& each : manifests_) {
    if (is_definition(each)) stored.define(each.document->root());
  }
  give_pods_their_documents(snapshot);
  for (Manifest& manifest : manifests_) {
    if (!manifest.target) continue;
    const Position* before =
        previous != nullptr
            ? lookup(previous->positions_, std::pair(manifest.object->kind, manifest.object->meta.key()))
            : nullptr;
    manifest.target = std::make_shared<ApplyTarget>(
        target_of(manifest, stored, snapshot, release,
                  before != nullptr ? previous->manifests_[before->manifest].document : nullptr));
    manifest.object = in_its_scope(manifest.object, manifest.target->definition, snapshot);
    MergedManifest merged = merge_manifest(std::move(manifest));
    manifest = std::move(merged.manifest);
    if (auto unserved = unserved_version(manifest, snapshot.features().release()))
      add_new(not_judged_, {*unserved});
    if (manifest.object->kind == Kind::Pod && release == nullptr) manifest.target = nullptr;
    note_warnings(manifest, merged.warnings);
    std::ranges::move(merged.not_judged, std::back_inserter(not_judged_));
  }
  if (!stored.lists_other_kinds) add_new(not_judged_, uncounted_kinds(manifests_, snapshot));
  if (release != nullptr) order(stored, snapshot, previous);
  expand(stored, snapshot);
  raise_scaled(stored, snapshot);
}

void Applied::order(const StoredDocuments& stored, const ClusterSnapshot& snapshot, const Applied* previous) {
  const auto any = [&](auto holds) { return std::ranges::any_of(manifests_, holds); };
  const bool has_hooks = any([](const Manifest& each) { return is_hook(each.document->root()); });
  const bool is_argo = any([](const Manifest& each) { return has_argo_order(each.document->root()); }) &&
                       !any([&](const Manifest& each) { return is_helms(stored.of(*each.object).document); });
  if (!is_argo && !has_hooks && previous == nullptr) return;

  // Beside a rendered chart, files that Helm did not print are applied by other means. Helm installs crds/
  // first.
  Set<std::string> rendered_files;
  for (const Manifest& each : manifests_) {
    if (!rendered_from_(each.source).empty() || is_hook(each.document->root()))
      rendered_files.insert(each.source.file);
  }
  const bool is_rendered = any([&](const Manifest& each) { return !rendered_from_(each.source).empty(); });
  std::vector<Manifest> before;
  std::vector<Manifest> release;
  bool is_upgrade = previous != nullptr;
  bool is_known = is_upgrade;
  for (const Manifest& each : manifests_) {
    const bool is_apart = !is_argo && is_rendered && !rendered_files.contains(each.source.file);
    (is_apart ? before : release).push_back(each);
    if (is_apart || is_hook(each.document->root()) || each.object->meta.ns.empty()) continue;
    is_upgrade = is_upgrade || snapshot.stored(*each.object) || snapshot.has_pods_of(*each.object);
    is_known |=
        is_upgrade ||
        (each.makes_pods() && (snapshot.accounts_for(each.object->kind) || snapshot.accounts_for(Kind::Pod)));
  }
  tool_ = is_argo ? ApplyTool::ArgoCd : is_upgrade ? ApplyTool::HelmUpgrade : ApplyTool::HelmInstall;

  for (const Manifest& each : release) {
    const Value tree = each.document->root();
    if (is_hook(tree) && !replaces_its_namesake(tree) && snapshot.stored(*each.object))
      not_judged_.push_back(
          {subject_of(*each.object),
           "this hook exists, and its delete policy does not remove it first, as berth did"});
  }
  if (!is_argo && has_hooks && !is_known)
    not_judged_.push_back(
        {"Helm", "the input does not tell whether the release exists, so its upgrade hooks were not played"});
  const std::vector<Manifest> dropped =
      previous != nullptr ? dropped_from(*previous, stored, snapshot) : std::vector<Manifest>();
  manifests_ = in_apply_order(tool_, std::move(before), release, dropped);
  positions_.clear();
  add_new(not_judged_, late_references(manifests_, snapshot));
}

std::vector<Manifest> Applied::dropped_from(const Applied& previous, const StoredDocuments& stored,
                                            const ClusterSnapshot& snapshot) {
  const auto is_kept = [](const DocumentPtr& document) {
    const Value annotations = annotations_in(document);
    return annotations["helm.sh/resource-policy"].text() == "keep" ||
           annotations["argocd.argoproj.io/sync-options"].text().find("Prune=false") !=
               std::string_view::npos;
  };
  std::vector<Manifest> dropped;
  for (const Manifest& each : previous.manifests_) {
    const Object& object = *each.object;
    const DocumentPtr& live = stored.of(object).document;
    const bool would_show =
        object.kind == Kind::Other ? stored.of(object).is_absent : snapshot.accounts_for(object.kind);
    // Helm goes by the stored object's annotation.
    if (positions_.contains({object.kind, object.meta.key()}) || is_hook(each.document->root()) ||
        is_kept(live && stored.are_uncut ? live : each.document) || (would_show && !snapshot.stored(object)))
      continue;
    dropped.push_back({.object = each.object, .source = each.source, .document = each.document});
    if (object.kind == Kind::Namespace || object.kind == Kind::PersistentVolumeClaim || is_definition(each))
      warnings_.push_back({"DataDeleted", subject_of(object),
                           "the new release drops it, so it is deleted with all that it holds", each.source});
  }
  return dropped;
}

}  // namespace berth::load
