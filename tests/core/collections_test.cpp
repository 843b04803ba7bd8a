// Lists by comprehension, defaults, and the named fields of tuples.

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "core/semantics/value_text.h"
#include "core/topology/read_graph.h"
#include "tests/core/constant_support.h"

namespace settle {
namespace {

using language_test::constant_value;
using language_test::failure;
using testing::HasSubstr;
using Expectations = std::vector<std::pair<std::string, std::string>>;

void expect_constants(const Expectations& cases, const std::string& declarations = "") {
  for (const auto& [expr, value] : cases)
    EXPECT_EQ(constant_value(expr, declarations), value) << expr;
}

void expect_misuses(const Expectations& cases, const std::string& declarations = "") {
  for (const auto& [expr, message] : cases)
    EXPECT_THAT(constant_value(expr, declarations), HasSubstr(message)) << expr;
}

TEST(Comprehensions, KeepRepeatsAndOrder) {
  expect_constants(
      {{"[i * i for i in -2..1]", "[4, 1, 0, 1]"},
       {"[degree(q) for q in V]", "[2, 1, 1]"},
       {"[x + 1 for x in [3, 1, 3, 0]: x > 0]", "[4, 2, 4]"},
       {"[x for x in 1..0]", "[]"},
       {"[pred(q) for q in V]", "[0, 1, none]"},
       {"{x for x in [3, 1, 3, 0]: x > 0}", "{1, 3}"},
       {"(sorted([2, -1, 2]), sorted({2, -1}), sorted([]))", "[[-1, 2, 2], [-1, 2], []]"},
       {"sorted([(1, none), (0, 5), (1, 0)])", "[[0, 5], [1, none], [1, 0]]"},
       {"reversed(sorted(V))", "[0, 2, 1]"},
       {"reversed(sorted([degree(q) for q in V]))[1]", "1"},
       {"(sum(x in [2, 2]: x), count(x in [2, 2]: true))", "[4, 2]"},
       {"(min([2, 0, 1]), max([0, 2, 1]), max(x in [1, 3, 2]: -x))", "[0, 2, -1]"},
       {"exists x in [1, 0]: 1 / x == 1", "true"}});
}

TEST(Comprehensions, RefuseMisuse) {
  expect_misuses({{"sorted([1, none])", "with none in it @ sorted([1, none])"},
                  {"min([1, none])", "`min` of a list with none in it"},
                  {"sorted([{1}, {2}])", "sets have no order"},
                  {"sorted(3)", "expected a set or a list, but this is an integer @ 3"},
                  {"reversed({1})", "@ {1} @ the list of the elements of a set is sorted(S)"},
                  {"{x in [1]: true}", "@ [1] @ the set of the items of a list is"},
                  {"[x for x in (1, 2)]", "expected a set, but this is a tuple"},
                  {"[x for x in 0..1: x]", "expected a Boolean"},
                  {"[x for x in 0..1 if x > 0]", "@ if @ the condition follows a colon"},
                  {"[q in V: true]", "write [E for x in S]"}});
}

TEST(Comprehensions, ReadIdsUnlessTheyAreSorted) {
  const auto reads_ids = [](const std::string& list) {
    return language_test::load("var x: 0..1 action A: size(" + list + ") > 0 -> skip")->reads.ids;
  };
  EXPECT_TRUE(reads_ids("[q.x for q in N(p)]"));
  EXPECT_TRUE(reads_ids("sorted(N(p))"));
  EXPECT_TRUE(reads_ids("sorted([(q.x, q) for q in N(p)])"));
  EXPECT_TRUE(reads_ids("sorted(take([q.x for q in N(p)], 1))"));
  EXPECT_FALSE(reads_ids("reversed(sorted([q.x for q in N(p): q.x > 0]))"));
  EXPECT_FALSE(reads_ids("[i for i in 0..p.x]"));
}

TEST(Comprehensions, LeaveTheirWordsFree) {
  expect_constants({{"sorted(2) + reversed + floor + ceil(1, 2)", "15"}},
                   "def sorted(a) = a + 1 param reversed = 4 def floor = 5 def ceil(a, b) = a + b");
  EXPECT_EQ(failure("var sorted, for: bool action A: [p.for, p.sorted] != [] -> skip"), "");
}

TEST(Defaults, StandOnlyForWhatIsMissing) {
  expect_constants({{"(min({} else 7), max(1..0 else -1), max([] else none))", "[7, -1, none]"},
                    {"(max({1} else 5), min(3..4 else 1 / 0))", "[1, 3]"},
                    {"(min(i in 1..0: i else 9), max(i in 1..3: -i else 9))", "[9, -1]"},
                    {"max(i in 1..0: if i > 0 then 1 else 2 else 3)", "3"},
                    {"min(if true then {} else {1} else 4)", "4"},
                    {"[min(i in 1..0: i else i) for i in {5}]", "[5]"},
                    {"[[4, 5][i else 0] for i in -1..2]", "[0, 4, 5, 0]"},
                    {"[4][0 else 1 / 0]", "4"}});
  expect_constants({{"min({} else 2) + min(3)", "5"}}, "def min(a) = a");
}

TEST(Defaults, RefuseMisuse) {
  expect_misuses({{"min({1} else true)", "expected an integer, but this is a Boolean @ true"},
                  {"min({} else {1})", "sets have no least"},
                  {"min({none, 1} else 0)", "none in it"},
                  {"min(i in 0..1: i else i)", "unknown name 'i'"},
                  {"min(1, 2 else 3)", "a default stands in"},
                  {"max(1..0)", "write `max(S else DEFAULT)`"},
                  {"[1][none else 0]", "this is none"},
                  {"(1, 2)[0 else 0]", "a tuple has all its items"},
                  {"V[5 else root]", "'V' is not a list, so its index takes no default @ root"},
                  {"root.a[2 else true]", "'a' is not a list"}},
                 "var a[0..1]: bool");
}

TEST(NamedFields, AreReadByNameOrByPosition) {
  expect_constants({{"((a: 1, b: true).b, (a: 1, b: true)[0])", "[true, 1]"},
                    {"(b: 1, a: 2).a", "2"},
                    {"(a: 1, b: 2) == (1, 2)", "true"},
                    {"min({(d: degree(q), who: q) for q in V}).who", "2"},
                    {"(a: (a: 1, d: [4, 5]), b: 0).a.d[1]", "5"},
                    {"(if true then (1, 2) else (a: 0, d: 0)).d", "2"},
                    {"Depth((a: 0, d: 3)) + Depth((b: true, d: 4))", "7"}},
                   "var d: bool def Depth(t) = t.d");
}

TEST(NamedFields, AreFoundThroughRecursion) {
  expect_constants(
      {{"Fib(10).now", "55"}},
      "recursive(20) def Fib(k) = if k > 1 then (now: Fib(k - 1).now + Fib(k - 1).old, "
      "old: Fib(k - 1).now) else (1, 0)");
}

TEST(NamedFields, RefuseMisuse) {
  expect_misuses(
      {{"(a: 1, 2)", "either all the items of a tuple have names, or none has @ 2"},
       {"(1, b: 2)", "and then all of them"},
       {"(a: 1, a: 2)", "the field 'a' is named twice @ a"},
       {"(a: 1)", "two fields or more"},
       {"(hops: 1, b: 2).hosp", "unknown variable or field 'hosp' @ hosp @ did you mean 'hops'?"},
       {"(a: 1, b: 2) == (b: 2, a: 1)", "in the same order"},
       {"(a: 1, b: (1, 2).a)", "expected a tuple with the field 'a', but this is a tuple (an"},
       {"(a: 1, b: root.a)", "expected a tuple with the field 'a', but this is a process @ root"},
       {"(a: 1, b: 2).d", "its fields are a, b"},
       {"Depth((a: 0, d: 1)) + Depth((d: 0, a: 1))", "another position @ t.d"},
       {"Depth((a: 0, d: 1)) + Depth(root)", "from a process, and in another use from a tuple"},
       {"(a: 1, reg: 2)", "the field 'reg' has the name of an array or a channel @ reg"}},
      "var d: 0..1 var reg[0..1]: bool def Depth(t) = t.d");
  for (const std::string field : {"a", "d"}) {
    EXPECT_THAT(failure("var d: bool var t: (a: bool, d: bool) action A: true -> p.t." + field +
                        " := true"),
                HasSubstr("as a whole"));
  }
}

// The value of the constant at node 0, or the error.
std::string read_from_graph(const std::string& type, const std::string& text) {
  NetworkPlan plan = read_graph("path:2");
  plan.attributes["c"] = {text, text};
  try {
    const Instance instance(language_test::load("const c: " + type + " from graph"), Network(plan));
    return value_text(instance, instance.cells()[0], instance.attribute(0, 0));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(ValueText, ReadsCollectionsFromTheGraph) {
  for (const std::string text : {"{1, 8}", "{8,1}", " { 1 , 8, 8 } "})
    EXPECT_EQ(read_from_graph("set of {1, 8}", text), "{1, 8}") << text;
  EXPECT_EQ(read_from_graph("set of 0..40", "{}"), "{}");
  EXPECT_EQ(read_from_graph("set of process", "{1}"), "{1}");
  EXPECT_EQ(read_from_graph("(set of bool)?", "none"), "none");
  EXPECT_EQ(read_from_graph("list of 0..2 up to 2", "[2,0]"), "[2, 0]");
  const std::string pairs = "set of (a: set of 0..1, b: bool?)";
  EXPECT_EQ(read_from_graph(pairs, "{(a: {1, 0}, b: none), [{}, True]}"),
            "{(a: {}, b: true), (a: {0, 1}, b: none)}");
  EXPECT_THAT(read_from_graph(pairs, "{(b: {}, a: true)}"), HasSubstr("outside the type"));
  for (const std::string text : {"{1, 2}", "{1, 8", "{1 8}", "{1,}", "[1, 8]", "{1} 8", "1"})
    EXPECT_THAT(read_from_graph("set of {1, 8}", text), HasSubstr("outside the type")) << text;
}

}  // namespace
}  // namespace settle
