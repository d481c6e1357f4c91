#include "cluster/pod_table.h"

#include <cassert>

namespace berth::cluster {
namespace {

const Symbol* value_of(const PodInfo& pod, const Symbol& key) {
  return key.empty() ? &pod.meta().ns : pod.meta().labels->find(key);
}

uintptr_t address(const PodInfo& pod) { return reinterpret_cast<uintptr_t>(&pod); }

}  // namespace

const std::unique_ptr<PodInfo>* PodTable::slot_of(const ObjectKey& key) const {
  return pods_.find(key.hash(), [&key](const std::unique_ptr<PodInfo>& pod) {
    return pod->meta().name == key.name && pod->meta().ns == key.ns;
  });
}

const PodInfo* PodTable::find(const ObjectKey& key) const {
  const std::unique_ptr<PodInfo>* pod = slot_of(key);
  return pod != nullptr ? pod->get() : nullptr;
}

void PodTable::for_each(Visitor visit) const {
  pods_.for_each([visit](uint64_t /*hash*/, const std::unique_ptr<PodInfo>& pod) { visit(*pod); });
}

const PodTable::Pods* PodTable::with_key(const Symbol& key) const {
  if (!keys_) {
    work_.spend(16 * size());
    keys_ = std::make_unique<Index>();
    for_each([&](const PodInfo& pod) {
      for (const auto& label : *pod.meta().labels) keys_->by_value[label.first].emplace(address(pod), &pod);
    });
  }
  keys_->idle = false;
  return lookup(keys_->by_value, key);
}

const PodTable::Index& PodTable::index(const Symbol& key) const {
  constexpr size_t kFewIndexes = 16;
  if (const auto* known = lookup(indexes_, key)) {
    (*known)->idle = false;
    return **known;
  }
  auto made = std::make_unique<Index>();
  const auto add = [&](const PodInfo& pod) {
    if (const Symbol* value = value_of(pod, key)) made->by_value[*value].emplace(address(pod), &pod);
  };
  if (key.empty() || (!keys_ && indexes_.size() < kFewIndexes)) {
    work_.spend(4 * size());
    for_each(add);
  } else if (const Pods* labelled = with_key(key)) {
    work_.spend(4 * labelled->size());
    for (const auto& entry : *labelled) add(*entry.second);
  }
  return *(indexes_[key] = std::move(made));
}

std::vector<const PodTable::Pods*> PodTable::with_any(const Symbol& key,
                                                      std::span<const Symbol> values) const {
  const Index& labelled = index(key);
  std::vector<const Pods*> groups;
  for (const Symbol& value : values) {
    if (const Pods* pods = lookup(labelled.by_value, value)) groups.push_back(pods);
  }
  std::ranges::sort(groups);
  groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
  return groups;
}

void PodTable::for_each_candidate(std::span<const Symbol> namespaces, const Selector& selector,
                                  Visitor visit) const {
  constexpr size_t kFewEnough = 256;  // to test one by one, rather than to index another key
  std::optional<std::vector<const Pods*>> smallest;
  size_t fewest = size();
  const auto is_settled = [&] { return smallest && fewest <= kFewEnough; };
  const auto consider = [&](std::vector<const Pods*> groups) {
    size_t count = 0;
    for (const Pods* pods : groups) count += pods->size();
    if (count > fewest) return;
    fewest = count;
    smallest = std::move(groups);
  };
  for (const Requirement& each : selector.requirements) {
    if (each.op == Requirement::Operator::In && !each.key.empty() && !is_settled())
      consider(with_any(each.key, each.values));
  }
  if (!namespaces.empty() && !is_settled()) consider(with_any(Symbol(), namespaces));
  for (const Requirement& each : selector.requirements) {
    if (each.op != Requirement::Operator::Exists || is_settled()) continue;
    const Pods* labelled = with_key(each.key);
    consider(labelled != nullptr ? std::vector{labelled} : std::vector<const Pods*>());
  }
  if (!smallest) return for_each(visit);
  for (const Pods* pods : *smallest) {
    for (const auto& entry : *pods) visit(*entry.second);
  }
}

void PodTable::count_by_job(const PodInfo& pod, int sign) const {
  if (!by_job_) return;
  const OwnerReference& controller = *pod.meta().controller;
  if (controller.kind != "Job" && controller.kind != "CronJob") return;
  const auto entry = by_job_->try_emplace(ObjectKey{pod.meta().ns, controller.name}).first;
  if (sign > 0) {
    entry->second.emplace(address(pod), &pod);
  } else if (entry->second.erase(address(pod)); entry->second.empty()) {
    by_job_->erase(entry);
  }
}

// A dash sorts before all else that a name may have.
void PodTable::for_each_of_job(const ObjectKey& job, Visitor visit) const {
  if (!by_job_) {
    by_job_.emplace();
    for_each([this](const PodInfo& pod) { count_by_job(pod, 1); });
  }
  const std::string stem = job.name.str() + "-";
  for (auto each = by_job_->lower_bound(job); each != by_job_->end(); ++each) {
    const ObjectKey& key = each->first;
    if (key.ns != job.ns || (key.name != job.name && !key.name.view().starts_with(stem))) return;
    for (const auto& entry : each->second) visit(*entry.second);
  }
}

void PodTable::drop_idle_indexes() const {
  boost::unordered::erase_if(indexes_,
                             [](const auto& entry) { return std::exchange(entry.second->idle, true); });
  if (keys_ && std::exchange(keys_->idle, true)) keys_.reset();
}

void PodTable::for_each_index(const PodInfo& pod, FunctionRef<void(Index&, const Symbol&)> visit) {
  if (!keys_ && indexes_.empty()) return;
  if (keys_) {
    for (const auto& label : *pod.meta().labels) visit(*keys_, label.first);
  }
  if (indexes_.size() <= pod.meta().labels->size() + 1) {
    for (const auto& [key, labelled] : indexes_) {
      if (const Symbol* value = value_of(pod, key)) visit(*labelled, *value);
    }
    return;
  }
  if (const auto* by_namespace = lookup(indexes_, Symbol())) visit(**by_namespace, pod.meta().ns);
  for (const auto& [key, value] : *pod.meta().labels) {
    if (const auto* labelled = key.empty() ? nullptr : lookup(indexes_, key)) visit(**labelled, value);
  }
}

const PodInfo& PodTable::insert(PodInfo pod) {
  assert(find(pod.meta().key()) == nullptr);
  auto made = std::make_unique<PodInfo>(std::move(pod));
  const PodInfo& added = *made;
  pods_.insert(added.meta().key_hash(), std::move(made));
  ++priorities_[added.pod->priority()];
  for_each_index(added, [&](Index& labelled, const Symbol& value) {
    labelled.by_value[value].emplace(address(added), &added);
  });
  count_by_job(added, 1);
  return added;
}

std::unique_ptr<PodInfo> PodTable::extract(const ObjectKey& key) {
  std::unique_ptr<PodInfo> pod = pods_.extract(slot_of(key));
  if (--priorities_[pod->pod->priority()] == 0) priorities_.erase(pod->pod->priority());
  for_each_index(*pod, [&](Index& labelled, const Symbol& value) {
    Pods& pods = labelled.by_value[value];
    pods.erase(address(*pod));
    if (pods.empty()) labelled.by_value.erase(value);
  });
  count_by_job(*pod, -1);
  return pod;
}

void PodTable::touch_up(PodInfo pod) {
  PodInfo& held = **slot_of(pod.meta().key());
  count_by_job(held, -1);
  held = std::move(pod);
  count_by_job(held, 1);
}

}  // namespace berth::cluster
