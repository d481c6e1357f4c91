// Asks a live cluster's API server what it would do with each request. Every call has dryRun=All, and goes
// only to a server and a resource that are known to honour that, so nothing is stored.
#pragma once

#include <deque>

#include "base/editable.h"
#include "client/discovery.h"
#include "load/apply_changes.h"

namespace berth::load {

class ServerDryRun final : public ExternalAdmission {
 public:
  // default_namespace is for a custom kind that berth took to have none.
  ServerDryRun(const Endpoint& endpoint, ApplyChanges changes, Symbol default_namespace)
      : client_(endpoint), changes_(std::move(changes)), default_namespace_(std::move(default_namespace)) {}

  ServerAnswer answer(const AdmissionRequest& request) override;
  void ask_about(FunctionRef<void()> play) override;
  bool covers(const Object& hook) const override;

  // Why some requests have no answer, each once.
  const std::vector<std::string>& gaps() const { return gaps_; }

 private:
  struct Question {
    AdmissionRequest request;
    std::string subject;
    Editable sent;
    std::vector<std::string_view> stand_ins;  // words for what sent has in place of what the apply creates
    std::string path;                         // of the collection
    bool is_update = false;
    ServerAnswer answer;
    Editable returned;
  };

  bool prepare(Question& question);
  // Each returns whether it has changed the question, which is then asked again.
  bool rephrase(Question& question, const Reply& reply) const;
  bool put_stand_in(Question& question, std::string_view message) const;
  static Request call_for(const Question& question);
  void drop_old_defaults(Question& question) const;
  void send(std::vector<Question*> questions);
  void take(Question& question, const Reply& reply);
  void take_refusal(Question& question, int status, const std::string& message);
  void note_gap(std::string reason);

  BlockingClient client_;
  ApplyChanges changes_;
  Symbol default_namespace_;
  std::optional<bool> honours_dry_run_;
  Map<std::string, std::optional<ServedResource>> served_;
  std::deque<Question> questions_;
  Map<std::string, Question*> by_content_;
  Map<std::string, const Question*> by_subject_;  // the first that was admitted, or else the first
  std::vector<Question*> unasked_;
  bool is_collecting_ = false;
  std::vector<std::string> gaps_;
};

}  // namespace berth::load
