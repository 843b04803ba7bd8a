// Draws a case from the grammar.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <utility>

#include "core/topology/read_graph.h"
#include "tests/reference/cases.h"
#include "tests/reference/grammar.h"

namespace settle::reference {
namespace {

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

bool is_leaf(const Rule& rule) {
  const auto mentions = [&](const char* symbol) { return has(rule.text, symbol); };
  const char own[] = {'$', rule.symbol, '\0'};
  // A condition on the network needs a condition on a process, at any depth.
  if (rule.symbol == 'G' || rule.symbol == 'T' || rule.symbol == 'S') return !mentions(own);
  return !mentions(own) && !mentions("$B") && !mentions("$I") && !mentions("$N") &&
         !mentions("$Z") && !mentions("$L");
}

std::string marked(const char* simpler, const std::string& part) {
  return opening + (simpler + (middle + part)) + closing;
}

std::string substituted(const std::string& text, const std::string& name, int size) {
  std::string result;
  for (const char c : text) {
    result += c == '@' ? name : c == '%' ? std::to_string(size) : std::string(1, c);
  }
  return result;
}

// What is in scope, and what the rules may use there.
struct Place {
  unsigned offers = 0;
  std::vector<std::string> processes;
  std::vector<std::string> integers;
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed), rules_(common_rules()) {
    case_.seed = seed;
  }

  Case run() && {
    choose_network();
    choose_daemon();
    if (chance(35)) offers_ |= coins;
    case_.risky = chance(10);
    if (case_.risky) offers_ |= risky;
    if (chance(55)) offers_ |= restless;
    if (case_.seed % 5 == 0) offers_ |= lists;  // theorems can take few of these
    anonymous_ = chance(45);
    if (!anonymous_) offers_ |= rooted | (chance(60) ? named : 0U);
    if (!anonymous_ && is_tree_ && chance(40)) {
      offers_ |= on_tree;
      declare("topology tree");
    }
    choose_layout();
    if (case_.layout != Layout::crossover) offers_ |= uncrossed;
    declare(fmt::format("param K = {}", 1 + below(3)));
    if (chance(5)) declare((offers_ & on_ring) != 0 ? "topology ring" : "require K < n + 2");
    declare_variables();
    declare_helpers();
    declare_actions();
    declare_claims();
    return std::move(case_);
  }

 private:
  // The standard distributions differ between libraries.
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  bool chance(int percent) { return below(100) < percent; }
  template <class T>
  T one_of(const std::vector<T>& options) {
    return options[below(options.size())];
  }
  template <class T>
  const T& weighted(const std::vector<const T*>& options) {
    int total = 0;
    for (const T* option : options) total += option->weight;
    auto option = options.begin();
    for (int ticket = below(total); ticket >= (*option)->weight; ++option) {
      ticket -= (*option)->weight;
    }
    return **option;
  }

  void choose_network() {
    case_.graph = one_of<std::string>({"path:2", "path:2", "path:2", "path:3", "path:3", "star:3",
                                       "ring:3", "ring:3", "ring:3", "ring:4", "star:4", "path:4",
                                       "complete:4", "0-1,1-2,2-0,2-3", "ring:5"});
    const Network network(read_graph(case_.graph));
    is_tree_ = network.is_tree();
    if (network.is_ring() && chance(70)) offers_ |= on_ring;
    for (Process p = 0; p < network.size(); ++p) {
      degrees_.push_back(static_cast<int>(network.neighbors(p).size()));
    }
    if (chance(50)) {
      std::vector<int> ids(degrees_.size());
      for (std::size_t i = 0; i < ids.size(); ++i) {
        const int other = below(i + 1);
        ids[i] = ids[other];
        ids[other] = static_cast<int>(i * i + 1);
      }
      for (std::size_t i = 0; i < ids.size(); ++i) {
        case_.graph += fmt::format("{}{}", i == 0 ? "+ids=" : ",", ids[i]);
      }
    }
    if (chance(40)) case_.graph += fmt::format("+root={}", below(degrees_.size()));
  }

