// The API server's own answer for the steps that berth cannot run, such as webhooks. Where there is none,
// admission goes by what running pods show, and else lists the step as not judged.
#pragma once

#include "admission/refusal.h"
#include "admission/request.h"
#include "api/resources.h"
#include "base/function_ref.h"

namespace berth::admission {

struct ServerAnswer {
  // OverQuota passed all but the quotas, which come last and which the apply may change.
  enum class Outcome : uint8_t { Unknown, Admitted, OverQuota, Refused };

  Outcome outcome = Outcome::Unknown;
  // If not, it is the answer to another version of the object, as a search for a fix tries many.
  bool is_exact = true;
  // The pod was sent without an account or a class that the apply has yet to create.
  bool has_stand_ins = false;
  DocumentPtr object;      // for Admitted: as it would be stored
  ResourceList requested;  // for OverQuota: what it would take of the keys that it exceeds
  Refusal refusal;
  Symbol policy;  // that refused it
};

class ExternalAdmission {
 public:
  virtual ~ExternalAdmission() = default;

  // The request must have its document. It waits for nothing: what has not been asked is Unknown.
  virtual ServerAnswer answer(const AdmissionRequest& request) = 0;
  // Asks about all that play() wants an answer to, and plays again while the answers lead to new requests.
  virtual void ask_about(FunctionRef<void()> play) = 0;
  // Whether the answers speak for a webhook configuration or a policy. They do not if the apply changes it.
  virtual bool covers(const Object& hook) const = 0;
};

}  // namespace berth::admission
