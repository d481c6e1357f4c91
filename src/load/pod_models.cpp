#include "load/pod_models.h"

#include "admission/validation/syntax.h"

namespace berth::load {
namespace {

constexpr size_t kModels = 4096;

std::span<const Value::Slot> slots_of(Value tree) { return {tree.slot(), tree.slot()->extent}; }
Value name_in(Value tree) { return tree["metadata"]["name"]; }

uint64_t hash_without_name(Value tree) {
  const Value::Slot* name = name_in(tree).slot();
  uint64_t hash = 0;
  for (const Value::Slot& slot : slots_of(tree)) {
    if (&slot != name)
      hash = mix(hash + slot.key.size(), slot.text.empty() ? slot.extent : hash_text(slot.text));
  }
  return hash;
}

bool differ_only_by_name(Value a, Value b) {
  const Value::Slot* name = name_in(a).slot();
  return std::ranges::equal(slots_of(a), slots_of(b),
                            [name](const Value::Slot& ours, const Value::Slot& theirs) {
                              return ours.kind == theirs.kind && ours.extent == theirs.extent &&
                                     ours.key == theirs.key && (&ours == name || ours.text == theirs.text);
                            });
}

}  // namespace

std::shared_ptr<const NewPod> PodModels::find(Value tree) const {
  if (by_hash_.empty() || tree["kind"].text() != "Pod") return nullptr;
  const uint64_t hash = hash_without_name(tree);
  const Model& model = by_hash_[hash % kModels];
  if (model.hash != hash || !model.pod || !differ_only_by_name(tree, model.document->root())) return nullptr;
  Faults faults;
  check_dns_subdomain(faults, "metadata.name", name_in(tree).text());
  return faults.empty() ? model.pod : nullptr;
}

void PodModels::offer(Value tree, const std::shared_ptr<const NewPod>& pod) {
  by_hash_.resize(kModels);
  const uint64_t hash = hash_without_name(tree);
  Model& model = by_hash_[hash % kModels];
  model = model.hash == hash ? Model{hash, copy_document(tree), pod} : Model{hash};
}

}  // namespace berth::load