  void choose_daemon() {
    using enum DaemonKind;
    case_.daemon.kind = one_of<DaemonKind>(
        {central, central, locally_central, distributed, distributed, synchronous});
    case_.daemon.fairness = static_cast<Fairness>(below(3));
    if (degrees_.size() <= 3 && chance(25)) case_.daemon.bound = chance(70) ? 1 : 2;
    if (case_.daemon.kind == central) offers_ |= one_writer;
  }

  // A composition says in which order it evaluates guards only as far as that cannot matter.
  void choose_layout() {
    using enum Layout;
    if (!chance(25)) return;
    case_.layout = case_.risky ? merged : one_of<Layout>({merged, fair, hierarchical, crossover});
    if (case_.layout == fair && degrees_.size() > 3) case_.layout = hierarchical;
    if (case_.layout == fair) configurations_ <<= degrees_.size();
  }

  bool is_composed() const { return case_.layout > Layout::merged; }

  void declare(const std::string& text) { case_.marked_text += marked("", text + "\n"); }

  void declare_variables() {
    const int largest = case_.daemon.kind == DaemonKind::central ? 729 : 256;
    const std::int64_t budget = std::max<std::int64_t>(case_.daemon.bound > 0 ? 36
                                                       : chance(12)           ? largest
                                                                              : 81,
                                                       configurations_ * configurations_);
    std::vector<const VariableKind*> kinds;
    for (const VariableKind& kind : variable_kinds()) {
      if ((kind.needs & ~offers_) == 0) kinds.push_back(&kind);
    }
    const bool cyclic = chance(15);
    const int wanted = cyclic ? 1 : 1 + below(3);
    for (int tries = 0; variables_.empty() || (std::ssize(variables_) < wanted && tries < 8);
         ++tries) {
      const VariableKind& kind = cyclic ? cyclic_kind() : weighted(kinds);
      const bool global = kind.declaration.starts_with("global");
      Shape shape{static_cast<int>(degrees_.size()), 0, 2 + below(3)};
      std::int64_t values = 1;
      for (const int degree : degrees_) {
        shape.degree = degree;
        values = (global ? 1 : values) * kind.values(shape);
      }
      // The first variable gives the grammar a condition and a statement that can always be used.
      const bool plain =
          kind.declaration.starts_with("var") || kind.declaration.starts_with("enum");
      if (configurations_ * values > budget || (variables_.empty() && !plain)) continue;
      configurations_ *= values;
      std::erase(kinds, &kind);
      const std::string name(1, "xyz"[variables_.size()]);
      variables_.push_back(name);
      declare(substituted(kind.declaration, name, shape.size));
      for (Rule rule : kind.rules) {
        rule.text = substituted(rule.text, name, shape.size);
        rules_.push_back(std::move(rule));
      }
    }
  }

  void declare_helpers() {
    Place place = place_in_action();
    if (chance(30)) {
      declare("def Test(p) = " + expand('B', place, 2));
      rules_.push_back({'B', "Test($O)", 10});
    }
    if (chance(15)) {
      place.integers = {"k"};
      const std::string base = expand('I', place, 1);
      declare(fmt::format("recursive(3) def Sum(p, k) = if k <= 0 then {} else Sum(p, k - 1) + {}",
                          base, expand('I', place, 1)));
      rules_.push_back({'I', "Sum($O, $I mod 3)", 8});
      rules_.push_back({'I', "Sum($O, $I + 2)", 4, risky});
    }
    if (chance(20) && case_.layout != Layout::crossover) {
      place.integers = {"k"};
      place.offers &= ~before_coins;
      declare(fmt::format("statement Do(p, k) {{ {} }}", expand('S', place, 1)));
      rules_.push_back({'S', "Do(p, $I)", 6, before_coins});
    }
  }

