// Admission for a run of pods. Replicas go through the chain once; only their names, labels and quotas are
// judged for each. For the cluster's thread.
#pragma once

#include "admission/caveats.h"
#include "api/core/pod_signature.h"
#include "base/cache.h"

namespace berth::admission {

class Admitter {
 public:
  // Both must outlive it, and may change in between calls.
  Admitter(const Cluster& cluster, const AdmissionSettings& settings)
      : cluster_(cluster), settings_(settings) {}
  Admitter(const Admitter&) = delete;
  Admitter& operator=(const Admitter&) = delete;
  ~Admitter() = default;

  // As admit_pod() and caveats_of().
  Admission admit(const NewPod& pod);
  // Valid until the next call.
  const Caveats& caveats(const NewPod& pod);

 private:
  // All that admission reads of a pod.
  struct Request {
    PodSignature signature;
    bool has_labels = false;   // which else need only be valid
    bool is_deployed = false;  // by a DeploymentConfig
    Interned<PodSecurity> security;
    Symbol service_account;
    bool names_node = false;
    // Policies and webhooks read all of a template, and a bare Pod's name. Empty in a cluster without them.
    std::shared_ptr<const PodTemplate> source;
    std::string shown_name;

    static Request of(const NewPod& pod, bool is_whole, bool with_labels);
    bool matches(const NewPod& pod, bool with_spec = true) const;
  };

  struct Memory {
    Request request;
    uint64_t version = 0;  // of the objects that it rests on, plus one
    uint64_t arrival = 0;
    std::optional<SpecAdmission> accepted;
    Interned<Labels> valid_labels;
    std::optional<Caveats> caveats;
  };

  Memory& memory_of(const NewPod& pod);

  const Cluster& cluster_;
  const AdmissionSettings& settings_;
  // By hash; a newcomer takes the place. Unless policies make it dear, a request that has not been seen
  // before has only the last two, so pods that all differ stay in the CPU's cache.
  std::vector<Memory> memories_;
  Repeats<1024> repeats_;
  Memory* last_ = nullptr;
  uint64_t arrivals_ = 0;
};

}  // namespace berth::admission
