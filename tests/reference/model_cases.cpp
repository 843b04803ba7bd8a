#include "tests/reference/model_cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include "core/language/load.h"

namespace settle::reference {
namespace {

class ModelGenerator {
 public:
  explicit ModelGenerator(std::uint64_t seed) : random_(seed) {}

  ModelCase run() && {
    model_ = one_of({"shared memory", "families", "channels", "channels", "a population"});
    faults_ = one_of({"none", "none", "transient", "link", "crash", "byzantine", "byzantine",
                      "byzantine-broadcast"});
    if (model_ == "shared memory" && faults_ == "none") faults_ = "transient";
    if (model_ == "channels" && faults_ == "link" && chance(2)) faults_ = "none";
    case_.features = {model_, "faults: " + faults_};
    case_.graph =
        model_ != "channels"
            ? one_of({"path:3", "path:3", "ring:3", "ring:3", "path:4", "star:4", "complete:4"})
        : faults_ == "link" ? "path:3"
                            : one_of({"path:2", "path:2", "path:2", "path:3", "ring:3"});
    const bool large =
        case_.graph.ends_with('4') || (model_ == "channels" && case_.graph != "path:2");
    line("protocol drawn");
    line(fmt::format("param K = {}", large ? "2" : one_of({"2", "3", "max_degree + 1"})));
    line("var x: 0..K-1");
    if (faults_ != "none")
      line(fmt::format("faults {}:{}", faults_, faults_ != "link" && chance(4) ? 2 : 1));
    numbered_ = chance(4);
    model_ == "channels"       ? add_channel(large)
    : model_ == "a population" ? add_interactions()
                               : add_actions(large);
    add_daemon();
    if (model_ != "a population" && chance(4)) compose();
    const bool has_ghost = !large && model_ != "channels" && chance(5);
    if (has_ghost) {
      case_.features.insert("a ghost, and faults: " + faults_);
      line("ghost var was: 0..1 = p.x mod 2");
    }
    line("legitimate: " +
         one_of({"terminal", "terminal", "forall q in V: forall r in N(q): q.x == r.x",
                 "forall q in V: faulty(q) or q.x == 0",
                 has_ghost ? "forall q in V: q.x <= root.was" : "count(q in V: q.x == 1) == 1"}));
    if (chance(3)) {
      case_.features.insert("an initial, and faults: " + faults_);
      line("initial: " +
           one_of({"exists q in V: q.x == 0", "root.x == 1", "forall q in V: q.x == 1"}));
    }
    if (model_ == "channels" && chance(3))
      line(fmt::format("initial: forall q in V: forall r in {}: q.c[r] == []", receivers_));
    line("measure least: least probability of legitimate");
    line("measure most: greatest probability of legitimate");
    if (model_ == "channels") line("measure sent: messages until root.x == 0");
    for (int i = 0; i < 5; ++i) line(fmt::format("property claim{}: {}", i, claim()));
    return std::move(case_);
  }

 private:
  bool chance(unsigned one_in) { return random_() % one_in == 0; }
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[random_() % choices.size()];
  }
  void line(const std::string& text) { case_.text += text + "\n"; }

  // The first name in `locals` is p. The statements may be moved into a named statement that has
  // them all.
  void add_rule(const std::string& kind, const std::string& arguments, std::string rule,
                const std::string& locals = "") {
    const std::string name = fmt::format("A{}", rules_++);
    const std::string priority = numbered_ ? fmt::format(" ({})", random_() % 2) : "";
    if (const std::size_t body = rule.find("->") + 2; !locals.empty() && chance(3)) {
      note("a named statement");
      line(fmt::format("statement S{}({}) {{{} }}", name, locals, rule.substr(body)));
      rule = fmt::format("{} S{}({})", rule.substr(0, body), name, locals);
    }
    line(fmt::format("{}{} {}{}: {}", kind, priority, name, arguments, rule));
    if (kind.ends_with("environment")) {
      note("an environment");
      has_environment_ = true;
      return;
    }
    actions_.push_back(name);
    last_action_ = case_.text.rfind(kind + priority + " " + name);
    if (!arguments.empty()) families_.push_back(name);
  }

