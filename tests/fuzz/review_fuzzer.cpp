// The input is an AdmissionReview; in YAML, which more edits leave valid. The webhook must answer it in valid
// JSON, and be left as it was.
#include "base/json_writer.h"
#include "config/configuration.h"
#include "fuzz/fuzz.h"
#include "input/documents.h"
#include "input/json/json.h"
#include "input/objects.h"
#include "input/parse_objects.h"
#include "webhook/judge.h"

namespace berth {
namespace {

constexpr std::string_view kCluster = R"(
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: dev, labels: {pod-security.kubernetes.io/enforce: baseline}}}
- apiVersion: v1
  kind: Node
  metadata: {name: a, labels: {kubernetes.io/hostname: a}}
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 6}}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: bounds, namespace: dev}
  spec: {limits: [{type: Container, min: {memory: 150Mi}, maxLimitRequestRatio: {memory: 4}}]}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: quota, namespace: dev}
  spec: {hard: {memory: 16Gi, pods: 8}}
)";

struct Webhook {
  Webhook() {
    const Result<> read = parse_objects(kCluster, "cluster", {}, [this](const InputObject& input) {
      snapshot.add(input.object);
      return Result<>();
    });
    require(read.has_value(), "the cluster loads");
  }

  ReviewAnswer answer(const ReviewRequest& request, WebhookRules::Mode mode) {
    rules.mode = mode;
    return judge_review(snapshot, rules, request);
  }

  ClusterSnapshot snapshot;
  WebhookRules rules{.profiles = load_configuration({}).value().profiles};
};

}  // namespace

void fuzz(std::string_view input) {
  static Webhook webhook;
  static JsonParser requests;
  static JsonParser responses;
  const Result<std::vector<Document>> documents = parse_documents(input, "input");
  if (!documents || documents->empty()) return;
  const Result<ReviewRequest> request =
      requests.parse(JsonWriter().value(documents->front().root()).take()).and_then(read_review);
  if (!request) return;

  const ReviewAnswer enforced = webhook.answer(*request, WebhookRules::Mode::Enforce);
  const Value response = responses.parse(review_json(request->uid, enforced)).value_or(Value())["response"];
  require_same(response["uid"].text(), request->uid, "the answer is JSON, with the request's uid");
  require(response["allowed"].is_true() == enforced.refusals.empty(), "only a refusal disallows");
  require(request->operation == "CREATE" || request->operation == "UPDATE" || enforced.refusals.empty(),
          "only a creation or an update is refused");
  require(webhook.snapshot.cluster().pods().size() == 0, "a review leaves no pod behind");

  const ReviewAnswer warned = webhook.answer(*request, WebhookRules::Mode::Warn);
  std::vector<std::string> all = enforced.refusals;
  all.insert(all.end(), enforced.warnings.begin(), enforced.warnings.end());
  require(warned.refusals.empty() && std::ranges::is_permutation(warned.warnings, all),
          "asked again in warn mode, it says the same and refuses nothing");
}

}  // namespace berth
