// Gathers what is about to be applied.
#pragma once

#include <set>

#include "admission/caveats.h"
#include "load/rendered_from.h"
#include "simulation/manifest.h"

namespace berth::load {

// Something that is legal, or that only kubectl would catch, and is probably not meant.
struct Warning {
  std::string code;  // such as "UnknownField"
  std::string subject;
  std::string message;
  Source source;
};

// Only admission, a search for fixes, and warnings need the documents.
enum class Documents : uint8_t { Keep, Drop };

class Applied {
 public:
  explicit Applied(Documents documents = Documents::Keep) : documents_(documents) {}

  // The input must not be a Template. An object that is given twice counts once, as it was given last.
  void add(const InputObject& input, std::string_view default_namespace);

  const std::vector<Manifest>& manifests() const { return manifests_; }
  std::vector<Manifest> take_manifests();
  const std::vector<NotJudged>& not_judged() const { return not_judged_; }
  // The objects of kinds that berth does not decode.
  const std::vector<AdmissionRequest>& undecoded() const { return undecoded_; }
  const std::vector<Warning>& warnings() const { return warnings_; }
  const RenderedFrom& rendered_from() const { return rendered_from_; }
  // Those that make no pods, whether berth reads them or not.
  int64_t other_objects() const { return other_objects_; }

 private:
  bool is_first_of_its_name(const InputObject& input, std::string_view default_namespace);

  Documents documents_;
  std::vector<Manifest> manifests_;
  Map<std::pair<Kind, ObjectKey>, size_t> positions_;
  std::vector<NotJudged> not_judged_;
  std::vector<AdmissionRequest> undecoded_;
  std::vector<Warning> warnings_;
  RenderedFrom rendered_from_;
  std::set<std::string> other_names_;
  int64_t other_objects_ = 0;
};

}  // namespace berth::load
