#include "cluster/image_index.h"

namespace berth::cluster {

std::shared_ptr<const ImageIndex::Holders> ImageIndex::holders(const Symbol& name) const {
  const auto* sizes = lookup(sizes_, name);
  if (sizes == nullptr) return nullptr;
  holders_.expire(version_ + nodes_.capacity());
  return holders_.get(name, [&] {
    Holders found{NodeSet(nodes_.capacity()), static_cast<int>(sizes->size())};
    for (const auto& [node, size] : *sizes) {
      found.nodes.insert(node);
      found.size = std::max(found.size, size);
    }
    return found;
  });
}

void ImageIndex::replace(NodeId id, const Node* before, const Node* after) {
  using Images = decltype(Node::images);
  const Images removed = before != nullptr ? before->images : Images();
  const Images added = after != nullptr ? after->images : Images();
  if (removed == added) return;
  ++version_;
  for (const auto& [name, size] : *removed) {
    auto& sizes = sizes_[name];
    sizes.erase(id);
    if (sizes.empty()) sizes_.erase(name);
  }
  for (const auto& [name, size] : *added) sizes_[name][id] = size;
}

}  // namespace berth::cluster
