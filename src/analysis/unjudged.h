// What keeps an answer from being the whole truth.
#pragma once

#include "admission/caveats.h"
#include "analysis/manifest.h"
#include "analysis/scene.h"
#include "config/settings.h"

namespace berth {

struct Dump;
struct InputObject;

// For an object of -f whose kind berth does not decode. Nothing if the kind is known to make no pods.
std::optional<NotJudged> unknown_kind(const InputObject& input, std::string_view default_namespace);

// For an object of -f that berth decodes: a version that Kubernetes does not serve, and pods that it makes on
// the side.
std::vector<NotJudged> unjudged_parts(const InputObject& input);

bool is_new_namespace(const Cluster& cluster, const Object& object);
// Objects that come before the Namespace which they need. The cluster is as it is before the apply.
std::vector<NotJudged> out_of_order(const Cluster& cluster, std::span<const Manifest> manifests);

// "the cluster's input has no KIND, so CONSEQUENCE".
NotJudged missing_kind(Kind kind, std::string_view consequence);
// The kinds that bear on every pod, and of which the input says nothing.
std::vector<NotJudged> missing_kinds(const Scene& scene);
// What the dump lacks, but for the kinds that other input has.
std::vector<NotJudged> gaps_in(const Dump& dump, const Scene& scene);

// Adds an entry for each extender that would have a say in where a pod, or a workload's pods, go.
void note_extenders(std::vector<NotJudged>& all, std::span<const ExtenderSettings> extenders,
                    const Object& object);

}  // namespace berth
