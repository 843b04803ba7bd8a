#include <graphviz/cgraph.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/topology/families.h"
#include "tests/tools/shell.h"
#include "tools/formats/export/drawing.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Export : public Shell {
 protected:
  // A path whose names mean something in HTML, DOT or TeX.
  Export() { write("odd.csv", "</script><b>,\"a\"\"\\\"\n\"a\"\"\\\",$_&%\n"); }
};

const std::string small_livelock =
    "settle check matching --graph ring:3 --daemon synchronous --property convergence ";
const std::string on_odd_names =
    "settle simulate matching --graph odd.csv --start mate=none --script '0; 1' ";

TEST_F(Export, NamesStayTextInDotAndTex) {
  output(on_odd_names + "--dot trace.dot --tikz trace.tex");
  const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(agmemread(read("trace.dot").c_str()),
                                                            agclose);
  ASSERT_TRUE(graph);
  EXPECT_EQ(agnnodes(graph.get()), 3 * (3 + 1));
  EXPECT_EQ(agnedges(graph.get()), 3 * 2);
  EXPECT_THAT(read("trace.dot"),
              AllOf(HasSubstr(R"("a\"\\\nmate = none")"), HasSubstr("$_&amp;%")));
  EXPECT_THAT(read("trace.tex"), AllOf(HasSubstr(R"(\textbf{\$\_\&\%})"),
                                       HasSubstr("\\node[moving] (p0)"), Not(HasSubstr("<b>"))));
}

TEST_F(Export, ItfGivesEachStateOfALoopOnce) {
  output(small_livelock + "--itf trace.itf.json", 1);
  EXPECT_THAT(read("trace.itf.json"),
              AllOf(HasSubstr(R"("vars":["mate"])"),
                    HasSubstr(R"(["0",{"tag":"None","value":{"#tup":[]}}])"),
                    HasSubstr(R"({"tag":"Some","value":"1"})"), HasSubstr(R"("index":1)"),
                    Not(HasSubstr(R"("index":2)")), HasSubstr(R"("loop":0)")));
}

TEST_F(Export, ReplayDrawsASavedTrace) {
  output(small_livelock + "--json --tikz direct.tex > saved.json", 1);
  output("settle replay saved.json --tikz later.tex");
  EXPECT_EQ(read("later.tex"), read("direct.tex"));
}

TEST_F(Export, SaysWhatItCannotWrite) {
  EXPECT_THAT(run("settle check dijkstra --graph ring:3 --dot none.dot").err,
              HasSubstr("no trace"));
  output("test ! -e none.dot");
  expect_refusal(small_livelock + "--html missing/page.html", "missing/page.html");
}

TEST(Drawing, PutsAGridInRowsAndColumns) {
  for (NetworkPlan plan : read_family("grid:2x3,3x3,4x4,5x2,12x12")) {
    const auto renumbered = [&](Process p) { return (7 * p + 1) % plan.size; };
    for (int pass = 0; pass < 2; ++pass) {
      const std::vector<Point> at = draw_network(Network(plan), {80, 30}, 10).centers;
      for (auto& [p, q] : plan.links) {
        EXPECT_LT(std::min(std::abs(at[p].x - at[q].x), std::abs(at[p].y - at[q].y)), 1e-6)
            << plan.label;
        p = renumbered(p);
        q = renumbered(q);
      }
      plan = {.label = plan.label, .size = plan.size, .links = plan.links};
    }
  }
}

TEST(Drawing, KeepsNodesApartAndInside) {
  for (const NetworkPlan& plan :
       read_family("connected:2..5,trees:7,grid:3x5,star:12,path:25,ring:40")) {
    const Drawing drawing = draw_network(Network(plan), {80, 30}, 10);
    for (Process p = 0; p < plan.size; ++p) {
      const Point at = drawing.centers[p];
      EXPECT_TRUE(at.x >= 40 && at.y >= 15 && at.x + 39 < drawing.size.x &&
                  at.y + 14 < drawing.size.y)
          << plan.label;
      for (Process q = 0; q < p; ++q) {
        EXPECT_TRUE(std::abs(at.x - drawing.centers[q].x) > 89 ||
                    std::abs(at.y - drawing.centers[q].y) > 39)
            << plan.label;
      }
    }
  }
}

}  // namespace
}  // namespace settle
