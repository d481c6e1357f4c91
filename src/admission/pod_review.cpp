// A new pod's way through a cluster's policies and webhooks. The draft has what placement reads, and the
// review has the whole document; whichever a step changes, the other follows.
#include "admission/draft.h"
#include "admission/injections.h"
#include "admission/pod_document.h"
#include "admission/quota/quota_rules.h"
#include "api/decode/decode.h"
#include "base/format.h"

namespace berth::admission {
namespace {

bool has_label_keys(const PodSpec& spec) {
  const auto in_term = [](const PodAffinityTerm& term) {
    return !term.match_label_keys.empty() || !term.mismatch_label_keys.empty();
  };
  const auto in_terms = [&](const PodAffinity& terms) {
    return std::ranges::any_of(terms.required, in_term) ||
           std::ranges::any_of(terms.preferred, in_term, &WeightedPodAffinityTerm::term);
  };
  return in_terms(*spec.pod_affinity) || in_terms(*spec.pod_anti_affinity) ||
         std::ranges::any_of(*spec.topology_spread,
                             [](const auto& each) { return !each.match_label_keys.empty(); });
}

class PodReview {
 public:
  explicit PodReview(PodDraft draft)
      : sent_(draft.request),
        review_{draft.cluster, draft.settings, pod_request(sent_)},
        draft_(std::move(draft)) {
    if (!sent_.source->tree.is_null())
      review_.request.document = mutated_pod(sent_pod(sent_), *draft_).document();
  }

  SpecAdmission run() {
    using enum ServerAnswer::Outcome;
    ask_server(review_);
    const bool has_passed = review_.answer.outcome == Admitted || review_.answer.outcome == OverQuota;
    follow_document();
    run_mutating_policies(review_);
    follow_document();
    const std::vector<MatchingWebhook> webhooks = matching_webhooks(review_, Review::Phase::Mutating);
    std::vector<MatchingWebhook> unexplained = webhooks;
    if (review_.answer.outcome != Admitted && !review_.verdict.refusal) infer(unexplained);

    draft_->has_passed_pod_security = has_passed;
    keep(validate(*draft_));
    run_validating_policies_around_sidecars();
    // A webhook may add more than berth reads, and so mend what a policy misses.
    list_webhooks(review_, review_.refusing_policy != nullptr ? webhooks : unexplained);
    list_webhooks(review_, matching_webhooks(review_, Review::Phase::Validating));
    heed_server_refusal(review_);
    if (sent_.source->is_sketch) doubt_refusal();
    if (witness_ != nullptr) put_in_order(draft_->spec, witness_->added);
    charge_as_reported();

    SpecAdmission admission = conclude(*draft_, std::move(review_.verdict.refusal));
    admission.labels = draft_->meta().labels;
    admission.not_judged = std::move(review_.verdict.not_judged);
    admission.warnings = std::move(review_.verdict.warnings);
    admission.has_passed_constraints = review_.answer.outcome == Refused || has_plain_constraint();
    return admission;
  }

 private:
  static AdmissionRequest pod_request(const NewPod& pod) {
    AdmissionRequest request = creation_of(*pod.pod);
    request.name = Symbol(pod.shown_name);
    if (pod.workload != nullptr) {
      request.made_for = subject_of(pod.workload->kind, pod.workload->meta.key());
      request.pod_template = pod.source->tree;
    }
    return request;
  }

  void keep(std::optional<Refusal> refusal) {
    if (!review_.verdict.refusal) review_.verdict.refusal = std::move(refusal);
  }

  // The built-in steps run again after a change, so a sidecar gets a LimitRange's defaults too.
  void follow_document() {
    if (!std::exchange(review_.is_changed, false) || review_.verdict.refusal) return;
    Editable whole(review_.request.document->root());
    whole.at("metadata").set("name", sent_.pod->meta.name);
    const DocumentPtr named = whole.document();
    const Decoded decoded = decode_object(Kind::Pod, named->root(), sent_.pod->meta.ns.view());
    if (decoded.problem) {
      return review_.refuse(
          Refusal::Cause::Invalid,
          forbidden_message(review_.request, "once it is mutated, " + decoded.problem->cause));
    }
    const NewPod read = new_pod(*as<Pod>(decoded.object), named->root());
    const auto pod = std::make_shared<Pod>(*sent_.pod);
    pod->meta.labels = read.pod->meta.labels;
    pod->spec = read.pod->spec.edited([this](PodSpec& spec) { undo_server_steps(spec); });
    // A controller names the PodGroup that it makes, which the template does not show.
    if (sent_.workload != nullptr && (sent_.workload->implied_group || sent_.workload->operated) &&
        pod->spec->gang.empty())
      pod->spec = in_gang(pod->spec, sent_.pod->spec->gang);
    note_additions(*pod->spec);
    Origins origins = std::move(draft_->origins);
    changed_ = {pod, read.source, sent_.shown_name, sent_.claims, sent_.is_deployer, sent_.workload};
    draft_.emplace(PodRequest(review_.cluster, review_.settings, changed_)).origins = std::move(origins);
    keep(mutate(*draft_));
    review_.request.document = mutated_pod(Editable(review_.request.document->root()), *draft_).document();
  }

