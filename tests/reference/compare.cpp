#include "tests/reference/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "checker/exhaustion/tuning.h"
#include "checker/replay/replay.h"
#include "checker/verify.h"

namespace settle::reference {
namespace {

constexpr std::size_t arcs_allowed = 3000;

struct Disagreement {
  std::string topic;
  std::string details;
};

struct Setting {
  Reductions reductions;
  Store store = Store::indexed;
  int threads = 1;
  Tuning tuning;
  Averaging averaging;
  CensusRequest census;
};

Setting setting_of(std::uint64_t bits) {
  return {
      {.symmetry = (bits & 1) != 0, .serialization = (bits & 2) != 0, .tables = (bits & 4) != 0},
      (bits & 8) != 0 ? Store::hashed : Store::indexed};
}

// Takes a small case the way that a large one goes: in blocks of a few bits, with traces from a
// short walk. Some variants run out of budget, and leave a remainder to the component search.
Setting as_if_large(std::uint64_t variant) {
  Setting setting{{.symmetry = variant % 3 != 0, .blocks = variant % 7 != 0}};
  setting.tuning.large_product = 0;
  setting.tuning.block_bits = std::uint64_t{4} << variant % 5;
  setting.tuning.node_work = variant % 4 == 0 ? variant / 4 % 3 : 1 << 20;
  setting.tuning.shared_block_work = 0;
  setting.tuning.sparse_share = 1 + variant / 2 % 4;
  setting.tuning.small_region = 0;
  setting.tuning.first_walk = 1 + variant % 11;
  setting.tuning.round_pairs_per_edge = 0;
  return setting;
}

// Forces decision diagrams, or lets the planner try them with budgets that often run out. Garbage
// is collected all the time, and small cells count as wide.
Setting on_diagrams(std::uint64_t variant, bool forced) {
  Setting setting{{.symmetry = variant % 2 == 0}, forced ? Store::diagrams : Store::automatic};
  setting.tuning.product_for_diagrams = 0;
  setting.tuning.share_for_diagrams = 8 << variant % 8;
  setting.tuning.least_budget = 0;
  setting.tuning.narrow_cell = variant % 3 == 0 ? 32 : 1;
  setting.tuning.diagram_garbage = variant % 5 == 0 ? 1 << 20 : 0;
  setting.tuning.pools_all_marks = variant % 7 == 0;
  return setting;
}

std::string show(const Setting& s) {
  constexpr const char* stores[] = {"automatic", "indexed", "hashed", "diagram"};
  return fmt::format("symmetry {}, serialization {}, tables {}, {} store, {} threads{}",
                     s.reductions.symmetry, s.reductions.serialization, s.reductions.tables,
                     stores[static_cast<int>(s.store)], s.threads,
                     s.tuning.large_product == 0 ? ", as if large" : "");
}

std::string show(std::uint64_t count) { return std::to_string(count); }
std::string show(const Count& count) { return count.digits(); }
std::string show(Verdict verdict) { return name_of(verdict); }
std::string show(Certainty certainty) {
  constexpr const char* names[] = {"impossible", "possible", "almost sure", "certain"};
  return names[static_cast<int>(certainty)];
}
std::string show(const Amount& amount) {
  if (amount.kind == Amount::Kind::enclosure) return fmt::format("{}..{}", amount.low, amount.high);
  if (amount.kind == Amount::Kind::exact) return std::to_string(amount.value);
  if (amount.kind == Amount::Kind::none) return "none";
  return amount.kind == Amount::Kind::unbounded ? "unbounded" : "unknown";
}
std::string show(const StartCensus& census) {
  std::string text;
  for (const std::uint64_t count : census.histogram) text += fmt::format("{} ", count);
  return text + fmt::format("and {} unbounded", census.unbounded);
}
template <class T>
std::string show(const std::optional<T>& value) {
  return value ? show(*value) : "nothing";
}

template <class T>
void expect_same(const char* topic, const std::string& name, const T& engine, const T& reference) {
  if (show(engine) == show(reference)) return;
  throw Disagreement{topic, fmt::format("{}: the engine says {}, and the reference {}", name,
                                        show(engine), show(reference))};
}

void expect_amount(const std::string& name, const Amount& engine, const Amount& reference) {
  if (reference.kind == Amount::Kind::unknown) return;  // the daemon's choice may not matter
  if (engine.kind == Amount::Kind::enclosure && reference.kind == Amount::Kind::enclosure) {
    const double right = reference.low;
    const double slack = 1e-8 * std::max(right, 1.0);  // the reference stops short of the limit
    const bool encloses = engine.low - slack <= right && right <= engine.high + slack;
    if (encloses && !engine.partial && engine.high - engine.low <= 2e-6 * right + slack) return;
  }
  expect_same("measure", name, engine, reference);
}

void expect_answers(const Protocol& protocol, const Report& engine, const Answers& reference) {
  expect_same("count", "configurations", engine.configurations, reference.configurations);
  expect_same("count", "legitimate", engine.legitimate, reference.legitimate);
  for (std::size_t i = 0; i < protocol.claims.size(); ++i) {
    const Claim& claim = protocol.claims[i];
    const ClaimResult& found = engine.claims.at(i);
    const ClaimResult& right = reference.claims[i];
    expect_same("verdict", claim.name, found.verdict, right.verdict);
    expect_same("count", claim.name, found.count, right.count);
    expect_same("worst case", claim.name, found.worst_case, right.worst_case);
    expect_same("certainty", claim.name, found.certainty, right.certainty);
    const bool shown = (found.verdict == Verdict::holds) == (claim.form == Form::witness);
    if (shown && !found.trace) throw Disagreement{"trace", claim.name + " has no trace"};
    if (shown && reference.shortest[i]) {
      expect_same<std::uint64_t>("trace length", claim.name,
                                 claim.form == Form::always || claim.form == Form::witness
                                     ? found.trace->focus
                                     : found.trace->steps.size(),
                                 *reference.shortest[i]);
    }
  }
  for (std::size_t i = 0; i < protocol.measures.size(); ++i) {
    expect_amount(protocol.measures[i].name, engine.measures.at(i).amount,
                  reference.measures[i].amount);
  }
  for (std::size_t i = 0; i < reference.censuses.size(); ++i) {
    expect_same("histogram", protocol.measures[reference.censuses[i].measure].name,
                engine.censuses.at(i), reference.censuses[i]);
  }
}

bool same(const Path& a, const Path& b) { return a.states == b.states && a.steps == b.steps; }

bool same(const std::optional<Trace>& a, const std::optional<Trace>& b) {
  if (!a || !b) return !a && !b;
  const auto same_place = [](const TrapState& x, const TrapState& y) {
    return x.configuration == y.configuration &&
           std::equal(x.choices.begin(), x.choices.end(), y.choices.begin(), y.choices.end(),
                      [](const auto& c, const auto& d) {
                        return c.step == d.step && c.outcomes == d.outcomes;
                      });
  };
  return same(Path(*a), Path(*b)) && a->loop == b->loop && a->bindings == b->bindings &&
         a->focus == b->focus && same(a->approach.value_or(Path()), b->approach.value_or(Path())) &&
         std::equal(a->trap.begin(), a->trap.end(), b->trap.begin(), b->trap.end(), same_place);
}

// Of the executions that take the longest time, a reduction may lead to another one.
void expect_same_traces(const Protocol& protocol, const Report& a, const Report& b,
                        bool timed_too) {
  const auto expect = [](const std::string& name, const auto& one, const auto& other) {
    if (same(one.trace, other.trace)) return;
    throw Disagreement{"same trace", name + " has another trace than before"};
  };
  for (std::size_t i = 0; i < protocol.claims.size(); ++i) {
    const Claim& claim = protocol.claims[i];
    if (timed_too || !claim.within) expect(claim.name, a.claims[i], b.claims[i]);
  }
  for (std::size_t i = 0; timed_too && i < protocol.measures.size(); ++i) {
    expect(protocol.measures[i].name, a.measures[i], b.measures[i]);
  }
}

// A reduction must not be used if it is switched off.
void note_plan(const Report& report, const Reductions& allowed, std::set<std::string>& exercised) {
  using enum PlanItem::Choice;
  const std::tuple<PlanItem::Choice, const char*, bool> choices[] = {
      {indexed_store, "the indexed store", true},
      {hashed_store, "the hashed store", true},
      {diagram_store, "decision diagrams", true},
      {tables, "tables", allowed.tables},
      {quotient, "a quotient", allowed.symmetry},
      {renaming, "automorphisms", allowed.symmetry},
      {symmetric_cases, "symmetric cases", allowed.symmetry},
      {serialization, "serialization", allowed.serialization},
      {cone_of_influence, "a cone of influence", allowed.serialization},
      {blocks, "blocks", allowed.blocks && allowed.tables}};
  for (const auto& [choice, name, is_allowed] : choices) {
    if (!report.used(choice)) continue;
    if (!is_allowed) throw Disagreement{"switch", fmt::format("it used {}", name)};
    exercised.insert(name);
  }
  if (std::ranges::count(report.plan, PlanItem{diagram_store, false, "they grew too large"}) > 0)
    exercised.insert("diagrams that gave up");
}

// The paths that the means and probabilities took.
void note_chance(const Report& report, const std::vector<Phase>& phases, const Tuning& tuning,
                 std::set<std::string>& exercised) {
  std::set<std::string> passes;
  for (const Phase& phase : phases) passes.insert(phase.pass);
  if (passes.contains("backward induction") && !passes.contains("storing the probabilities"))
    exercised.insert("backward induction");
  const bool has_table = passes.contains("a table of rounds");
  if (has_table)
    exercised.insert(tuning.exact_work == 0 ? "a large table of rounds" : "a table of rounds");
  const auto renames_rounds = [](const PlanItem& item) {
    return item.taken && std::string_view(item.reason).starts_with("those that a round waits for");
  };
  if (std::ranges::any_of(report.plan, renames_rounds))
    exercised.insert(has_table ? "symmetry in a table of rounds" : "symmetry in hashed rounds");
}

// There is no report if the engine finds an error in the model, as the reference did with the
// message `expected_error`.
std::optional<Report> run_engine(const Instance& instance, const Daemon& daemon,
                                 const Setting& setting, const std::string& expected_error,
                                 std::set<std::string>& exercised) {
  Request request{daemon, std::vector<int>(instance.protocol().claims.size()),
                  std::vector<int>(instance.protocol().measures.size()), setting.reductions,
                  setting.store};
  request.averaging = setting.averaging;
  request.census = setting.census;
  std::iota(request.claims.begin(), request.claims.end(), 0);
  std::iota(request.measures.begin(), request.measures.end(), 0);
  Context context({.threads = setting.threads});
  context.tuning = &setting.tuning;
  try {
    Report report = verify(instance, request, context);
    if (report.stopped) throw Disagreement{"refusal", report.stopped->what()};
    note_plan(report, setting.reductions, exercised);
    note_chance(report, context.phases(), setting.tuning, exercised);
    if (context.counts.shared_component_searches > 0) {
      exercised.insert("several workers");
      if (context.counts.large_stacks > 0) exercised.insert("a large component");
    }
    if (context.counts.giant_components > 0) exercised.insert("a component that threads shared");
    if (context.counts.subgraphs > 0) exercised.insert("a subgraph");
    if (context.counts.block_remainders > 0) exercised.insert("a remainder from blocks");
    for (const Phase& phase : context.phases()) {
      if (phase.pass == "the first round, in blocks" || phase.pass == "the values on fair cycles" ||
          phase.pass.ends_with("counters") || phase.pass == "sure fairness")
        exercised.insert(phase.pass);
    }
    if (expected_error.empty()) return report;
  } catch (const Rejected& rejected) {
    throw Disagreement{"rejected trace", rejected.what()};
  } catch (const Error& error) {
    if (!expected_error.empty()) return std::nullopt;
    throw Disagreement{"false error", fmt::format("{}\n{}", error.what(), error.hint)};
  } catch (const std::exception& exception) {
    throw Disagreement{"exception", exception.what()};
  }
  throw Disagreement{"missed error", expected_error};
}

}  // namespace

Comparison compare(const Case& drawn) {
  const Daemon& daemon = drawn.daemon;
  const std::uint64_t variant = drawn.seed;
  using enum OverStarts;
  constexpr std::array over_starts{average, shortest, worst, average, shortest, worst,
                                   longest, shortest, worst, average, worst};
  const Averaging averaging{variant % 7 < 3, over_starts[variant % over_starts.size()]};
  Comparison result;
  std::string expected_error;
  try {
    result.answers = check(drawn.instance(), daemon, arcs_allowed, averaging);
  } catch (const Error& error) {
    expected_error = error.what();
  } catch (const TooLarge&) {
    return {.too_large = true};
  }

  std::optional<Instance> linked;
  try {
    linked = drawn.linked_instance();
  } catch (const Error& error) {
    return {.topic = "refused modules", .details = error.what()};
  }
  const Instance& instance = *linked;

  std::vector<Setting> settings{setting_of(variant), setting_of(variant ^ 7), setting_of(variant),
                                setting_of(variant ^ 9)};
  settings[2].threads = 3;
  settings[2].tuning = {.large_stack = 4,
                        .long_cycle = 1 + variant % 3,
                        .many_pending_edges = 2,
                        .shared_outcomes = 1};
  settings[3].tuning.pools_all_marks = variant % 3 == 0;
  // These two get their enclosures without exact fractions, by each of the other methods.
  settings[1].tuning.exact_work = settings[3].tuning.exact_work = 0;
  settings[1].tuning.eliminates = variant % 2 == 0;
  if (variant % 3 == 0)
    settings[1].tuning.outcomes_for_waves = settings[1].tuning.outcomes_for_a_level = 0;
  settings[3].tuning.tries_doubles = false;
  settings.insert(settings.end(), 2, as_if_large(variant));
  settings.back().threads = 3;
  settings.insert(settings.end(), {on_diagrams(variant, true), on_diagrams(variant, false)});
  for (Setting& setting : settings) {
    setting.averaging = averaging;
    for (std::size_t i = 0; result.answers && i < result.answers->censuses.size(); ++i)
      setting.census.histograms.push_back(result.answers->censuses[i].measure);
  }
  if (!settings[0].census.histograms.empty()) result.exercised.insert("a histogram");
  if (averaging.uniform_scheduler) result.exercised.insert("the uniform scheduler");
  if (averaging.starts == shortest) result.exercised.insert("the shortest start");
  const auto is_wide = [](const Cell& cell) { return cell.domain.size() > wide_type; };
  if (std::any_of(instance.cells().begin(), instance.cells().end(), is_wide)) {
    for (Setting& setting : settings) {
      if (setting.store == Store::indexed) setting.store = Store::automatic;
    }
  }
  std::optional<Report> first;
  for (const Setting& setting : settings) {
    try {
      const std::optional<Report> report =
          run_engine(instance, daemon, setting, expected_error, result.exercised);
      if (!report) continue;
      expect_answers(instance.protocol(), *report, *result.answers);
      if (!first || &setting == &settings[4]) first = report;
      if (setting.tuning.product_for_diagrams == 0) continue;  // diagrams find other traces
      if (setting.store == settings[0].store || &setting >= &settings[4]) {
        expect_same_traces(instance.protocol(), *first, *report, setting.threads > 1);
      }
    } catch (const Disagreement& disagreement) {
      result.topic = disagreement.topic;
      result.details = fmt::format("{} ({})", disagreement.details, show(setting));
      break;
    }
  }
  return result;
}

}  // namespace settle::reference
