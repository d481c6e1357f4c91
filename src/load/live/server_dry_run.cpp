#include "load/live/server_dry_run.h"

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
  // A controller's own object is known to be new or stored.
  question.is_update = request.operation == AdmissionRequest::Operation::Update ||
                       (request.operation == AdmissionRequest::Operation::Either && request.made_for.empty());
  return true;
}

bool ServerDryRun::put_stand_in(Question& question, std::string_view message) const {
  if (question.request.kind != "Pod" || question.is_update) return false;
  Editable& spec = question.sent.at("spec");
  const auto lacks = [&](std::string_view words, std::string_view kind, std::string_view field,
                         const Symbol& ns) {
    return says(message, words) && changes_.creates(kind, {ns, Symbol(spec[field].text())});
  };
  std::vector<std::string_view>& words = question.stand_ins;
  if (lacks("error looking up service account", "ServiceAccount", "serviceAccountName",
            question.request.ns) &&
      spec["serviceAccountName"].text() != "default") {
    for (const std::string_view field : {"serviceAccountName", "serviceAccount"}) spec.set(field, "default");
    words.insert(words.end(), {"account", "identity", "security context constraint"});
  } else if (lacks("no PriorityClass with name", "PriorityClass", "priorityClassName", {})) {
    for (const std::string_view field : {"priorityClassName", "priority", "preemptionPolicy"})
      spec.erase(field);
    words.emplace_back("priority");
  } else if (lacks("pod rejected: RuntimeClass", "RuntimeClass", "runtimeClassName", {})) {
    for (const std::string_view field : {"runtimeClassName", "overhead"}) spec.erase(field);
    words.emplace_back("runtime");
  } else {
    return false;
  }
  question.answer.has_stand_ins = true;
  return true;
}

bool ServerDryRun::rephrase(Question& question, const Reply& reply) const {
  const AdmissionRequest& request = question.request;
  if (reply.status == kStatusNotFound && question.is_update &&
      request.operation == AdmissionRequest::Operation::Either) {
    question.is_update = false;
    return true;
  }
  // A hook, or a StatefulSet's pod, is deleted before it is made again.
  Editable& metadata = question.sent.at("metadata");
  if (reply.status == kStatusConflict && !question.is_update && metadata.find("name") != nullptr) {
    metadata.set("generateName", request.name.str() + "-");
    metadata.erase("name");
    return true;
  }
  return !reply.ok() && put_stand_in(question, decode_status(reply.content_type, reply.body).message);
}

Request ServerDryRun::call_for(const Question& question) {
  constexpr std::string_view kQuery = "?dryRun=All&fieldManager=berth&fieldValidation=Ignore";
  if (!question.is_update)
    return {
        .method = Method::Post, .path = question.path + std::string(kQuery), .body = question.sent.json()};
  const Editable patch = merge_patch(Editable(root_of(question.request.stored)), question.sent);
  return {.method = Method::Patch,
          .path = fmt::format("{}/{}{}", question.path, url_escape(question.request.name.view()), kQuery),
          .body = patch.json(),
          .content_type = kMergePatchType};
}

// Each way to rephrase a question works once, so this ends.
void ServerDryRun::send(std::vector<Question*> questions) {
  while (!questions.empty()) {
    std::vector<Request> calls;
    calls.reserve(questions.size());
    for (const Question* each : questions) calls.push_back(call_for(*each));
    const std::vector<Reply> replies = client_.call_all(calls);
    auto reply = replies.begin();
    for (Question* each : std::exchange(questions, {})) {
      if (rephrase(*each, *reply)) {
        questions.push_back(each);
      } else {
        take(*each, *reply);
      }
      ++reply;
    }
  }
}

// The server has filled in the defaults of a LimitRange that the apply changes.
void ServerDryRun::drop_old_defaults(Question& question) const {
  const ResourceRequirements* defaults = changes_.old_defaults(question.request.ns);
  if (defaults == nullptr || question.request.kind != "Pod") return;
  for (const std::string_view list : {"containers", "initContainers"}) {
    const std::vector<Editable>& sent = question.sent["spec"][list].children();
    for (Editable& container : question.returned.at("spec").at(list).children()) {
      const auto own =
          std::ranges::find(sent, container["name"], [](const Editable& each) { return each["name"]; });
      for (const auto& [side, amounts] :
           {std::pair("requests", &defaults->requests), std::pair("limits", &defaults->limits)}) {
        const auto is_old_default = [&](const Editable& entry) {
          return (own == sent.end() || (*own)["resources"][side][entry.key()].is_null()) &&
                 amounts->get(entry.key()).text() == entry.text();
        };
        std::erase_if(container.at("resources").at(side).children(), is_old_default);
      }
    }
  }
}

void ServerDryRun::take(Question& question, const Reply& reply) {
  const std::string message = reply.ok() ? "" : decode_status(reply.content_type, reply.body).message;
  if (reply.ok()) {
    question.returned = Editable(parse_server_json(reply.body).value_or(Value()));
    question.returned.at("metadata").erase("managedFields");
    drop_old_defaults(question);
    question.answer.outcome = DryRunOutcome::Admitted;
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
    if (changes_.old_defaults(request.ns) == nullptr) answer.requested = requested_in(message);
    return note_gap(
        fmt::format("it returns none of the {} that a quota has no room for now", request.plural));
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
  // It has seen the keys of the stored one, which berth never reads and so cannot hide.
  if (request.kind == "Secret" && question.is_update && is_of_hook) {
    const size_t end = std::min(message.find(": ", message.find("denied")), message.size());
    answer.refusal.message =
        message.substr(0, says(message, "denied") ? end : message.find("\":")) + ": [hidden]";
  }
}

void ServerDryRun::note_gap(std::string reason) {
  if (std::ranges::count(gaps_, reason) == 0) gaps_.push_back(std::move(reason));
}

}  // namespace berth::load
