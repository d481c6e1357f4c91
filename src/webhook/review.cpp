#include "webhook/review.h"

#include "base/json_writer.h"
#include "base/text.h"

namespace berth::webhook {
namespace {

constexpr std::string_view kVersion = "admission.k8s.io/v1";
constexpr std::string_view kKind = "AdmissionReview";
constexpr int kForbidden = 403;

}  // namespace

Result<ReviewRequest> read_review(Value tree) {
  if (tree["apiVersion"].text() != kVersion || tree["kind"].text() != kKind)
    return fail("expected an AdmissionReview of admission.k8s.io/v1");
  const Value request = tree["request"];
  if (request["uid"].text().empty()) return fail("the review has no request.uid");
  return ReviewRequest{request["uid"].text(),       request["operation"].text(),
                       request["namespace"].text(), request["subResource"].text(),
                       request["object"],           request["oldObject"]};
}

// kubectl prints both kinds of text as they are, and the API server drops a warning with a control character.
std::string review_json(std::string_view uid, const ReviewAnswer& answer) {
  JsonWriter json;
  json.open_map().field("apiVersion", kVersion).field("kind", kKind).key("response").open_map();
  json.field("uid", uid).field("allowed", answer.refusals.empty());
  if (!answer.refusals.empty()) {
    std::vector<std::string> lines;
    for (const std::string& line : answer.refusals) lines.push_back(printable(line));
    json.key("status").open_map().field("code", kForbidden).field("message", join(lines, "\n")).close_map();
  }
  if (!answer.warnings.empty()) {
    json.key("warnings").open_list();
    for (const std::string& warning : answer.warnings) json.value(printable(warning));
    json.close_list();
  }
  return json.close_map().close_map().take();
}

}  // namespace berth::webhook
