// The node selector that a namespace gives all its pods.
#pragma once

#include "admission/settings.h"
#include "cluster/cluster.h"

namespace berth::admission {

struct NamespaceNodeSelector {
  std::optional<Labels> labels;  // nothing if it is malformed
  bool of_project = true;        // OpenShift's, rather than the PodNodeSelector plugin's
  std::string_view source;       // for a sentence
};

NamespaceNodeSelector namespace_node_selector(const Cluster& cluster, const AdmissionSettings& settings,
                                              const Symbol& ns);

}  // namespace berth::admission
