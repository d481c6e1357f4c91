// Gives the custom resources of -f their pod sets, and lets autoscalers raise the counts of their targets.
#include <map>

#include "base/format.h"
#include "base/text.h"
#include "load/applied.h"
#include "simulation/operators/expansion.h"

namespace berth::load {
namespace {

using ManifestPositions = Map<std::pair<Kind, ObjectKey>, size_t>;

ManifestPositions positions_in(std::span<const Manifest> manifests) {
  ManifestPositions positions;
  for (size_t index = 0; index < manifests.size(); ++index) {
    const Object& object = *manifests[index].object;
    if (!manifests[index].is_deletion()) positions[{object.kind, object.meta.key()}] = index;
  }
  return positions;
}

DocumentPtr stored_document(const StoredDocuments& stored, const ClusterSnapshot& snapshot,
                            const Object& object) {
  const DocumentPtr& fetched = stored.of(object).document;
  return fetched ? fetched : snapshot.custom_resources().whole(object);
}

// Nothing if the input lacks it.
std::optional<StoredResource> stored_resource(const StoredDocuments& stored, const ClusterSnapshot& snapshot,
                                              const ObjectPtr& object) {
  const CustomResources& resources = snapshot.custom_resources();
  const DocumentPtr document = stored_document(stored, snapshot, *object);
  const Value row = resources.kinds.find(*object);
  if (!document || row.is_null()) return resources.find(*object);
  StoredResource found{{object, row, document}};
  if (const ObjectPtr related = related_object(found))
    found.related = stored_document(stored, snapshot, *related);
  return found;
}

// The manifests that play a stored workload or custom resource as it is.
std::vector<Manifest> stored_manifests(const StoredDocuments& stored, const ClusterSnapshot& snapshot,
                                       const ObjectPtr& object) {
  if (object->kind == Kind::Other) {
    const std::optional<StoredResource> resource = stored_resource(stored, snapshot, object);
    return resource ? Expander(snapshot).expand(*resource).sets : std::vector<Manifest>();
  }
  const Manifest manifest{.object = snapshot.cluster().objects().find(object->kind, object->meta.key()),
                          .document = stored.of(*object).document};
  return manifest.object && manifest.document ? std::vector{manifest} : std::vector<Manifest>();
}

}  // namespace

ObjectPtr Applied::related_to(const Manifest& manifest) const {
  const Value row = kinds_.find(*manifest.object);
  return row.is_null() ? nullptr : related_object({manifest.object, row, manifest.document});
}

void Applied::expand(const StoredDocuments& stored, const ClusterSnapshot& snapshot) {
  std::vector<size_t> known;
  for (size_t index = 0; index < manifests_.size(); ++index) {
    if (is_operated(*manifests_[index].object)) known.push_back(index);
  }
  if (known.empty()) return;
  // An operator lists its resources by name, and numbers their pods in that order.
  std::ranges::stable_sort(known, {},
                           [&](size_t index) { return manifests_[index].object->meta.name.view(); });
  const ManifestPositions positions = positions_in(manifests_);
  Expander expander(snapshot);
  Map<size_t, std::vector<Manifest>> sets;
  for (const size_t index : known) {
    const Manifest& given = manifests_[index];
    const Value row = kinds_.find(*given.object);
    DocumentPtr related;
    if (const ObjectPtr other = row["podSets"].is_null() ? nullptr : related_to(given)) {
      const size_t* position = lookup(positions, std::pair(other->kind, other->meta.key()));
      related =
          position != nullptr ? manifests_[*position].document : stored_document(stored, snapshot, *other);
      if (position != nullptr) manifests_[*position].lends_template = true;
    }
    const std::optional<StoredResource> before = stored_resource(stored, snapshot, given.object);
    ExpandedResource expanded =
        expander.expand(given, row, related, before ? before->plan() : ResourcePlan());
    if (!given.is_deletion()) {
      add_new(not_judged_, expanded.not_judged);
      note_warnings(given, expanded.warnings);
      if (expanded.sets.empty() && expanded.not_judged.empty()) ++other_objects_;
    }
    sets[index] = std::move(expanded.sets);
  }
  std::vector<Manifest> given = std::exchange(manifests_, {});
  for (size_t index = 0; index < given.size(); ++index) {
    manifests_.push_back(std::move(given[index]));
    if (std::vector<Manifest>* own = lookup(sets, index))
      std::ranges::move(*own, std::back_inserter(manifests_));
  }
  positions_.clear();
}

void Applied::raise_scaled(const StoredDocuments& stored, const ClusterSnapshot& snapshot) {
  std::map<ObjectKey, std::pair<CustomResource, std::optional<Manifest>>> scalers;
  const auto scales = [](Value row) { return !row["relatedMinReplicas"].is_null(); };
  for (const auto& [key, each] : snapshot.custom_resources().all()) {
    if (scales(each.row)) scalers[key] = {each, std::nullopt};
  }
  for (const Manifest& each : manifests_) {
    const Value row = kinds_.find(*each.object);
    if (scales(row)) scalers[each.object->meta.key()] = {{each.object, row, each.document}, each};
    if (scales(row) && each.is_deletion()) scalers.erase(each.object->meta.key());
  }
  for (const auto& [key, entry] : scalers) {
    const auto& [scaler, applied] = entry;
    const int32_t least = least_related_replicas(scaler);
    const ObjectPtr target = related_object(scaler);
    if (least == 0 || !target) continue;
    const auto is_target = [&](const Manifest& each) {
      const OperatedSet* set = operated_set(*each.object);
      const Object& object = set != nullptr ? *set->resource : *each.object;
      return each.makes_pods() && object.kind == target->kind && object.meta.key() == target->meta.key();
    };
    const auto in_apply = std::ranges::count_if(manifests_, is_target);
    if (in_apply == 1) {
      Manifest& manifest = *std::ranges::find_if(manifests_, is_target);
      manifest = with_at_least(manifest, least);
    } else if (applied) {
      raise_stored(*applied,
                   in_apply == 0 ? stored_manifests(stored, snapshot, target) : std::vector<Manifest>(),
                   least);
    }
  }
}

void Applied::raise_stored(const Manifest& scaler, std::vector<Manifest> target, int32_t least) {
  if (target.size() != 1) {
    return add_new(not_judged_,
                   {{subject_of(*scaler.object),
                     fmt::format("it scales its target to at least {}, and the input lacks a target "
                                 "whose pods berth can make",
                                 counted(least, "pod"))}});
  }
  Manifest& raised = target.front();
  if (as<WorkloadResource>(raised.object)->replicas.value_or(1) >= least) return;
  raised.source = scaler.source;
  raised.turn = scaler.turn;
  const auto is_scaler = [&](const Manifest& each) { return each.object == scaler.object; };
  manifests_.insert(std::ranges::find_if(manifests_, is_scaler) + 1, with_at_least(raised, least));
}

}  // namespace berth::load
