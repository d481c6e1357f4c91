#include "load/server_dry_run.h"

#include "api/schema/schema.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "client/server_json.h"
#include "client/wire.h"
#include "load/object_edits.h"

namespace berth::load {
namespace {

using DryRunOutcome = ServerAnswer::Outcome;

// The text after `start` and before `end`; empty if there is no start.
std::string_view text_between(std::string_view text, std::string_view start, std::string_view end) {
  const size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find(end));
}

bool says(std::string_view message, std::string_view words) {
  return message.find(words) != std::string_view::npos;
}

ResourceList requested_in(std::string_view message) {
  ResourceList amounts;
  for (const std::string_view entry : split(text_between(message, ", requested: ", ", used: "), ',')) {
    const size_t equals = entry.find('=');
    if (const Result<Quantity> amount = Quantity::parse(entry.substr(equals + 1)))
      amounts[Symbol(entry.substr(0, equals))] = *amount;
  }
  return amounts;
}

// One from before 1.13 would pass over the parameter, and store the object.
bool is_recent(BlockingClient& client) {
  constexpr int64_t kFirstStableMinor = 18;
  const Reply reply = client.call({.path = "/version"});
  const std::string_view version = parse_server_json(reply.body).value_or(Value())["gitVersion"].text();
  return parse_integer(text_between(version, "v1.", ".")).value_or(0) >= kFirstStableMinor;
}

}  // namespace

ServerAnswer ServerDryRun::answer(const AdmissionRequest& request) {
  const bool stands_for_all = !request.pod_template.is_null();
  std::string subject = fmt::format("{} {} {}/{}", request.made_for, request.kind, request.ns,
                                    stands_for_all ? "" : request.name.view());
  std::string content =
      subject + JsonWriter().value(stands_for_all ? request.pod_template : request.document->root()).take();
  Question* const* same = lookup(by_content_, content);
  if (same == nullptr && is_collecting_) {
    unasked_.push_back(&questions_.emplace_back(Question{request, std::move(subject)}));
    by_content_.emplace(std::move(content), unasked_.back());
    return {};
  }
  const Question* const* other = lookup(by_subject_, subject);
  if (same == nullptr && other == nullptr) return {};
  const Question& asked = same != nullptr ? **same : **other;
  ServerAnswer answer = asked.answer;
  answer.is_exact = same != nullptr;
  if (!asked.returned.is_null())
    answer.object = with_changes(asked.sent, asked.returned, Editable(request.document->root())).document();
  return answer;
}

// A mutated workload has other pods, and a stage that passes leads to the next.
void ServerDryRun::ask_about(FunctionRef<void()> play) {
  constexpr int kMostRounds = 6;
  for (int round = 0; round < kMostRounds; ++round) {
    is_collecting_ = true;
    play();
    is_collecting_ = false;
    std::vector<Question*> questions = std::exchange(unasked_, {});
    std::erase_if(questions, [this](Question* each) { return !prepare(*each); });
    if (questions.empty()) return;
    send(std::move(questions));
  }
}

bool ServerDryRun::covers(const Object& hook) const {
  if (hook.kind == Kind::ValidatingAdmissionPolicy || hook.kind == Kind::MutatingAdmissionPolicy)
    return !changes_.changes_policy(hook.meta.name);
  return !changes_.changes(info(hook.kind).name, hook.meta.key()) && !changes_.changes_webhook_rules();
}

bool ServerDryRun::prepare(Question& question) {
  const AdmissionRequest& request = question.request;
  const auto cannot = [this](std::string reason) {
    note_gap(std::move(reason));
    return false;
  };
  if (!honours_dry_run_) honours_dry_run_ = is_recent(client_);
  if (!*honours_dry_run_) return cannot("it is not known to have dry runs");
  const auto [entry, is_new] = served_.try_emplace(request.api_version + " " + request.kind);
  if (is_new) entry->second = discover(client_, request.api_version, request.kind);
  const std::optional<ServedResource>& served = entry->second;
  if (!served || !served->is_stored)
    return cannot(fmt::format("it stores no {} in {}", request.kind, request.api_version));
  if (changes_.changes_definition(request.group(), served->plural))
    return cannot(fmt::format("the apply changes the definition of {}", served->plural));

  question.sent = Editable(request.document->root());
  const Symbol given(question.sent["metadata"]["namespace"].text());
  const Symbol ns = !served->is_namespaced ? Symbol()
                    : !request.ns.empty()  ? request.ns
                    : !given.empty()       ? given
                                           : default_namespace_;
  if (changes_.changes("Namespace", {{}, ns}))
    return cannot(fmt::format("the apply creates or changes the namespace {}", ns));
  question.path = collection_path(request.api_version, served->plural, ns.view());
  question.sent.set("apiVersion", request.api_version);
  question.sent.set("kind", request.kind);
  Editable* owners = question.sent.at("metadata").find("ownerReferences");
  // That takes a right of the controller's.
  if (owners != nullptr && !request.made_for.empty()) owners->children().front().erase("blockOwnerDeletion");
  if (request.kind == "Pod" && !request.stored) put_stand_ins(question);
  return true;
}

void ServerDryRun::put_stand_ins(Question& question) const {
  Editable& spec = question.sent.at("spec");
  const auto is_brought = [&](std::string_view kind, std::string_view field, const Symbol& ns) {
    return changes_.creates(kind, {ns, Symbol(spec[field].text())});
  };
  std::vector<std::string_view>& words = question.stand_ins;
  if (is_brought("ServiceAccount", "serviceAccountName", question.request.ns)) {
    for (const std::string_view field : {"serviceAccountName", "serviceAccount"}) spec.set(field, "default");
    words.insert(words.end(), {"serviceaccount", "service account", "security context constraint"});
  }
  if (is_brought("PriorityClass", "priorityClassName", {})) {
    for (const std::string_view field : {"priorityClassName", "priority", "preemptionPolicy"})
      spec.erase(field);
    words.emplace_back("priority");
  }
  if (is_brought("RuntimeClass", "runtimeClassName", {})) {
    for (const std::string_view field : {"runtimeClassName", "overhead"}) spec.erase(field);
    words.insert(words.end(), {"runtimeclass", "runtime class"});
  }
}

