// Reads a cluster from whatever holds it, and tells how much of the cluster that was.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <vector>

#include "input/objects.h"

namespace berth::input {

// What a support tool saves, or kubectl get without -A, which is never the whole cluster.
struct Dump {
  enum class Form : uint8_t { ClusterInfo, MustGather, OneNamespace, SupportBundle, Sonobuoy };
  static constexpr std::array<std::string_view, 5> kNames = {
      "cluster-info dump", "must-gather", "kubectl get", "support bundle", "Sonobuoy result"};

  Form form = Form::ClusterInfo;
  int64_t namespaces = 0;  // whose pods it has
  bool has_all_pods = false;

  std::string_view name() const { return kNames.at(static_cast<size_t>(form)); }
};

// Where kubelets run, so do the system's pods. If the input has those of only one other namespace, it is not
// all.
class NamespaceReach {
 public:
  void note(const InputObject& input);
  std::optional<Dump> dump() const;

 private:
  bool has_kubelet_ = false;
  Symbol first_;  // of the pods
  bool has_more_ = false;
};

struct Coverage {
  // Those with an object or a typed list, however short.
  std::set<Kind> kinds;
  bool has_list = false;
  std::optional<Dump> dump;
  // Those of which a dump is known to have every object.
  std::set<Kind> whole_in_dump;
  // Why each was no file of objects. Only a must-gather or a bundle may hold such files.
  std::vector<Error> passed_over;
};

// As read_objects(). In a must-gather, the kinds that berth does not decode may be left out.
Result<Coverage> read_cluster_objects(const std::string& path, ObjectVisitor visitor);

}  // namespace berth::input