  // A program and its application that wrote one variable at once would mostly be a fault. So
  // either a gate keeps them apart, or each keeps to variables of its own.
  void declare_actions() {
    const int applications = chance(30) ? 1 + below(2) : 0;
    const bool kept_apart = applications > 0 && (offers_ & (one_writer | risky)) == 0;
    const bool shares_out = kept_apart && variables_.size() > 1 && chance(70);
    const bool gated = kept_apart && !shares_out;
    if (gated) declare("def Gate(p) = " + expand('B', place_in_action(), 0));
    for (const bool application : {false, true}) {
      const bool layered = is_composed() && !application;
      const bool first_numbered = chance(30);
      const bool second_numbered = layered ? chance(30) : first_numbered;
      const int count = application ? applications
                        : layered   ? 2 + below(3)
                                    : one_of<int>({1, 1, 2, 2, 3});
      const bool has_outsider =
          layered && count > 2 && !first_numbered && !second_numbered && chance(50);
      for (int i = 0; i < count; ++i) {
        const bool numbered = i % 2 == 0 ? first_numbered : second_numbered;
        // No `any` of the strong layer may come after a coin of the weak one.
        const bool rides = layered && case_.layout == Layout::crossover && i % 2 == 0;
        std::string rule = draw_action(rides);
        for (int tries = 0; shares_out && trespasses(rule, application); ++tries) {
          rule = tries < 10 ? draw_action(rides) : expand('B', place_in_action(), 1) + " -> skip";
        }
        if (gated) {
          rule.insert(rule.find(" ->"), ")");
          rule.insert(0, application ? "not Gate(p) and (" : "Gate(p) and (");
        }
        const bool outside = has_outsider && i == count - 1;
        const std::string name = fmt::format("{}{}",
                                             application ? "Env"
                                             : outside   ? "Out"
                                                         : "Act",
                                             i);
        const char* role = !application ? "action"
                           : chance(50) ? "environment"
                                        : "fair environment";
        declare(fmt::format("{} {}{}: {}", role, numbered ? fmt::format("({}) ", below(2) + 1) : "",
                            name, rule));
        rules_.push_back({'A', name});
      }
    }
  }

  std::string draw_action(bool without_coins) {
    tossed_ = false;
    Place place = place_in_action();
    if (without_coins) place.offers &= ~coins;
    return expand('R', place, 1 + below(3));
  }

  // The application has the last variable, and the program has the others.
  bool trespasses(const std::string& rule, bool application) const {
    return has(rule, "Do(") ||
           std::any_of(variables_.begin(), variables_.end(), [&](const auto& v) {
             const bool writes = has(rule, (v + " :=").c_str()) || has(rule, (v + "[").c_str());
             return writes && (v == variables_.back()) != application;
           });
  }

  void declare_claims() {
    if (chance(30)) declare("initial: " + expand('J', place_in_claim(in_claim), 1));
    const unsigned offers = in_claim | (configurations_ <= 36 && chance(30) ? nested : 0U);
    if (chance(50)) {
      const bool surely = (offers_ & coins) != 0 && chance(70);
      const bool silent = (offers_ & restless) == 0 && chance(50);
      declare(fmt::format("legitimate{}: {}", surely ? " almost surely" : "",
                          silent ? "terminal" : expand('G', place_in_claim(offers), 1)));
      offers_ |= has_legitimate;
    }
    for (int i = 0; i < 5; ++i) {
      Place place = place_in_claim(offers);
      constexpr std::array heads{"property c", "property c", "lemma c", "query c", "measure m"};
      std::string text = fmt::format("{}{}: ", heads[i], i);
      for (int prefixes = one_of<int>({0, 0, 1, 1, 2, 3}); prefixes > 0; --prefixes) {
        const Rule& prefix = choose('Y', place, 2);
        const std::string words = fill(prefix, place, 2);
        text += marked("", words + " ");
      }
      text += expand(i < 4 ? 'C' : 'M', place, 1 + below(3));
      if (i < 4 && !case_.risky && chance(10)) {
        text += marked("", " explain \"{e} of {n}\" where e in V: enabled(e)");
      }
      declare(text);
    }
  }

  Place place_in_action() const { return {offers_ | in_action | before_coins, {"p"}, {}}; }

  // Now and then a claim breaks the symmetry of the actions.
  Place place_in_claim(unsigned offers) {
    return {offers_ | offers | (anonymous_ && chance(15) ? rooted | named : 0U), {}, {}};
  }

