// The configuration's extenders, which serve all profiles. For the loop's thread.
#pragma once

#include "api/core/pod.h"
#include "live/extenders/extender.h"
#include "live/extenders/whole_objects.h"

namespace berth::live {

class Extenders {
 public:
  Extenders(Loop& loop, const Endpoint& api_server, const std::vector<ExtenderAccess>& extenders);

  // Those that have a say in the pod's node, in the order in which they are called.
  std::vector<Extender*> deciding(const Pod& pod) const;
  // The one that binds the pod, or null.
  Extender* binding(const Pod& pod) const;
  // Only if there are extenders.
  WholeObjects& objects() { return *objects_; }

 private:
  std::vector<std::unique_ptr<Extender>> all_;
  std::unique_ptr<WholeObjects> objects_;
};

}  // namespace berth::live
