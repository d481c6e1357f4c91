// Gathers what is about to be applied.
#pragma once

#include "admission/caveats.h"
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
  explicit Applied(Documents documents = Documents::Keep) : documents_(documents) {}

  // The input must not be a Template. An object that is given twice counts once, as it was given last.
  void add(const InputObject& input, std::string_view default_namespace);

  // Says which stored objects resolve() needs.
  void want_stored(StoredDocuments& stored) const;
  // Once the cluster is read: merges each object with its stored self, and validates it. With a release, it
  // also puts them in the order of the user's tool.
  void resolve(StoredDocuments& stored, const ClusterSnapshot& snapshot, const Release* release = nullptr);

  ApplyTool tool() const { return tool_; }
  const std::vector<Manifest>& manifests() const { return manifests_; }
  std::vector<Manifest> take_manifests();
  const std::vector<NotJudged>& not_judged() const { return not_judged_; }
  const std::vector<Warning>& warnings() const { return warnings_; }
  const RenderedFrom& rendered_from() const { return rendered_from_; }
  // Those that make no pods, whether berth reads them or not.
  int64_t other_objects() const { return other_objects_; }

 private:
  // Spares a Pod its document. Returns false, having done nothing, if the verdict depends on the release,
  // which is not known until the cluster has been read.
  bool validate_at_once(Manifest& pod, const InputObject& input);
  void note_warnings(const Manifest& manifest, const std::vector<FieldWarning>& warnings);
  void order(const StoredDocuments& stored, const ClusterSnapshot& snapshot, const Applied* previous);
  std::vector<Manifest> dropped_from(const Applied& previous, const StoredDocuments& stored,
                                     const ClusterSnapshot& snapshot);

  Documents documents_;
  std::vector<Manifest> manifests_;
  Map<std::pair<Kind, ObjectKey>, size_t> positions_;
  std::vector<NotJudged> not_judged_;
  std::vector<Warning> warnings_;
  RenderedFrom rendered_from_;
  ApplyTool tool_ = ApplyTool::Kubectl;
  int64_t other_objects_ = 0;
};

}  // namespace berth::load
