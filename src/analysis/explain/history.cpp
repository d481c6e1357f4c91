#include "analysis/explain/history.h"

#include <map>
#include <set>

#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

using RecordsByPod = std::map<ObjectKey, std::vector<DecisionRecord>>;

// One name on the command line, or the lack of any, and what the cluster has for it.
struct Inquiry {
  std::optional<SubjectName> pod_name;
  Result<std::vector<PodSubject>> subjects;
};

ObjectKey key_of(const PodSubject& subject) {
  return subject.pod ? subject.pod->meta.key() : subject.manifest.object->meta.key();
}

bool is_pod(const PodSubject& subject) { return subject.pod || subject.manifest.object->kind == Kind::Pod; }

std::vector<Inquiry> inquire(ClusterSnapshot& snapshot, const PodChoice& choice) {
  if (choice.names.empty()) return {{std::nullopt, choose_subjects(snapshot, choice)}};
  std::vector<Inquiry> inquiries;
  PodChoice one = choice;
  for (const std::string& text : choice.names) {
    one.names = {text};
    const SubjectName name = parse_subject_name(snapshot, text, choice);
    inquiries.push_back({name, choose_subjects(snapshot, one)});
    // A pod of the namespace "jobs" that is gone reads like a Job that is missing.
    if (name.kind && inquiries.back().subjects) inquiries.back().pod_name.reset();
    if (name.kind && !inquiries.back().subjects)
      inquiries.back().pod_name = {{}, {Symbol(text.substr(0, text.find('/'))), name.key.name}, true};
  }
  return inquiries;
}

Result<RecordsByPod> records_for(const std::vector<Inquiry>& inquiries, RecordSource source) {
  std::set<std::string, std::less<>> names;
  for (const auto& [pod_name, subjects] : inquiries) {
    if (pod_name) names.insert(pod_name->key.name.str());
    if (!subjects) continue;
    for (const PodSubject& subject : *subjects) names.insert(key_of(subject).name.str());
  }
  auto records = source([&names](std::string_view name) { return names.contains(name); });
  if (!records) return fail(records.error());
  std::ranges::stable_sort(*records, {}, &DecisionRecord::time);
  RecordsByPod by_pod;
  for (DecisionRecord& record : *records) by_pod[record.pod].push_back(std::move(record));
  return by_pod;
}

// The pod that is meant, if only the records know it. The namespace at hand outranks any other.
Result<std::optional<ObjectKey>> gone_pod(const Inquiry& inquiry, const RecordsByPod& records) {
  if (!inquiry.pod_name) return std::nullopt;
  const ObjectKey& wanted = inquiry.pod_name->key;
  if (inquiry.subjects && key_of(inquiry.subjects->front()) == wanted) return std::nullopt;
  if (records.contains(wanted)) return wanted;
  if (inquiry.subjects || inquiry.pod_name->only_in_namespace) return std::nullopt;
  std::optional<ObjectKey> found;
  std::vector<std::string> namesakes;
  for (const auto& entry : records) {
    if (entry.first.name != wanted.name) continue;
    found = entry.first;
    namesakes.push_back(entry.first.text());
  }
  if (namesakes.size() < 2) return found;
  return fail(fmt::format("there is no pod {}; did you mean {}?", wanted.text(), join(namesakes, " or ")));
}

PodHistory history_of(const ClusterSnapshot& snapshot, const ObjectKey& key, const RecordsByPod& records) {
  PodHistory history{key, snapshot.find_pod(key)};
  const std::vector<DecisionRecord>* all = lookup(records, key);
  if (all == nullptr) return history;
  const bool has_uid = history.pod && !history.pod->meta.uid.empty();
  const PackedText& uid = has_uid ? history.pod->meta.uid : all->back().uid;
  for (const DecisionRecord& record : *all)
    (record.uid == uid ? history.decisions : history.of_namesakes).push_back(record);
  return history;
}

}  // namespace

Result<RecalledSubjects> recall_subjects(ClusterSnapshot& snapshot, const PodChoice& choice,
                                         RecordSource source) {
  const std::vector<Inquiry> inquiries = inquire(snapshot, choice);
  const Result<RecordsByPod> records = records_for(inquiries, source);
  if (!records) return fail(records.error());
  RecalledSubjects recalled;
  std::set<ObjectKey> seen;
  const auto recall = [&](const ObjectKey& key) {
    if ((snapshot.find_pod(key) || records->contains(key)) && seen.insert(key).second)
      recalled.histories.push_back(history_of(snapshot, key, *records));
  };
  for (const Inquiry& inquiry : inquiries) {
    const Result<std::optional<ObjectKey>> gone = gone_pod(inquiry, *records);
    if (!gone) return fail(gone.error());
    // A name that several namespaces of the cluster have stays ambiguous.
    if (const std::optional<ObjectKey>& key = *gone; key && !snapshot.find_pod(*key)) {
      recall(*key);
      continue;
    }
    if (!inquiry.subjects) return fail(inquiry.subjects.error());
    for (const PodSubject& subject : *inquiry.subjects) {
      recalled.subjects.push_back(subject);
      if (is_pod(subject)) recall(key_of(subject));
    }
  }
  return recalled;
}

}  // namespace berth::analysis
