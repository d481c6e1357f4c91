// AdmissionReview, of admission.k8s.io/v1: what the API server asks, and what berth answers.
#pragma once

#include <string>
#include <vector>

#include "base/document.h"
#include "base/error.h"
#include "webhook/room.h"

namespace berth::webhook {

// Views into the tree that it was read from.
struct ReviewRequest {
  std::string_view uid;
  std::string_view operation;
  std::string_view ns;
  std::string_view subresource;
  Value object;
  Value old_object;
};

struct ReviewAnswer {
  std::vector<std::string> refusals;  // none allows the request
  std::vector<std::string> warnings;
};

Result<ReviewRequest> read_review(Value tree);
std::string review_json(std::string_view uid, const ReviewAnswer& answer);

}  // namespace berth::webhook
