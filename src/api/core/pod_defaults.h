#pragma once

#include "api/core/pod.h"

namespace berth::api {

// The defaults that the API server gives a pod, but not a pod template. A stored pod is left as it is.
void apply_pod_defaults(PodSpec& spec);

std::string_view default_pull_policy(std::string_view image);

// A limit without a request, which then defaults to it.
bool has_lone_limit(const Container& container);

}  // namespace berth::api
