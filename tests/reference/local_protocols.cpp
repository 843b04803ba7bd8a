#include "tests/reference/local_protocols.h"

#include <fmt/core.h>

#include <random>
#include <utility>
#include <vector>

namespace settle::reference {
namespace {

// In these texts `@` stands for the process, and `%` for one of its neighbours.
class LocalProtocolWriter {
 public:
  explicit LocalProtocolWriter(std::uint64_t seed) : random_(seed) {}

  std::string write() {
    text_ = "protocol drawn\ndaemon ";
    text_ += pick({"central", "central", "locally-central", "distributed", "synchronous"}) + "\n";
    declare();
    const bool numbered = chance(4);
    for (int i = below(3); i >= 0; --i) {
      text_ += fmt::format("action {}A{}: ", numbered ? fmt::format("({}) ", below(2)) : "", i);
      text_ += rule() + "\n";
    }
    if (chance(8)) text_ += "environment E: " + rule() + "\n";
    if (chance(8)) text_ += "initial: forall v in V: " + about("v", condition()) + "\n";
    text_ += "property silent: eventually terminal\nmeasure time: moves until terminal\n";
    for (int i = 0; i < 4; ++i) text_ += fmt::format("property c{}: {}\n", i, claim());
    return text_;
  }

 private:
  using Texts = std::vector<std::string>;

  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }
  std::string pick(const Texts& texts) { return texts[below(texts.size())]; }
  static void add(Texts& texts, const Texts& more) {
    texts.insert(texts.end(), more.begin(), more.end());
  }

  static std::string about(const std::string& process, const std::string& text, char mark = '@') {
    std::string result;
    for (const char c : text) result += c == mark ? process : std::string(1, c);
    return result;
  }

  void declare() {
    text_ += "var x: 0..2\n";
    own_ = {"@.x == 0", "@.x == 1", "@.x == 2", "@.x > 0", "@.x < 2"};
    pair_ = {"%.x == @.x",
             "%.x > @.x",
             "%.x < @.x",
             "%.x == 0",
             "%.x == 2",
             "%.x == @.x and % < @",
             "%.x != 1 and id(%) > id(@)"};
    far_ = {"@ == root",
            "@ != root",
            "degree(@) >= 3",
            "degree(@) == 1",
            "n >= 4",
            "n == 3",
            "max_degree == 2",
            "diameter > 1",
            "id(@) == 2",
            "index(@) == 1",
            "distance(@, root) == 2",
            "at_port(@, 0).x == 1",
            "(exists a, b in N(@): a in N(b))",
            "(exists a in N(@): a == root and a.x == 1)",
            "(exists a in N(@): degree(a) == 1 and a.x > 0)",
            "(exists a in N(@): distance(a, root) < distance(@, root) and a.x == 0)",
            "min(N(@)).x == 2",
            "[a.x for a in N(@)][1 else 0] == 2",
            "sorted([a.x for a in N(@)])[2 else 0] == 1",
            "sum(k in sorted([id(a) for a in N(@)]): k) == 3",
            "max({a in N(@): a.x > 0} else @).x == 2",
            "4 / (n - 4) > 0",
            "(exists a in N(@): port(a, @) == 1)"};
    changes_ = {{"@.x > 0", "@.x := @.x - 1"},
                {"@.x != 0", "@.x := 0"},
                {"@.x == 2", "@.x := any {0, 1}"},
                {"@.x == 0", "@.x := 1"},
                {"@.x == 1", "@.x := random {0, 2}"},
                {"@.x > min(a in N(@): a.x)", "@.x := min(a in N(@): a.x)"},
                {"@.x > ceil(max(a in N(@): a.x else 0) / 2)", "@.x := floor(@.x * 0.5)"},
                {"@.x != min(2, degree(@))", "@.x := min(2, degree(@))"}};
    switch (below(8)) {
      case 0:
      case 1:
        text_ += "var to: neighbor?\n";
        add(own_,
            {"@.to == none", "(@.to != none and @.to.to == @)", "(@.to != none and @.to.x == 0)"});
        add(pair_, {"%.to == @", "%.to == none", "@.to == %", "%.to not in {@, none}"});
        add(far_, {"(exists a, b in N(@): a != b and a.to == b.to)",
                   "(exists a, b in N(@): a.to == b)", "size({a.to for a in N(@)}) > 1",
                   "(exists a in N(@): a.to != none and a.to < a)", "@.to == root"});
        changes_.insert(changes_.end(), {{"@.to != none", "@.to := none"},
                                         {"@.to == none", "@.to := any N(@)"},
                                         {"@.to != max(N(@))", "@.to := max(N(@))"}});
        break;
      case 2:
        text_ += "var link[neighbor]: bool\n";
        add(pair_, {"%.link[@]", "@.link[%]", "%.link[@] != @.link[%]"});
        add(far_, {"(exists a in N(@), b in N(a): a.link[b])"});
        changes_.emplace_back("(exists a in N(@): @.link[a])",
                              "for a in N(@) { @.link[a] := false }");
        break;
      case 3:
        text_ += "global var holder: process\n";
        add(own_, {"holder == @", "holder != @"});
        add(pair_, {"holder == %"});
        changes_.insert(changes_.end(),
                        {{"holder == @ and @.x > 0", "@.x := 0; holder := V[(index(@) + 1) mod n]"},
                         {"@.x == 2", "holder := @; if holder == @ { @.x := 2 } else { @.x := 0 }"},
                         {"@.x == 1", "@.x := 0; holder := any N(@)"}});
        break;
      case 4:
        text_ += "topology ring\n";
        add(own_, {"pred(@).x == @.x", "succ(@).x == 0", "pred(@) == succ(@)"});
        changes_.emplace_back("@.x < pred(@).x", "@.x := pred(@).x");
        break;
      case 5:
        text_ += pick(
            {"require n >= 3\n", "topology tree\n", "require forall v in V: degree(v) >= 2\n"});
        text_ += "const c: if p == root then {true} else bool\n";
        add(own_, {"@.c"});
        add(pair_, {"%.c"});
        break;
      case 6:
        text_ += "global var mark[process]: bool\n";
        add(own_, {"mark[@]", "not mark[@]"});
        add(pair_, {"mark[%]"});
        add(far_, {"mark[root]", "(exists a in V: mark[a])"});
        changes_.insert(changes_.end(), {{"@.x > 0", "@.x := 0; mark[@] := any bool"},
                                         {"@.x == 0", "@.x := 1; mark[max(N(@))] := @ == root"}});
        break;
      default:
        break;
    }
  }