  void note(const std::string& feature) {
    case_.features.insert(feature);
    if (model_ == "channels") case_.features.insert(feature + ", and channels");
    if (faults_ != "none") case_.features.insert(feature + ", and faults");
  }

  // The last action becomes a layer of its own.
  void compose() {
    if (actions_.size() < 2) return;
    note("a composition");
    const std::size_t length = case_.text.find('\n', last_action_) + 1 - last_action_;
    case_.layer = "module layer\n" + case_.text.substr(last_action_, length);
    case_.text.erase(last_action_, length);
    const bool can_cross = model_ == "shared memory";
    const std::string kind =
        one_of({"hierarchical", "hierarchical", can_cross ? "crossover" : "hierarchical",
                case_.graph == "path:2" || can_cross ? "fair" : "hierarchical"});
    line(
        fmt::format("import layer\ncompose {} {}", kind, one_of({"layer, drawn", "drawn, layer"})));
  }

  void add_actions(bool large) {
    std::vector<std::string> plain{"p.x != 0 and (exists q in N(p): q.x == 0) -> p.x := 0",
                                   "p.x < max(q in N(p): q.x) -> p.x := p.x + 1",
                                   "p.x == 0 and (forall q in N(p): q.x == 0) -> p.x := 1",
                                   "p.x == 1 and (exists q in N(p): q.x == 1) -> p.x := 0",
                                   "p == root and p.x > 0 -> p.x := any 0..p.x - 1",
                                   "exists q in N(p): q.x != p.x -> p.x := any {q.x for q in N(p)}",
                                   "exists q in N(p): q.x == p.x -> p.x := random 0..K-1"};
    std::vector<std::string> for_each{"q.x < p.x -> p.x := q.x",
                                      "q.x != p.x and q < p -> p.x := q.x",
                                      "q.x == p.x -> p.x := (p.x + 1) mod K", "q.x == 1 -> skip"};
    const std::string more =
        large ? "" : one_of({"", "", "pointer", "count", model_ == "families" ? "register" : ""});
    if (more == "pointer") {
      line("var to: neighbor");
      plain.insert(plain.end(), 3, "p.to.x < p.x -> p.x := p.to.x; p.to := any N(p)");
      for_each.emplace_back("q.x < p.to.x -> p.to := q");
    } else if (more == "count") {
      line("var ones: 0..degree(p)");
      plain.insert(plain.end(), 3,
                   "p.ones != count(q in N(p): q.x == 1) -> p.ones := count(q in N(p): q.x == 1)");
    } else if (more == "register" && case_.graph == "path:3") {
      line("var seen[neighbor]: 0..1");
      add_rule("action", "(q in N(p))", "p.seen[q] != q.x mod 2 -> p.seen[q] := q.x mod 2");
      for_each.insert(for_each.end(), 3, "p.seen[q] < p.x -> p.x := p.seen[q]");
    }
    for (int i = 0; i < 2; ++i) {
      model_ == "families" && (i == 0 || chance(2))
          ? add_rule("action", "(q in N(p))", one_of(for_each), "p, q")
          : add_rule("action", "", one_of(plain), "p");
    }
    if (!chance(4)) return;
    needs_central_ = chance(2);  // since the application writes what the program does
    add_rule(one_of({"environment", "fair environment"}), "(q in N(p))",
             needs_central_ ? one_of(for_each) : "q.x < p.x -> skip");
  }