  bool fits(const Rule& rule, const Place& place) const {
    if ((rule.needs & ~place.offers) != 0 || (tossed_ && (rule.needs & before_coins) != 0)) {
      return false;
    }
    const bool knows_a_process = !place.processes.empty() || (place.offers & rooted) != 0;
    return knows_a_process ||
           !(has(rule.text, "$P") || has(rule.text, "$O") || has(rule.text, "$X"));
  }

  const Rule& choose(char symbol, const Place& place, int depth) {
    std::vector<const Rule*> fitting;
    std::vector<const Rule*> leaves;
    for (const Rule& rule : rules_) {
      if (rule.symbol != symbol || !fits(rule, place)) continue;
      fitting.push_back(&rule);
      if (depth <= 0 && is_leaf(rule)) leaves.push_back(&rule);
    }
    return weighted(leaves.empty() ? fitting : leaves);
  }

  std::string expand(char symbol, Place place, int depth) {
    if (symbol == 'O') {
      if ((place.offers & in_action) != 0) return "p";
      return place.processes.empty() ? "root" : one_of(place.processes);
    }
    if (symbol == 'T') place.offers = (place.offers | in_step) & ~nested;
    const bool linked = std::any_of(rules_.begin(), rules_.end(), [&](const Rule& rule) {
      return symbol == 'P' && rule.symbol == 'P' && fits(rule, place) && is_leaf(rule);
    });
    if (symbol == 'P' && !place.processes.empty() && (!linked || chance(70))) {
      return chance(60) ? place.processes.back() : one_of(place.processes);
    }
    if (symbol == 'I' && !place.integers.empty() && chance(40)) return one_of(place.integers);
    // Inside a prefix that names a process, a claim mostly speaks of that process.
    if (symbol == 'G' && !place.processes.empty() && chance(60)) symbol = 'B';
    if ((symbol == 'B' || symbol == 'I') && (place.offers & in_step) != 0 && chance(30)) {
      place.offers &= ~in_step;
      place.integers.clear();
      return "next(" + expand(symbol, place, depth) + ")";
    }
    const std::string text = fill(choose(symbol, place, depth), place, depth);
    const char* simpler = simplest(symbol);
    if (symbol == 'S') return marked(simpler, text);
    const bool bare = symbol != 'X' && simpler == nullptr;
    const std::string closed =
        bare || !(has(text, " ") || has(text, "..")) ? text : "(" + text + ")";
    return simpler == nullptr ? closed : marked(simpler, closed);
  }

  // The names that the rule binds stay in `place`.
  std::string fill(const Rule& rule, Place& place, int depth) {
    if ((rule.needs & coins) != 0) tossed_ = true;
    const Place outside = place;
    std::string text;
    std::string pending;
    for (std::size_t i = 0; i < rule.text.size(); ++i) {
      const char c = rule.text[i];
      if (c != '$') {
        text += c;
        const bool starts_scope = c == ':' || c == ';' || rule.text.compare(i, 2, "{ ") == 0;
        if (starts_scope && !pending.empty()) {
          (pending[0] == 'q' ? place.processes : place.integers).push_back(pending);
          pending.clear();
        }
        if (c == '}' && pending.empty()) place = outside;
      } else if (const char symbol = rule.text[++i]; symbol == 'q' || symbol == 'i') {
        text += pending = fmt::format("{}{}", symbol, ++names_);
      } else {
        text += expand(symbol, place, depth - 1);
      }
    }
    return text;
  }

  std::mt19937_64 random_;
  std::vector<Rule> rules_;
  Case case_;
  std::vector<int> degrees_;
  std::vector<std::string> variables_;
  std::int64_t configurations_ = 1;
  unsigned offers_ = 0;
  bool is_tree_ = false;
  bool anonymous_ = false;
  bool tossed_ = false;  // in the action being drawn
  int names_ = 0;
};

}  // namespace

Case generate(std::uint64_t seed) { return Generator(seed).run(); }

}  // namespace settle::reference
