#include "admission/origins.h"

#include "base/format.h"

namespace berth::admission {
namespace {

std::string_view side_name(const ResourceField& field) {
  return field.side == ResourceField::Side::Request ? "request" : "limit";
}

}  // namespace

const Origins::Record& Origins::all() const {
  static const Record none;
  return record_ ? *record_ : none;
}

Origins::Record& Origins::own() {
  if (record_.use_count() != 1) record_ = std::make_shared<Record>(all());
  return *record_;
}

void Origins::note(std::string sentence) {
  if (own().said.insert(sentence).second) record_->notes.push_back(std::move(sentence));
}

void Origins::index() const {
  for (; all().indexed < all().steps.size(); ++all().indexed) {
    const ResourceField& field = all().steps[all().indexed].field;
    all().by_field[field].push_back(all().indexed);
    for (const Symbol& resource : {field.resource, Symbol()})
      all().by_resource[resource].push_back(all().indexed);
  }
}

std::optional<size_t> Origins::last_step(const ResourceField& field, size_t before) const {
  index();
  const std::vector<size_t>* steps = lookup(all().by_field, field);
  if (steps == nullptr || steps->front() >= before) return std::nullopt;
  return *std::prev(std::ranges::lower_bound(*steps, before));
}

// "your 64Mi limit", or "the 125m limit, which is ...".
std::string Origins::basis_text(size_t step) const {
  const Origin& origin = all().steps[step];
  const ResourceField basis = origin.basis.value_or(origin.field);
  const std::string resource = basis.resource == origin.field.resource ? "" : basis.resource.str() + " ";
  const std::string named = fmt::format("{} {}{}", origin.basis_value.text(), resource, side_name(basis));
  const std::optional<size_t> earlier = last_step(basis, step);
  return earlier ? fmt::format("the {}, which is {}", named, derivation(*earlier)) : "your " + named;
}

std::string Origins::derivation(size_t step) const {
  const Origin& origin = all().steps[step];
  switch (origin.rule) {
    case Origin::Rule::CopiedLimit:
      return "a copy of " + basis_text(step);
    case Origin::Rule::LimitRangeDefault:
      return fmt::format("the default of LimitRange {}", origin.limit_range);
    case Origin::Rule::OverridePercent:
      break;
    case Origin::Rule::OverrideFloor:
      if (origin.limit_range.empty()) return "the least that the override gives";
      return fmt::format("the minimum of LimitRange {}", origin.limit_range);
    case Origin::Rule::OverrideCeiling:
      return fmt::format("the maximum of LimitRange {}", origin.limit_range);
  }
  const bool per_memory = origin.basis && origin.basis->resource != origin.field.resource;
  return fmt::format("{}% of {}{}", origin.percent, per_memory ? "a core for each GiB of " : "",
                     basis_text(step));
}

std::string Origins::explain(const ResourceField& field, const Quantity& value) const {
  const std::string named = fmt::format("{} {} {}", field.resource, side_name(field), value.text());
  const std::optional<size_t> step = last_step(field, all().steps.size());
  if (!step) return "your " + named;
  const Origin::Rule rule = all().steps[*step].rule;
  const bool overridden = rule != Origin::Rule::CopiedLimit && rule != Origin::Rule::LimitRangeDefault;
  return fmt::format("{} = {}{}", named, derivation(*step), overridden ? " (ClusterResourceOverride)" : "");
}

std::vector<std::string> Origins::explain_all(const Symbol& resource,
                                              std::optional<ResourceField::Side> side) const {
  std::vector<std::string> sentences;
  index();
  const std::vector<size_t>* steps = lookup(all().by_resource, resource);
  if (steps == nullptr) return sentences;
  for (const size_t step : *steps) {
    const Origin& origin = all().steps[step];
    if (origin.field.side != side.value_or(origin.field.side) ||
        last_step(origin.field, all().steps.size()) != step)
      continue;
    sentences.push_back(
        fmt::format("container {}: {}", origin.field.container, explain(origin.field, origin.value)));
  }
  return sentences;
}

}  // namespace berth::admission
