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

using Phrase = NetworkProof::Phrase;
using Rule = NetworkProof::Rule;

constexpr std::array test_names{"none", "equals", "at least", "contains"};
static_assert(test_names.size() == static_cast<std::size_t>(Phrase::Test::contains) + 1);
constexpr std::array invariant_regions{"reachable", "started", "waiting"};
static_assert(invariant_regions.size() ==
              static_cast<std::size_t>(NetworkProof::Invariants::Region::waiting) + 1);
constexpr std::array network_rule_names{
    "daemon",    "fairness",  "invariant",   "lemma",      "start",       "wait",
    "target",    "beginning", "supposition", "refutation", "consequence", "constant",
    "induction", "round",     "step",        "first step", "chain",       "symmetry"};
static_assert(network_rule_names.size() == static_cast<std::size_t>(Rule::symmetry) + 1);

template <class Value>
void add_unless_empty(Json& object, const char* key, const Value& value) {
  if (!value.empty()) object[key] = value;
}

template <class Read>
auto read_optional_list(const Field& object, const std::string& key, const Read& read) {
  const std::optional<Field> list = object.find(key);
  return mapped(list ? list->items() : std::vector<Field>(), read);
}

Json phrase_json(const Phrase& phrase) {
  Json json = Json::object();
  if (phrase.is_negated) json["not"] = true;
  add_unless_empty(json, "text", phrase.text);
  add_unless_empty(json, "where", phrase.where);
  if (phrase.test != Phrase::Test::none) {
    json["test"] = test_names.at(static_cast<std::size_t>(phrase.test));
    json["position"] = phrase.position;
    json["value"] = phrase.value;
  }
  add_unless_empty(json, "all", mapped(phrase.all, phrase_json));
  return json;
}

Phrase read_phrase(const Field& field) {
  Phrase phrase{.text = read_optional_text(field, "text"), .is_negated = field.flag("not")};
  if (phrase.text.empty()) {
    phrase.all = read_optional_list(field, "all", read_phrase);
    return phrase;
  }
  if (field.find("all")) field.refuse(R"(cannot have both "text" and "all")");
  phrase.where = read_optional_text(field, "where");
  if (const std::optional<Field> test = field.find("test")) {
    phrase.test = read_enum<Phrase::Test>(*test, test_names);
    phrase.position = field["position"].integer();
    phrase.value = field["value"].text();
  }
  return phrase;
}

Json invariants_json(const NetworkProof::Invariants& invariants) {
  Json json{{"region", invariant_regions.at(static_cast<std::size_t>(invariants.region))}};
  add_unless_empty(json, "where", invariants.where);
  json["facts"] = packed_array(invariants.facts.size(),
                               [&](std::size_t i) { return phrase_json(invariants.facts[i]); });
  return json;
}

NetworkProof::Invariants read_invariants(const Field& field) {
  return {read_enum<NetworkProof::Invariants::Region>(field["region"], invariant_regions),
          read_optional_text(field, "where"), mapped(field["facts"].items(), read_phrase)};
}

Json network_step_json(const NetworkProof::Step& step) {
  Json json = with_room({{"rule", network_rule_names.at(static_cast<std::size_t>(step.rule))}}, 6);
  if (NetworkProof::states_its_fact(step.rule)) json["fact"] = phrase_json(step.fact);
  add_unless_empty(json, "name", step.name);
  add_unless_empty(json, "where", step.where);
  add_unless_empty(json, "premises", step.premises);
  if (step.processes) json["processes"] = *step.processes;
  return json;
}

// It reads only the fields that the rule has, so that nothing is shown which was not checked.
NetworkProof::Step read_network_step(const Field& field) {
  NetworkProof::Step step{.rule = read_enum<Rule>(field["rule"], network_rule_names),
                          .name = read_optional_text(field, "name"),
                          .where = read_optional_text(field, "where")};
  if (NetworkProof::states_its_fact(step.rule)) step.fact = read_phrase(field["fact"]);
  if (step.rule < Rule::supposition) return step;
  step.premises = read_optional_list(field, "premises", &Field::index);
  if (field.find("processes")) step.processes = mapped(field["processes"].items(), &Field::index);
  return step;
}

}  // namespace

Json proof_json(const NetworkProof& proof) {
  const auto steps_json = [](const std::vector<NetworkProof::Step>& steps) {
    return packed_array(steps.size(), [&](std::size_t i) { return network_step_json(steps[i]); });
  };
  Json json = with_room(Json::object(), 5);
  add_unless_empty(json, "lemmas", proof.lemmas);
  add_unless_empty(json, "invariants", mapped(proof.invariants, invariants_json));
  add_unless_empty(json, "limit", steps_json(proof.limit));
  add_unless_empty(json, "time", steps_json(proof.time));
  if (proof.effort > 1) json["effort"] = proof.effort;
  return json;
}

NetworkProof read_network_proof(const Field& field) {
  constexpr double most_effort = 1e9;  // as for --effort
  const std::optional<Field> effort = field.find("effort");
  return {read_optional_list(field, "lemmas", &Field::text),
          read_optional_list(field, "invariants", read_invariants),
          read_optional_list(field, "limit", read_network_step),
          read_optional_list(field, "time", read_network_step),
          effort ? std::clamp(effort->number(), 1.0, most_effort) : 1};
}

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