  std::string atom() {
    if (chance(6)) return pick(far_);
    if (chance(2)) return pick(own_);
    const std::string body = about("u", pick(pair_), '%');
    return fmt::format(fmt::runtime(pick({"(exists u in N(@): {})", "(forall u in N(@): {})",
                                          "count(u in N(@): {}) == 1"})),
                       body);
  }

  std::string condition() {
    std::string text = chance(4) ? "not " : "";
    text += atom();
    if (chance(2)) return text;
    text += pick({" and ", " or ", " or not "});
    return "(" + text + atom() + ")";
  }

  std::string rule() {
    const auto [guard, statement] = changes_[below(changes_.size())];
    return about("p", fmt::format("{} and {} -> {}", guard, condition(), statement));
  }

  // A claim may also look at a neighbour's own neighbourhood.
  std::string predicate() {
    if (!chance(4)) return about("v", condition());
    const std::string inner = chance(2) ? "enabled(w)" : about("w", condition());
    const std::string first = chance(2) ? "enabled(v)" : about("v", pick(own_));
    return fmt::format("({} or ({} w in N(v): {}))", first, pick({"exists", "forall"}), inner);
  }

  std::string claim() {
    const std::string p = predicate();
    const std::string q = predicate();
    const std::string sum = pick({"sum(v in V: v.x)", "count(v in V: {0})",
                                  "2 * sum(v in V: v.x) + size({{v in V: {0}}})",
                                  "sum(v in V: count(w in N(v): w.x == v.x))"});
    const std::string form = pick(
        {"forall v in V: closed {0}",
         "closed forall v in V: {0}",
         "forall v in V: {0} unless {1}",
         "(forall v in V: {0}) unless (forall v in V: {1})",
         "forall v in V, r in N(v): closed v.x <= r.x or {0}",
         "forall v in V: always {0} or {1}",
         "from (forall v in V: {0}): always (forall v in V: {0} or {1})",
         "without environment: from (forall v in V: {0}): forall v in V: always {1}",
         "always terminal implies (forall v in V: {0})",
         "forall v in V: every step moved(v) or ({0} implies next({0}))",
         "forall v in V: every step moved(v, A0) implies next({0})",
         "forall v in V: every step {0} implies (forall w in N(v): not moved(w) or next(w.x) <= "
         "w.x)",
         "every step next(" + sum + ") < " + sum,
         "every step " + sum + " >= next(" + sum + ")",
         "every step next(" + sum + ") <= " + sum + " - 1",
         "eventually (forall v in V: {0})",
         "eventually always count(v in V: {0}) == 0",
         "closed not {{v in V: {0}}} != {{}}",
         "without environment: forall v in V: {0} leadsto {1}",
         "eventually terminal within 2 * n moves",
         "eventually terminal within max(3 * n - 3, n + sum(v in V: degree(v)) / 2) rounds"});
    return fmt::format(fmt::runtime(form), p, q);
  }

  std::mt19937_64 random_;
  std::string text_;
  Texts own_, pair_, far_;
  std::vector<std::pair<std::string, std::string>> changes_;  // a guard, and a statement
};

}  // namespace

std::string draw_local_protocol(std::uint64_t seed) { return LocalProtocolWriter(seed).write(); }

}  // namespace settle::reference