  void add_channel(bool large) {
    const bool one_way = large && faults_ != "link";
    receivers_ = one_way ? "{succ(q)} - {none}" : "N(q)";
    is_lossy_ = chance(2);
    const bool unordered = !large && chance(3);
    const std::string overflow = one_of({"", "", " drops", " blocks", " blocks"});
    if (is_lossy_) case_.features.insert("lossy channels");
    if (unordered) case_.features.insert("unordered channels");
    if (!overflow.empty()) case_.features.insert("a channel that" + overflow);
    line(fmt::format("channel c: 0..{} capacity {}{}{}{}{}", faults_ == "link" ? 0 : 1,
                     !large && (unordered || chance(3)) ? 2 : 1, one_way ? " to succ(p)" : "",
                     is_lossy_ ? " lossy" : "", unordered ? " unordered" : "", overflow));
    const bool asks_first = is_lossy_ || !overflow.empty() ? chance(5) : !chance(3);
    if (asks_first) case_.features.insert("a test for a full channel");
    const auto send = [&](const std::string& message, const std::string& to) {
      const std::string plain =
          fmt::format("send {} on c to {}", faults_ == "link" ? "0" : message, to);
      return asks_first ? fmt::format("if not full(c to {}) {{ {} }}", to, plain) : plain;
    };
    // A program and its application use one end of a channel only under the central daemon.
    const std::string sender = chance(4) ? one_of({"environment", "fair environment"}) : "action";
    needs_central_ = chance(sender == "action" ? 8 : 2);
    const bool may_share = needs_central_ || sender == "action";
    const std::string message = one_of({"p.x mod 2", "p.x mod 2", "1"});
    const std::string guard = one_of({"true", "p.x == 0", "p.x > 0", "p == root"});
    const std::string then = may_share ? one_of({"", "", "; p.x := 0", "; p.x := 1"}) : "";
    if (one_way) {
      add_rule(sender, "",
               fmt::format("succ(p) != none and {} -> {}{}", guard, send(message, "succ(p)"), then),
               "p");
    } else if (chance(3)) {
      const std::string statements =
          one_of({fmt::format("for q in N(p) {{ {} }}", send(message, "q")),
                  fmt::format("let q = any N(p); {}", send(message, "q")),
                  fmt::format("{}let q = min(N(p)); if p.x == 1 {{ {} }}",
                              may_share ? "p.x := any 0..1; " : "", send(message, "q"))});
      add_rule(sender, "", fmt::format("{} -> {}{}", guard, statements, then), "p");
    } else {
      const std::string again = chance(4) ? "; " + send("0", "q") : "";
      const std::string room = asks_first && chance(2) ? " and not full(c to q)" : "";
      add_rule(sender, "(q in N(p))",
               fmt::format("{}{} -> {}{}{}", guard, room, send(message, "q"), again, then), "p, q");
    }
    for (int i = 0; i == 0 || (i == 1 && chance(2)); ++i) {
      const std::string receiver =
          i == 1 && needs_central_ ? one_of({"environment", "fair environment"}) : "action";
      const std::string ready = one_of({"", "", "p.x < 2 and ", "p != root and "});
      const std::string condition = one_of({"", "", " and m != p.x", " and m == 0"});
      const std::string body =
          one_of({"p.x := m", "skip", "if m == p.x { p.x := (p.x + 1) mod K }", "p.x := any 0..m"});
      const std::string from =
          one_way ? " from pred(p)"
                  : one_of({"", " from q", " from q", " from at_port(p, p.x mod degree(p))"});
      const bool has_q = from == " from q";
      const std::string answer = has_q && may_share && chance(2) ? "; " + send("m", "q") : "";
      add_rule(receiver, has_q ? "(q in N(p))" : "",
               fmt::format("{}receive m on c{}{} -> {}{}", ready, from, condition, body, answer),
               has_q ? "p, q, m" : "p, m");
    }
  }

  void add_interactions() {
    needs_central_ = true;
    for (int i = 0; i == 0 || (i < 3 && chance(2)); ++i) {
      add_rule("interaction", "(a, b)",
               one_of({"a.x == b.x -> b.x := (b.x + 1) mod K", "a.x < b.x -> b.x := a.x",
                       "a.x == 1 and b.x == 1 -> b.x := 0",
                       "a.x != b.x -> let old = a.x; a.x := b.x; b.x := old",
                       "a.x > 0 and b.x == 0 -> a.x := a.x - 1; b.x := any 0..1",
                       "a.x == 0 and b.x == 0 -> a.x := random 0..K-1"}));
    }
  }

