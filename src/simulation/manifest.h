// One object of -f. Immutable, and cheap to copy.
#pragma once

#include "admission/new_pod.h"
#include "admission/request.h"
#include "base/document.h"
#include "base/error.h"
#include "simulation/room.h"

namespace berth::simulation {

struct Manifest {
  ObjectPtr object;
  Source source;
  // The object as it was given, for patches and spelling. Null where it was not kept.
  DocumentPtr document;
  // For a Pod, unless it has a uid and so has been through an API server.
  std::shared_ptr<const NewPod> new_pod;

  bool makes_pods() const { return new_pod || object->kind == Kind::Pod || is_workload(object->kind); }
  bool is_stored_pod() const { return object->kind == Kind::Pod && !new_pod; }
};

// The object of a document, as if it were applied anew: a Pod goes through admission even if it has a uid.
Result<Manifest> manifest_of(Kind kind, DocumentPtr document, const Symbol& default_namespace);

// "Deployment/shop/web".
std::string subject_of(const Object& object);

}  // namespace berth::simulation
