// Gathers what is about to be applied.
#pragma once

#include "admission/caveats.h"
#include "load/pod_models.h"
#include "load/rendered_from.h"
#include "load/stored_documents.h"
#include "simulation/apply/apply_order.h"
#include "simulation/apply/apply_target.h"
#include "simulation/manifest.h"

namespace berth::load {

// Something that is legal, or that only kubectl would catch, and is probably not meant.
struct Warning {
  std::string code;  // such as "UnknownField"
  std::string subject;
  std::string message;
  Source source;
};

// Whether Pods keep their documents, which a search for fixes needs. Other objects always do.
enum class Documents : uint8_t { Keep, Drop };

class Applied;

// How -f is applied, for a command that plays all of that.
struct Release {
  ApplyOptions options;
  const Applied* previous = nullptr;
};

class Applied {
 public:
  explicit Applied(Documents documents = Documents::Keep, OperatorKinds kinds = {})
      : documents_(documents), kinds_(std::move(kinds)) {}

  // The input must not be a Template. An object that is given twice counts once, as it was given last.
  void add(const InputObject& input, std::string_view default_namespace);
  // For a command that passes the manifests only to take_in_pods(). Takes the tree in place of add() if it is
  // a FurtherPod, and returns whether it is.
  bool add_follower(Value tree, const Source& source);

  // Says which stored objects resolve() needs.
  void want_stored(StoredDocuments& stored) const;
  // Once the cluster is read: merges each object with its stored self, and validates it. With a release, it
  // also puts them in the order of the user's tool. Each custom resource is then followed by its pod sets.
  void resolve(StoredDocuments& stored, const ClusterSnapshot& snapshot, const Release* release = nullptr);

  // Whether it is a custom resource of a kind that has a row.
  bool is_operated(const Object& object) const { return !kinds_.find(object).is_null(); }
  ApplyTool tool() const { return tool_; }
  const std::vector<Manifest>& manifests() const { return manifests_; }
  std::vector<Manifest> take_manifests();
  const std::vector<NotJudged>& not_judged() const { return not_judged_; }
  const std::vector<Warning>& warnings() const { return warnings_; }
  const RenderedFrom& rendered_from() const { return rendered_from_; }
  // Those that make no pods, whether berth reads them or not.
  int64_t other_objects() const { return other_objects_; }

 private:
  // A custom resource whose pods the apply bears on: its own, or one of the cluster's that reads one of its
  // own.
  struct Operated {
    Manifest manifest;
    size_t position = 0;  // of the manifest that its pod sets follow
    DocumentPtr related;  // if the apply has that
  };

  struct Position {
    uint32_t manifest = 0;
    int32_t follower = -1;  // of that, or none
  };

  void replace(Position& position, Manifest manifest);
  // Spares a Pod its document. Returns false, having done nothing, if the verdict depends on the release,
  // which is not known until the cluster has been read.
  bool validate_at_once(Manifest& pod, const InputObject& input);
  void note_warnings(const Manifest& manifest, const std::vector<FieldWarning>& warnings);
  void give_pods_their_documents(const ClusterSnapshot& snapshot);
  void order(const StoredDocuments& stored, const ClusterSnapshot& snapshot, const Applied* previous);
  std::vector<Manifest> dropped_from(const Applied& previous, const StoredDocuments& stored,
                                     const ClusterSnapshot& snapshot);
  ObjectPtr related_to(const Manifest& manifest) const;
  std::vector<Operated> operated(const ClusterSnapshot& snapshot);
  void expand(const StoredDocuments& stored, const ClusterSnapshot& snapshot);
  void raise_scaled(const StoredDocuments& stored, const ClusterSnapshot& snapshot);
  // For a scaler of the apply whose target is not. target has that as the cluster holds it.
  void raise_stored(const Manifest& scaler, std::vector<Manifest> target, int32_t least);

  Documents documents_;
  // Under Documents::Drop, the first Pods keep theirs until it is known whether a policy may read them.
  static constexpr size_t kMostHeldPods = 1000;
  std::vector<std::pair<std::shared_ptr<const NewPod>, DocumentPtr>> held_pods_;
  OperatorKinds kinds_;
  std::vector<Manifest> manifests_;
  Map<std::pair<Kind, ObjectKey>, Position> positions_;
  PodModels models_;
  std::vector<NotJudged> not_judged_;
  std::vector<Warning> warnings_;
  RenderedFrom rendered_from_;
  ApplyTool tool_ = ApplyTool::Kubectl;
  int64_t other_objects_ = 0;
};

}  // namespace berth::load