  void add_daemon() {
    std::vector<std::string> fairness{"unfair",         "weak",           "strong",
                                      "weak by action", "weak by action", "strong by action"};
    const bool lies = faults_.starts_with("byzantine");
    if (!is_lossy_ && !has_environment_ && faults_ != "crash" && !lies)
      fairness.insert(fairness.end(), model_ == "a population" ? 8 : 2, "globally fair");
    const std::string in_step = is_lossy_ ? "distributed" : "synchronous";
    const std::string kind =
        needs_central_ ? "central"
        : lies         ? one_of({"central", "distributed", "locally central", in_step, in_step})
                       : one_of({"central", "central", "distributed", "locally central", in_step});
    if (kind == "synchronous")
      case_.features.insert("the synchronous daemon, and faults: " + faults_);
    const std::string chosen = one_of(fairness);
    case_.features.insert("fairness: " + chosen);
    if (model_ == "channels" && kind != "central") case_.features.insert("shared channels");
    const bool is_bounded = chosen != "globally fair" && case_.graph.back() < '4' &&
                            chance(model_ == "a population" ? 2 : 5);
    if (is_bounded) note("a bounded daemon");
    line(fmt::format("daemon {} {}{}", kind, chosen, is_bounded ? " bound 1" : ""));
  }

  // About the process q.
  std::string state_condition() {
    std::vector<std::string> choices{
        "q.x == 0",       "q.x > 0",
        "not enabled(q)", "(forall r in N(q): r.x == q.x)",
        "legitimate",     fmt::format("not enabled(q, {})", one_of(actions_))};
    if (faults_ != "none")
      choices.insert(choices.end(), {"(faulty(q) or q.x == 0)", "(crashed(q) or not enabled(q))"});
    if (faults_ == "transient" || faults_ == "link")
      choices.insert(choices.end(), {"q.x == before(q.x)",
                                     "(faulty(q) or before(degree(q) + q.x) == degree(q) + q.x)",
                                     "before(not enabled(q))", "before(faulty(q) or q.x == 0)"});
    if (model_ == "channels")
      choices.insert(choices.end(), 2,
                     "(forall r in V: not (r in N(q) and r == succ(q)) or q.c[r] == [])");
    if (model_ == "channels" && faults_ == "link") choices.resize(choices.size() - 2);
    return one_of(choices);
  }

  std::string step_condition() {
    const std::string action = one_of(actions_);
    const bool has_arguments = std::ranges::count(families_, action) > 0;
    const std::string moved = one_of(
        {"moved(q)", fmt::format("moved(q, {})", action),
         has_arguments ? fmt::format("moved(q, {}(min(N(q))))", action) : "next(q.x) == q.x"});
    const std::string state = state_condition();
    return one_of({moved, "not " + moved, fmt::format("({} or {})", moved, state),
                   fmt::format("({} implies {})", moved, state)});
  }

  std::string claim() {
    const std::string form =
        one_of({"always", "closed", "every step", "eventually", "eventually", "always eventually",
                "always eventually", "eventually always", "eventually always", "leadsto"});
    const bool waits = form.find("eventually") != std::string::npos || form == "leadsto";
    // A claim that names no process leaves a population its multisets.
    const bool of_steps =
        form == "every step" || (waits && chance(model_ == "a population" ? 5 : 2));
    const std::string condition = of_steps ? step_condition() : state_condition();
    if (form == "leadsto")
      return fmt::format("forall q in V: {} leadsto {}", state_condition(), condition);
    if (form == "eventually" && !of_steps && chance(2)) {
      note("a bound on the time");
      return fmt::format("forall q in V: eventually {} within {} {}", condition, 1 + random_() % 4,
                         one_of({"steps", "moves", "rounds"}));
    }
    if (chance(2)) return fmt::format("forall q in V: {} {}", form, condition);
    return fmt::format("{} {} q in V: {}", form, one_of({"forall", "exists"}), condition);
  }

  std::mt19937_64 random_;
  ModelCase case_;
  std::string model_;
  std::string faults_;
  std::vector<std::string> actions_;
  std::vector<std::string> families_;
  std::string receivers_;  // of the channel at the process q
  int rules_ = 0;
  std::size_t last_action_ = 0;  // where it begins in the text
  bool numbered_ = false;
  bool is_lossy_ = false;
  bool has_environment_ = false;
  bool needs_central_ = false;
};

}  // namespace

std::shared_ptr<const Protocol> ModelCase::load() const {
  return load_protocol({"drawn.stab", text},
                       [&](const Source& /*importer*/, const std::string& /*name*/) {
                         return std::optional<Source>({"layer.stab", layer});
                       });
}

ModelCase generate_model(std::uint64_t seed) { return ModelGenerator(seed).run(); }

}  // namespace settle::reference