  // berth does these itself, by the classes that the apply leaves.
  void undo_server_steps(PodSpec& spec) const {
    if (!review_.answer.object) return;
    if (find_priority_class(review_.cluster, spec.priority_class_name) != nullptr) {
      spec.priority.reset();
      spec.preemption_policy.reset();
    }
    if (!has_label_keys(draft_->spec)) return;
    spec.pod_affinity = draft_->spec.pod_affinity;
    spec.pod_anti_affinity = draft_->spec.pod_anti_affinity;
    spec.topology_spread = draft_->spec.topology_spread;
  }

  void note_additions(const PodSpec& spec) {
    Set<Symbol> own;
    for_each_container(draft_->spec, [&](const Container& each) { own.insert(each.name); });
    for_each_container(spec, [&](const Container& each) {
      if (!own.contains(each.name))
        draft_->origins.note(fmt::format("admission adds {}", container_text(each)));
    });
  }

  void infer(std::vector<MatchingWebhook>& webhooks) {
    if (!review_.settings.injections) return;
    witness_ = add_injection(*draft_, webhooks, review_.verdict.not_judged);
    if (witness_ != nullptr) keep(mutate(*draft_));
  }

  // Of an inferred container berth knows only the name, the image and the amounts. A policy that wants it
  // there passes with it, and one that wants more of it passed the running pod, unless it is newer.
  void run_validating_policies_around_sidecars() {
    if (witness_ == nullptr || !review_.request.document || review_.verdict.refusal)
      return run_validating_policies(review_);
    // Inferred containers come last in the draft, so without them the document still lines up with it.
    Editable whole(review_.request.document->root());
    review_.request.document = mutated_pod(whole, *draft_).document();
    Review injected = review_;
    for (const auto& [key, containers] : {std::pair("containers", &draft_->spec.containers),
                                          std::pair("initContainers", &draft_->spec.init_containers)}) {
      for (size_t index = whole["spec"][key].children().size(); index < containers->size(); ++index)
        whole.at("spec").at(key).append(container_document((*containers)[index]));
    }
    for (const auto& [key, value] : witness_->added_labels)
      whole.at("metadata").at("labels").fill_in(key.view(), value);
    injected.request.document = mutated_pod(whole, *draft_).document();
    run_validating_policies(injected);
    if (!injected.verdict.refusal) {
      review_.verdict = std::move(injected.verdict);
      return;
    }
    run_validating_policies(review_);
    const AdmissionPolicy* policy = injected.refusing_policy;
    if (!review_.verdict.refusal && witness_->is_older_than(*policy))
      review_.doubt(*policy, "the whole of the containers that it inferred");
  }

  // What the operator adds may be just what a hook misses.
  void doubt_refusal() {
    using enum Refusal::Cause;
    std::optional<Refusal>& refusal = review_.verdict.refusal;
    if (!refusal || (refusal->cause != Policy && refusal->cause != Webhook && refusal->cause != ServerDryRun))
      return;
    review_.verdict.not_judged.push_back(
        {subject_of(*sent_.workload),
         "its operator's pods have more than berth knows, and without that: " + refusal->message});
    refusal.reset();
  }

  // The server returns no pod that is over a quota, but says what the pod would take.
  void charge_as_reported() {
    if (review_.verdict.refusal || !review_.answer.is_exact || review_.answer.requested.empty()) return;
    Pod pod = *sent_.pod;
    pod.spec = Interned<PodSpec>(draft_->spec);
    const ResourceList charge = quota_charge(pod);
    ResourceRequirements more;
    for (auto [key, amount] : review_.answer.requested) {
      std::string_view name = key.view();
      if (name == "pods" || name.starts_with("count/") || amount <= charge.get(key)) continue;
      ResourceList& side = name.starts_with("limits.") ? more.limits : more.requests;
      if (name.starts_with("limits.") || name.starts_with("requests."))
        name.remove_prefix(name.find('.') + 1);
      draft_->origins.note(fmt::format("the API server charges its pod {}={}", key, amount.text()));
      side[Symbol(name)] = amount -= charge.get(key);
    }
    draft_->spec.containers.edit([&more](std::vector<Container>& containers) {
      add_to(containers.front().resources.requests, more.requests);
      add_to(containers.front().resources.limits, more.limits);
    });
  }

  // OpenShift also tries the constraints that the caller may use, and a controller may use fewer.
  bool has_plain_constraint() const {
    const std::string_view used =
        root_of(review_.answer.object)["metadata"]["annotations"]["openshift.io/scc"].text();
    return used.starts_with("restricted") || (review_.answer.object && sent_.workload == nullptr);
  }

  const NewPod& sent_;
  NewPod changed_;
  Review review_;
  std::optional<PodDraft> draft_;
  const Witness* witness_ = nullptr;
};

}  // namespace

SpecAdmission review_pod(PodDraft draft) { return PodReview(std::move(draft)).run(); }

}  // namespace berth::admission
