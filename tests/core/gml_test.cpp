// GML, in the dialects of the programs that write it.
#include <fmt/core.h>
#include "core/topology/labels.h"
#include "tests/core/graph_support.h"

namespace settle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

NetworkPlan gml_plan(const std::string& text) {
  return Network(read_graph(ScratchFile("g.gml", text).path())).plan();
}

std::string gml_reading(const std::string& text, const std::string& name = "g.gml") {
  const ScratchFile file(name, text);
  return refusal([&] { return read_graph(file.path()); });
}

// A path through nodes with these fields.
std::string gml_path(const std::vector<std::string>& nodes, const std::string& edge = "") {
  std::string text = "graph [\n";
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::string id = std::to_string(i);
    text += "node [ id " + id + " " + nodes[i] + " ]\n";
    if (i > 0) text += fmt::format("edge [ source {} target {} {} ]\n", i - 1, i, edge);
  }
  return text + "]\n";
}

TEST(Gml, IsRecognisedByItsExtensionOrItsFirstWords) {
  const std::string triangle = R"(Creator "a drawing program"
    graph
    [
      node [ id 0 label "a" ]
      node [ id 1 label "b" ]
      node [ id 2 label "c" ]
      edge [ source 0 target 1 ]
      edge [ source 1 target 2 ]
      edge [ source 2 target 0 ]
    ])";
  for (const char* name : {"g.gml", "g.GML", "g.txt", "g"}) {
    EXPECT_EQ(gml_reading(triangle, name), "accepted: a b c | a-b a-c b-c") << name;
    EXPECT_EQ(gml_reading("\uFEFF# two\rgraph[node[id 5]node[id 2]edge[source 5 target 02]]", name),
              "accepted: 2 5 | 2-5");
  }
  EXPECT_EQ(gml_reading("graph { graph [k=1] a -- b }", "g"), "accepted: a b | a-b");
}

TEST(Gml, NodesHaveTheNamesThatTheUserGaveThem) {
  // NetworkX numbers the nodes in the order in which they were added.
  EXPECT_EQ(gml_reading(gml_path({R"(label "2")", R"(label "0")", R"(label "1" name "x")"})),
            "accepted: 0 1 2 | 0-1 0-2");
  EXPECT_EQ(gml_reading(gml_path({R"(label "hub")", R"(label "0")"})), "accepted: hub 0 | hub-0");
  EXPECT_EQ(gml_reading("Creator \"igraph version 0.10\"\nVersion 1\n" +
                        gml_path({R"(name "a" label "A")", R"(name "b" label "B")"})),
            "accepted: a b | a-b");
  // The Topology Zoo repeats labels, and edges too.
  const NetworkPlan zoo = gml_plan(
      gml_path({R"(label "New York" Longitude -74.0)", R"(label "None")", R"(label "None")"},
               R"(id "e1" LinkLabel "OC-3" ] edge [ source 0 target 1)"));
  EXPECT_THAT(zoo.names, ElementsAre("New York", "1", "2"));
  EXPECT_THAT(zoo.links, ElementsAre(Link{0, 1}, Link{1, 2}));
  EXPECT_EQ(read_node("0", zoo), 0);
}

TEST(Gml, StringsHaveEntitiesAndEitherEncoding) {
  EXPECT_THAT(
      gml_plan(gml_path({R"(label "Z&#252;rich &quot;&#x41;&amp;")",
                         "label \"Orl\xE9"
                         "ans\"",
                         "label \"Łódź\"", "label \"two\r\nlines\"", R"(label "AT&T <#1> [a]")"}))
          .names,
      ElementsAre("Zürich \"A&", "Orléans", "Łódź", "two lines", "AT&T <#1> [a]"));
}

TEST(Gml, GivesWeightsRootAndAttributes) {
  EXPECT_EQ(gml_reading(gml_path({"", ""}, "weight 2.0 label 7 speed +INF")),
            "accepted: 0 1 | 0-1:2");
  EXPECT_THAT(gml_reading(gml_path({"", ""}, "value 3")), HasSubstr("its 'value' is '3'"));
  EXPECT_THAT(gml_reading(gml_path({"", ""}, "weight 2 weight 3")),
              HasSubstr("not a plain integer"));
  const NetworkPlan plan = gml_plan(gml_path({"load 7 graphics [ load 1 ]", "load 2 root 1"}));
  EXPECT_EQ(plan.root, 1);
  EXPECT_THAT(plan.attributes.at("load"), ElementsAre("7", "2"));
  EXPECT_EQ(gml_plan(gml_path({R"(label "a")", R"(label "b" ] root "b" other [)"})).root, 1);
}

TEST(Gml, ArrowsComeFromTheFlagOrFromYedsArrowheads) {
  const auto triangle = [](const std::string& creator, const std::string& look) {
    std::string text = creator + " graph [ directed 1 node [ id 0 ] node [ id 1 ] node [ id 2 ]";
    for (const char* ends : {"0 target 2", "2 target 1", "1 target 0"})
      text +=
          std::string(" edge [ source ") + ends + " graphics [ fill \"#000000\" " + look + " ] ]";
    return gml_plan(text + " ]").line;
  };
  const std::string yed = R"(Creator "yFiles" Version "2.17")";
  EXPECT_THAT(triangle("", ""), ElementsAre(0, 2, 1));
  EXPECT_THAT(triangle(yed, R"(targetArrow "standard")"), ElementsAre(0, 2, 1));
  EXPECT_THAT(triangle(yed, R"(arrow "last")"), ElementsAre(0, 2, 1));
  EXPECT_THAT(triangle(yed, R"(sourceArrow "standard")"), ElementsAre(0, 1, 2));
  EXPECT_THAT(triangle(yed, ""), ElementsAre(0, 1, 2));
}

TEST(Gml, ErrorsAreNamedWithTheirLine) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "a [";
  const std::pair<std::string, const char*> cases[] = {
      {"graph [\nnode [ id 0 ]", "1: this is not valid GML: the [ of 'graph' is never closed"},
      {"graph [ ]\n]", "2: this is not valid GML: expected a key, found ']'"},
      {"graph [\nnode [ id ] ]", "2: this is not valid GML: 'id' has no value"},
      {"graph [\nlabel \"a ]", "2: this is not valid GML: this quote is never closed"},
      {"graph [\nnode [ label \"a\" ] ]", "2: this node has no id"},
      {"graph [ node [ id 0 ]\nnode [ id 0 ] ]", "2: node '0' is declared twice"},
      {"graph [ node [ id 0 ]\nedge [ source 0 target 1 ] ]", "2: the target of this edge, '1'"},
      {"graph [ node [ id 0 ]\nedge [ target 0 ] ]", "2: this edge has no source"},
      {"graph [ directed \"yes\" ]", "`directed` is 0 or 1"},
      {gml_path({"", ""}) + "edge [ source 0 target 1 ]", "6: this edge is outside"},
      {gml_path({"", ""}) + gml_path({"", ""}), "6: the file holds 2 graphs"},
      {gml_path({"", "isGroup 1"}), "3: this node is a group"},
      {"Version 1", "0 graphs"},
      {deep, "nest more than 100 deep"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(gml_reading(text), HasSubstr(message));
}

}  // namespace
}  // namespace settle
