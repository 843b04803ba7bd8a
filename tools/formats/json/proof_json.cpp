#include "tools/formats/json/proof_json.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "tools/formats/text/words.h"

namespace settle {
namespace {

constexpr std::array rule_names{"induction", "consequence", "round", "chain"};
static_assert(rule_names.size() == static_cast<std::size_t>(Proof::Rule::chain) + 1);
constexpr std::array region_names{"anywhere",  "reachable", "started",
                                  "violating", "waiting",   "limit"};
static_assert(region_names.size() == static_cast<std::size_t>(Proof::Region::limit) + 1);

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string read_optional_text(const Field& object, const std::string& key) {
  const std::optional<Field> field = object.find(key);
  return field ? field->text() : "";
}

template <class Enum, std::size_t Size>
Enum read_enum(const Field& field, const std::array<const char*, Size>& names) {
  const auto found = std::ranges::find(names, field.text());
  if (found == names.end()) field.refuse("must be " + joined({names.begin(), names.end()}, " or "));
  return static_cast<Enum>(found - names.begin());
}

Json fact_json(const Proof::Fact& fact) {
  return {
      {"for", text_or_null(fact.subjects)}, {"text", fact.text}, {"constant", fact.is_constant}};
}

Proof::Fact read_fact(const Field& fact) {
  return {read_optional_text(fact, "for"), fact["text"].text(), fact.flag("constant")};
}

Json stage_json(const Proof::Stage& stage) {
  return {{"rule", rule_names.at(static_cast<std::size_t>(stage.rule))},
          {"region", region_names.at(static_cast<std::size_t>(stage.region))},
          {"key", text_or_null(stage.key)},
          {"facts", mapped(stage.facts, fact_json)}};
}

Proof::Stage read_stage(const Field& stage) {
  return {read_enum<Proof::Rule>(stage["rule"], rule_names),
          read_enum<Proof::Region>(stage["region"], region_names), read_optional_text(stage, "key"),
          mapped(stage["facts"].items(), read_fact)};
}

}  // namespace

Json proof_json(const Proof& proof) {
  const auto case_json = [](const Proof::Case& one) {
    return Json{{"values", text_or_null(one.values)}, {"stages", mapped(one.stages, stage_json)}};
  };
  return {{"lemmas", proof.lemmas},
          {"induction", text_or_null(proof.induction)},
          {"cases", mapped(proof.cases, case_json)}};
}

Proof read_proof(const Field& field) {
  const auto read_case = [](const Field& one) {
    return Proof::Case{read_optional_text(one, "values"),
                       mapped(one["stages"].items(), read_stage)};
  };
  return {.cases = mapped(field["cases"].items(), read_case),
          .lemmas = mapped(field["lemmas"].items(), &Field::text),
          .induction = read_optional_text(field, "induction")};
}

}  // namespace settle
