// One object of -f on its way to the API server: merged with its stored self, and validated.
#pragma once

#include "admission/validation/document_validation.h"
#include "simulation/manifest.h"

namespace berth::simulation {

// In a snapshot, on a workload: the digest of the template that was last applied, if applying that again
// would change nothing.
constexpr std::string_view kAppliedDigestAnnotation = "berth/applied-template-digest";

// As kubectl apply's flags.
struct ApplyOptions {
  bool server_side = false;
  std::string field_manager;  // empty for the tool's own
  bool force_conflicts = false;
  FieldValidation field_validation = FieldValidation::Warn;
};

struct ApplyTarget {
  ApplyOptions options;
  std::string api_version;
  DocumentPtr stored;            // null if there is none, or none in this version
  bool stored_is_whole = false;  // as an API server gave it
  bool stored_is_cut = false;    // by berth snapshot; one that was written by hand is neither
  bool is_absent = false;        // the API server has said that there is none
  // The version that is being replaced: from --previous, or else from kubectl's annotation. May be null.
  DocumentPtr base;
  // Why there may be such a version that berth cannot see, or empty.
  std::string_view why_base_is_unknown;
  DocumentPtr definition;  // of a custom kind; may be null
  Features features;
};

struct MergedManifest {
  Manifest manifest;
  std::vector<FieldWarning> warnings;
  std::vector<NotJudged> not_judged;
};

// The manifest must have its document and its target, and its object must be that document's.
MergedManifest merge_manifest(Manifest given);

// The manifest as it would be with another document: under the same name, in the same turn, onto the same
// target.
Result<Manifest> with_document(const Manifest& manifest, DocumentPtr document);

}  // namespace berth::simulation
