// Recognises a bare Pod that is an earlier one but for its name, so that it need not be decoded and
// validated.
#pragma once

#include "admission/new_pod.h"
#include "base/document.h"
#include "load/room.h"

namespace berth::load {

class PodModels {
 public:
  // Null if there is none, or if the name is not plainly valid.
  std::shared_ptr<const NewPod> find(Value tree) const;
  // For a named Pod of which there was nothing to say.
  void offer(Value tree, const std::shared_ptr<const NewPod>& pod);

 private:
  // It has the last two from the second time that its hash comes, so that Pods that all differ cost little.
  struct Model {
    uint64_t hash = 0;
    DocumentPtr document;
    std::shared_ptr<const NewPod> pod;
  };

  std::vector<Model> by_hash_;  // a newcomer takes the place
};

}  // namespace berth::load