Request ServerDryRun::call_for(const Question& question, bool is_update) const {
  constexpr std::string_view kQuery = "?dryRun=All&fieldManager=berth&fieldValidation=Ignore";
  if (!is_update)
    return {
        .method = Method::Post, .path = question.path + std::string(kQuery), .body = question.sent.json()};
  const Editable patch = merge_patch(Editable(root_of(question.request.stored)), question.sent);
  return {.method = Method::Patch,
          .path = fmt::format("{}/{}{}", question.path, url_escape(question.request.name.view()), kQuery),
          .body = patch.json(),
          .content_type = kMergePatchType};
}

// A name that turns out to be taken is tried once more: a pod under another, and an object as an update.
void ServerDryRun::send(std::vector<Question*> questions) {
  using Operation = AdmissionRequest::Operation;
  for (const bool is_retry : {false, true}) {
    std::vector<Request> calls;
    calls.reserve(questions.size());
    for (const Question* each : questions) {
      const Operation operation = each->request.operation;
      calls.push_back(
          call_for(*each, operation == Operation::Update || (is_retry && each->request.kind != "Pod")));
    }
    const std::vector<Reply> replies = client_.call_all(calls);
    std::vector<Question*> again;
    for (size_t index = 0; index < replies.size(); ++index) {
      Question& question = *questions[index];
      const AdmissionRequest& request = question.request;
      const bool is_taken =
          !is_retry && replies[index].status == kStatusConflict && calls[index].method == Method::Post;
      if (is_taken && request.kind == "Pod") {
        Editable& metadata = question.sent.at("metadata");
        metadata.set("generateName", request.name.str() + "-");
        metadata.erase("name");
        again.push_back(&question);
      } else if (is_taken && request.operation == Operation::Either && request.made_for.empty()) {
        again.push_back(&question);
      } else {
        take(question, replies[index]);
      }
    }
    questions = std::move(again);
  }
}

void ServerDryRun::take(Question& question, const Reply& reply) {
  const std::string message = reply.ok() ? "" : decode_status(reply.content_type, reply.body).message;
  if (reply.ok()) {
    question.returned = Editable(parse_server_json(reply.body).value_or(Value()));
    question.returned.at("metadata").erase("managedFields");
    question.answer.outcome = DryRunOutcome::Admitted;
  } else if (reply.status == kStatusConflict && says(message, "already exists")) {
    question.answer.outcome = DryRunOutcome::Admitted;  // storage comes after all of admission
  } else if (message.empty()) {
    note_gap(reply.message());
  } else {
    take_refusal(question, reply.status, message);
  }
  const auto [entry, is_first] = by_subject_.try_emplace(question.subject, &question);
  if (entry->second->returned.is_null() && !question.returned.is_null()) entry->second = &question;
}

void ServerDryRun::take_refusal(Question& question, int status, const std::string& message) {
  constexpr int kStatusInvalid = 422;
  const AdmissionRequest& request = question.request;
  ServerAnswer& answer = question.answer;
  const bool is_of_webhook =
      (says(message, "admission webhook \"") || says(message, "failed calling webhook \"")) &&
      !says(message, "does not support dry run");
  if (!is_of_webhook && says(message, "denied request: "))
    answer.policy = Symbol(text_between(message, "olicy '", "'"));
  const bool is_of_hook = is_of_webhook || !answer.policy.empty();
  const std::string_view verb = text_between(message, "\" cannot ", " resource \"");
  if (!is_of_hook && status == kStatusForbidden && (verb == "create" || verb == "patch"))
    return note_gap(fmt::format("you may not {} {}", verb, request.plural));

  const bool is_curable = changes_.may_cure(message, request);
  const Symbol quota(text_between(message, "exceeded quota: ", ","));
  if (!is_of_hook &&
      (quota.empty() ? says(message, "status unknown for quota") || (says(message, "quota") && is_curable)
                     : changes_.may_leave_room_in(quota))) {
    answer.outcome = DryRunOutcome::OverQuota;
    answer.requested = requested_in(message);
    return;
  }
  // Of what controllers make, only a pod is written in full.
  const bool is_verdict = is_of_hook || ((status == kStatusForbidden || status == kStatusInvalid) &&
                                         (request.made_for.empty() || request.kind == "Pod"));
  if (!is_verdict)
    return note_gap(fmt::format("it answered {} for {} {}", status, request.plural, request.name));
  const std::string lower = lower_case(message);
  if (is_curable || changes_.changes_policy(answer.policy) ||
      changes_.changes_webhook(Symbol(text_between(message, "webhook \"", "\""))) ||
      std::ranges::any_of(question.stand_ins, [&](std::string_view words) { return says(lower, words); }))
    return note_gap(
        fmt::format("it refuses {} {} for what the apply may change", request.plural, request.name));
  answer.outcome = DryRunOutcome::Refused;
  answer.refusal = {is_of_webhook ? Refusal::Cause::Webhook
                    : is_of_hook  ? Refusal::Cause::Policy
                                  : Refusal::Cause::ServerDryRun,
                    message};
}

void ServerDryRun::note_gap(std::string reason) {
  if (std::ranges::count(gaps_, reason) == 0) gaps_.push_back(std::move(reason));
}

}  // namespace berth::load
