// The steps of admission that berth cannot run itself: webhooks and admission policies. Whatever answers for
// them does so through this interface.
#pragma once

#include "admission/not_judged.h"
#include "admission/request.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::admission {

class ExternalAdmission {
 public:
  virtual ~ExternalAdmission() = default;

  // The steps that may still refuse or change the request.
  virtual std::vector<NotJudged> review(const Cluster& cluster, const AdmissionRequest& request) const = 0;
};

// Answers "not judged" for each of the cluster's webhooks and policies that would see the request.
std::shared_ptr<const ExternalAdmission> unjudged_hooks();

}  // namespace berth::admission
