// One object of -f. Immutable, and cheap to copy.
#pragma once

#include "admission/new_pod.h"
#include "admission/not_judged.h"
#include "admission/refusal.h"
#include "admission/request.h"
#include "base/document.h"
#include "base/error.h"
#include "simulation/room.h"

namespace berth::simulation {

struct ApplyTarget;
struct Expansion;

// When and how an object takes effect. Under kubectl all have the same turn.
struct Turn {
  enum class Role : uint8_t { Object, Hook, Deletion };

  int32_t stage = 0;  // one ends before the next begins
  int8_t phase = 0;   // such as pre-install; of several stages
  Role role = Role::Object;
  bool is_awaited = false;  // the next stage waits for its pods
  bool goes_after_phase = false;
};

// A bare Pod that differs from an earlier one only by its name.
struct FurtherPod {
  std::shared_ptr<const NewPod> model;  // null if a later Pod has replaced it
  Symbol name;
  int line = 0;
};

struct Manifest {
  ObjectPtr object;  // as the API server gets it, after any merge
  Source source;
  // The object as it was given, for patches and spelling. Null where it was not kept.
  DocumentPtr document;
  // That with what it keeps of its stored self. Null if it has none.
  DocumentPtr merged;
  // For a Pod, unless it has a uid and so has been through an API server.
  std::shared_ptr<const NewPod> new_pod;
  // What it is applied onto. Null where it is taken as it is.
  std::shared_ptr<const ApplyTarget> target;
  // Why the API server refuses it whatever else the cluster holds, or null.
  std::shared_ptr<const Refusal> refusal;
  Turn turn;
  bool changes_nothing = false;  // the API server has it just so
  // For a pod set of a custom resource, whose own manifest comes before it. Its document is the built-in
  // workload that it is played as, which no API server sees.
  std::shared_ptr<const Expansion> expansion;
  // Those that come next in its file, if take_in_pods() is all that reads them. Else null.
  std::shared_ptr<std::vector<FurtherPod>> followers;
  int32_t least_replicas = 0;   // to which an autoscaler raises it
  bool lends_template = false;  // to a custom resource of the apply

  bool is_deletion() const { return turn.role == Turn::Role::Deletion; }
  bool makes_pods() const {
    return !is_deletion() && (new_pod || object->kind == Kind::Pod || is_workload(object->kind));
  }
  bool is_stored_pod() const { return object->kind == Kind::Pod && !new_pod && !is_deletion(); }
};

// Whether it is a workload of a snapshot, which keeps only a part of its template.
bool is_cut(Value tree, Kind kind);

// The object of a document, as if it were applied anew: a Pod goes through admission even if it has a uid.
Result<Manifest> manifest_of(Kind kind, DocumentPtr document, const Symbol& default_namespace);

// A Pod or a workload under another name.
ObjectPtr renamed(const ObjectPtr& object, const Symbol& name);

// A workload that an autoscaler keeps at so many replicas or more. A fix cannot undo that.
Manifest with_at_least(Manifest manifest, int32_t replicas);

}  // namespace berth::simulation
