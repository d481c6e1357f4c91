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
    positions[{object.kind, object.meta.key()}] = index;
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

std::vector<Applied::Operated> Applied::operated(const ClusterSnapshot& snapshot) {
  std::vector<Operated> all;
  for (size_t index = 0; index < manifests_.size(); ++index) {
    if (is_operated(*manifests_[index].object)) all.push_back({manifests_[index], index});
  }
  const CustomResources& resources = snapshot.custom_resources();
  if (all.empty() && resources.all().empty()) return all;
  const ManifestPositions positions = positions_in(manifests_);
  const auto find_lender = [&](const Manifest& manifest) -> Manifest* {
    const ObjectPtr other =
        kinds_.find(*manifest.object)["podSets"].is_null() ? nullptr : related_to(manifest);
    const size_t* position = other ? lookup(positions, std::pair(other->kind, other->meta.key())) : nullptr;
    return position != nullptr && !manifests_[*position].is_deletion() ? &manifests_[*position] : nullptr;
  };
  for (const auto& [key, each] : resources.all()) {
    if (each.is_saved || positions.contains({Kind::Other, key})) continue;
    Manifest stored{.object = each.object, .document = each.document};
    const Manifest* lender = find_lender(stored);
    if (lender == nullptr || lender->refusal) continue;
    stored.source = lender->source;
    stored.turn = lender->turn;
    all.push_back({std::move(stored), static_cast<size_t>(lender - manifests_.data())});
  }
  for (Operated& each : all) {
    Manifest* lender = find_lender(each.manifest);
    if (lender == nullptr) continue;
    lender->lends_template = true;
    each.related = lender->document;
  }
  // An operator lists its resources by name, and numbers their pods in that order.
  std::ranges::stable_sort(all, {},
                           [](const Operated& each) { return each.manifest.object->meta.name.view(); });
  return all;
}

void Applied::expand(const StoredDocuments& stored, const ClusterSnapshot& snapshot) {
  std::vector<Operated> resources = operated(snapshot);
  if (resources.empty()) return;
  Expander expander(snapshot);
  Map<size_t, std::vector<Manifest>> sets;
  for (auto& [given, position, related] : resources) {
    const Value row = kinds_.find(*given.object);
    if (const ObjectPtr other = related ? nullptr : related_to(given))
      related = stored_document(stored, snapshot, *other);
    const std::optional<StoredResource> before = stored_resource(stored, snapshot, given.object);
    ExpandedResource expanded =
        expander.expand(given, row, related, before ? before->plan() : ResourcePlan());
    if (const Value reason = row["notJudgedAlone"]; !reason.is_null() && !manifests_[position].lends_template)
      expanded.not_judged.push_back({subject_of(*given.object), std::string(reason.text())});
    if (!given.is_deletion()) {
      add_new(not_judged_, expanded.not_judged);
      note_warnings(given, expanded.warnings);
      if (expanded.sets.empty() && expanded.not_judged.empty()) ++other_objects_;
    }
    std::ranges::move(expanded.sets, std::back_inserter(sets[position]));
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
