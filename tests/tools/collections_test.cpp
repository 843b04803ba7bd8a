// Lists by comprehension, defaults, named fields, `floor` and `ceil` in each command.

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Collections : public Shell {
 protected:
  Collections() {
    write("second.stab", R"(protocol second
      var x: 0..3
      def Second(p) = reversed(sorted([q.x for q in N(p)]))[1 else 0]
      action Lower: p.x > Second(p) -> p.x := Second(p)
      legitimate: terminal
      property below: always forall q in V: Second(q) <= max(r in N(q): r.x)
      query listed: always forall q in V: size([r.x for r in N(q)]) >= 1)");
    write("halves.stab", R"(protocol halves
      param K = 2
      var x: 0..K
      action Down: p.x > 0 -> p.x := max(0, p.x - 2)
      lemma levels: forall j in 0..K:
          eventually (forall q in V: q.x <= max(0, K - 2 * j)) within j rounds
      property fast: eventually terminal within ceil(K / 2) rounds
      property split: always forall q in V: floor(-q.x / 2) + ceil(-q.x / 2) == -q.x)");
    write("routes.stab", R"(protocol routes
      var route: (hops: 0..n, via: neighbor?)
      def Offers(p) = {(hops: q.route.hops + 1, via: q) for q in N(p): q.route.hops < n}
      def Best(p) = if p == root then (0, none) else min(Offers(p) else (n, none))
      action Adopt: p.route != Best(p) -> p.route := Best(p)
      query near: always forall q in V: ceil(abs(q.route.hops / 2)) < 1)");
  }
};

TEST_F(Collections, ATheoremTakesAnItemOfASortedListAndNoOtherList) {
  EXPECT_THAT(output("settle prove second.stab --property below"),
              ContainsRegex("below +holds +by theorem"));
  EXPECT_THAT(output("settle prove second.stab --property listed", 3),
              AllOf(ContainsRegex("listed +unknown"), HasSubstr("cannot express a list")));
}

TEST_F(Collections, ATheoremTakesFloorAndCeilInClaimsAndBounds) {
  EXPECT_THAT(
      output("settle prove halves.stab -p K=0.. --json > proof.json && settle replay proof.json "
             ">&2 && "
             "settle prove halves.stab -p K=0.."),
      AllOf(ContainsRegex("fast +holds +by theorem"), ContainsRegex("split +holds +by theorem")));
}

// At most 3n moves are proved. The second bound is one less where n is odd.
TEST_F(Collections, APotentialIsComparedWithARoundedBound) {
  const auto prove = [](const std::string& bound) {
    return "settle prove second.stab --max-degree 2 --eval 'eventually terminal within " + bound +
           " moves'";
  };
  EXPECT_THAT(output(prove("floor((6 * n + 1) / 2)")),
              ContainsRegex("eval +holds +at most 3n moves"));
  EXPECT_THAT(output(prove("n + 4 * ceil(n / 2)")), ContainsRegex("eval +holds"));
  EXPECT_THAT(output(prove("2 * n + 2 * floor(n / 2)"), 3), HasSubstr("too weak"));
}

TEST_F(Collections, ATraceNamesTheFieldsAndCanBeReadBack) {
  EXPECT_THAT(output("settle simulate routes.stab --graph path:2 --start 'route=[0, none], (hops: "
                     "2, via: 0)'"),
              HasSubstr("route: (hops: 2, via: 0) -> (hops: 1, via: 0)"));
  expect_refusal("settle simulate routes.stab --graph path:2 --start 'route=(via: 0, hops: none)'",
                 "is not a value of route");
  output("settle check routes.stab --graph path:2 --json > report.json");
  EXPECT_THAT(output("settle replay report.json"), HasSubstr("(hops: 1, via: "));
}

TEST_F(Collections, AGraphFileGivesASet) {
  write("net.dot", R"(graph { a [c="{8, 1}"]; b [c="{}"]; a -- b })");
  write("sets.stab", R"(protocol sets
    const c: set of {1, 8} from graph
    property given: always sorted([q.c == {1, 8} for q in V]) == [false, true])");
  EXPECT_THAT(output("settle check sets.stab --graph net.dot"), HasSubstr("The property holds."));
}

}  // namespace
}  // namespace settle
