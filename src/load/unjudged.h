// The parts of the input that berth cannot judge.
#pragma once

#include "admission/caveats.h"
#include "config/settings.h"
#include "load/room.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/input_gaps.h"
#include "simulation/manifest.h"

namespace berth::input {
struct Dump;
struct InputObject;
}  // namespace berth::input

namespace berth::load {

// For an object of -f whose kind berth does not decode. Nothing if the kind is known to make no pods.
std::optional<NotJudged> unknown_kind(const InputObject& input, std::string_view default_namespace);

// For an object of -f that has a target and was not refused, in a version that the release may not serve.
std::optional<NotJudged> unserved_version(const Manifest& manifest, const ClusterRelease& release);

// For an object of -f that berth decodes: pods that it makes on the side.
std::vector<NotJudged> unjudged_parts(const InputObject& input);

// What the dump lacks, but for the kinds that other input has.
std::vector<NotJudged> gaps_in(const Dump& dump, const ClusterSnapshot& snapshot);

// Adds an entry for each extender that would have a say in where a pod, or a workload's pods, go.
void note_extenders(std::vector<NotJudged>& all, std::span<const ExtenderSettings> extenders,
                    const Object& object);

// The text of kinds_without_pods.txt.
std::string_view kinds_without_pods();

}  // namespace berth::load
